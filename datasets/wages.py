"""Simulated workers in firms. Ability, which is not recorded, raises both their schooling and their wage."""

import numpy as np
import pandas as pd
from scipy import special

FILE = "wages.csv"


def simulate(rng: np.random.Generator, firms: int = 60, size: int = 20) -> pd.DataFrame:
    n, firm = firms * size, np.repeat(np.arange(firms), size)
    ability, distance, female = rng.normal(size=n), rng.gamma(2, 12, n).round(1), rng.integers(2, size=n)
    educ = np.clip((15 + 1.5 * ability - 0.07 * distance + rng.normal(0, 1.3, n)).round(), 7, 21)
    exper = rng.integers(0, 41, n)
    training = rng.permutation(np.arange(firms) % 2)[firm]
    shared = rng.normal(0, 0.15, firms)[firm]
    own = rng.normal(size=n) * 0.25 * np.exp(0.12 * (educ - 13))  # wages spread out with schooling
    expected = 1.5 + 0.06 * educ + 0.045 * exper - 0.0008 * exper**2 - 0.2 * female + 0.04 * training
    return pd.DataFrame(
        {
            "wage": np.exp(expected + 0.18 * ability + shared + own).round(2),
            "educ": educ.astype(int),
            "exper": exper,
            "female": female,
            "training": training,
            "union": rng.binomial(1, special.expit(-0.2 - 0.08 * educ + 0.04 * exper - 0.7 * female)),
            "distance": distance,
            "firm": firm + 1,
        }
    )
