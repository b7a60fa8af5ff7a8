# ruff: noqa
from .kinds.base import given as given
from .kinds.choice import *
from .kinds.decision import *
from .kinds.names import *
from .kinds.number import *
from .kinds.plot import *
from .kinds.simulated import *
from .kinds.table import *
from .kinds.term_table import *
from .kinds.vector import *
from .kinds.written import *
