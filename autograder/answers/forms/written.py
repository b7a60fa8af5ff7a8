"""Text that a person marks."""

from ..scalars import read_text
from ..values import Value
from .base import Context, Form


class WrittenForm(Form):
    def read(self, value: Value, context: Context) -> str:
        if isinstance(value, list) and all(isinstance(line, str) for line in value):
            value = "\n".join(value)
        return read_text(value, "your answer in words, between quotes")
