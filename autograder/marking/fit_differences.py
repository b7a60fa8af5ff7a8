"""Say how a student's fit differs from the task's, and make the same fit with the reference."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from ..errors import FormulaError
from ..models.formulas.design import INTERCEPT, Design, Values, build_design, column_term
from ..models.formulas.rank import Floats, independent_columns
from ..models.formulas.terms import Formula, read_formula, term_name
from .fit_tracing import DataColumns, StudentFit, same, spans

_RESPONSE = "the response"


@dataclass(frozen=True)
class Differences:
    design: Design
    """The student's model in the task's own words, as far as it has them."""
    lacking: list[str]
    further: list[str]
    own_columns: dict[str, Floats]
    """Those of the further terms that are no column of the data."""
    rescaled: list[str]


def own_name(column: str) -> str:
    """For a student's column that has the name of one in the data, and other values."""
    return f"your {column}"


def design_of(text: str, data: pd.DataFrame) -> Design:
    return build_design(read_formula(text, tuple(data.columns.tolist())), data)


def as_it_stands(fit: StudentFit, index: pd.Index | None = None) -> Design:
    """The fit with each of its columns as a term, under the student's own label."""
    terms = ["1" if len(fit.varying) < len(fit.names) else "0", *(f"`{name}`" for name in fit.varying)]
    return design_of(
        f"`{_RESPONSE}` ~ {' + '.join(terms)}", pd.DataFrame({**fit.varying, _RESPONSE: fit.response}, index)
    )


def differences(fit: StudentFit, formula: Formula, data: pd.DataFrame) -> Differences | None:
    """`data` has the fit's rows. None if the fit explains another response. Raises `FormulaError`."""
    task = build_design(formula, data)
    if len(task.rows) < len(data):
        raise FormulaError("The fit has values where the data has none.")
    if not spans(task.response, fit.response):
        return None
    cover = _Cover(fit)
    redefined = {
        variable: fit.varying[variable.name]
        for variable, values in task.values.items()
        if variable.name in fit.varying and not values.levels and not spans(fit.matrix, values.numbers)
    }
    task = task.with_values({variable: Values(numbers) for variable, numbers in redefined.items()})
    kept: list[str] = []
    lacking: list[str] = []
    for term in formula.terms:
        columns = task.with_columns(column for column in task.columns if column_term(column) == term).matrix
        (kept if cover.add(columns) else lacking).append(term_name(term))
    others = [name for name in data if name not in formula.response.columns and name not in kept]
    further = [name for name in others if not cover.complete and cover.add(_columns(data[name]), new_only=True)]
    own = {name: column for name, column in fit.varying.items() if not cover.complete and cover.add(column, True)}
    own = {own_name(name) if name in data else name: column for name, column in own.items()}

    intercept = _holds_constant(fit.matrix)
    terms = [str(int(intercept)), *kept, *(f"`{name}`" for name in [*further, *own])]
    design = design_of(f"{formula.response.name} ~ {' + '.join(terms)}", data.assign(**own))
    rescaled = [] if same(fit.response, design.response) else formula.response.columns[:1]
    units = {}
    for variable, (numbers, levels) in design.values.items():
        mine = next((x for x in fit.varying.values() if not levels and spans(numbers, x)), redefined.get(variable))
        if mine is not None:
            units[variable] = Values(mine)
        measures = not levels and len(np.unique(numbers)) > 2  # any coding of a dummy is as good as another
        if measures and variable.name in kept and (mine is None or not same(mine, numbers)):
            rescaled.append(variable.name)
    lacking += [INTERCEPT] * (formula.intercept and not intercept)
    further += [*own, *[INTERCEPT] * (intercept and not _holds_constant(task.matrix))]
    own |= {variable.name: numbers for variable, numbers in redefined.items()}
    return Differences(replace(design.with_values(units), response=fit.response), lacking, further, own, rescaled)


def untraced(fit: StudentFit, own: dict[str, Floats], data: DataColumns, without: Iterable[str]) -> list[str]:
    """Those of the student's own columns that cannot be made from the data's, these apart."""
    assert fit.rows is not None
    without = set(without)
    doubtful = {name: column for name, column in own.items() if not data.explain(column, fit.rows, without)}
    if doubtful:  # an interaction is the product of two sound columns
        sound = [x for x in fit.varying.values() if not any(np.array_equal(x, other) for other in doubtful.values())]
        for a, b in combinations_with_replacement(sound[:50], 2):
            doubtful = {name: column for name, column in doubtful.items() if not same(a * b, column)}
    return list(doubtful)


class _Cover:
    """Collects columns that the student's fit holds in some form, until they make up all of it."""

    def __init__(self, fit: StudentFit) -> None:
        self.matrix, self.found = fit.matrix, np.ones((len(fit.matrix), 1))

    @property
    def complete(self) -> bool:
        return spans(self.found, self.matrix)

    def add(self, columns: Floats, new_only: bool = False) -> bool:
        if not columns.size or not spans(self.matrix, columns) or (new_only and spans(self.found, columns)):
            return False
        self.found = np.column_stack([self.found, columns])
        return True


def _columns(column: pd.Series) -> Floats:
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(float, na_value=np.nan)
    usable = not column.hasnans and column.nunique() <= min(len(column) / 2, 250)
    return pd.get_dummies(column).to_numpy(float) if usable else np.empty(0)


def _holds_constant(matrix: Floats) -> bool:
    return matrix.shape[1] not in independent_columns(np.column_stack([matrix, np.ones(len(matrix))]))
