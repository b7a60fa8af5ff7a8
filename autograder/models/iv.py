"""A linear model fitted by two-stage least squares."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..errors import FormulaError
from . import qr
from .fit import Fit
from .formulas.design import Column, build_design, column_term
from .formulas.rank import Floats, independent_columns
from .formulas.terms import Formula, read_formula
from .formulas.variables import Variable
from .linear import LinearModel, read_weights
from .model import Rows, as_frame, column_names

_Terms = frozenset[frozenset[Variable]]


def iv(formula: str, data: Rows, *, weights: Any = None, cov: str | None = None, cluster: str | None = None) -> "IV":
    """Fit `y ~ regressors | instruments` as R's `AER::ivreg` does. Exogenous regressors stand on both sides of `|`."""
    data = as_frame(data)
    model, after = (read_formula(text, column_names(data)) for text in split_formula(formula))
    weighted_by, data = read_weights(weights, data)
    fit = IV(
        build_design(model, data),
        errors=IV.read_errors(cov, cluster, data),
        weighted_by=weighted_by,
        instruments=after,
        endogenous=_terms(model) - _terms(after),
        excluded=_terms(after) - _terms(model),
    ).refitted()
    if not fit.endogenous:
        raise FormulaError("Every regressor stands after the `|` too, so none is instrumented. Use `ols`.")
    fit.solution  # noqa: B018 (it refuses a model that is not identified)
    return fit


def split_formula(formula: str) -> tuple[str, str]:
    """The model, and its response on the instruments. A `.` among those stands for the regressors."""
    hidden = re.sub(r"""'[^']*'|"[^"]*"|`[^`]*`""", lambda found: "_" * len(found[0]), formula)
    bars = [i for i, c in enumerate(hidden) if c == "|" and hidden.count("(", 0, i) == hidden.count(")", 0, i)]
    if len(bars) != 1 or "~" not in hidden[: bars[0]]:
        raise FormulaError("The formula of `iv` has one `|`, with the instruments after it: `y ~ x + w | z + w`.")
    tilde, bar = hidden.index("~"), bars[0]
    after = re.sub(r"^\s*\.(?!\w)", lambda _: f"({formula[tilde + 1 : bar]})", formula[bar + 1 :])
    return formula[:bar].strip(), formula[: tilde + 1] + after


def _terms(formula: Formula) -> _Terms:
    return frozenset(map(frozenset, [*formula.terms, *[()] * formula.intercept]))


def _among(terms: _Terms, columns: tuple[Column, ...]) -> Any:
    return np.array([frozenset(column_term(column)) in terms for column in columns])


@dataclass(frozen=True, eq=False, repr=False)
class IV(LinearModel):
    instruments: Formula = field(kw_only=True)
    endogenous: _Terms = field(kw_only=True)
    excluded: _Terms = field(kw_only=True)
    """The instruments that are no regressors."""
    whole_first_stage: bool = True
    """False for the mistake of leaving the exogenous regressors out of the first stage."""

    family = "iv"

    @cached_property
    def is_endogenous(self) -> Any:
        """For each column."""
        return _among(self.endogenous, self.design.columns)

    @cached_property
    def excluded_matrix(self) -> Floats:
        design = build_design(self.instruments, self.design.data)
        return self.whitened(
            design.matrix[self.design.positions_in(design.rows)][:, _among(self.excluded, design.columns)]
        )

    @property
    def controls(self) -> Floats:
        """The model's own columns that are in the first stage."""
        intercept = [not column for column in self.design.columns]
        return self.whitened(self.design.matrix)[:, ~self.is_endogenous & (self.whole_first_stage or intercept)]

    @cached_property
    def projected(self) -> Floats:
        """The columns, with the first stage's fitted values in place of the endogenous ones."""
        matrix = self.whitened(self.design.matrix).copy()
        basis = qr.basis(np.hstack([self.controls, self.excluded_matrix]))
        matrix[:, self.is_endogenous] = basis @ (basis.T @ matrix[:, self.is_endogenous])
        return matrix

    @cached_property
    def solution(self) -> qr.Solution:
        if len(independent_columns(self.projected[:, self.kept])) < self.rank:
            raise FormulaError(
                "The model is not identified. Each regressor that is missing after the `|` needs an instrument of its "
                "own there, and the exogenous regressors stand on both sides: `y ~ x + w | z + w`."
            )
        solution = self._solve(self.projected, self.whitened(self.design.response))
        return replace(solution, residuals=self.design.response - self.design.matrix @ solution.coef)

    @property
    def working(self) -> tuple[Floats, Floats]:
        return self.projected, self.whitened(self.solution.residuals)

    @property
    def _leverage(self) -> Floats:
        """The diagonal of the matrix that takes the response to the fitted values."""
        return np.einsum("ij,ij->i", self.whitened(self.design.matrix) @ self.solution.root, self._basis)

    def by_least_squares(self) -> Fit:
        return Fit(self.design, errors=self.errors, weighted_by=self.weighted_by)

    def second_stage(self) -> "IV":
        """As it comes out when it is run by hand: with the right estimates, and the wrong residuals."""
        twin = replace(self)
        residuals = self.design.response - self.projected @ self.solution.coef / self.whitened(np.ones(self.n))
        vars(twin)["solution"] = replace(self.solution, residuals=residuals)
        return twin

    def _usable(self, data: pd.DataFrame) -> Any:
        numbered = data.reset_index(drop=True)
        return super()._usable(data) & numbered.index.isin(build_design(self.instruments, numbered).rows)

    def _summary_lines(self) -> list[str]:
        return [f"Instruments: {self.instruments.text.partition('~')[2].strip()}", *super()._summary_lines()]
