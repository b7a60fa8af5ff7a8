"""Read one number or one piece of text, however it is wrapped."""

import math

from ..errors import Malformed
from .plain import Plain, describe


def unwrap(value: Plain) -> Plain:
    """Take the value out of any number of one-element containers."""
    while True:
        items = value.get("values") if isinstance(value, dict) else value
        if not (isinstance(items, list) and len(items) == 1):
            return value
        value = items[0]


def as_number(value: Plain) -> float | None:
    """None where the value is no number. A number formatted as text, and R's NA, are numbers."""
    value = unwrap(value)
    if value is None or value == "NA":
        return math.nan
    if isinstance(value, bool | list | dict):
        return None
    try:
        return float(value.replace("−", "-") if isinstance(value, str) else value)
    except ValueError:
        return None


def read_text(value: Plain, wanted: str) -> str:
    text = unwrap(value)
    if not isinstance(text, str):
        raise Malformed(f"should be {wanted}, but it is {describe(text)}.")
    return text.strip()
