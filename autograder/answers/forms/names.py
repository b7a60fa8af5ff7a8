"""A set of names or numbers."""

import math
from collections.abc import Sequence
from typing import Any

from ...errors import Malformed
from ...models.formulas.variables import level_name
from ..scalars import as_number, unwrap
from ..values import Frame, Series, Value, describe
from .base import Context, Form


class NamesForm(Form):
    columns: bool = False
    """Whether the names are columns of the data."""

    def read(self, value: Value, context: Context) -> list[str | float]:
        items: list[Any] = members(value)
        for item in items:
            if not isinstance(item, str | int | float):
                raise Malformed(f"should be a flat list, but it holds {describe(item)}.")
        return list({member(item): item for item in items}.values())

    def flaw(self, value: list[str | float], context: Context) -> str | None:
        known = {member(name) for name in context.data.columns}
        stranger = next((name for name in value if member(name) not in known), None) if self.columns else None
        return None if stranger is None else f"holds {describe(stranger)}, which is no column of the data."


def members(value: Value) -> list[Value]:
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
