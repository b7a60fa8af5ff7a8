"""Numbers in a fixed order."""

from typing import Literal

import numpy as np

from ...errors import Malformed
from ..scalars import as_number, as_numbers
from ..tables import LabelledNumbers, limits_among, split_row
from ..values import Value, describe
from .base import NOT_FINITE, Context, Form


class VectorForm(Form):
    length: int | Literal["rows"] | None = None
    fewest: int = 1
    per_row: bool = False
    """True if it has a number for each row of the data, though perhaps none for an incomplete row."""
    undefined: bool = False
    """True if NaN or infinity can be among its numbers."""
    limits: str = ""
    """How the labels of an interval's limits start, where a table has several pairs: "obs_ci" or "mean_ci"."""

    def read(self, value: Value, context: Context) -> LabelledNumbers:
        labels, items = split_row(value)
        if self.length == 2 and labels and len(items) > 2:  # the limits stand beside their estimate
            asked = [label if label.startswith(self.limits) else "" for label in labels]
            # The only pair is taken even if it is the other kind, which is a mistake with a hint of its own.
            if pair := limits_among(asked) or limits_among(labels):
                labels, items = None, [items[index] for index in pair]
        numbers = as_numbers(items)
        if numbers is None and len(items) > 1:
            position, item = next((at, item) for at, item in enumerate(items, 1) if as_number(item) is None)
            raise Malformed(f"should hold only numbers, but item {position} of {len(items):,} is {describe(item)}.")
        if numbers is None or not len(numbers):
            container = "{python: a list, array or Series | r: a vector}"
            raise Malformed(f"should be {container} of numbers, but it is {describe(value)}.")
        length = len(context.data) if self.length == "rows" else self.length
        if length not in (None, len(numbers)):
            each = ", one for each row of the data" * (self.length == "rows")
            raise Malformed(f"should hold {length:,} numbers{each}, but it holds {len(numbers):,}.")
        return LabelledNumbers(tuple(labels) if labels else None, numbers)

    def flaw(self, value: LabelledNumbers, context: Context) -> str | None:
        count, rows = len(value.values), len(context.data)
        fewest = max(len(context.data.dropna()), self.fewest) if self.per_row else self.fewest
        if self.per_row and not fewest <= count <= rows:
            return f"should hold a number for each of the {rows:,} rows of the data, but it holds {count:,}."
        if count < fewest:
            return f"holds only {count:,} number{'s' * (count != 1)}, and should hold more."
        needed = fewest if self.per_row else count
        return None if self.undefined or np.isfinite(value.values).sum() >= needed else NOT_FINITE
