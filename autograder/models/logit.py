"""A logistic regression."""

import math
import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import special

from ..errors import FormulaError
from . import qr
from .distributions import Statistic, multiplier
from .formulas.design import build_design
from .formulas.rank import Floats
from .formulas.terms import read_formula
from .hypotheses import coefficient_name
from .model import Model, Rows, as_frame, column_names


def logit(formula: str, data: Rows, *, cov: str | None = None, cluster: str | None = None) -> "Logit":
    """Fit `formula` as R's `glm(family = binomial)` does. The response is 0 or 1, or a factor with two levels."""
    data = as_frame(data)
    design = build_design(read_formula(formula, column_names(data)), data, binary=True)
    fit = Logit(design, errors=Logit.read_errors(cov, cluster, data))
    fit = fit.refitted() if cluster else fit
    fit.solution  # noqa: B018 (it refuses a model that has no finite estimates)
    return fit


@dataclass(frozen=True, eq=False, repr=False)
class Logit(Model):
    family = "logit"
    binary = True

    @cached_property
    def solution(self) -> qr.Solution:
        """One last step of reweighted least squares turns the log odds into coefficients, aliased ones included."""
        y, log_odds = self.design.response, _log_odds(qr.basis(self.design.matrix[:, self.kept]), self.design.response)
        p, spread = special.expit(log_odds), _spread(log_odds)
        solution = self._solve(self.design.matrix * spread[:, None], log_odds * spread + (y - p) / spread)
        return replace(solution, residuals=y - p)

    @cached_property
    def log_odds(self) -> Floats:
        return self.design.matrix @ self.solution.coef

    @property
    def working(self) -> tuple[Floats, Floats]:
        spread = _spread(self.log_odds)
        return self.design.matrix * spread[:, None], self.solution.residuals / spread

    @property
    def sigma(self) -> float:
        return 1

    @property
    def df_tests(self) -> float:
        return math.inf

    def mean(self, linear: Any) -> Any:
        return special.expit(linear)

    @property
    def odds_ratios(self) -> pd.Series:
        return np.exp(self.coef)

    @property
    def log_likelihood(self) -> float:
        return _log_likelihood(self.log_odds, self.design.response)

    @property
    def null_log_likelihood(self) -> float:
        """With only the intercept or, in a model that has none, with a probability of one half."""
        y = self.design.response
        return _log_likelihood(special.logit(y.mean()) if self.centred else 0.0, y)

    @property
    def pseudo_r_squared(self) -> float:
        """McFadden's."""
        return 1 - self.log_likelihood / self.null_log_likelihood

    @property
    def aic(self) -> float:
        return 2 * self.rank - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return math.log(self.n) * self.rank - 2 * self.log_likelihood

    def likelihood_ratio(self, smaller: "Logit | None" = None) -> Statistic:
        """The test against a nested model, by default the one with no regressor."""
        if smaller is None:
            return Statistic(2 * (self.log_likelihood - self.null_log_likelihood), self.df_model)
        return Statistic(2 * (self.log_likelihood - smaller.log_likelihood), self.rank - smaller.rank)

    def marginal_effect(
        self, name: str, at: Literal["average", "mean"] = "average", coef: pd.Series | None = None
    ) -> float:
        """The slope of the probability in a column of the data, through every term that holds it.

        For a 0/1 column or a factor's coefficient, it is the change from 0 or from the baseline.
        """
        design, rows = self.design, self.design.frame
        numeric = name in rows and rows[name].dtype.kind in "iuf"
        dummy = () if numeric else design.columns[design.names.index(coefficient_name(name, design))]
        if len(dummy) == 1 and dummy[0].level is not None:
            variable, (numbers, levels) = dummy[0].variable, design.values[dummy[0].variable]
            coded = {
                column[0].level for column in design.columns if len(column) == 1 and column[0].variable == variable
            }
            ends = [next((level for level in levels if level not in coded), levels[0]), dummy[0].level]
            filled = [design.values[variable]._replace(numbers=0 * numbers + levels.index(end)) for end in ends]
            before, after = (replace(design, values={**design.values, variable: end}).matrix for end in filled)
            return self.change(before, after, at, coef)
        if not (numeric and any(name in variable.columns for variable in design.values)):
            raise FormulaError(
                f"`{name}` is neither a numeric column of the model nor a factor's coefficient. "
                f"The coefficients are {', '.join(design.names[:30])}."
            )
        step = 1 if rows[name].isin((0, 1)).all() else 1e-5 * rows[name].std()
        values = (0, 1) if step == 1 else (rows[name] - step / 2, rows[name] + step / 2)
        before, after = (design.matrix_at(rows.assign(**{name: value})) for value in values)
        return self.change(before, after, at, coef) / step

    def change(self, before: Floats, after: Floats, at: str, coef: pd.Series | None = None) -> float:
        """The change in probability between two versions of the matrix: on "average", or at their "mean" row."""
        if at not in ("average", "mean"):
            raise FormulaError(f'`at` should be "average" or "mean", not `{at}`.')
        old, new = (matrix @ self.in_order(self.coef if coef is None else coef) for matrix in (before, after))
        old, new = (old.mean(), new.mean()) if at == "mean" else (old, new)
        return float(np.mean(special.expit(new) - special.expit(old)))

    def profile_intervals(self, level: float = 0.95) -> pd.DataFrame:
        """The intervals of R's `confint`: the values that a likelihood-ratio test does not reject."""
        limits, z, y = self.conf_int(level), multiplier(level, math.inf), self.design.response
        for index in self.kept:
            others = qr.basis(self.design.matrix[:, [other for other in self.kept if other != index]])
            x, start = self.design.matrix[:, index], self.solution.coef[index]
            for side, sign in enumerate((-1, 1)):
                gap = sign * z * self.unscaled_se.iloc[index]
                for _ in range(20):  # Newton's method on the root of the test statistic, which is nearly straight
                    log_odds = _log_odds(others, y, self.log_odds + gap * (x - others @ (others.T @ x)))
                    root = math.sqrt(2 * (self.log_likelihood - _log_likelihood(log_odds, y)))
                    step = (root - z) * root / (x @ (y - special.expit(log_odds)))
                    gap += step
                    if abs(step) < 1e-4 * abs(gap):
                        break
                limits.iloc[index, side] = start + gap
        return limits

    def _summary_lines(self) -> list[str]:
        return [
            f"Log-likelihood: {self.log_likelihood:.5g}, McFadden's R²: {self.pseudo_r_squared:.4f}",
            f"AIC: {self.aic:.2f}, BIC: {self.bic:.2f}",
        ]


def _log_odds(basis: Floats, y: Floats, offset: Any = 0.0) -> Floats:
    """The likeliest log odds among `offset` plus a combination of the orthonormal columns."""
    from statsmodels.discrete import discrete_model

    offset = offset + np.zeros(len(y))
    if not basis.size:
        return offset
    columns = basis * math.sqrt(len(y))
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        try:
            model = discrete_model.Logit(y, columns, offset=offset, check_rank=False)
            result = model.fit(np.zeros(columns.shape[1]), disp=False, skip_hessian=True)
            if result.mle_retvals["converged"]:
                return offset + columns @ result.params
        except np.linalg.LinAlgError:
            pass
    raise FormulaError(
        "The regressors predict the response perfectly in some rows, so the logit has no finite estimates. "
        "Drop or merge the level or the regressor that does so."
    )


def _spread(log_odds: Floats) -> Floats:
    """The standard deviation of each row's response."""
    return np.maximum(np.sqrt(special.expit(log_odds) * special.expit(-log_odds)), 1e-100)


def _log_likelihood(log_odds: Any, y: Floats) -> float:
    return float(np.sum(special.log_expit((2 * y - 1) * log_odds)))
