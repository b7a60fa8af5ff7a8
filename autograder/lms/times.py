"""Read a date and time as platforms write it and as people type it."""

import re
import warnings
from datetime import datetime

from dateutil import parser  # type: ignore[import-untyped, unused-ignore]

_DEFAULTS = (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))


def read_time(text: str) -> datetime:
    """A date alone means the end of that day. The `ValueError` completes a sentence that starts with the text."""
    advice = "Write it like 2025-05-18 23:59."
    text = re.sub(r"(?:UTC|GMT) ?(?=[+-])", "", text.strip())  # dateutil reads UTC+2 as two hours behind
    try:
        with warnings.catch_warnings(action="error"):  # such as for a zone that it does not know
            time, other = (parser.parse(text, default=default) for default in _DEFAULTS)
            swapped = time if re.match(r"\d{4}", text) else parser.parse(text, default=_DEFAULTS[0], dayfirst=True)
    except (ValueError, OverflowError, Warning) as error:
        raise ValueError(f"is not a date. {advice}") from error
    if time.date() != other.date():
        raise ValueError(f"lacks its year, month or day. {advice}")
    if time != swapped or re.match(r"\d\d?[./-]\d\d?[./-]\d\d\b", text):
        raise ValueError(f"can be read as more than one date. {advice}")
    return time if time == other else time.replace(hour=23, minute=59)


def time_if_any(text: str) -> datetime | None:
    """A platform may name the months in any language."""
    try:
        return read_time(text)
    except ValueError:
        return None
