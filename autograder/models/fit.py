"""A linear model fitted by least squares."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from . import qr
from .distributions import FTest, f_p_value
from .formulas.design import build_design
from .formulas.rank import TOLERANCE, Floats
from .formulas.terms import Term, read_formula, term_name
from .hypotheses import whole_terms
from .linear import LinearModel, ratio, read_weights
from .model import Rows, as_frame, column_names


def ols(
    formula: str,
    data: Rows,
    *,
    weights: Any = None,
    cov: str | None = None,
    cluster: str | None = None,
    tol: float = TOLERANCE,
) -> "Fit":
    """Fit `formula` as R's `lm` does. `tol` is `lm`'s: how close to collinear counts as aliased.

    `weights` is a column, an expression such as "1 / x", or a number for each row. `cov` asks for robust standard
    errors, "HC0" to "HC3" or "robust" for any of them, and `cluster` names the column to cluster them by.
    """
    data = as_frame(data)
    read = read_formula(formula, column_names(data))
    weighted_by, data = read_weights(weights, data)
    fit = Fit(build_design(read, data), tol, errors=Fit.read_errors(cov, cluster, data), weighted_by=weighted_by)
    return fit.refitted() if weighted_by or cluster else fit


@dataclass(frozen=True, eq=False, repr=False)
class Fit(LinearModel):
    family = "ols"

    @cached_property
    def solution(self) -> qr.Solution:
        solution = self._solve(self.whitened(self.design.matrix), self.whitened(self.design.response))
        if self.weights is None:
            return solution
        return replace(solution, residuals=solution.residuals / np.sqrt(self.weights))

    @property
    def working(self) -> tuple[Floats, Floats]:
        return self.whitened(self.design.matrix), self.whitened(self.solution.residuals)

    @property
    def overall(self) -> FTest:
        """As R's `summary` gives it, whichever standard errors the fit has."""
        return self._f(self.tss - self.rss, self.df_model)

    def log_likelihood_at(self, rss: float) -> float:
        weighting = 0 if self.weights is None else float(np.log(self.weights).sum()) / 2
        return weighting - self.n / 2 * (math.log(2 * math.pi * rss / self.n) + 1) if rss else math.inf

    @property
    def log_likelihood(self) -> float:
        return self.log_likelihood_at(self.rss)

    @property
    def aic(self) -> float:
        """Counts σ as a parameter, as R does."""
        return 2 * (self.rank + 1) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return math.log(self.n) * (self.rank + 1) - 2 * self.log_likelihood

    @property
    def studentized(self) -> pd.Series:
        """Each residual over its standard deviation as the other rows estimate it, as R's `rstudent` gives it."""
        inner = self.standardized
        return inner * np.sqrt((self.df_residual - 1) / (self.df_residual - inner**2))

    @property
    def loo_residuals(self) -> pd.Series:
        """Each row's miss when it is predicted from all the others."""
        return self.residuals / (1 - self.leverage)

    def partial_f(self, smaller: "Fit", larger: "Fit | None" = None) -> FTest:
        """Test what `larger` (by default this fit) adds to `smaller`, against this fit's error variance."""
        larger = larger or self
        return self._f(smaller.rss - larger.rss, larger.rank - smaller.rank)

    def test(self, *hypotheses: str) -> FTest:
        """Whole terms are tested by dropping them, which gives the Wald test's result and allows aliased columns."""
        terms = None if self.errors.kind else whole_terms(hypotheses, self.design)
        return self.partial_f(self.without(terms)) if terms else super().test(*hypotheses)

    def anova(self, type: int = 1, order: list[Term] | None = None) -> pd.DataFrame:
        """Type 1 tests each term after those before it, and type 2 after all that do not contain it."""
        if type not in (1, 2):
            raise ValueError(f"The type of an ANOVA table is 1 or 2, not {type}.")
        terms, rows = order or list(self.design.formula.terms), {}
        for index, term in enumerate(terms):
            later = terms[index + 1 :] if type == 1 else [other for other in terms if set(term) < set(other)]
            smaller, larger = self.without([term, *later]), self.without(later)
            f, df, p = self.partial_f(smaller, larger)
            rows[term_name(term)] = df, smaller.rss - larger.rss, f, p
        rows["Residuals"] = self.df_residual, self.rss, math.nan, math.nan
        return pd.DataFrame.from_dict(rows, orient="index", columns=["df", "sum_sq", "F", "p"])

    def _f(self, explained: float, df: int) -> FTest:
        if df <= 0 or not self.df_residual:
            return FTest(math.nan, df, math.nan)
        f = ratio(max(explained, 0) / df, self.rss / self.df_residual)
        return FTest(f, df, f_p_value(f, df, self.df_residual))

    def _summary_lines(self) -> list[str]:
        return [*super()._summary_lines(), f"AIC: {self.aic:.2f}, BIC: {self.bic:.2f}"]
