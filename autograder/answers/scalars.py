"""Read one number or one piece of text, however it is wrapped."""

import math
from collections.abc import Iterator

import numpy as np

from ..errors import Malformed
from ..models.formulas.rank import Floats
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


def as_numbers(items: list[Value]) -> Floats | None:
    numbers = items if all(type(item) is float for item in items) else [as_number(item) for item in items]
    return None if None in numbers else np.array(numbers, float)


def numbers_in(value: Value) -> Iterator[float]:
    """Every number that the value holds, at any depth."""
    items = value.values if isinstance(value, Series | Frame) else value
    if isinstance(items, list):
        for item in items:
            yield from numbers_in(item)
    elif isinstance(items, int | float):
        yield items


def read_text(value: Value, wanted: str) -> str:
    text = unwrap(value)
    if not isinstance(text, str):
        raise Malformed(f"should be {wanted}, but it is {describe(text)}.")
    return text.strip()
