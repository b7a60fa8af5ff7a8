"""An autograder for regression courses.

The public names load on first use. The process that runs student code imports this package too, and
should hold as little of it as possible.
"""

from importlib import import_module
from typing import Any

_PUBLIC = {
    "errors": "AutograderError",
    "models.fit": "Fit ols",
    "key.ready_made.comparison": "comparison correlation_matrix",
    "key.declare": """
        choice choices coefficients given interval intervals model_choice names number p_value plot
        regressor_choice simulated table vector written
    """,
    "key.functions": "Case LIBRARY_FITS cases function",
    "key.graph": "AnyOf",
    "key.plot_layers": "Bars Boxes Curve Histogram Line Points Segments",
    "key.ready_made.regression": "regression",
    "key.simulation_ranges": "mean_of share_of",
}
_HOMES = {name: module for module, names in _PUBLIC.items() for name in names.split()}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'autograder' has no attribute {name!r}")
    return getattr(import_module("." + _HOMES[name], __name__), name)
