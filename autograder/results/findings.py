"""What the class report needs to know about one submission, taken while its values are at hand."""

import math
import re
from dataclasses import dataclass
from statistics import median

import msgspec

from ..answers.as_text import is_made, shown
from ..answers.values import Calls, Frame, Returned, Series
from ..files import digest
from ..grading.grade import Grade
from ..marking.records import Mark, Outcome, Scheme

SAME = 1e-3
"""The relative distance within which two wrong values, or two ratios, are taken for one."""


@dataclass(frozen=True)
class Unexplained:
    """A wrong value that no declared mistake gives."""

    answer: str
    text: str
    value: float | str
    """A number, or a digest of anything else."""
    ratio: float | None
    """To the right value, which differs with a student's model and data."""


@dataclass(frozen=True)
class Findings:
    unexplained: tuple[Unexplained, ...]


def findings(grade: Grade, scheme: Scheme) -> Findings:
    return Findings(
        tuple(_unexplained(mark) for mark in grade.marks if mark.outcome in (Outcome.WRONG, Outcome.PARTIAL))
    )


def _unexplained(mark: Mark) -> Unexplained:
    if is_made(mark.value):
        results = mark.value.outcomes if isinstance(mark.value, Calls) else []
        alike: object = [[f"{number:.3g}" for number in _numbers(result)] or result for result in results] or mark.value
        text = "Functions with the same results" if results else "Figures that draw the same"
        return Unexplained(mark.name, text, digest(msgspec.msgpack.encode(alike))[:12], None)
    own, right = _numbers(mark.value if mark.aligned is None else mark.aligned), _numbers(mark.expected)
    ratios = [a / b for a, b in zip(own, right, strict=True) if b] if len(own) == len(right) else []
    ratio = median(ratios) if ratios and all(math.isclose(r, ratios[0], rel_tol=10 * SAME) for r in ratios) else None
    if len(own) == 1:
        return Unexplained(mark.name, shown(own[0]), own[0], ratio or None)
    items = mark.value if isinstance(mark.value, list) else [mark.value]  # options may come in any order
    alike = [f"{number:.3g}" for number in own] or sorted(" ".join(shown(item).casefold().split()) for item in items)
    text = re.sub(r"\s+", " ", shown(mark.value)).strip()[:100]
    return Unexplained(mark.name, text, digest(msgspec.msgpack.encode(alike))[:12], ratio or None)


def _numbers(value: object) -> list[float]:
    match value:
        case bool():
            return []
        case int() | float():
            return [float(value)] if math.isfinite(value) else []
        case Returned(result):
            return _numbers(result)
        case Series(values=items) | Frame(values=items) | list(items):
            return [number for item in items for number in _numbers(item)]
    return []
