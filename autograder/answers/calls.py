"""Call a student's function on given arguments, in the sandbox and in the public check alike."""

import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np
import pandas as pd

from .capture import capture
from .values import CallOutcome, Raised, Returned, UsedForbidden

MAX_ERROR = 300


def pack(argument: Any) -> Any:
    """An argument as JSON data. A pickle might not open with the student's versions of the libraries."""
    match argument:
        case pd.DataFrame():
            return {"frame": {str(name): column.tolist() for name, column in argument.items()}}
        case pd.Series():
            return {"series": argument.tolist(), "name": argument.name}
        case np.ndarray():
            return {"array": argument.tolist()}
        case np.generic():
            return argument.item()
        case list() | tuple():
            return [pack(item) for item in argument]
        case None | int() | float() | str():
            return argument
    raise TypeError(f"a {type(argument).__name__} cannot be passed to a student's function")


def unpack(packed: Any) -> Any:
    match packed:
        case {"frame": columns}:
            return pd.DataFrame(columns)
        case {"series": values, "name": name}:
            return pd.Series(values, name=name)
        case {"array": values}:
            return np.array(values)
        case list():
            return [unpack(item) for item in packed]
    return packed


def call(function: Callable[..., Any], packed: Sequence[Any], forbidden: Sequence[str] = ()) -> CallOutcome:
    """What the function returns, what it raises, or the first of the `forbidden` that it calls."""
    arguments = unpack(packed)
    used: list[str] = []
    try:
        with _watching(forbidden, used.append):
            result = capture(function(*arguments))
    except (Exception, SystemExit) as error:
        return Raised(str(capture(": ".join([type(error).__name__, *map(str, error.args[:1])])[:MAX_ERROR])))
    return UsedForbidden(used[0]) if used else Returned(result)


@contextmanager
def _watching(forbidden: Sequence[str], report: Callable[[str], None]) -> Iterator[None]:
    """Goes by the code that runs, so an alias does not hide it and a function of the same name is not taken for it."""
    wanted = {(path.partition(".")[0], path.rpartition(".")[2]): path for path in forbidden}

    def profile(frame: FrameType, event: str, argument: Any) -> None:
        if event == "call":
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            if path := wanted.get((package, frame.f_code.co_qualname.partition(".")[0])):
                report(path)

    before = sys.getprofile()
    sys.setprofile(profile if forbidden else before)
    try:
        yield
    finally:
        sys.setprofile(before)


def takes(function: Callable[..., Any], count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # some compiled functions do not tell
        pass
    return True


def reach(function: Any, namespace: dict[str, Any]) -> list[Any]:
    """The function, and the notebook's variables that it can get to by name. If these stay, so do its results."""
    found, seen = [function], set()
    for value in found:
        if isinstance(value, FunctionType) and value.__globals__ is namespace:
            names = [name for name in _names(value.__code__) if name not in seen]
            seen.update(names)
            found += [namespace.get(name) for name in names]
    return found


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
