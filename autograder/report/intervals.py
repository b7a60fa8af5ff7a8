"""Sketch a student's intervals against the right ones.

The sketch has no scale. With one, the right ends could be worked out from the student's own.
"""

import math
from dataclasses import dataclass

from ..marking.records import Mark

MAX_ROWS = 8
LOWER, UPPER, STEP = 35, 65, 8
"""Where the right interval is drawn, and how far from it an end that is off, in percent."""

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


@dataclass(frozen=True)
class Sketch:
    label: str
    start: int
    end: int
    verdict: str


def compared(mark: Mark) -> list[Sketch]:
    """Nothing unless the answer is a table of intervals. Of many rows, those that are off come first."""
    match mark.aligned, mark.expected:
        case {"columns": ["lower", "upper"], "labels": labels, "values": own}, {"columns": [_, _], "values": right}:
            sketches = [
                _sketch(label, *ends, *right_ends)
                for label, ends, right_ends in zip(labels, own, right, strict=False)
                if all(isinstance(end, int | float) and math.isfinite(end) for end in (*ends, *right_ends))
            ]
            if len(sketches) > MAX_ROWS:
                sketches.sort(key=lambda sketch: sketch.verdict == "right")
            return sketches[:MAX_ROWS] if any(sketch.verdict != "right" for sketch in sketches) else []
    return []


def _sketch(label: str, start: float, end: float, lower: float, upper: float) -> Sketch:
    start, end = sorted((start, end))
    if end < lower:
        return Sketch(label, 2, LOWER - 3, "wholly below")
    if start > upper:
        return Sketch(label, UPPER + 3, 98, "wholly above")
    left, right = _side(start, lower), _side(end, upper)
    return Sketch(label, LOWER + STEP * left, UPPER + STEP * right, _VERDICTS[left, right])


def _side(own: float, right: float) -> int:
    if math.isclose(own, right, rel_tol=1e-6) or any(own == float(f"{right:.{digits}g}") for digits in range(3, 7)):
        return 0
    return 1 if own > right else -1
