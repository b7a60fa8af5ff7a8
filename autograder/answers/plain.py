"""Turn any Python value into plain JSON data of bounded size, and recognise such data.

Plain data is None, a bool, a number, a string, a list of plain data, or one of these dicts:

    {"labels": [...], "values": [...]}                      a Series or dict
    {"labels": [...], "columns": [...], "values": [[...]]}  a DataFrame
    {"figure": [...], "picture": "..."}                     what a figure draws, and perhaps its picture
    {"calls": [{"returns": ...}, {"raises": "..."}, ...]}   what a function did with its arguments
    {"other": "a function"}                                 anything else, described
"""

import dis
import math
import numbers
import re
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from types import FunctionType
from typing import Any

import numpy as np
import pandas as pd

from . import figures

Plain = Any

MAX_ENTRIES = 100_000
MAX_TEXT = 50_000
MAX_DEPTH = 4
_TEXT_PER_ENTRY = 20
_PNG = re.compile(r"iVBORw0KGgo[A-Za-z0-9+/=]*")


class _TooBig(Exception):
    pass


def capture_all(namespace: Mapping[str, Any], names: Iterable[str]) -> dict[str, Plain]:
    return {name: capture(namespace[name]) for name in names if is_given(namespace.get(name, ...))}


def is_given(value: Any) -> bool:
    """The handout's `...` is no answer, and nor is a function that holds nothing else."""
    if type(value) is not FunctionType:
        return value is not ...
    steps = (step for step in dis.get_instructions(value) if step.opname not in ("RESUME", "NOP", "RETURN_VALUE"))
    return not all(step.opcode in dis.hasconst and step.argval in (None, ...) for step in steps)


def capture(value: Any) -> Plain:
    try:
        figure = figures.figure_of(value)
        return figures.record(figure) if figure else _Capture().plain(value, 0)
    except _TooBig:
        return {"other": "a value too large or too deeply nested to be an answer"}
    except Exception:  # the value is the student's, so any of its methods may raise anything
        return _described(value)


def _described(value: Any) -> Plain:
    if value is ...:
        return {"other": "the `...` of the handout"}
    if callable(value):
        return {"other": "a function or method that was not called: add `()`"}
    return {"other": f"an object of type {type(value).__name__[:60]}"}


class _Capture:
    def __init__(self) -> None:
        self.room = MAX_ENTRIES

    def plain(self, value: Any, depth: int) -> Plain:
        self.room -= 1 + (len(value) // _TEXT_PER_ENTRY if isinstance(value, str) else 0)
        if self.room < 0 or depth > MAX_DEPTH:
            raise _TooBig
        match value:
            case None:
                return None
            case bool() | np.bool_():
                return bool(value)
            case np.floating() if value.itemsize < 8:
                return float(str(value))  # keeps a rounded 0.846 from becoming 0.8460000157
            case numbers.Integral() if abs(int(value)) < 2**63:
                return int(value)
            case numbers.Real() | Decimal():
                return float(value)
            case str():
                if len(value) > MAX_TEXT:
                    raise _TooBig
                return _text(value)
            case pd.DataFrame():
                self.expect(value.size)
                labels = {"labels": self.labels(value.index), "columns": self.labels(value.columns)}
                return labels | {"values": self.items(value.to_numpy(object).tolist(), depth)}
            case pd.Series():
                return {"labels": self.labels(value.index), "values": self.items(value.to_numpy(), depth)}
            case Mapping():
                return {"labels": self.labels(value.keys()), "values": self.items(value.values(), depth)}
            case _ if value is pd.NA or value is np.ma.masked:
                return math.nan
            case _ if hasattr(type(value), "__array__") and not isinstance(value, np.generic):
                array = np.asarray(value)
                self.expect(array.size)
                return self.items(array, depth) if array.ndim else self.plain(array[()], depth + 1)
            case Collection() if not isinstance(value, bytes):
                return self.items(value, depth)
        return _described(value)

    def expect(self, count: int) -> None:
        if count > self.room:
            raise _TooBig

    def items(self, values: Collection[Any], depth: int) -> list[Plain]:
        self.expect(len(values))
        if type(values) is np.ndarray and values.dtype in (np.float64, np.int64) and values.ndim + depth <= MAX_DEPTH:
            self.room -= values.size
            return values.tolist()
        return [self.plain(item, depth + 1) for item in values]

    def labels(self, labels: Collection[Any]) -> list[str]:
        self.expect(len(labels))
        if isinstance(labels, pd.Index) and labels.dtype.kind == "i":  # row numbers take no room of their own
            return list(map(str, labels.tolist()))
        return [self.plain(str(label), 0) for label in labels]


def _text(text: str) -> str:
    """Half of a surrogate pair is legal in a Python string and cannot be written to any file."""
    return str.encode(text, errors="replace").decode()


def is_plain(value: Any, depth: int = 0) -> bool:
    """Whether `capture` could have made this. What a sandbox sends back is not trusted."""
    if depth > MAX_DEPTH:
        return False
    match value:
        case None | bool() | float():
            return True
        case int():
            return abs(value) < 2**63
        case str():
            return len(value) <= MAX_TEXT and value == _text(value)
        case list():
            return len(value) <= MAX_ENTRIES and all(type(item) is float or is_plain(item, depth + 1) for item in value)
        case {"figure": panels, **rest} if not depth and set(rest) <= {"picture"}:
            picture = rest.get("picture")
            return figures.is_record(panels) and (
                not rest or (isinstance(picture, str) and bool(_PNG.fullmatch(picture)))
            )
        case {"calls": list() as outcomes} if not depth and len(value) == 1:
            return all(map(_is_outcome, outcomes))
        case {"other": str() as text} if len(value) == 1:
            return is_plain(text)
        case {"labels": list() as labels, "values": list() as rows, **rest} if set(rest) <= {"columns"}:
            columns = rest.get("columns", [])
            return (
                isinstance(columns, list)
                and len(labels) == len(rows)
                and all(isinstance(label, str) and is_plain(label) for label in [*labels, *columns])
                and (not rest or all(isinstance(row, list) and len(row) == len(columns) for row in rows))
                and is_plain(rows, depth)
            )
    return False


def _is_outcome(outcome: Any) -> bool:
    match outcome:
        case {"returns": result} if len(outcome) == 1:
            return not (isinstance(result, dict) and "calls" in result) and is_plain(result)
        case {"raises": str(text)} | {"uses": str(text)} | {"stopped": str(text)} if len(outcome) == 1:
            return is_plain(text)
    return False


def describe(value: Plain) -> str:
    """A few words for a message: "it is ..."."""
    match value:
        case {"other": text}:
            return text
        case {"figure": _}:
            return "a figure"
        case {"calls": _}:
            return "a function"
        case {"columns": columns, "values": rows}:
            return f"a table of {len(rows)} by {len(columns)}"
        case {"values": items} | list(items):
            return f"a collection of {len(items)} value{'s' * (len(items) != 1)}"
        case str():
            return f"the text {value[:40]!r}"
    return repr(value)
