"""An autograder for regression courses.

The public names load on first use, because the process that runs student code imports this package too.
"""

from importlib import import_module
from typing import Any

_PUBLIC = {
    "errors": "AutograderError",
    "models.binary": "logit probit",
    "models.fit": "Fit ols",
    "models.iv": "iv",
    "key.data_files": "data_file",
    "key.graph": "AnyOf",
    "key.kinds.base": "given",
    "key.kinds.choice": "choice choices",
    "key.kinds.decision": "model_choice regressor_choice",
    "key.kinds.function": "Case LIBRARY_FITS cases function",
    "key.kinds.names": "names",
    "key.kinds.number": "number p_value",
    "key.kinds.plot": "plot",
    "key.kinds.plot_layers": "Bars Boxes Curve Histogram Line Points Segments",
    "key.kinds.simulated": "mean_of share_of simulated",
    "key.kinds.table": "table",
    "key.kinds.term_table": "coefficients intervals",
    "key.kinds.vector": "interval vector",
    "key.kinds.written": "written",
    "key.ready_made.chosen_regressor": "chosen_regressor",
    "key.ready_made.comparison": "best_of comparison",
    "key.ready_made.descriptive": """
        box_plot correlation correlation_matrix count describe histogram scatter_matrix scatter_plot share
    """,
    "key.ready_made.regression": "regression",
    "key.ready_made.simple_regressions": "simple_regressions",
}
_HOMES = {name: module for module, names in _PUBLIC.items() for name in names.split()}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'autograder' has no attribute {name!r}")
    return getattr(import_module("." + _HOMES[name], __name__), name)
