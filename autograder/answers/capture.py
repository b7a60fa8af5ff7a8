"""Turn any Python object into a `Value` of bounded size."""

import dis
import math
import numbers
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from types import FunctionType
from typing import Any

import numpy as np
import pandas as pd

from .capture_figures import figure_of, record_figure
from .values import MAX_DEPTH, MAX_ENTRIES, MAX_TEXT, TOO_LARGE, Data, Figure, Frame, Other, Series, Value

_TEXT_PER_ENTRY = 20


class _TooBig(Exception):
    pass


def capture_all(namespace: Mapping[str, Any], names: Iterable[str]) -> dict[str, Value]:
    return {name: capture(namespace[name]) for name in names if is_given(namespace.get(name, ...))}


def is_given(value: Any) -> bool:
    """The handout's `...` is no answer, and nor is a function that holds nothing else."""
    if type(value) is not FunctionType:
        return value is not ...
    steps = (step for step in dis.get_instructions(value) if step.opname not in ("RESUME", "NOP", "RETURN_VALUE"))
    return not all(step.opcode in dis.hasconst and step.argval in (None, ...) for step in steps)


def capture(value: Any) -> Data | Figure:
    try:
        figure = figure_of(value)
        return record_figure(figure) if figure else _Capture().captured(value, 0)
    except _TooBig:
        return Other(TOO_LARGE)
    except Exception:  # the value is the student's, so any of its methods may raise anything
        return _described(value)


def _described(value: Any) -> Other:
    if value is ...:
        return Other("the `...` of the handout")
    if callable(value):
        return Other("a function or method that was not called: add `()`")
    return Other(f"an object of type {type(value).__name__[:60]}", formula_of(value))


def formula_of(value: Any) -> str:
    """That of a statsmodels model or result, if it was made from one."""
    if not type(value).__module__.startswith("statsmodels."):
        return ""
    formula = getattr(getattr(value, "model", value), "formula", "")
    return _text(formula[:MAX_TEXT]) if isinstance(formula, str) else ""


class _Capture:
    def __init__(self) -> None:
        self.room = MAX_ENTRIES

    def captured(self, value: Any, depth: int) -> Data:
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
                rows = self.items(value.to_numpy(object).tolist(), depth)
                return Frame(self.labels(value.index), self.labels(value.columns), rows)
            case pd.Series():
                return Series(self.labels(value.index), self.items(value.to_numpy(), depth))
            case Mapping():
                return Series(self.labels(value.keys()), self.items(value.values(), depth))
            case _ if value is pd.NA or value is np.ma.masked:
                return math.nan
            case _ if hasattr(type(value), "__array__") and not isinstance(value, np.generic):
                array = np.asarray(value)
                self.expect(array.size)
                return self.items(array, depth) if array.ndim else self.captured(array[()], depth + 1)
            case Collection() if not isinstance(value, bytes):
                return self.items(value, depth)
        return _described(value)

    def expect(self, count: int) -> None:
        if count > self.room:
            raise _TooBig

    def items(self, values: Collection[Any], depth: int) -> list[Any]:
        self.expect(len(values))
        if type(values) is np.ndarray and values.dtype in (np.float64, np.int64) and values.ndim + depth <= MAX_DEPTH:
            self.room -= values.size
            return values.tolist()
        return [self.captured(item, depth + 1) for item in values]

    def labels(self, labels: Collection[Any]) -> list[str]:
        self.expect(len(labels))
        if isinstance(labels, pd.Index) and labels.dtype.kind == "i":  # row numbers take no room of their own
            return list(map(str, labels.tolist()))
        return self.items(list(map(str, labels)), 0)


def _text(text: str) -> str:
    """Half of a surrogate pair is legal in a Python string and cannot be written to any file."""
    return str.encode(text, errors="replace").decode()
