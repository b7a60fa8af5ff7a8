"""One number."""

import math

from ...errors import Malformed
from ..scalars import as_number, as_numbers, unwrap
from ..tables import split_row
from ..values import Value, describe
from .base import Context, Form

ZERO_P_VALUE = (
    "is exactly 0, which no p-value is. Where `summary()` prints 0.000, assign the computed value. Take an upper "
    "tail with {python: `sf`, not `1 - cdf` | r: `lower.tail = FALSE`, not by subtracting from 1}."
)
_COMPANIONS = {"numdf", "dendf", "lwr", "upr"}
"""R returns an F statistic with its degrees of freedom, and a prediction with its limits."""


class NumberForm(Form):
    above: float | None = None
    below: float | None = None
    undefined: bool = False
    """True if NaN can be an answer."""
    nonzero: bool = False
    """True for a p-value that cannot be 0."""

    def blank(self, value: Value) -> bool:
        return super().blank(value) and not (self.undefined and value is None)

    def read(self, value: Value, context: Context) -> float:
        number = as_number(value)
        if number is None and not self.undefined:
            number = _only_candidate(value)
        if number is None:
            raise Malformed(f"should be one number, but it is {describe(unwrap(value))}.")
        if math.isnan(number) and not self.undefined:
            raise Malformed(
                "is {python: NaN | r: NA}, not a number. Look for the step where the calculation broke down."
            )
        return number

    def flaw(self, value: float, context: Context) -> str | None:
        if self.above is not None and value < self.above:
            return f"is {value:.6g}, but it cannot be below {self.above:g}."
        if self.below is not None and value > self.below:
            advice = " Is it a percentage, or another statistic?" if self.below == 1 and value <= 100 else ""
            return f"is {value:.6g}, but it cannot be above {self.below:g}.{advice}"
        return ZERO_P_VALUE if self.nonzero and value == 0 else None


def _only_candidate(value: Value) -> float | None:
    """The one number that a container can stand for, as when the rest of an ANOVA table's column is empty."""
    labels, items = split_row(value)
    if labels:
        items = [item for label, item in zip(labels, items, strict=True) if label not in _COMPANIONS]
    numbers = as_numbers(items)
    candidates = [] if numbers is None else [number for number in numbers.tolist() if not math.isnan(number)]
    return candidates[0] if len(candidates) == 1 else None
