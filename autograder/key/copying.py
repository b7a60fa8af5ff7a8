"""The ways in which students round a number that they copy from the screen into a later calculation."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pandas as pd

from .graph import Change, Node, Rule, Scenario
from .precision import Precision

MAX_SINGLY = 3
"""With so many earlier answers or fewer, any one of them may have been copied. With more, only all."""


def copied_inputs(node: Node) -> Iterator[Scenario]:
    """Each scenario has some of the answers that `node` is computed from rounded, all in one way."""
    sources = list(dict.fromkeys(_nearest_answers(node)))
    ways = [[Change(source, _rule(source, way), lasting=False) for source in sources] for way in _WAYS]
    for changes in ways if sources else ():
        yield tuple(changes)
        yield from ((change,) for change in changes if 1 < len(changes) <= MAX_SINGLY)


def _nearest_answers(node: Node) -> Iterator[Node]:
    for parent in node.inputs:
        if not parent.kind:
            yield from _nearest_answers(parent)
        elif parent.kind.rounds and not (parent.kind.bulky or parent.signature):
            yield parent


def _as_summary_prints(number: float, precision: Precision) -> float:
    places = precision.printed or 4
    return round(number, places) if 1e-4 <= abs(number) < 1e4 else Precision(places).round(number)


def _to_digits(digits: int, number: float, precision: Precision) -> float:
    return Precision(digits).round(number)


def _to_places(places: int, number: float, precision: Precision) -> float:
    """Never further than an answer may be rounded."""
    return round(number, places) if 10.0**-places <= precision.unit(number) * 1.01 else precision.round(number)


_Way = Callable[[float, Precision], float]
_WAYS: list[_Way] = [
    _as_summary_prints,
    *(partial(_to_digits, digits) for digits in (3, 4, 5)),
    *(partial(_to_places, places) for places in (1, 2, 3, 4, 6)),
]


def _rule(source: Node, way: _Way) -> Rule:
    def one(number: Any) -> Any:
        return way(number, source.usual_precision) if isinstance(number, float) and math.isfinite(number) else number

    def rounded(value: Any) -> Any:
        if isinstance(value, pd.Series | pd.DataFrame):
            return value.map(one)
        return {name: one(item) for name, item in value.items()} if isinstance(value, dict) else one(value)

    return Rule(rounded, {"value": source})
