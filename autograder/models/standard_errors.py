"""Which standard errors a model reports: ordinary, robust or clustered ones."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import FormulaError
from .formulas.rank import Floats
from .formulas.terms import python_spelling
from .formulas.variables import Variable, read_variable

KINDS = ("HC1", "HC0", "HC2", "HC3")


@dataclass(frozen=True)
class Errors:
    kind: str | None = None
    """None for the ordinary ones."""
    cluster: Variable | None = None
    any_kind: bool = False
    """True if `kind` is only our default, and the task leaves the small-sample correction open."""

    @classmethod
    def read(cls, cov: str | None, cluster: str | None, columns: Collection[str], clustered: str) -> "Errors":
        """`clustered` is the correction that R's `vcovCL` applies to this model by default."""
        allowed = KINDS[:2] if cluster else KINDS
        if cov is not None and cov != "robust" and cov.upper() not in allowed:
            raise FormulaError(
                f'`cov` should be "robust" or one of {", ".join(sorted(allowed))}'
                f"{' beside `cluster`' * bool(cluster)}, not `{cov}`."
            )
        groups = side_variable(cluster, columns) if cluster else None
        if cov in (None, "robust") and (cov or cluster):
            return cls(clustered if cluster else KINDS[0], groups, any_kind=True)
        return cls(cov and cov.upper(), groups)

    @property
    def kinds(self) -> tuple[str, ...]:
        """The corrections that exist for errors of this sort."""
        return KINDS[:2] if self.cluster else KINDS


def side_variable(text: str, columns: Collection[str]) -> Variable:
    """A column, or an expression of columns, that is no regressor."""
    if not isinstance(text, str):
        raise FormulaError(f"Name a column in quotes, not a {type(text).__name__}.")
    return read_variable(f"Q({text!r})" if text in columns else python_spelling(text), columns)


def sandwich(scores: Floats, leverage: Floats, kind: str, clusters: pd.Series | None) -> Floats:
    """The robust covariance of the coefficients of orthonormal columns. `scores` is those times the residuals."""
    from statsmodels.stats.sandwich_covariance import cov_cluster, cov_white_simple

    bread = np.eye(scores.shape[1])
    if clusters is None:
        # A row with a dummy of its own has leverage 1 and residual 0. It adds nothing, where R gives NaN.
        inflation = np.maximum(1 - leverage, 1e-10) ** {"HC2": -0.5, "HC3": -1}.get(kind, 0)
        return cov_white_simple((scores * inflation[:, None], bread), use_correction=kind == "HC1")
    codes, groups = pd.factorize(clusters)
    if len(groups) < 2:
        raise FormulaError("Clustered standard errors need two clusters or more.")
    covariance = cov_cluster((scores, bread), codes, use_correction=kind == "HC1")
    return covariance if kind == "HC1" else covariance * len(groups) / (len(groups) - 1)
