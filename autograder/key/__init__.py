"""What a key is written with. `autograder` exports the same names."""

from .declare import (
    choice,
    coefficients,
    given,
    intervals,
    model_choice,
    names,
    number,
    p_value,
    regressor_choice,
    written,
)
from .graph import AnyOf
from .regression import regression

__all__ = [
    "AnyOf",
    "choice",
    "coefficients",
    "given",
    "intervals",
    "model_choice",
    "names",
    "number",
    "p_value",
    "regression",
    "regressor_choice",
    "written",
]
