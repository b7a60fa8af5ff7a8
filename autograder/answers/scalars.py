"""Read one number or one piece of text, however it is wrapped."""

import math

from ..errors import Malformed
from .values import Frame, Series, Value, describe


def unwrap(value: Value) -> Value:
    """Take the value out of any number of one-element containers."""
    while True:
        items = value.values if isinstance(value, Series | Frame) else value
        if not (isinstance(items, list) and len(items) == 1):
            return value
        value = items[0]


def as_number(value: Value) -> float | None:
    """None where the value is no number. A number formatted as text, and R's NA, are numbers."""
    value = unwrap(value)
    if value is None or value == "NA":
        return math.nan
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        return float(value.replace("−", "-") if isinstance(value, str) else value)
    except ValueError:
        return None


def read_text(value: Value, wanted: str) -> str:
    text = unwrap(value)
    if not isinstance(text, str):
        raise Malformed(f"should be {wanted}, but it is {describe(text)}.")
    return text.strip()
