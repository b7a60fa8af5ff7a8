"""Text that a person marks, and its rubric."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from ...answers.forms import WrittenForm
from ...errors import AssignmentError
from ..graph import Node, Rule
from .base import Decorator, Kind, RubricItem

_ITEM = re.compile(r"(?:^|(?<=\s))(-?\d*\.?\d+) points?: ")
_FOR_EACH = re.compile(r"(\d*\.?\d+) points? for each\b")


def written(*, points: float | None = None, rubric: Sequence[tuple[float, str]] = ()) -> Decorator:
    """Text for a person to mark. The function needs no body, and `points` is by default what `rubric` gives.

    `rubric` holds each item's points and text. Without it, the items are the docstring's "1 point: ..." lines.
    """
    for item in rubric:
        match item:
            case (int() | float(), str()):
                continue
        raise AssignmentError('Each item of a rubric is its points and its text: `rubric=[(1, "The units."), ...]`.')
    items = tuple(RubricItem(*item) for item in rubric)
    total = (_most(items) or 1) if points is None else points
    if items and _most(items) < total:
        raise AssignmentError(f"The rubric's items give {_most(items):g} points at most, and the answer has {total:g}.")

    def declare(function: Callable[..., Any]) -> Node:
        kind, rule = Written(WrittenForm()), Rule.of(function)
        kind.rubric, kind.marker_notes = (items, rule.words) if items else _parsed(function.__doc__ or "", total)
        return Node(function.__name__, rule, kind, total)

    return declare


class Written(Kind):
    by_person = True


def _most(items: Sequence[RubricItem]) -> float:
    return round(sum(max(item.points, 0) for item in items), 9)


def _parsed(docstring: str, points: Any) -> tuple[tuple[RubricItem, ...], str]:
    """The items of a docstring, and the text before them. One that does not add up to the points is a single item."""
    if each := _FOR_EACH.match(docstring.strip()):  # followed by a line for each part: "Linearity: ..."
        docstring = re.sub(r"\n\s*(?=[A-Z][\w ]{0,30}: )", f"\n{each[1]} points: ", docstring)
    text = " ".join(docstring.split())
    notes, *parts = _ITEM.split(text)
    items = [RubricItem(float(worth), words.strip()) for worth, words in zip(parts[::2], parts[1::2], strict=True)]
    if items and isinstance(points, int | float) and _most(items) >= points:
        return tuple(items), notes.strip()
    return (RubricItem(points, "A right and complete answer."),), text
