"""The scenarios in which a student typed earlier results, rounded, into a later calculation."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import pandas as pd

from ..models.model import Model
from .graph import Change, Node, Rule, Scenario
from .precision import COPYING, DIGITS, Precision
from .ready_made.regression import Regression

MAX_SINGLY = 3
"""With so many earlier answers or fewer, any one of them may have been copied. With more, only all."""


def copied_inputs(node: Node, precision: Precision | None = None) -> Iterator[Scenario]:
    """Each scenario has some of the answers that `node` is computed from, or one fit's summary, rounded in one way."""
    inputs = list(dict.fromkeys(_inputs(node)))
    answers = [one for one in inputs if one.kind and one.kind.rounds and not (one.kind.large or one.signature)]
    for way in COPYING if answers else ():
        changes = [_rounded_answer(answer, way) for answer in answers]
        yield tuple(changes)
        yield from ((change,) for change in changes if 1 < len(changes) <= MAX_SINGLY)
    if precision and (precision.digits > DIGITS or precision.tolerance):
        return  # the answer may be a number of the summary itself, which is then not precise enough
    for given in inputs:
        if isinstance(given, Regression) or (given.rule and not (given.kind or given.rule.ready_made)):
            yield from ((_rounded_fit(given, way),) for way in COPYING)


def _inputs(node: Node) -> Iterator[Node]:
    """The nearest answers that it depends on, and the givens on the way to them."""
    for parent in node.inputs:
        yield parent
        if not parent.kind:
            yield from _inputs(parent)


@lru_cache(1024)  # the same change finds the values that were cached for the class
def _rounded_answer(answer: Node, way: tuple[str, int]) -> Change:
    def one(number: Any) -> Any:
        finite = isinstance(number, float) and math.isfinite(number)
        return answer.usual_precision.as_copied(number, way) if finite else number

    def rounded(value: Any) -> Any:
        if isinstance(value, pd.Series | pd.DataFrame):
            return value.map(one)
        if isinstance(value, dict):
            return {name: rounded(item) for name, item in value.items()}
        return list(map(rounded, value)) if isinstance(value, list | tuple) else one(value)

    return Change(answer, Rule(rounded, [answer]))


@lru_cache(1024)
def _rounded_fit(given: Node, way: tuple[str, int]) -> Change:
    def rounded(value: Any) -> Model | None:
        if not isinstance(value, Model):
            return None
        return value.rounded(lambda number, printed: Precision(printed=printed).as_copied(number, way))

    return Change(given, Rule(rounded, [given]))
