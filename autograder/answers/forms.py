"""The forms that an answer can take. A form is public: it holds nothing about the right value."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ..errors import FormulaError, Malformed
from ..models.formulas.design import Design, build_design
from ..models.formulas.terms import read_formula
from ..models.formulas.variables import Variable, level_name
from .capture import capture
from .model_coding import misfit, readings
from .scalars import as_number, read_text, unwrap
from .tables import ESTIMATE, Table, read_table
from .term_labels import Labels
from .values import Frame, Series, Value, describe

WIDEST_MODEL = 250
"""A student's model may have this many columns, aliased ones included, or as many as there are rows."""


@dataclass(frozen=True)
class Context:
    data: pd.DataFrame
    earlier: Mapping[str, Any] = field(default_factory=dict)
    """The student's earlier answers that could be read."""


@dataclass(frozen=True)
class Form:
    def capture(self, value: Any) -> Value:
        """For the public check, which has no run to take values from."""
        return capture(value)

    def blank(self, value: Value) -> bool:
        return value is None or (isinstance(value, str) and not value.strip(" \t\r\n.…"))

    def read(self, value: Value, context: Context) -> Any:
        """The value in the one shape that the marker compares. Raises `Malformed`."""
        raise NotImplementedError

    def flaw(self, value: Any, context: Context) -> str | None:
        """What shows, without the key, that a value which could be read is not right."""
        return None

    def needs(self) -> list[str]:
        """The earlier answers that this form looks at."""
        return []


@dataclass(frozen=True)
class NumberForm(Form):
    above: float | None = None
    below: float | None = None
    undefined: bool = False
    """Whether NaN can be an answer."""

    def blank(self, value: Value) -> bool:
        return super().blank(value) and not (self.undefined and value is None)

    def read(self, value: Value, context: Context) -> float:
        number = as_number(value)
        if number is None:
            raise Malformed(f"should be one number, but it is {describe(unwrap(value))}.")
        if math.isnan(number) and not self.undefined:
            raise Malformed("is NaN, not a number. Look for the step where the calculation broke down.")
        return number

    def flaw(self, value: float, context: Context) -> str | None:
        if self.above is not None and value < self.above:
            return f"is {value:.6g}, but it cannot be below {self.above:g}."
        if self.below is not None and value > self.below:
            advice = " Is it a percentage, or another statistic?" if self.below == 1 and value <= 100 else ""
            return f"is {value:.6g}, but it cannot be above {self.below:g}.{advice}"
        return None


@dataclass(frozen=True)
class NamesForm(Form):
    columns: bool = False
    """Whether the names are columns of the data."""

    def read(self, value: Value, context: Context) -> list[str | float]:
        items: list[Any] = _members(value)
        for item in items:
            if not isinstance(item, str | int | float):
                raise Malformed(f"should be a flat list, but it holds {describe(item)}.")
        return list({member(item): item for item in items}.values())

    def flaw(self, value: list[str | float], context: Context) -> str | None:
        known = {member(name) for name in context.data.columns}
        stranger = next((name for name in value if member(name) not in known), None) if self.columns else None
        return None if stranger is None else f"holds {describe(stranger)}, which is no column of the data."


def _members(value: Value) -> list[Value]:
    items: Sequence[Value]
    match value:
        case Frame(columns=columns):
            items = [*columns]
        case Series(labels, values) if values and all(isinstance(item, bool) for item in values):
            items = [label for label, chosen in zip(labels, values, strict=True) if chosen]
        case Series(labels, values):
            # `dtypes` and `value_counts()` carry the names as labels; a column carries them as values.
            column = labels == ["min", "max"] or all(label.isdigit() for label in labels)
            items = values if column or all(isinstance(item, str) for item in values) else labels
        case str():
            items = value.split(",")
        case _:
            items = value if isinstance(value, list) else [value]
    return [unwrap(item) for item in items]


def member(item: Any) -> str | float:
    """One member of a set of names, such that 4, 4.0 and "4" are the same, and so are "Sedan" and "sedan"."""
    text = level_name(item).strip()
    number = as_number(text)
    return number if number is not None and math.isfinite(number) else text.casefold()


@dataclass(frozen=True)
class ChoiceForm(Form):
    options: Sequence[str] = ()

    def read(self, value: Value, context: Context) -> str:
        return self.option(value)

    def option(self, value: Value) -> str:
        value = unwrap(value)
        text = _option(value)
        synonyms: list[set[str | float]] = [{"true", "yes", "y"}, {"false", "no", "n"}]
        for accepted in [{text}, *(words for words in synonyms if text in words)]:
            for option in self.options:
                if _option(option) in accepted:
                    return option
        options = ", ".join(f'"{option}"' for option in self.options)
        raise Malformed(f"should be one of {options}, but it is {describe(value)}.")


@dataclass(frozen=True)
class ChoicesForm(Form):
    options: Sequence[str] = ()

    def read(self, value: Value, context: Context | None) -> frozenset[str]:
        one = ChoiceForm(self.options)
        if isinstance(value, str):  # "a, c", "a and c" or "ac"
            letters = all(len(option) == 1 for option in self.options)
            known = _option(value) in map(_option, self.options)
            words = re.findall(r"\w" if letters else r"[^,;\s][^,;]*", re.sub(r"\band\b", ",", value))
            value = [value] if known else [] if value.strip().casefold() == "none" else words
        try:
            return frozenset(map(one.option, _members(value)))
        except Malformed as error:
            raise Malformed(f"should be a list, and each of its items {error}") from error


def _option(value: Value) -> str | float:
    """Both "(b)" and "b." are the option "b"."""
    return member(re.sub(r"^\(?(\w+)[).]$", r"\1", level_name(value).strip()))


@dataclass(frozen=True)
class WrittenForm(Form):
    def read(self, value: Value, context: Context) -> str:
        if isinstance(value, list) and all(isinstance(line, str) for line in value):
            value = "\n".join(value)
        return read_text(value, "your answer in words, between quotes")


@dataclass(frozen=True)
class ModelForm(Form):
    response: str = ""
    min_terms: int = 1

    def read(self, value: Value, context: Context) -> Design:
        text = read_text(value, f'a formula in quotes, such as "{self.response} ~ a + b"')
        try:
            design = build_design(read_formula(text, tuple(context.data.columns.tolist())), context.data)
            if len(design.columns) > max(len(design.rows), WIDEST_MODEL):
                raise FormulaError(f"It has {len(design.columns):,} coefficients for {len(design.rows):,} rows.")
            rank = len(design.kept)
        except FormulaError as error:
            raise Malformed(f"cannot be used. {error}") from error
        if rank <= design.has_intercept:
            raise Malformed("has no regressor that varies.")
        if rank >= len(design.rows):
            raise Malformed("has as many coefficients as rows, which leaves nothing to estimate the error from.")
        if any(variable.columns == design.formula.response.columns for variable in design.values):
            raise Malformed("explains the response by itself. Take it out of the right side.")
        return design

    def flaw(self, value: Design, context: Context) -> str | None:
        formula = value.formula
        if formula.response.columns != [self.response]:
            return f"explains `{formula.response.name}`. The left of `~` should be `{self.response}`."
        if (count := len(formula.terms)) < self.min_terms:
            return (
                f"has {count} regressor{'s' * (count != 1)}, and the task asks for {self.min_terms} or more. "
                "A factor counts as one, however many levels it has."
            )
        return None


@dataclass(frozen=True)
class RegressorForm(Form):
    model: str = ""

    def needs(self) -> list[str]:
        return [self.model]

    def read(self, value: Value, context: Context) -> Variable:
        text = read_text(value, "the name of one regressor, in quotes")
        design = context.earlier.get(self.model)
        if design is None:
            raise Malformed(f"depends on `{self.model}`. Put that right first.")
        labels = Labels(design)
        alone = [term[0] for term in design.formula.terms if len(term) == 1]
        named = [labels.variable(text), *(column[0].variable for column in labels.meanings(text) if len(column) == 1)]
        for variable in [*named, *(variable for variable in alone if variable.columns == [text])]:
            if variable is not None and variable in alone:
                return variable
        choices = ", ".join(f"`{variable.name}`" for variable in alone[:8]) or "it has none yet"
        raise Malformed(f"should be a regressor with a term of its own in `{self.model}`: {choices}.")


@dataclass(frozen=True)
class TableForm(Form):
    width: int = 1
    heading: str = ESTIMATE
    model: str | None = None
    """The student's formula, where the table is one of that very model."""
    estimates: str | None = None
    """The student's coefficients, where an earlier answer asks for them."""

    def needs(self) -> list[str]:
        return [name for name in (self.model, self.estimates) if name]

    def read(self, value: Value, context: Context) -> Table:
        table = read_table(value, self.width, self.heading)
        estimates = context.earlier.get(self.estimates or "")
        if estimates and len(estimates.values) == len(table.values):
            return replace(table, borrowed=estimates.labels)
        return table

    def flaw(self, value: Table, context: Context) -> str | None:
        design = context.earlier.get(self.model or "")
        if design and not any(readings(value, design)):
            return misfit(value, design)
        if self.width == 2 and np.any((value.values == 0).sum(axis=1) == 1):
            return "has a limit of exactly 0. Where `summary()` prints 0.000, assign the computed table instead."
        estimates = context.earlier.get(self.estimates or "")
        if self.width == 1 or not (estimates and estimates.labels and value.labels):
            return None
        centres = dict(zip(estimates.labels, estimates.values[:, 0], strict=True))
        if set(centres) != set(value.labels) or any(re.fullmatch(r"x\d+", label) for label in centres):
            return None  # another coding or another order, in which one label can mean two things
        for label, (lower, upper) in zip(value.labels, np.sort(value.values), strict=True):
            slack = 0.005 * abs(centres[label]) + 0.0005  # both may be rounded
            if centres[label] < lower - slack or centres[label] > upper + slack:
                return f"has an interval for `{label[:60]}` that excludes its estimate in `{self.estimates}`."
        return None


def form_to_json(form: Form) -> dict[str, Any]:
    return {"form": type(form).__name__, **asdict(form)}


def form_from_json(fields: Mapping[str, Any]) -> Form:
    forms = {form.__name__: form for form in Form.__subclasses__()}
    return forms[fields["form"]](**{name: value for name, value in fields.items() if name != "form"})
