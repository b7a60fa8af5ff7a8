"""What a teacher would notice about a model before setting questions on it."""

import ast
import math
import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ...answers.term_labels import Labels
from ...errors import AssignmentError
from ...models.fit import ols
from ...models.formulas.design import Column, Part
from ...models.formulas.terms import Formula
from ...models.formulas.variables import Variable
from .derived_columns import tied_columns
from .formula_spelling import patsy_formula, r_variable, spelled

LEVEL = 0.05
_BY_ROWS = {"center", "standardize", "mean", "median", "std", "sd"}


@dataclass(frozen=True)
class Coefficient:
    column: Column
    name: str
    """R's, which the key uses."""
    label: str
    """statsmodels', which students see."""
    p: float

    @property
    def r(self) -> str:
        """As R names it in the formula that R students get."""
        return ":".join(r_variable(part.variable) + (part.level or "") for part in self.column)


@dataclass(frozen=True)
class Factor:
    name: str
    levels: tuple[str, ...]
    baseline: str
    dummies: dict[str, Coefficient]
    """Empty where an interaction or an aliased column keeps them from being plain differences."""
    first_is_baseline: bool


@dataclass(frozen=True)
class Interaction:
    """The slope of `part` depends on `other`."""

    part: Part
    other: Variable
    main: Coefficient | None
    extra: dict[str | None, Coefficient]
    """By level of `other`, or under None if that is a number."""
    levels: tuple[str, ...]


class Model:
    def __init__(self, formula: Formula, data: pd.DataFrame, columns: list[str]) -> None:
        """`columns` are those that the questions use."""
        self.formula, self.data, self.columns = patsy_formula(formula), data, columns
        self.rows = data.dropna(subset=columns)
        self.fit = ols(self.formula, self.rows)
        self.design = self.fit.design
        self.terms = self.design.formula.terms
        self.response = self.design.formula.response
        self.r_formula = spelled(self.design.formula, "r")
        self._refuse_the_unusable()

    def _refuse_the_unusable(self) -> None:
        fit = self.fit
        if lost := len(self.rows) - fit.n:
            raise AssignmentError(f"A transform in the formula, such as a logarithm, has no value in {lost} rows.")
        if not fit.df_model:
            raise AssignmentError("The formula has no regressor that varies. Add one after the `~`.")
        if fit.df_residual < 2:
            raise AssignmentError(
                f"The model has {len(self.design.columns)} coefficients for {fit.n} complete rows, which leaves too "
                "little to estimate the error from. Is one regressor a name or an id? Leave some out."
            )
        if fit.rss <= 1e-20 * float(self.design.response @ self.design.response):
            raise AssignmentError("The model fits the data exactly. Is the response computed from a regressor?")

    @cached_property
    def coefficients(self) -> dict[Column, Coefficient]:
        """Those that the data identify, and that statsmodels codes as R does."""
        meanings, theirs = Labels(self.design).meanings, self._statsmodels_coefficients()
        labels = {frozenset(found[0]): label for label in theirs.index if (found := meanings(label))}
        free = np.any(self.fit.solution.null, axis=1)
        return {
            column: Coefficient(column, name, label, self.fit.p[name])
            for column, name, unidentified in zip(self.design.columns, self.design.names, free, strict=True)
            if column and not unidentified and (label := labels.get(frozenset(column)))
            if abs(theirs[label] - self.fit.coef[name]) < 1e-4 * self.fit.se[name]
        }

    def _statsmodels_coefficients(self) -> pd.Series:
        import statsmodels.formula.api as smf

        rows = self.rows.assign(**{name: self.rows[name].cat.remove_unused_categories() for name in self.thinned})
        try:
            with warnings.catch_warnings(action="ignore"):
                return smf.ols(self.formula, rows).fit().params
        except Exception as error:
            hidden = [name for name in ("C", "I", "Q", "np") if name in rows]
            advice = f"Rename the column `{hidden[0]}`." if hidden else "Write the model more simply."
            cause = str(error).partition("\n")[0]
            raise AssignmentError(f"Students' statsmodels cannot fit `{self.formula}` ({cause}). {advice}") from error

    @property
    def thinned(self) -> list[str]:
        """The factors that lose a level along with the incomplete rows."""
        stored = self.rows[self.columns].select_dtypes("category")
        return [name for name, column in stored.items() if column.nunique() < len(column.cat.categories)]

    @property
    def is_scaled(self) -> bool:
        """Whether a transform, such as centring, depends on all the rows."""
        calls = (node for v in [self.response, *self.design.values] for node in ast.walk(v.tree))
        names = {ast.unparse(node.func) for node in calls if isinstance(node, ast.Call)}
        return bool(names & _BY_ROWS)

    @property
    def is_incomplete(self) -> bool:
        return len(self.rows) < len(self.data)

    @cached_property
    def ties(self) -> dict[str, set[str]]:
        return tied_columns(self.rows[self.regressors])

    @property
    def regressors(self) -> list[str]:
        return list(dict.fromkeys(name for variable in self.design.values for name in variable.columns))

    def levels(self, variable: Variable) -> tuple[str, ...]:
        levels = self.design.values[variable].levels
        return ("False", "True") if levels == ("FALSE", "TRUE") else levels

    def level(self, part: Part) -> str:
        return self.levels(part.variable)[self.design.values[part.variable].levels.index(part.level or "")]

    def name(self, variable: Variable) -> str:
        """As prose names it."""
        return variable.source.replace("`", "")

    def shape(self, variable: Variable) -> str:
        """Whether it is a column as it stands, its logarithm, or something else."""
        match variable.tree:
            case ast.Name():
                return "plain"
            case ast.Call(func=ast.Name(id="log"), args=[ast.Name()]):
                return "log"
        return "other"

    def partners(self, variable: Variable) -> list[Variable]:
        """The variables that it is multiplied by, or that cannot stay the same when it changes."""
        moving = [variable, *self.moves_with(variable)]
        return list(dict.fromkeys(v for term in self.terms if set(term) & set(moving) for v in term if v != variable))

    def moves_with(self, variable: Variable) -> list[Variable]:
        """The other variables that are made from its columns, in the formula or in the file."""
        columns = set(variable.columns).union(*(self.ties[name] for name in variable.columns))
        return [other for other in self.design.values if other != variable and columns & set(other.columns)]

    def baseline(self, variable: Variable) -> str | None:
        parts = {part for column in self.design.columns for part in column if part.variable == variable}
        own = {self.level(part) for part in parts if part.level is not None}
        left = [level for level in self.levels(variable) if level not in own]
        return left[0] if len(left) == 1 and not variable.sum_coded else None

    @cached_property
    def readable(self) -> list[Coefficient]:
        """Slopes and differences from a baseline, with those first that can be read on their own."""
        single = [c for column, c in self.coefficients.items() if len(column) == 1]
        single = [c for c in single if c.column[0].level is None or self.baseline(c.column[0].variable)]
        return sorted(single, key=lambda c: (bool(self.partners(c.column[0].variable)), c.column[0].level is not None))

    @cached_property
    def slope(self) -> Coefficient | None:
        """One whose column can change while all else stays."""
        for coefficient in self.readable:
            variable, level, *_ = coefficient.column[0]
            if level is None and not self.partners(variable) and self.shape(variable) != "other":
                return coefficient
        return None

    @cached_property
    def tested(self) -> Coefficient | None:
        """The closest call that is still clear, so that the answer cannot be guessed."""
        clear = [c for c in self.readable or self.coefficients.values() if is_clear(c.p)]
        alone = [c for c in clear if not self.partners(c.column[0].variable)]
        return min(alone or clear, key=lambda c: abs(math.log(c.p / LEVEL + 1e-300)), default=None)

    @cached_property
    def factor(self) -> Factor | None:
        found = []
        for variable in (term[0] for term in self.terms if len(term) == 1):
            if baseline := self.baseline(variable):
                own = [c for c in self.readable if c.column[0].variable == variable and not self.partners(variable)]
                dummies = {self.level(c.column[0]): c for c in own}
                first = self.shape(variable) == "plain" and variable.baseline is None and not variable.levels
                found.append(Factor(self.name(variable), self.levels(variable), baseline, dummies, first))
        return max(found, key=lambda factor: min(len(factor.dummies), 2), default=None)

    @cached_property
    def interaction(self) -> Interaction | None:
        """Slopes by group come before differences by group, and those before slopes that change with a number."""
        found = []
        for term in (term for term in self.terms if len(term) == 2):
            variable, other = sorted(term, key=lambda v: len(self.levels(v)))
            if variable.sum_coded or other.sum_coded or (self.levels(variable) and not self.baseline(variable)):
                continue
            if self.moves_with(variable):  # its slope is then more than these coefficients
                continue
            crossed = [column for column in self.design.columns if {part.variable for part in column} == set(term)]
            part = next(part for part in crossed[0] if part.variable == variable)
            needed = [column for column in [(part,), *crossed] if part in column and column in self.design.columns]
            usable = [self.coefficients[column] for column in needed if column in self.coefficients]
            extra = {(self.level(p) if p.level else None): c for c in usable for p in c.column if p.variable == other}
            main = self.coefficients.get((part,))
            if extra and (main or ((part,) not in needed and len(extra) > 1)):
                found.append(Interaction(part, other, main, extra, self.levels(other)))
        return min(found, key=lambda i: (not i.levels, i.part.level is not None), default=None)

    def step(self, variable: Variable) -> float:
        """A round change of about the variable's spread, and never 1, for which the coefficient is the answer."""
        spread = float(np.std(self.design.values[variable].numbers))
        power = 10.0 ** math.floor(math.log10(spread))
        step = max(factor * power for factor in (1, 2, 5) if factor * power <= spread * 1.000001)
        return 2 if step == 1 else float(f"{step:.1g}")

    def typical(self, variable: Variable) -> list[float]:
        """A low and a high value that are round, and differ."""
        numbers = self.design.values[variable].numbers
        pairs = (
            [float(f"{value:.{digits}g}") for value in np.quantile(numbers, shares)]
            for shares in ((0.25, 0.75), (0, 1))
            for digits in (2, 4, 12)
        )
        return next(pair for pair in pairs if pair[0] != pair[1])

    def is_indicator(self, variable: Variable) -> bool:
        return set(self.design.values[variable].numbers) == {0, 1}

    @property
    def patterns(self) -> tuple[bool, bool]:
        """Whether the residuals bend, and whether their size changes, along the fitted values."""
        fitted, residuals = self.fit.fitted, self.fit.residuals
        z = (fitted - fitted.mean()) / fitted.std()
        frame = pd.DataFrame({"z": z, "residual": residuals, "size": residuals.abs()})
        bend, funnel = ols("residual ~ z + I(z**2)", frame).p.iloc[-1], ols("size ~ z", frame).p.iloc[-1]
        return bool(bend < 0.01), bool(funnel < 0.01)


def is_clear(p: float) -> bool:
    """Rounding it cannot change the verdict."""
    return not 0.8 * LEVEL < p < 1.2 * LEVEL
