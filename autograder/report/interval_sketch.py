"""Sketch a student's intervals against the right ones.

The sketch has no scale. With one, the right ends could be worked out from the student's own.
"""

import math
from collections import defaultdict
from typing import NamedTuple

from ..answers.values import Frame
from ..key.precision import Match, Precision
from ..marking.records import Mark

LOWER, UPPER, STEP = 35, 65, 8
"""Where the right interval is drawn, and how far from it an end that is off, in percent."""

_USUAL = Precision(printed=3)
_VERDICTS = {
    (0, 0): "right",
    (1, -1): "too narrow",
    (-1, 1): "too wide",
    (1, 1): "too high",
    (-1, -1): "too low",
    (1, 0): "starts too high",
    (-1, 0): "starts too low",
    (0, 1): "ends too high",
    (0, -1): "ends too low",
}


class Sketch(NamedTuple):
    start: int
    end: int
    verdict: str


def compared(mark: Mark, precision: Precision = _USUAL) -> dict[Sketch, list[str]]:
    """Each way in which the answer's intervals lie, with their labels. Empty if none is off, or it has none."""
    if mark.points == mark.possible:
        return {}
    found = defaultdict(list)
    match mark.aligned, mark.expected:
        case Frame(labels, ["lower", "upper"], own), Frame(_, [_, _], right):
            for label, ends, right_ends in zip(labels, own, right, strict=False):
                if all(isinstance(end, int | float) and math.isfinite(end) for end in (*ends, *right_ends)):
                    found[_sketch(precision, *ends, *right_ends)].append(label)
    return dict(found) if any(sketch.verdict != "right" for sketch in found) else {}


def _sketch(precision: Precision, start: float, end: float, lower: float, upper: float) -> Sketch:
    start, end = sorted((start, end))
    left, right = _side(precision, start, lower), _side(precision, end, upper)
    if end < lower and right:
        return Sketch(2, LOWER - 3, "wholly below")
    if start > upper and left:
        return Sketch(UPPER + 3, 98, "wholly above")
    return Sketch(LOWER + STEP * left, UPPER + STEP * right, _VERDICTS[left, right])


def _side(precision: Precision, own: float, right: float) -> int:
    return 0 if precision.compare(own, right) >= Match.NEAR else 1 if own > right else -1
