"""The rounding policy: when two numbers are the same answer, and how a student may round one that they copy."""

import math
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ..errors import AssignmentError

RELATIVE = 1e-6
DIGITS = 3
ZERO = 1e-9
P_SLACK = 1e-15
"""What `2 * (1 - cdf)` loses."""
HUGE = 1e10
"""From here on a number stands for infinity, as one below an answer's floor stands for zero."""
EPSILON = 2.2e-16
LOOSEST = 2e-3
MAX_DRIFT = 0.05
"""If rounded inputs move a result by more than this share, the values on the way could be anything."""
ILL_CONDITIONED = 1e11
COPYING = [("summary", 0), *(("digits", n) for n in (3, 4, 5)), *(("decimals", n) for n in (1, 2, 3, 4, 6))]


class Match(IntEnum):
    NONE = 0
    COARSE = 1
    """The true value, rounded too far."""
    NEAR = 2
    """No rounding of the true value, but as close as one. It is right unless a declared mistake explains it."""
    ROUNDED = 3
    EXACT = 4


class Tolerance(NamedTuple):
    """A key's own limit on how far a value may lie from the truth."""

    absolute: float = 0
    relative: float = 0


def read_tolerance(given: float | str | None) -> Tolerance | None:
    if given is None:
        return None
    if isinstance(given, str) and (percent := re.fullmatch(r"(\d*\.?\d+) ?%", given)):
        return Tolerance(relative=float(percent[1]) / 100)
    if isinstance(given, int | float) and 0 <= given < math.inf:
        return Tolerance(absolute=given)
    raise AssignmentError(f'A tolerance is a distance, such as 0.5, or a percentage, such as "2%", not {given!r}.')


@dataclass(frozen=True)
class Precision:
    digits: int = DIGITS
    printed: int | None = None
    """The decimals that statsmodels' `summary()` shows, which are enough even when they are fewer digits."""
    relative: float = RELATIVE
    diagnosing: bool = False
    """A diagnosis needs evidence: being near a mistake is none, and nor is it that two p-values are both tiny."""
    tolerance: Tolerance | None = None

    def given_condition(self, condition: float) -> "Precision":
        """With a term such as `I(weight**3)`, statsmodels itself is not right to six digits."""
        return replace(self, relative=min(max(100 * EPSILON * condition, RELATIVE), LOOSEST))

    def unit(self, number: float) -> float:
        """The coarsest place to which this number may be rounded."""
        unit = 10.0 ** (math.floor(math.log10(abs(number))) - self.digits + 1) if number else 0.0
        printed = 0 if self.printed is None else 10.0**-self.printed
        return max(unit, printed) if abs(number) >= printed / 2 else unit  # what prints as 0.000 says nothing

    def round(self, number: float) -> float:
        if not math.isfinite(number) or not (unit := self.unit(number)):
            return number
        return round(number, -round(math.log10(unit)))

    def as_copied(self, number: float, way: tuple[str, int]) -> float:
        """The number typed from the screen in one of the `COPYING` ways, never rounded further than an answer."""
        unit, count = way
        if unit == "summary":  # fixed decimals, or scientific notation when very large or small
            count = self.printed or 4
            return round(number, count) if 1e-4 <= abs(number) < 1e4 else Precision(count).round(number)
        if unit == "digits":
            return Precision(count).round(number)
        return round(number, count) if 10.0**-count <= self.unit(number) * 1.01 else self.round(number)

    def reach(self, expected: float, probability: bool = False) -> float:
        """How far from the true value an answer may lie."""
        if self.tolerance:
            return self.tolerance.absolute + self.tolerance.relative * abs(expected)
        if probability:  # that 0.0012 prints as 0.001 does not make 0.0016 right
            return max(Precision(self.digits).unit(expected) / 2, abs(self.round(expected) - expected))
        return self.unit(expected) / 2

    def compare(self, value: float, expected: float, slack: float = 0, probability: bool = False) -> Match:
        if math.isnan(expected) or math.isnan(value):
            return Match.EXACT if math.isnan(expected) and math.isnan(value) else Match.NONE
        if math.isinf(expected):
            return Match.EXACT if abs(value) >= HUGE else Match.NONE
        if math.isinf(value):
            return Match.NONE
        gap = abs(value - expected)
        if gap <= self.relative * abs(expected) + slack:
            return Match.EXACT
        # The student's own unrounded value may lie just across a rounding boundary from ours.
        gap -= (self.relative - RELATIVE + 1e-9) * abs(expected) + slack
        shown = last_place(value)
        if (value or self.tolerance) and gap <= self.reach(expected, probability):
            if gap <= min(shown, self.unit(expected)) / 2:
                return Match.ROUNDED
            if not self.diagnosing:
                return Match.NEAR
        guess = shown > 1 and abs(value) < 10 * shown and gap > shown / 20  # such as 100 for 112
        return Match.COARSE if gap <= shown / 2 and not guess else Match.NONE


def worst(matches: Iterable[Match]) -> Match:
    found = Match.EXACT
    for match in matches:
        if (found := min(found, match)) is Match.NONE:
            break
    return found


def closest_on_the_way(value: Any, truth: Any, copied: Any) -> Any:
    """Of the numbers from the truth to what rounded inputs give, the closest to the value. Arrays work too."""
    start = np.where(np.abs(copied - truth) <= MAX_DRIFT * np.abs(truth), truth, copied)
    return np.clip(value, np.minimum(start, copied), np.maximum(start, copied))


def majority(right: Collection[bool]) -> float:
    """The share that a table earns: that of its right parts, if they are more than half."""
    share = sum(right) / max(len(right), 1)
    return share if share > 0.5 else 0


def last_place(number: float) -> float:
    """The place of the last digit that is not zero: 0.01 for 3.14, 100 for 2500."""
    if not number:
        return 0.1
    mantissa, exponent = f"{number:.11e}".split("e")
    return 10.0 ** (int(exponent) - len(mantissa.partition(".")[2].rstrip("0")))
