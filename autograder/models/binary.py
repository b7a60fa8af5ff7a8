"""Models of a response that is 0 or 1: the logit and the probit."""

import math
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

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
    return Logit.of(formula, as_frame(data), cov, cluster)


def probit(formula: str, data: Rows, *, cov: str | None = None, cluster: str | None = None) -> "Probit":
    """Like `logit`, with the normal distribution in place of the logistic one."""
    return Probit.of(formula, as_frame(data), cov, cluster)


@dataclass(frozen=True, eq=False, repr=False)
class BinaryModel(Model):
    """The probability of a 1 is a symmetric distribution function of the index, the columns times the coefficients."""

    observed: bool = False
    """Take the observed information, as statsmodels does, where R takes the expected one. In a logit they agree."""

    binary = True

    @classmethod
    def of(cls, formula: str, data: pd.DataFrame, cov: str | None, cluster: str | None) -> Self:
        design = build_design(read_formula(formula, column_names(data)), data, binary=True)
        fit = cls(design, errors=cls.read_errors(cov, cluster, data))
        fit = fit.refitted() if cluster else fit
        fit.solution  # noqa: B018 (it refuses a model that has no finite estimates)
        return fit

    def log_probability(self, index: Floats) -> Floats:
        raise NotImplementedError

    def hazard(self, index: Floats) -> Floats:
        """The derivative of `log_probability`."""
        raise NotImplementedError

    def mean(self, linear: Any) -> Any:
        return np.exp(self.log_probability(linear))

    @cached_property
    def solution(self) -> qr.Solution:
        """One last step of reweighted least squares turns the index into coefficients, aliased ones included."""
        index = self._likeliest(qr.basis(self.design.matrix[:, self.kept]))
        root = np.sqrt(np.maximum(self._information(index), 1e-200))
        solution = self._solve(self.design.matrix * root[:, None], index * root + self._score(index) / root)
        return replace(solution, residuals=self.design.response - self.mean(index))

    @cached_property
    def index(self) -> Floats:
        return self.design.matrix @ self.solution.coef

    @property
    def working(self) -> tuple[Floats, Floats]:
        root = np.sqrt(np.maximum(self._information(self.index), 1e-200))
        return self.design.matrix * root[:, None], self._score(self.index) / root

    @property
    def sigma(self) -> float:
        return 1

    @property
    def df_tests(self) -> float:
        return math.inf

    @property
    def log_likelihood(self) -> float:
        return self._log_likelihood(self.index)

    @property
    def null_log_likelihood(self) -> float:
        """With only the intercept or, in a model that has none, with a probability of one half."""
        share = self.design.response.mean() if self.centred else 0.5
        return -self.n * float(special.entr(share) + special.entr(1 - share))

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

    def likelihood_ratio(self, smaller: "BinaryModel | None" = None) -> Statistic:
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
        return float(np.mean(self.mean(new) - self.mean(old)))

    def profile_intervals(self, level: float = 0.95) -> pd.DataFrame:
        """The intervals of R's `confint`: the values that a likelihood-ratio test does not reject."""
        limits, z = self.conf_int(level), multiplier(level, math.inf)
        for column in self.kept:
            others = qr.basis(self.design.matrix[:, [other for other in self.kept if other != column]])
            x = self.design.matrix[:, column]
            for side, sign in enumerate((-1, 1)):
                gap = sign * z * self.unscaled_se.iloc[column]
                for _ in range(20):  # Newton's method on the root of the test statistic, which is nearly straight
                    index = self._likeliest(others, self.index + gap * (x - others @ (others.T @ x)))
                    root = math.sqrt(2 * (self.log_likelihood - self._log_likelihood(index)))
                    gap += (step := (root - z) * root / (x @ self._score(index)))
                    if abs(step) < 1e-4 * abs(gap):
                        break
                limits.iloc[column, side] = self.solution.coef[column] + gap
        return limits

    def _summary_lines(self) -> list[str]:
        return [
            f"Log-likelihood: {self.log_likelihood:.5g}, McFadden's R²: {self.pseudo_r_squared:.4f}",
            f"AIC: {self.aic:.2f}, BIC: {self.bic:.2f}",
        ]

    @property
    def _signs(self) -> Floats:
        return 2 * self.design.response - 1

    def _log_likelihood(self, index: Floats) -> float:
        return float(np.sum(self.log_probability(self._signs * index)))

    def _score(self, index: Floats) -> Floats:
        return self._signs * self.hazard(self._signs * index)

    def _information(self, index: Floats) -> Floats:
        return self.hazard(index) * self.hazard(-index)

    def _likeliest(self, basis: Floats, offset: Any = 0.0) -> Floats:
        """The likeliest index among `offset` plus a combination of the orthonormal columns."""
        from statsmodels.discrete import discrete_model

        offset, columns = offset + np.zeros(self.n), basis * math.sqrt(self.n)
        if not basis.size:
            return offset
        estimator = getattr(discrete_model, type(self).__name__)
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
            model = estimator(self.design.response, columns, offset=offset, check_rank=False)
            result = model.fit(np.zeros(columns.shape[1]), disp=False, skip_hessian=True)
            if result.mle_retvals["converged"]:
                return offset + columns @ result.params
        raise FormulaError(
            f"The regressors predict the response perfectly in some rows, so the {self.family} has no finite "
            "estimates. Drop or merge the level or the regressor that does so."
        )


class Logit(BinaryModel):
    family = "logit"

    def log_probability(self, index: Floats) -> Floats:
        return special.log_expit(index)

    def hazard(self, index: Floats) -> Floats:
        return special.expit(-index)

    @property
    def odds_ratios(self) -> pd.Series:
        return np.exp(self.coef)


class Probit(BinaryModel):
    family = "probit"

    def log_probability(self, index: Floats) -> Floats:
        return special.log_ndtr(index)

    def hazard(self, index: Floats) -> Floats:
        return np.exp(-(index**2) / 2 - special.log_ndtr(index)) / math.sqrt(2 * math.pi)

    def _information(self, index: Floats) -> Floats:
        return self._score(index) * (self._score(index) + index) if self.observed else super()._information(index)
