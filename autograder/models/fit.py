"""A fitted linear model and its statistics."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from . import qr
from .formulas.design import Column, Design, build_design, column_term
from .formulas.rank import TOLERANCE, Floats, independent_columns
from .formulas.terms import Term, read_formula
from .formulas.variables import Variable

_ENDS = pd.Index(["lower", "upper"])


class FTest(NamedTuple):
    f: float
    df: int
    p: float


def ols(formula: str, data: pd.DataFrame, *, tol: float = TOLERANCE) -> "Fit":
    """Fit `formula` as R's `lm` does. `tol` is `lm`'s: how close to collinear counts as aliased."""
    if not isinstance(data, pd.DataFrame):
        data = pd.DataFrame(data)
    return Fit(build_design(read_formula(formula, tuple(map(str, data.columns.tolist()))), data), tol=tol)


def t_quantile(probability: float, df: float) -> float:
    return float(special.stdtrit(df, probability))


def t_p_value(t: pd.Series, df: float) -> pd.Series:
    return 2 * special.stdtr(df, -abs(t))


def f_p_value(f: float, df_model: float, df_residual: float) -> float:
    return float(special.fdtrc(df_model, df_residual, max(f, 0)))


def log_likelihood(rss: float, n: int) -> float:
    return -n / 2 * (math.log(2 * math.pi * rss / n) + 1) if rss else math.inf


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """Tables are Series under R's term names, with NaN for an aliased column."""

    design: Design
    tol: float = TOLERANCE
    minimum_norm: bool = False
    """Share a coefficient among aliased columns, as statsmodels does, where R gives NA."""
    always_centred: bool = False
    """Take R² and F about the mean even without an intercept column."""

    def __copy__(self) -> "Fit":
        """It has tables of its own, and shares what is costly."""
        twin = replace(self)
        vars(twin)["solution"] = self.solution
        return twin

    @cached_property
    def kept(self) -> list[int]:
        return self.design.kept if self.tol == TOLERANCE else independent_columns(self.design.matrix, self.tol)

    @cached_property
    def solution(self) -> qr.Solution:
        solution = qr.solve(self.design.matrix, self.design.response, self.kept)
        return qr.shortest(solution) if self.minimum_norm and self.aliased else solution

    @property
    def n(self) -> int:
        return len(self.design.rows)

    @property
    def rank(self) -> int:
        return len(self.kept)

    @property
    def aliased(self) -> list[str]:
        kept = set(self.kept)
        return [name for index, name in enumerate(self.design.names) if index not in kept]

    @cached_property
    def condition(self) -> float:
        """The condition number of the columns as they are scaled, which is what a solver by SVD suffers from."""
        return float(np.linalg.norm(self.design.matrix) * np.linalg.norm(self.solution.root))

    @property
    def centred(self) -> bool:
        return self.design.has_intercept or self.always_centred

    @property
    def df_model(self) -> int:
        return self.rank - self.centred

    @property
    def df_residual(self) -> int:
        return self.n - self.rank

    @cached_property
    def coef(self) -> pd.Series:
        return self._by_term(self.solution.coef)

    @cached_property
    def unscaled_se(self) -> pd.Series:
        """The standard errors if σ were 1: the root of the diagonal of the inverse of X'X."""
        return self._by_term(np.linalg.norm(self.solution.root, axis=1))

    @cached_property
    def se(self) -> pd.Series:
        return self.rse * self.unscaled_se

    @property
    def t(self) -> pd.Series:
        return self.coef / self.se

    @property
    def p(self) -> pd.Series:
        return t_p_value(self.t, self.df_residual)

    def conf_int(self, level: float = 0.95) -> pd.DataFrame:
        if not 0 < level < 1:
            raise ValueError(f"The level is a probability, such as 0.95, not {level}.")
        return intervals(self.coef, self.se, t_quantile((1 + level) / 2, self.df_residual))

    @cached_property
    def fitted(self) -> pd.Series:
        return pd.Series(self.design.response - self.solution.residuals, self.design.rows)

    def fitted_with(self, coef: pd.Series) -> pd.Series:
        """The fitted values that other coefficients give, such as a student's. NaN counts as 0."""
        if coef is self.coef:
            return self.fitted
        return pd.Series(self.design.matrix @ coef.reindex(self.design.names).fillna(0).to_numpy(), self.design.rows)

    @cached_property
    def residuals(self) -> pd.Series:
        return pd.Series(self.solution.residuals, self.design.rows, copy=True)

    @cached_property
    def rss(self) -> float:
        return float(np.sum(self.solution.residuals**2))

    @cached_property
    def tss(self) -> float:
        """About the mean, or about zero for a model with no intercept."""
        y = self.design.response
        return float(np.sum((y - y.mean() if self.centred else y) ** 2))

    @property
    def rse(self) -> float:
        return math.sqrt(_ratio(self.rss, self.df_residual)) if self.df_residual else math.nan

    @property
    def r_squared(self) -> float:
        return 1 - _ratio(self.rss, self.tss) if self.df_model else 0.0

    @property
    def adj_r_squared(self) -> float:
        if not self.df_residual:
            return math.nan
        return 1 - (1 - self.r_squared) * (self.n - self.centred) / self.df_residual

    @property
    def f_statistic(self) -> float:
        return self._f(self.tss - self.rss, self.df_model).f

    @property
    def f_p_value(self) -> float:
        return self._f(self.tss - self.rss, self.df_model).p

    @property
    def log_likelihood(self) -> float:
        return log_likelihood(self.rss, self.n)

    @property
    def aic(self) -> float:
        """Counts σ as a parameter, as R does."""
        return 2 * (self.rank + 1) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return math.log(self.n) * (self.rank + 1) - 2 * self.log_likelihood

    def with_columns(self, columns: Iterable[Column]) -> "Fit":
        """The fit of other columns to the same rows."""
        design = self.design.with_columns(columns)
        return self if design is self.design else replace(self, design=design)

    def without(self, terms: Iterable[Term]) -> "Fit":
        dropped = set(terms)
        return self.with_columns(c for c in self.design.columns if column_term(c) not in dropped)

    def with_ones(self) -> "Fit":
        """The fit with one more column, the last, that is 1 in every row."""
        return self.with_columns([*self.design.columns, ()])

    def with_all_dummies(self) -> "Fit":
        return self.with_columns(self.design.with_all_dummies().columns)

    def by_pseudoinverse(self) -> "Fit":
        return replace(self, minimum_norm=True) if self.aliased else self

    def partial_f(self, smaller: "Fit", larger: "Fit | None" = None) -> FTest:
        """Test what `larger` (by default this fit) adds to `smaller`, against this fit's error variance."""
        larger = larger or self
        return self._f(smaller.rss - larger.rss, larger.rank - smaller.rank)

    def names_of(self, variable: Variable) -> list[str]:
        """The coefficients of the term that is this variable alone."""
        return [self.design.names[index] for index in self._columns_of(variable)]

    def matrix_of(self, variable: Variable) -> Floats:
        return self.design.matrix[:, self._columns_of(variable)]

    def wald_test(self, variable: Variable) -> FTest:
        """Test that this variable's own coefficients, as this fit estimates them, are all zero."""
        own = self._columns_of(variable)
        whitened, _, rank, _ = np.linalg.lstsq(self.solution.root[own], self.solution.coef[own], rcond=1e-10)
        return self._f(float(whitened @ whitened), int(rank))

    def summary(self) -> str:
        table = pd.DataFrame({"Estimate": self.coef, "Std. Error": self.se, "t": self.t, "p": self.p})
        dropped = len(self.design.data) - self.n
        lines = [
            self.design.formula.text,
            "",
            table.to_string(float_format="{:.5g}".format, na_rep="NA"),
            "",
            f"Not defined because of singularities: {', '.join(self.aliased)}" if self.aliased else None,
            f"Observations: {self.n}" + (f" ({dropped} dropped as incomplete)" if dropped else ""),
            f"Residual standard error: {self.rse:.5g} on {self.df_residual} degrees of freedom",
            f"R²: {self.r_squared:.4f}, adjusted R²: {self.adj_r_squared:.4f}",
            f"F: {self.f_statistic:.5g} on {self.df_model} and {self.df_residual} degrees of freedom, "
            f"p: {self.f_p_value:.4g}",
            f"AIC: {self.aic:.2f}, BIC: {self.bic:.2f}",
        ]
        return "\n".join(line for line in lines if line is not None)

    __repr__ = summary

    def _columns_of(self, variable: Variable) -> list[int]:
        return [i for i, column in enumerate(self.design.columns) if column_term(column) == (variable,)]

    def _f(self, explained: float, df: int) -> FTest:
        if df <= 0 or not self.df_residual:
            return FTest(math.nan, df, math.nan)
        f = _ratio(max(explained, 0) / df, self.rss / self.df_residual)
        return FTest(f, df, f_p_value(f, df, self.df_residual))

    def _by_term(self, values: Floats) -> pd.Series:
        if self.rank < len(values) and not self.minimum_norm:
            values = np.where(np.isin(np.arange(len(values)), self.kept), values, np.nan)
        return pd.Series(values, self.design.index, copy=True)


def intervals(coef: pd.Series, se: pd.Series, multiplier: float) -> pd.DataFrame:
    centre = coef.to_numpy()
    margin = multiplier * (se if se.index.equals(coef.index) else se.reindex(coef.index)).to_numpy()
    return pd.DataFrame(np.column_stack([centre - margin, centre + margin]), coef.index, _ENDS)


def _ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else (math.inf if numerator else math.nan)
