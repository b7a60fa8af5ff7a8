"""One module for each kind of answer: its decorator for keys, and its comparison."""

from .base import Interpretation as Interpretation
from .base import Kind as Kind
from .number import Number as Number
