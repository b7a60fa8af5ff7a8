"""One number."""

import math
from typing import Any

from msgspec import structs

from ...answers.capture import capture
from ...answers.forms import Form, NumberForm
from ...answers.scalars import numbers_in, unwrap
from ..graph import Evaluator, Node, Scenario
from ..precision import P_SLACK, ZERO, Match, Precision, closest_on_the_way
from .base import Decorator, Kind, answer, right_values

ROWS_WITHOUT_UNDERFLOW = 300
"""A computed p-value is 0 below about 1e-308. On so few rows, a student's own model needs an R² above 0.99 for that."""


def number(
    *,
    points: float = 1,
    above: float | None = None,
    below: float | None = None,
    undefined: bool = False,
    zero: float = ZERO,
    printed: int | None = 4,
    tolerance: float | str | None = None,
    review: str | None = None,
) -> Decorator:
    """One number. An `int` from the key is a count, and has to be met exactly.

    `above` and `below` bound the possible values, ends included. `undefined` makes NaN a possible answer.
    Values no larger than `zero` all count as 0. Rounding to `printed` decimals is always enough.
    `tolerance` replaces the rules of rounding by a distance from the truth, or a percentage such as "2%".
    Where a right value can escape the key, `review` is what the staff are told about an unexplained one.
    """
    kind = Number(NumberForm(above, below, undefined), printed, zero)
    kind.review = review
    return answer(kind, points, tolerance)


def p_value(*, points: float = 1, tolerance: float | str | None = None) -> Decorator:
    """A probability that is compared relatively however small it is."""
    return answer(probability(), points, tolerance)


def probability(printed: int | None = 3) -> Kind:
    return Number(NumberForm(0, 1), printed, zero=0, slack=P_SLACK)


class Number(Kind):
    rounds = diagnostic = True

    def __init__(self, form: Form, printed: int | None, zero: float = ZERO, slack: float = 0) -> None:
        super().__init__(form)
        self.printed, self.zero, self.slack = printed, zero, slack

    def public_form(self, node: Node, evaluator: Evaluator, scenario: Scenario = ()) -> Form:
        if not self.slack:  # only a p-value has any
            return self.form
        of_own_model = 1 if len(evaluator.data) <= ROWS_WITHOUT_UNDERFLOW else 0
        smallest = min(numbers_in(capture(right_values(node, evaluator, scenario))), default=of_own_model)
        return structs.replace(self.form, nonzero=smallest > self.slack)

    def compare(self, value: float, expected: Any, precision: Precision) -> Match:
        expected = unwrap(capture(expected))
        if abs(expected) <= self.zero and abs(value) <= self.zero:
            return Match.EXACT
        if isinstance(expected, int) and not precision.tolerance:  # a count is never rounded
            return Match.EXACT if abs(value - expected) < 1e-6 else Match.NONE
        return precision.compare(
            value, expected, 0 if precision.diagnosing else self.slack, probability=bool(self.slack)
        )

    def near_copy(self, value: float, expected: Any, copied: Any, precision: Precision) -> bool:
        truth, copied = (self.as_answer(number, None) for number in (expected, copied))
        if isinstance(truth, float):  # a count has nothing on the way
            copied = float(closest_on_the_way(value, truth, copied))
        return super().near_copy(value, expected, copied, precision)

    def degenerate(self, value: float) -> bool:
        return value in (0, 1) or not math.isfinite(value)

    def as_answer(self, expected: Any, precision: Precision | None) -> Any:
        expected = unwrap(capture(expected))
        return precision.round(expected) if precision and not isinstance(expected, int) else expected
