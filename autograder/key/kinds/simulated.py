"""The result of a simulation, and the range in which a right one falls whatever its method and seed."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ...answers.forms import NumberForm
from ..precision import Match, Precision
from .base import Decorator, Kind, answer

MISS = 1e-8
"""The chance, on each side, that a right simulation falls outside."""


class Range(NamedTuple):
    low: float
    centre: float
    high: float


def share_of(chance: float, draws: int) -> Range:
    """The share of `draws` independent trials that succeed."""
    below = special.bdtr(np.arange(draws + 1), draws, min(max(chance, 0), 1))
    low, high = np.searchsorted(below, [MISS, 1 - MISS])
    return Range((low - 0.5) / draws, chance, (high + 0.5) / draws)


def mean_of(mean: float, sd: float, draws: int) -> Range:
    """The mean of many independent draws. One more standard error allows for their not being normal."""
    margin = (1 - special.ndtri(MISS)) * sd / math.sqrt(draws)
    return Range(mean - margin, mean, mean + margin)


def simulated(*, points: float = 1, above: float | None = None, below: float | None = None) -> Decorator:
    """The result of a simulation. The function returns `share_of(...)` or `mean_of(...)`."""
    return answer(Simulated(NumberForm(above, below)), points)


class Simulated(Kind):
    slow = True

    def compare(self, value: float, expected: Range, precision: Precision) -> Match:
        return Match.EXACT if expected.low <= value <= expected.high else Match.NONE

    def adopt(self, value: float, like: Any = None) -> Any:
        return like

    def explain(self, value: float, expected: Any, precision: Precision) -> str:
        return "is further from the truth than chance allows."

    def as_answer(self, expected: Range, precision: Precision | None) -> Any:
        return expected.centre
