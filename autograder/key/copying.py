"""The scenarios in which a student typed earlier results, rounded, into a later calculation."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from .graph import Change, Node, Rule, Scenario
from .precision import COPYING

MAX_SINGLY = 3
"""With so many earlier answers or fewer, any one of them may have been copied. With more, only all."""


def copied_inputs(node: Node) -> Iterator[Scenario]:
    """Each scenario has some of the answers that `node` is computed from rounded, all in one way."""
    sources = list(dict.fromkeys(_nearest_answers(node)))
    ways = [[Change(source, _rule(source, way), lasting=False) for source in sources] for way in COPYING]
    for changes in ways if sources else ():
        yield tuple(changes)
        yield from ((change,) for change in changes if 1 < len(changes) <= MAX_SINGLY)


def _nearest_answers(node: Node) -> Iterator[Node]:
    for parent in node.inputs:
        if not parent.kind:
            yield from _nearest_answers(parent)
        elif parent.kind.rounds and not (parent.kind.large or parent.signature):
            yield parent


def _rule(source: Node, way: tuple[str, int]) -> Rule:
    def one(number: Any) -> Any:
        finite = isinstance(number, float) and math.isfinite(number)
        return source.usual_precision.as_copied(number, way) if finite else number

    def rounded(value: Any) -> Any:
        if isinstance(value, pd.Series | pd.DataFrame):
            return value.map(one)
        return {name: one(item) for name, item in value.items()} if isinstance(value, dict) else one(value)

    return Rule(rounded, {"value": source})
