"""The range in which the result of a right simulation falls, whatever its method and seed."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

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
