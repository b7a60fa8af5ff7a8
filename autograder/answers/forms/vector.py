"""Numbers in a fixed order."""

from typing import Literal

from ...errors import Malformed
from ..scalars import as_numbers
from ..tables import LabelledNumbers, split
from ..values import Frame, Series, Value, describe
from .base import Context, Form


class VectorForm(Form):
    length: int | Literal["rows"] | None = None

    def read(self, value: Value, context: Context) -> LabelledNumbers:
        labels, items = split(value)
        if len(items) == 1 and isinstance(items[0], list | Series | Frame):  # one row
            labels, items = split(items[0])
        numbers = as_numbers(items)
        if numbers is None or not len(numbers):
            raise Malformed(f"should be a list, array or Series of numbers, but it is {describe(value)}.")
        length = len(context.data) if self.length == "rows" else self.length
        if length not in (None, len(numbers)):
            each = ", one for each row of the data" * (self.length == "rows")
            raise Malformed(f"should hold {length:,} numbers{each}, but it holds {len(numbers):,}.")
        return LabelledNumbers(tuple(labels) if labels else None, numbers)
