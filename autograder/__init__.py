"""An autograder for regression courses.

The public names load on first use. The process that runs student code imports this package too, and
should hold as little of it as possible.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .errors import AutograderError
    from .key.declare import (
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
    from .key.graph import AnyOf
    from .key.regression import regression
    from .reference.fit import Fit, ols

__all__ = [
    "AnyOf",
    "AutograderError",
    "Fit",
    "choice",
    "coefficients",
    "given",
    "intervals",
    "model_choice",
    "names",
    "number",
    "ols",
    "p_value",
    "regression",
    "regressor_choice",
    "written",
]

_HOMES = {
    "AnyOf": "key.graph",
    "regression": "key.regression",
    "AutograderError": "errors",
    "Fit": "reference.fit",
    "ols": "reference.fit",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'autograder' has no attribute {name!r}")
    return getattr(import_module("." + _HOMES.get(name, "key.declare"), __name__), name)
