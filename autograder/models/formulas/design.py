"""The design matrix of a formula, as R's `model.matrix` builds it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...errors import FormulaError
from .polynomials import polynomial
from .rank import Floats, independent_columns
from .terms import Formula, Term
from .variables import Variable, level_name

MAX_COLUMNS = 2_000
MAX_ENTRIES = 100_000_000
INTERCEPT = "(Intercept)"


class Part(NamedTuple):
    """A numeric variable, one `power` of a polynomial, or the indicator of one level.

    Sum coding subtracts another level's indicator.
    """

    variable: Variable
    level: str | None = None
    minus: str | None = None
    power: int = 0


Column = tuple[Part, ...]
"""The product of its parts. With no parts it is the intercept."""


class Values(NamedTuple):
    """A variable on the complete rows. For a factor, `numbers` are positions in `levels`."""

    numbers: Floats
    levels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Design:
    formula: Formula
    data: pd.DataFrame
    rows: pd.Index
    response: Floats
    values: Mapping[Variable, Values]
    columns: tuple[Column, ...]

    @cached_property
    def names(self) -> list[str]:
        return [column_name(column) for column in self.columns]

    @cached_property
    def index(self) -> pd.Index:
        return pd.Index(self.names)

    @property
    def has_intercept(self) -> bool:
        return () in self.columns

    @property
    def lost_intercept(self) -> bool:
        return self.formula.intercept and not self.has_intercept

    @cached_property
    def matrix(self) -> Floats:
        matrix = self._matrix(self.values, len(self.rows))
        if not np.all(np.abs(matrix) < 1e100):
            raise FormulaError("A term of the formula is too large to compute with.")
        return matrix

    def matrix_at(self, rows: pd.DataFrame) -> Floats:
        """The columns for new rows. A row that lacks a value is all NaN."""
        values = {variable: self._values_at(variable, rows) for variable in self.values}
        matrix = self._matrix(values, len(rows))
        for numbers, _ in values.values():
            matrix[np.isnan(numbers)] = np.nan
        return matrix

    def response_at(self, rows: pd.DataFrame) -> Floats:
        return self._numbers_at(self.formula.response, rows, self.response)

    def positions_in(self, index: pd.Index) -> Any:
        """Where this design's rows stand in a table with this index."""
        if index.equals(self.rows):
            return slice(None)
        if (positions := index.get_indexer(self.rows)).min() < 0:
            raise FormulaError("The fit has rows that are not in its data.")
        return positions

    @property
    def frame(self) -> pd.DataFrame:
        """The rows of the data that this design has."""
        return self.data.iloc[self.positions_in(self.data.index)]

    def evaluate(self, variable: Variable) -> pd.Series:
        """Any variable of the data, such as a weight, on this design's rows."""
        return variable.evaluate(self.data).iloc[self.positions_in(self.data.index)]

    @cached_property
    def kept(self) -> list[int]:
        """Positions of the columns that are not aliased."""
        return independent_columns(self.matrix)

    def with_columns(self, columns: Iterable[Column]) -> "Design":
        columns = tuple(columns)
        return self if columns == self.columns else replace(self, columns=columns)

    def with_values(self, changed: Mapping[Variable, Values]) -> "Design":
        values = {**self.values, **changed}
        return replace(self, values=values, columns=_code(self.formula, values))

    def with_all_dummies(self) -> "Design":
        """The same model with a column for every level, as `get_dummies` gives by default."""
        terms = [(), *self.formula.terms] if self.has_intercept else self.formula.terms
        return self.with_columns(c for term in terms for c in _term_columns(term, self.values, full=term))

    def spans(self, other: "Design") -> bool:
        """Whether every model that `other` can fit, this design can too."""
        if set(other.columns) <= set(self.columns):
            return True
        return len(independent_columns(np.hstack([self.matrix, other.matrix]))) == len(self.kept)

    def _values_at(self, variable: Variable, rows: pd.DataFrame) -> Values:
        numbers, levels = self.values[variable]
        return Values(self._numbers_at(variable, rows, numbers, bool(levels)), levels)

    def _numbers_at(self, variable: Variable, rows: pd.DataFrame, known: Floats, factor: bool = False) -> Floats:
        """A level gets the number that it has among the `known` ones, those of this design's rows."""
        series = variable.evaluate(rows, sample=self.data)
        if not (factor or variable.factor) and pd.api.types.is_numeric_dtype(series):
            return series.to_numpy(float, na_value=np.nan)
        codes, distinct = pd.factorize(self.evaluate(variable))
        numbers = {level_name(level): known[np.argmax(codes == code)] for code, level in enumerate(distinct)}
        codes, distinct = pd.factorize(series)
        if unknown := [name for name in map(level_name, distinct) if name not in numbers]:
            raise FormulaError(f"`{variable.source}` is never `{unknown[0][:60]}` in the rows that were fitted.")
        return np.array([*(numbers[level_name(level)] for level in distinct), np.nan])[codes]

    def _matrix(self, values: Mapping[Variable, Values], rows: int) -> Floats:
        _check_size(rows, len(self.columns))
        matrix = np.ones((rows, len(self.columns)), order="F")
        with np.errstate(all="ignore"):
            powers = {v: polynomial(v, numbers, self.data) for v, (numbers, _) in values.items() if v.degree}
            for target, column in zip(matrix.T, self.columns, strict=True):
                for variable, level, minus, power in column:
                    numbers, levels = values[variable]
                    if level is None:
                        target *= powers[variable][power - 1] if power else numbers
                    elif minus is None:
                        target *= numbers == levels.index(level)
                    else:
                        target *= 1.0 * (numbers == levels.index(level)) - (numbers == levels.index(minus))
        return matrix


def column_name(column: Column) -> str:
    return ":".join(part.variable.name + (part.level or _power_name(part)) for part in column) or INTERCEPT


def _power_name(part: Part) -> str:
    return str(part.power) if part.power and part.variable.degree > 1 else ""


def column_term(column: Column) -> Term:
    return tuple(part.variable for part in column)


def build_design(
    formula: Formula, data: pd.DataFrame, strict: bool = True, *, usable: Any = True, binary: bool = False
) -> Design:
    """Only the `usable` rows count. A `binary` response may be a factor, whose second level is 1."""
    variables = dict.fromkeys([formula.response, *formula.variables])
    for name in data.columns[data.columns.duplicated()]:
        if any(name in variable.columns for variable in variables):
            raise FormulaError(f"The data has two columns named `{name}`.")
    _check_size(len(data), len(variables))
    series = {variable: variable.evaluate(data, strict) for variable in variables}
    complete = usable & ~np.any([column.isna().to_numpy() for column in series.values()], axis=0)
    if not complete.any():
        raise FormulaError("No row has a value for every variable of the formula.")
    if not complete.all():
        series = {variable: column[complete] for variable, column in series.items()}
        data = data if data.index.is_unique else data.reset_index(drop=True)  # so that a label names one row
    response = _response(formula.response, series[formula.response], binary)
    used = dict.fromkeys(variable for term in formula.terms for variable in term)
    values = {variable: _values(variable, series[variable]) for variable in used}
    columns = _code(formula, values)
    if not columns:
        raise FormulaError("The formula has neither an intercept nor a regressor.")
    return Design(formula, data, data.index[complete], response, values, columns)


def _check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_ENTRIES:
        raise FormulaError(
            f"The model needs {columns:,} columns of {rows:,} rows. "
            f"The limits are {MAX_COLUMNS:,} columns and {MAX_ENTRIES:,} entries."
        )


def _numbers(variable: Variable, series: pd.Series) -> Floats:
    numbers = series.to_numpy(float)
    if not np.all(np.abs(numbers) < 1e100):
        raise FormulaError(f"`{variable.name}` is infinite, or too large to compute with, in some rows.")
    return numbers


def _response(variable: Variable, series: pd.Series, binary: bool) -> Floats:
    if binary:
        numbers = _values(variable, series).numbers
        if set(np.unique(numbers)) != {0, 1}:
            raise FormulaError(f"The response `{variable.name}` should have two values: 0 and 1, or two levels.")
        return numbers
    if variable.factor or variable.degree or not pd.api.types.is_numeric_dtype(series):
        raise FormulaError(f"The response `{variable.name}` is not numeric.")
    return _numbers(variable, series)


def _values(variable: Variable, series: pd.Series) -> Values:
    if variable.degree and (
        series.dtype.kind not in "iuf" or (not variable.raw and series.nunique() <= variable.degree)
    ):
        raise FormulaError(f"`{variable.name}` needs numbers, with more distinct values than its degree.")
    if series.dtype.kind in "mM" and not variable.factor:
        raise FormulaError(f"`{variable.name}` holds dates or times. Turn it into numbers first.")
    if series.dtype.kind in "iuf" and not variable.factor:
        return Values(_numbers(variable, series))
    codes, distinct = pd.factorize(series)
    found = list(distinct)
    if isinstance(series.dtype, pd.CategoricalDtype):
        present = set(found)
        ordered = [level for level in series.cat.categories if level in present]
    elif all(isinstance(level, bool | np.bool_) for level in found) and not variable.factor:
        ordered = [False, True]  # R keeps both, so a constant logical column is aliased and no error
    elif all(isinstance(level, int | float | np.number) for level in found):
        if not variable.factor:
            return Values(_numbers(variable, series))
        ordered = sorted(found)
    else:  # R sorts by the alphabet first and by case second, in all but the C locale
        ordered = sorted(found, key=lambda level: (str(level).casefold(), str(level).swapcase()))
    levels = list(dict.fromkeys(level_name(level) for level in ordered))
    if variable.levels:
        if unlisted := set(levels) - set(variable.levels):
            raise FormulaError(f"The levels given for `{variable.name}` leave out `{min(unlisted)}`.")
        levels = [level for level in dict.fromkeys(variable.levels) if level in levels]
    if len(levels) < 2:
        raise FormulaError(f"The factor `{variable.name}` has only one level, so there is nothing to compare.")
    position = {level: float(index) for index, level in enumerate(levels)}
    return Values(np.array([position[level_name(level)] for level in found])[codes], tuple(levels))


def _code(formula: Formula, values: Mapping[Variable, Values]) -> tuple[Column, ...]:
    """A factor drops its baseline in a term when an earlier term holds the rest of that term."""
    columns: list[Column] = [()] if formula.intercept else []
    earlier: list[frozenset[Variable]] = [frozenset()]
    needs_intercept = not formula.intercept
    for term in formula.terms:
        factors = [variable for variable in term if values[variable].levels]
        full = [f for f in factors if not any(map((frozenset(term) - {f}).issubset, earlier))]
        if needs_intercept and factors:
            full, needs_intercept = [*full, factors[0]], False
        columns += _term_columns(term, values, tuple(full))
        _check_size(1, len(columns))
        earlier.append(frozenset(term))
    return tuple(columns)


def _term_columns(term: Term, values: Mapping[Variable, Values], full: Term) -> list[Column]:
    parts = [_parts(variable, values[variable].levels, variable in full) for variable in term]
    _check_size(1, prod(map(len, parts)))
    return [column[::-1] for column in product(*parts[::-1])]  # the first variable varies fastest


def _parts(variable: Variable, levels: tuple[str, ...], full: bool) -> list[Part]:
    if not levels:
        return [Part(variable, power=power) for power in range(1, variable.degree + 1)] or [Part(variable)]
    if full:
        return [Part(variable, level) for level in levels]
    baseline = variable.baseline
    if baseline is None:
        baseline = levels[-1 if variable.sum_coded else 0]
    elif isinstance(baseline, int):  # patsy reads a number as a level if there is one, else as a position
        positional = str(baseline) not in levels and -len(levels) <= baseline < len(levels)
        baseline = levels[baseline] if positional else str(baseline)
    if baseline not in levels:
        raise FormulaError(f"`{variable.source}` has no level `{baseline[:60]}` to use as its baseline.")
    minus = baseline if variable.sum_coded else None
    return [Part(variable, level, minus) for level in levels if level != baseline]
