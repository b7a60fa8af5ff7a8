"""A set of names or numbers."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from ...errors import Malformed
from ...models.formulas.design import MAX_COLUMNS
from ...models.formulas.variables import level_name
from ..labels import column_named, is_intercept, plain
from ..near_names import near_name
from ..scalars import as_number, unwrap
from ..values import Frame, Series, Value, describe
from .base import Context, Form


class NamesForm(Form):
    columns: bool = False
    """True if the names are columns of the data."""

    def read(self, value: Value, context: Context) -> list[str | float]:
        items: list[Any] = members(value if self.columns else _cells(value, context.data))
        for position, item in enumerate(items, 1):
            if not isinstance(item, str | int | float):
                raise Malformed(f"should be a flat list, but item {position} of {len(items):,} is {describe(item)}.")
        items = [item.strip() if isinstance(item, str) else item for item in items]
        if not self.columns or len(items) > MAX_COLUMNS:
            return list({member(item): item for item in items}.values())
        # A list of a fit's terms names the columns that they are made from.
        labels = (label for label in map(level_name, items) if label in context.data or not is_intercept(label))
        return list(dict.fromkeys(column_named(label, context.data) or label for label in labels))

    def flaw(self, value: list[str | float], context: Context) -> str | None:
        stranger = next((name for name in value if name not in context.data), None) if self.columns else None
        if stranger is None:
            return None
        near = near_name(str(stranger), context.data.columns)
        return f"holds {describe(stranger)}, which is no column of the data." + f" Did you mean `{near}`?" * bool(near)


def _cells(value: Value, data: pd.DataFrame) -> Value:
    """A slice of the data stands for the names of its columns, and a summary of it for what it holds."""
    if not isinstance(value, Frame) or len(value.values) == len(data):
        return value
    if len(value.values) <= 1 and all(column in data for column in value.columns):
        return value
    if len(value.columns) == 1:
        return Series(value.labels, [row[0] for row in value.values])
    if len(value.columns) == 2 and value.columns[1] in ("n", "count", "Freq"):
        return [row[0] for row in value.values]
    return (_ends(value.columns, value.values[0]) or value.values[0]) if len(value.values) == 1 else value


def members(value: Value) -> list[Value]:
    items: Sequence[Value]
    match value:
        case Frame(columns=columns):
            items = [*columns]
        case Series(labels, values) if values and all(isinstance(item, bool) for item in values):
            items = [label for label, chosen in zip(labels, values, strict=True) if chosen]
        case Series(labels, values):
            # `dtypes` and `value_counts()` carry the names as labels; a column carries them as values.
            column = all(label.isdigit() for label in labels) or all(isinstance(item, str) for item in values)
            items = values if column else _ends(labels, values) or labels
        case str():
            items = value.split(",")
        case _:
            items = value if isinstance(value, list) else [value]
    return [unwrap(item) for item in items]


def _ends(labels: list[str], values: list[Any]) -> list[Any]:
    """A summary such as `describe()` stands for the smallest and the largest value."""
    by_name = {plain(label).removesuffix("imum"): value for label, value in zip(labels[:20], values, strict=False)}
    return [by_name["min"], by_name["max"]] if {"min", "max"} <= by_name.keys() else []


def member(item: Any) -> str | float:
    """One member of a set of names, such that 4, 4.0 and "4" are the same, and so are "Sedan" and "sedan"."""
    text = level_name(item).strip()
    number = as_number(text)
    return number if number is not None and math.isfinite(number) else text.casefold()
