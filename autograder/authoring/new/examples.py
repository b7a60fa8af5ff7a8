"""Pick the cases, terms and coefficients that the further topics ask about."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ...errors import AutograderError
from ...models.binary import logit
from ...models.fit import ols
from ...models.formulas.design import column_term
from ...models.formulas.terms import Formula, Term, read_formula
from ..data.clean_copy import is_numeric
from .formula_spelling import spelled
from .model import Coefficient, Model


class ModelWithExamples(Model):
    def __init__(
        self,
        formula: Formula,
        data: pd.DataFrame,
        columns: list[str],
        cluster: str,
        weights: str,
        instruments: Formula | None,
    ) -> None:
        super().__init__(formula, data, columns)
        self.cluster, self.weights = cluster, weights
        # Spelled as the model's formula is, so that their terms compare equal.
        self.instruments = instruments and read_formula(spelled(instruments, "python"), tuple(data))

    @cached_property
    def focus(self) -> Coefficient | None:
        """The coefficient that most topics ask about."""
        return self.slope or next(iter([*self.readable, *self.coefficients.values()]), None)

    @property
    def slopes(self) -> list[Coefficient]:
        return [c for c in self.readable if c.column[0].level is None]

    @property
    def measurements(self) -> list[str]:
        return [name for name in self.regressors if is_numeric(self.rows[name]) and self.rows[name].nunique() > 2]

    @cached_property
    def parabola(self) -> tuple[Coefficient, Coefficient] | None:
        """A column and its square, stored or not, which are tied to nothing else."""
        for pair in combinations(self.slopes, 2):
            for b, c in (pair, pair[::-1]):
                x, square = b.column[0].variable, c.column[0].variable
                if self.shape(x) == "plain" and self.partners(x) == [square] and len(square.columns) == 1:
                    numbers, squares = (self.design.values[variable].numbers for variable in (x, square))
                    stored_plainly = square.columns == x.columns or self.shape(square) == "plain"
                    if stored_plainly and np.allclose(numbers**2, squares, rtol=1e-5) and not self.is_indicator(x):
                        return b, c
        return None

    @property
    def bendable(self) -> Coefficient | None:
        """A slope on its own, whose column has enough values for a cubic."""
        for c in self.slopes if self.design.has_intercept and self.fit.df_residual > 4 else ():
            x = c.column[0].variable
            if self.shape(x) != "other" and not self.partners(x) and len(set(self.design.values[x].numbers)) > 4:
                return c
        return None

    @cached_property
    def case(self) -> dict[str, Any]:
        """A real row, so that its values fit together, and a moderately unusual one."""
        row = self.rows.loc[self.fit.leverage.sort_values(kind="stable").index[self.fit.n * 2 // 3], self.regressors]
        values = {name: value.item() if isinstance(value, np.generic) else value for name, value in row.items()}
        rounded = {name: float(f"{value:.4g}") for name, value in values.items() if isinstance(value, float)}
        factors = {name for v in self.design.values if self.levels(v) for name in v.columns}
        return values | {name: value for name, value in rounded.items() if name not in factors}

    @cached_property
    def weakest_terms(self) -> list[Term]:
        """Terms with two coefficients or more among them, whose test is the least foregone. No other contains them."""
        outer = [term for term in self.terms if not any(set(term) < set(other) for other in self.terms)]
        chosen: list[Term] = []
        for term in sorted(outer, key=lambda term: self.fit.without([term]).rss):
            chosen.append(term)
            if self.fit.rank - self.fit.without(chosen).rank > 1:
                usable = self.design.has_intercept or len(chosen) < len(self.terms)
                return [term for term in self.terms if term in chosen and usable]
        return []

    def formula_without(self, terms: Collection[Term], language: str = "python") -> str:
        formula = self.design.formula
        return spelled(replace(formula, terms=tuple(term for term in formula.terms if term not in terms)), language)

    @cached_property
    def comparable(self) -> tuple[Coefficient, Coefficient] | None:
        """Two coefficients in the same units, as far as the data shows: two levels' or two of like spread."""

        def unlikeness(pair: tuple[Coefficient, Coefficient]) -> float:
            a, b = (c.column[0].variable for c in pair)
            if self.levels(a) or self.levels(b):
                return 0 if a == b else np.inf
            spreads = [np.std(self.design.values[variable].numbers) for variable in (a, b)]
            return abs(float(np.log(spreads[0] / spreads[1]))) + 10 * (self.shape(a) != self.shape(b))

        alone = [c for c in self.readable if not self.partners(c.column[0].variable)]
        return min((pair for pair in combinations(alone, 2) if unlikeness(pair) < np.inf), key=unlikeness, default=None)

    @property
    def can_predict_each_row(self) -> bool:
        """Whether the model can be fitted without any one row, and without every fourth."""
        with suppress(AutograderError):
            trained = ols(self.formula, self.rows.drop(self.rows.index[3::4]))
            return trained.rank == self.fit.rank < trained.n and self.fit.leverage.max() < 0.999
        return False

    @property
    def suits_logit(self) -> bool:
        with suppress(AutograderError):
            return set(self.design.response) == {0, 1} and bool(np.isfinite(logit(self.formula, self.rows).se).all())
        return False

    @property
    def endogenous(self) -> Coefficient | None:
        """The one coefficient whose term is not among the instruments."""
        exogenous = [(), *(self.instruments.terms if self.instruments else self.terms)]
        columns = [column for column in self.design.columns if column_term(column) not in exogenous]
        return self.coefficients.get(columns[0]) if len(columns) == 1 else None
