"""One number."""

import math

from ...errors import Malformed
from ..scalars import as_number, unwrap
from ..values import Value, describe
from .base import Context, Form


class NumberForm(Form):
    above: float | None = None
    below: float | None = None
    undefined: bool = False
    """Whether NaN can be an answer."""

    def blank(self, value: Value) -> bool:
        return super().blank(value) and not (self.undefined and value is None)

    def read(self, value: Value, context: Context) -> float:
        number = as_number(value)
        if number is None:
            raise Malformed(f"should be one number, but it is {describe(unwrap(value))}.")
        if math.isnan(number) and not self.undefined:
            raise Malformed("is NaN, not a number. Look for the step where the calculation broke down.")
        return number

    def flaw(self, value: float, context: Context) -> str | None:
        if self.above is not None and value < self.above:
            return f"is {value:.6g}, but it cannot be below {self.above:g}."
        if self.below is not None and value > self.below:
            advice = " Is it a percentage, or another statistic?" if self.below == 1 and value <= 100 else ""
            return f"is {value:.6g}, but it cannot be above {self.below:g}.{advice}"
        return None
