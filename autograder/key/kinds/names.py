"""A set of names or numbers."""

from typing import Any

import pandas as pd

from ...answers.as_text import listed
from ...answers.forms import NamesForm
from ...answers.forms.names import member
from ...answers.labels import match_labels
from ...models.formulas.variables import level_name
from ..precision import Match, Precision
from .base import Decorator, Kind, answer

_EXACTLY = Precision(digits=12)
_MAX_EXTRA = 1_000
"""An answer with more members than this too many is wrong whatever they are, so the rest are not read."""


def names(*, points: float = 1, columns: bool = False) -> Decorator:
    """A set of names or numbers, in any order. With `columns`, the public check knows them to be columns."""
    return answer(Names(NamesForm(columns)), points)


class Names(Kind):
    discrete = True

    def compare(self, value: list[str | float], expected: Any, precision: Precision) -> Match:
        extra, absent = _differences(value, expected, precision)
        return Match.NONE if extra or absent else Match.EXACT

    def adopt(self, value: list[str | float], like: Any = None) -> Any:
        spelled = dict(zip(_paired(value, _members(like), _EXACTLY), _members(like), strict=True))
        items = [spelled.get(index, item) for index, item in enumerate(value)]
        return pd.Index(items) if isinstance(like, pd.Index) else set(items) if isinstance(like, set) else items

    def degenerate(self, value: list[str | float]) -> bool:
        return not value

    def explain(self, value: list[str | float], expected: Any, precision: Precision) -> str:
        extra, absent = _differences(value, expected, precision)
        faults = [f"should not hold {listed([level_name(name) for name in extra], 5)}"] * bool(extra)
        faults += [f"lacks {absent} that belong{'s' * (absent == 1)} in it"] * bool(absent)
        return " and ".join(faults) + "."

    def as_answer(self, expected: Any, precision: Precision | None) -> Any:
        return _members(expected)


def _members(expected: Any) -> list[Any]:
    return [expected] if isinstance(expected, str) else list(dict.fromkeys(expected))


def _paired(value: list[str | float], wanted: list[Any], precision: Precision) -> list[int | None]:
    """For each wanted member, the position of the student's that stands for it."""
    value = value[: len(wanted) + _MAX_EXTRA]
    numbers = {index: number for index, item in enumerate(value) if isinstance(number := member(item), float)}
    exact = {number: index for index, number in numbers.items()}
    labels = [level_name(item) for item in wanted]
    found = match_labels(labels, [level_name(item) for item in value])
    for place, number in enumerate(map(member, wanted)):
        if isinstance(number, float):
            found[place] = exact.get(number)
    taken = set(found)
    spare = [index for index in numbers if index not in taken][:100]
    for place, number in enumerate(map(member, wanted)):
        # A whole number in a set is a year or an id, and is never rounded.
        if found[place] is None and isinstance(number, float) and not number.is_integer():
            found[place] = next((at for at in spare if precision.compare(numbers[at], number) >= Match.NEAR), None)
            spare = [index for index in spare if index != found[place]]
    return found


def _differences(value: list[str | float], expected: Any, precision: Precision) -> tuple[list[str | float], int]:
    """The student's members that do not belong, and how many are missing."""
    found = _paired(value, _members(expected), precision)
    taken = set(found)
    return [item for index, item in enumerate(value) if index not in taken], found.count(None)
