"""What every fitted model has: coefficients, their standard errors, tests and predictions."""

import math
from collections.abc import Callable, Iterable, Mapping
from copy import copy, deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, ClassVar, Literal, Self, TypeAlias

import numpy as np
import pandas as pd

from ..errors import FormulaError
from . import qr
from .distributions import FTest, f_p_value, multiplier, t_p_value
from .formulas.design import Column, Design, build_design, column_term
from .formulas.rank import TOLERANCE, Floats, independent_columns
from .formulas.terms import Formula, Term, term_name
from .formulas.variables import Variable
from .hypotheses import Restrictions, read_hypotheses
from .standard_errors import Errors, sandwich

Rows: TypeAlias = pd.DataFrame | Mapping[str, Any]
"""New rows: a table, a dict of columns, or a dict with one row's values."""
IntervalKind = Literal["confidence", "prediction"]

_ENDS = pd.Index(["lower", "upper"])


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Tables are Series under R's term names, with NaN for an aliased column.

    A family supplies `solution`, `working`, `sigma` and `mean`. All else follows from them.
    """

    design: Design
    tol: float = TOLERANCE
    minimum_norm: bool = False
    """Share a coefficient among aliased columns, as statsmodels does, where R gives NA."""
    errors: Errors = field(default_factory=Errors)

    family: ClassVar[str]
    """The name of the function that fits it."""
    binary: ClassVar[bool] = False

    @cached_property
    def solution(self) -> qr.Solution:
        raise NotImplementedError

    @property
    def working(self) -> tuple[Floats, Floats]:
        """The matrix and the residuals of the unweighted least-squares problem that the estimates solve."""
        raise NotImplementedError

    @property
    def sigma(self) -> float:
        """The standard deviation of that problem's errors."""
        raise NotImplementedError

    def mean(self, linear: Any) -> Any:
        """The expected response, given the columns times the coefficients."""
        return linear

    def __copy__(self) -> Self:
        """It has tables of its own, and shares what is costly."""
        twin = self.with_errors(self.errors)
        if typed := vars(self).get("_typed"):
            vars(twin).update(deepcopy(typed), _typed=typed)
        return twin

    def rounded(self, way: Callable[[float, int], float]) -> Self:
        """The fit as someone has it who types its numbers in. `way` takes each with the decimals that are printed."""
        printed = {"coef": 4, "se": 3, "t": 3, "r_squared": 3, "adj_r_squared": 3}
        typed: dict[str, Any] = {}
        for name in filter(partial(hasattr, self), printed):
            exact = getattr(self, name)
            numbers = [way(x, printed[name]) if math.isfinite(x) else x for x in np.ravel(exact).tolist()]
            typed[name] = pd.Series(numbers, exact.index) if isinstance(exact, pd.Series) else numbers[0]
        typed["fitted"] = self.fitted_with(typed["coef"])
        twin = copy(self)
        vars(twin).update(typed, _typed=typed)
        return twin

    @cached_property
    def kept(self) -> list[int]:
        return self.design.kept if self.tol == TOLERANCE else independent_columns(self.design.matrix, self.tol)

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
        return float(np.linalg.norm(self.working[0]) * np.linalg.norm(self.solution.root))

    @property
    def centred(self) -> bool:
        return self.design.has_intercept

    @property
    def df_model(self) -> int:
        return self.rank - self.centred

    @property
    def df_residual(self) -> int:
        return self.n - self.rank

    @property
    def df_tests(self) -> float:
        """The degrees of freedom of t in tests and intervals. Infinity means the normal distribution."""
        return self.df_residual

    @property
    def cluster(self) -> str | None:
        return self.errors.cluster.columns[0] if self.errors.cluster else None

    @cached_property
    def clusters(self) -> pd.Series | None:
        return self.design.evaluate(self.errors.cluster) if self.errors.cluster else None

    @cached_property
    def coef(self) -> pd.Series:
        return self._by_term(self.solution.coef)

    @cached_property
    def unscaled_se(self) -> pd.Series:
        """The ordinary standard errors if σ were 1: the root of the diagonal of the inverse of X'X."""
        return self._by_term(np.linalg.norm(self.solution.root, axis=1))

    @cached_property
    def se(self) -> pd.Series:
        if not self.errors.kind:
            return self.sigma * self.unscaled_se
        return self._by_term(self.se_of(np.eye(len(self.design.columns))))

    @property
    def covariance(self) -> pd.DataFrame:
        root, names = self.solution.root, self.design.index
        return pd.DataFrame(root @ self._spread @ root.T, names, names)

    @cached_property
    def t(self) -> pd.Series:
        return self.coef / self.se

    @property
    def p(self) -> pd.Series:
        return t_p_value(self.t, self.df_tests)

    def conf_int(self, level: float = 0.95) -> pd.DataFrame:
        return intervals(self.coef, self.se, multiplier(level, self.df_tests))

    @cached_property
    def fitted(self) -> pd.Series:
        return pd.Series(self.design.response - self.solution.residuals, self.design.rows)

    def fitted_with(self, coef: pd.Series) -> pd.Series:
        """The fitted values that other coefficients give, such as a student's. NaN counts as 0."""
        if coef is self.coef:
            return self.fitted
        return pd.Series(self.mean(self.design.matrix @ self.in_order(coef)), self.design.rows)

    def in_order(self, table: pd.Series) -> Floats:
        """A number for each column, with 0 for NaN."""
        ordered = table if table.index.equals(self.design.index) else table.reindex(self.design.index)
        return ordered.to_numpy(float, na_value=0)

    @cached_property
    def residuals(self) -> pd.Series:
        return pd.Series(self.solution.residuals, self.design.rows, copy=True)

    @cached_property
    def leverage(self) -> pd.Series:
        return pd.Series(self._leverage, self.design.rows)

    @property
    def standardized(self) -> pd.Series:
        """Each residual over its standard deviation, as R's `rstandard` gives it. NaN where the leverage is 1."""
        return self.working[1] / (self.sigma * np.sqrt((1 - self.leverage).where(self.leverage < 1 - 1e-10)))

    @property
    def cooks_distance(self) -> pd.Series:
        return self.standardized**2 * self.leverage / (1 - self.leverage) / self.rank

    @property
    def vif(self) -> pd.Series:
        """One for each term. That of a term with several columns is the generalised one of R's `car::vif`."""
        kept = [index for index in self.kept if self.design.columns[index]]
        rows = self.solution.root[kept] / np.linalg.norm(self.solution.root[kept], axis=1, keepdims=True)
        terms = [term_name(column_term(self.design.columns[index])) for index in kept]

        def log_determinant(chosen: Any) -> float:
            return 2 * float(np.log(np.linalg.svd(rows[chosen], compute_uv=False)).sum())

        own = {term: np.array(terms) == term for term in terms}
        logs = {term: log_determinant(mine) + log_determinant(~mine) for term, mine in own.items()}
        return np.exp(pd.Series(logs, dtype=float) - log_determinant(slice(None)))

    def se_of(self, weights: Floats) -> Floats:
        """The standard error of each row of `weights` times the coefficients."""
        rows = weights @ self.solution.root
        return np.sqrt(np.maximum(np.sum(rows @ self._spread * rows, axis=1), 0))

    def test(self, *hypotheses: str) -> FTest:
        """The Wald test that all of them hold, with this model's standard errors."""
        return self.wald(read_hypotheses(hypotheses, self.design))

    def wald(self, restrictions: Restrictions) -> FTest:
        """Restrictions that follow from the others do not count."""
        left, sizes, right = np.linalg.svd(restrictions.weights @ self.solution.root, full_matrices=False)
        df = int(np.sum(sizes > 1e-10 * sizes.max(initial=0)))
        if not df or not self.df_residual:
            return FTest(math.nan, df, math.nan)
        gaps = left[:, :df].T @ (restrictions.weights @ self.solution.coef - restrictions.values) / sizes[:df]
        spread = right[:df] @ self._spread @ right[:df].T
        f = float(gaps @ np.linalg.pinv(spread, 1e-12) @ gaps) / df if spread.any() else math.inf
        return FTest(f, df, f_p_value(f, df, self.df_tests))

    def wald_test(self, variable: Variable) -> FTest:
        """Test that this variable's own coefficients, as this fit estimates them, are all zero."""
        return self.test_columns(self._columns_of(variable))

    def test_columns(self, positions: list[int]) -> FTest:
        return self.wald(Restrictions(np.eye(len(self.design.columns))[positions], np.zeros(len(positions))))

    def predict(self, rows: Rows, interval: IntervalKind | None = None, level: float = 0.95) -> Any:
        """A Series or, with an `interval`, a DataFrame with the columns `fit`, `lower` and `upper`."""
        rows = as_frame(rows)
        matrix = self.design.matrix_at(rows)
        centre = pd.Series(matrix @ self.in_order(self.coef), rows.index)
        if interval is None:
            return self.mean(centre)
        # A prediction interval assumes one variance for all rows, so robust errors have no part in it.
        source = self.with_errors(Errors()) if interval == "prediction" else self
        margin = multiplier(level, self.df_tests) * source.prediction_se(matrix, interval)
        return self.mean(pd.DataFrame({"fit": centre, "lower": centre - margin, "upper": centre + margin}))

    def prediction_se(self, matrix: Floats, interval: IntervalKind) -> Floats:
        if interval != "confidence" and (interval != "prediction" or self.binary):
            raise FormulaError(f'`interval` is "confidence" or, for a linear model, "prediction", not `{interval}`.')
        return np.hypot(self.se_of(matrix), self.sigma if interval == "prediction" else 0)

    def with_errors(self, errors: Errors) -> Self:
        twin = replace(self, errors=errors)
        vars(twin)["solution"] = self.solution
        return twin

    def robust(self, cov: str | None = "robust", cluster: str | None = None) -> Self:
        """The same estimates with other standard errors."""
        twin = self.with_errors(self.read_errors(cov, cluster, self.design.data))
        if twin.clusters is not None and twin.clusters.hasnans:
            raise FormulaError(f"`{cluster}` is missing in some rows of the fit. Give `cluster` to the fit itself.")
        return twin

    @classmethod
    def read_errors(cls, cov: str | None, cluster: str | None, data: pd.DataFrame) -> Errors:
        return Errors.read(cov, cluster, column_names(data), "HC1" if cls.family == "ols" else "HC0")

    def refitted(self, formula: Formula | None = None, data: pd.DataFrame | None = None, strict: bool = True) -> Self:
        """The same kind of model with another formula or other data, from which it takes its weights and the like."""
        data = self.design.data if data is None else data
        formula = formula or self.design.formula
        return replace(self, design=build_design(formula, data, strict, usable=self._usable(data), binary=self.binary))

    def with_columns(self, columns: Iterable[Column]) -> Self:
        """The fit of other columns to the same rows."""
        design = self.design.with_columns(columns)
        return self if design is self.design else replace(self, design=design)

    def without(self, terms: Iterable[Term]) -> Self:
        dropped = set(terms)
        return self.with_columns(c for c in self.design.columns if column_term(c) not in dropped)

    def with_ones(self) -> Self:
        """The fit with one more column, the last, that is 1 in every row."""
        return self.with_columns([*self.design.columns, ()])

    def with_all_dummies(self) -> Self:
        return self.with_columns(self.design.with_all_dummies().columns)

    def by_pseudoinverse(self) -> Self:
        return replace(self, minimum_norm=True) if self.aliased else self

    def names_of(self, variable: Variable) -> list[str]:
        """The coefficients of the term that is this variable alone."""
        return [self.design.names[index] for index in self._columns_of(variable)]

    def matrix_of(self, variable: Variable) -> Floats:
        return self.design.matrix[:, self._columns_of(variable)]

    def summary(self) -> str:
        ratio = "z" if math.isinf(self.df_tests) else "t"
        table = pd.DataFrame({"Estimate": self.coef, "Std. Error": self.se, ratio: self.t, "p": self.p})
        dropped, errors = len(self.design.data) - self.n, self.errors
        lines = [
            self.design.formula.text,
            "",
            table.to_string(float_format="{:.5g}".format, na_rep="NA"),
            "",
            f"Not defined because of singularities: {', '.join(self.aliased)}" if self.aliased else None,
            f"Observations: {self.n}" + (f" ({dropped} dropped as incomplete)" if dropped else ""),
            errors.kind
            and f"Standard errors: {errors.kind}" + (f", clustered by {errors.cluster.name}" if errors.cluster else ""),
            *self._summary_lines(),
        ]
        return "\n".join(line for line in lines if line is not None)

    __repr__ = summary

    def _summary_lines(self) -> list[str]:
        return []

    def _usable(self, data: pd.DataFrame) -> Any:
        """The rows that have what the model needs besides its formula."""
        return self.errors.cluster.evaluate(data).notna().to_numpy() if self.errors.cluster else True

    def _solve(self, matrix: Floats, response: Floats) -> qr.Solution:
        solution = qr.solve(matrix, response, self.kept)
        return qr.shortest(solution) if self.minimum_norm and self.aliased else solution

    @cached_property
    def _basis(self) -> Floats:
        return self.working[0] @ self.solution.root

    @property
    def _leverage(self) -> Floats:
        return np.einsum("ij,ij->i", self._basis, self._basis)

    @cached_property
    def _spread(self) -> Floats:
        """The covariance of the coefficients of the orthonormal `_basis`. No badly scaled column can spoil it."""
        if not self.errors.kind:
            return self.sigma**2 * np.eye(self.rank)
        scores = self._basis * self.working[1][:, None]
        return sandwich(scores, self._leverage, self.errors.kind, self.clusters)

    def _columns_of(self, variable: Variable) -> list[int]:
        return [i for i, column in enumerate(self.design.columns) if column_term(column) == (variable,)]

    def _by_term(self, values: Floats) -> pd.Series:
        if self.rank < len(values) and not self.minimum_norm:
            values = np.where(np.isin(np.arange(len(values)), self.kept), values, np.nan)
        return pd.Series(values, self.design.index, copy=True)


def as_frame(rows: Rows) -> pd.DataFrame:
    if isinstance(rows, pd.DataFrame):
        return rows
    one_row = isinstance(rows, Mapping | pd.Series) and all(np.ndim(value) == 0 for _, value in rows.items())
    return pd.DataFrame([dict(rows)] if one_row else rows)


def column_names(data: pd.DataFrame) -> tuple[str, ...]:
    return tuple(map(str, data.columns.tolist()))


def intervals(coef: pd.Series, se: pd.Series, multiplier: float) -> pd.DataFrame:
    centre = coef.to_numpy()
    margin = multiplier * (se if se.index.equals(coef.index) else se.reindex(coef.index)).to_numpy()
    return pd.DataFrame(np.column_stack([centre - margin, centre + margin]), coef.index, _ENDS)
