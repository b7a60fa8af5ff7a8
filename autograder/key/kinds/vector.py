"""Numbers in a fixed order, and an interval."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any, Literal

import numpy as np
import pandas as pd
from msgspec import structs

from ...answers.capture import capture
from ...answers.forms import VectorForm
from ...answers.tables import LabelledNumbers
from ...answers.values import Value
from ...models.formulas.rank import Floats
from ..graph import Evaluator, Node, Scenario
from ..precision import ZERO, Match, Precision, closest_on_the_way, last_place, worst
from .base import Decorator, Interpretation, Kind, answer, right_values, simplest_model


def vector(
    *, length: int | Literal["rows"] | None = None, points: float = 1, tolerance: float | str | None = None
) -> Decorator:
    """Numbers in one unit and in a fixed order. The public check knows their `length`."""
    return answer(Vector(VectorForm(length)), points, tolerance)


def interval(*, points: float = 1, tolerance: float | str | None = None) -> Decorator:
    """A lower and an upper limit."""
    return answer(Interval(VectorForm(2)), points, tolerance)


class Array(Kind):
    rounds = diagnostic = True

    def numbers(self, expected: Any) -> Floats:
        raise NotImplementedError

    def right_numbers(self, node: Node, evaluator: Evaluator, scenario: Scenario) -> list[Floats]:
        with suppress(TypeError, ValueError, KeyError):  # the marker reports it as the key's fault
            return list(map(self.numbers, right_values(node, evaluator, scenario)))
        return []

    def allowing(self, truth: Floats, precision: Precision) -> tuple[Precision, float]:
        """The precision that each number is held to, and the absolute error that is no error."""
        return precision, ZERO

    def matches(self, value: Floats, expected: Any, precision: Precision) -> Iterator[tuple[int, Match]]:
        """Each position at which the value may not be exact."""
        truth = self.numbers(expected)
        if truth.shape != value.shape:
            yield 0, Match.NONE
            return
        precision, slack = self.allowing(truth, precision)
        vanishes = 10.0**-precision.printed / 2 if precision.printed is not None and value.any() else 0
        with np.errstate(invalid="ignore"):
            exact = (np.abs(value - truth) <= precision.relative * np.abs(truth) + slack) & np.isfinite(truth)
        for index in np.flatnonzero(~exact).tolist():
            mine, true = value.item(index), truth.item(index)
            if abs(true) <= vanishes and not precision.tolerance:  # among others, a number rounded to 0 hides nothing
                yield index, Match.ROUNDED if abs(mine - true) <= vanishes else Match.NONE
            else:
                yield index, precision.compare(mine, true, slack)

    def compare(self, value: Floats, expected: Any, precision: Precision) -> Match:
        return worst(match for _, match in self.matches(value, expected, precision))

    def near_copy(self, value: Floats, expected: Any, copied: Any, precision: Precision) -> bool:
        truth, copied = self.numbers(expected), self.numbers(copied)
        if value.shape == truth.shape == copied.shape:
            copied = closest_on_the_way(value, truth, copied)
        return super().near_copy(value, expected, copied, precision)

    def degenerate(self, value: Floats) -> bool:
        return bool(np.isin(value, (0, 1)).all() or not np.isfinite(value).all())

    def as_answer(self, expected: Any, precision: Precision | None) -> Any:
        truth = self.numbers(expected)
        if precision:
            truth = np.vectorize(self.allowing(truth, precision)[0].round)(truth)
        return self.adopt(truth, expected)


class Vector(Array):
    """Its numbers are in one unit, so they may all be rounded to the place that is enough for the largest."""

    form: VectorForm
    ordered = large = True

    def public_form(self, node: Node, evaluator: Evaluator, scenario: Scenario = ()) -> VectorForm:
        """A length can give the answer away, so the form has it only if the data or a function's arguments show it."""
        right = self.right_numbers(node, evaluator, scenario + simplest_model(node))
        lengths, data = [len(numbers) for numbers in right], evaluator.data
        most_rows = range(max(len(data.dropna()), len(data) // 2, 3), len(data) + 1)
        return structs.replace(
            self.form,
            fewest=min(lengths if scenario else [*lengths, 2]) if lengths else 1,
            per_row=bool(lengths) and not scenario and all(length in most_rows for length in lengths),
            undefined=not all(np.isfinite(numbers).all() for numbers in right),
        )

    def numbers(self, expected: Any) -> Floats:
        truth = np.asarray(expected, float).ravel()
        return truth if self.ordered else np.sort(truth)

    def allowing(self, truth: Floats, precision: Precision) -> tuple[Precision, float]:
        largest = float(np.abs(truth[np.isfinite(truth)]).max(initial=0))
        if largest <= ZERO:
            return precision, ZERO
        return replace(precision, printed=-round(math.log10(precision.unit(largest)))), precision.relative * largest

    def compare(self, value: Floats, expected: Any, precision: Precision) -> Match:
        match, truth = super().compare(value, expected, precision), self.numbers(expected)
        if match is Match.NONE and truth.shape == value.shape and len(value) > 2 and not self.degenerate(value):
            place = min(map(last_place, value[value != 0][:50].tolist()))
            return Match.COARSE if np.all(np.abs(value - truth) <= place / 2) else match
        return match

    def interpretations(
        self, value: LabelledNumbers, node: Node, evaluator: Evaluator, scenario: Scenario
    ) -> Iterator[Interpretation]:
        yield Interpretation(value.values if self.ordered else np.sort(value.values))
        expected = evaluator.value(node, scenario)
        if not (self.ordered and isinstance(expected, pd.Series)):
            return
        if len(value.values) > len(expected):  # NaN may stand for each row that the fit left out
            yield Interpretation(value.values[~np.isnan(value.values)])
        if value.labels:  # the student has sorted the data
            mine, index = dict(zip(value.labels, value.values, strict=True)), expected.index
            for rows in [index, index + 1] if index.dtype.kind == "i" else [index]:  # R counts from 1
                if list(mine) != (labels := list(map(str, rows))) and mine.keys() == set(labels):
                    yield Interpretation(np.array([mine[label] for label in labels]))
        yield from map(Interpretation, _unsorted(value.values, expected, evaluator.data))

    def adopt(self, value: Floats, like: Any = None) -> Any:
        return pd.Series(value, like.index) if isinstance(like, pd.Series) and len(like) == len(value) else value

    def explain(self, value: Floats, expected: Any, precision: Precision) -> str:
        truth = self.numbers(expected)
        if len(value) != len(truth):
            return f"has {len(value):,} number{'s' * (len(value) != 1)}, and should have {len(truth):,}."
        if self.compare(np.sort(value), np.sort(truth), precision) >= Match.NEAR:
            return "has the right numbers in another order."
        return "is not right."


def _unsorted(values: Floats, expected: pd.Series, data: pd.DataFrame) -> Iterator[Floats]:
    """The values in the data's order, if they come from the data sorted by one column and have lost their labels."""
    if len(values) != len(data) or not expected.index.equals(data.index) or expected.dtype.kind != "f":
        return
    margin = 0.01 * np.ptp(expected)
    if np.allclose(np.sort(values), np.sort(expected), 0, margin) and not np.allclose(values, expected, 0, margin):
        numbered = data.reset_index(drop=True)
        for column, ascending, method in product(data.columns[:50], (True, False), ("quicksort", "stable")):
            yield values[np.argsort(numbered[column].sort_values(ascending=ascending, kind=method).index)]


class Interval(Vector):
    """It is the same from either end."""

    ordered = False
    printed = 3

    def side_by_side(self, value: Floats, expected: Any) -> tuple[Value, Value]:
        mine, truth = (
            pd.DataFrame([ends], ["interval"], ["lower", "upper"]) for ends in (value, self.numbers(expected))
        )
        return capture(mine), capture(truth)
