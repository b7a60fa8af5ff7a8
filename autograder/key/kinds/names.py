"""A set of names or numbers."""

from typing import Any

import pandas as pd

from ...answers.forms import NamesForm
from ...answers.forms.names import member
from ...answers.term_labels import term_key
from ...models.formulas.variables import level_name
from ..precision import Match, Precision
from .base import Decorator, Kind, answer


def names(*, points: float = 1, columns: bool = False) -> Decorator:
    """A set of names or numbers, in any order. With `columns`, the public check knows them to be columns."""
    return answer(Names(NamesForm(columns)), points)


class Names(Kind):
    discrete = True

    def compare(self, value: list[str | float], expected: Any, precision: Precision) -> Match:
        extra, absent = _differences(value, expected, precision)
        return Match.NONE if extra or absent else Match.EXACT

    def adopt(self, value: list[str | float], like: Any = None) -> Any:
        spelled = {_key(item): item for item in _members(like)}
        items = [spelled.get(_key(item), item) for item in value]
        return pd.Index(items) if isinstance(like, pd.Index) else set(items) if isinstance(like, set) else items

    def degenerate(self, value: list[str | float]) -> bool:
        return not value

    def explain(self, value: list[str | float], expected: Any, precision: Precision) -> str:
        extra, absent = _differences(value, expected, precision)
        faults = [f"should not hold {', '.join(f'`{level_name(name)[:40]}`' for name in extra[:5])}"] * bool(extra)
        faults += [f"lacks {absent} that belong{'s' * (absent == 1)} in it"] * bool(absent)
        return " and ".join(faults) + "."

    def as_answer(self, expected: Any, precision: Precision | None) -> Any:
        return _members(expected)


def _members(expected: Any) -> list[Any]:
    return [expected] if isinstance(expected, str) else list(expected)


def _key(item: Any) -> str | float:
    plain = member(item)
    return term_key(plain) if isinstance(plain, str) else plain


def _differences(value: list[str | float], expected: Any, precision: Precision) -> tuple[list[str | float], int]:
    wanted, given = {_key(item) for item in _members(expected)}, {_key(item): item for item in value}
    extra, absent = [key for key in given if key not in wanted], wanted - set(given)
    for key in extra[:100]:
        # A whole number in a set is a year or an id, and is never rounded.
        near = (
            x
            for x in absent
            if isinstance(x, float)
            and not x.is_integer()
            and isinstance(key, float)
            and precision.compare(key, x) >= Match.ROUNDED
        )
        if (found := next(near, None)) is not None:
            extra.remove(key)
            absent.remove(found)
    return [given[key] for key in extra], len(absent)
