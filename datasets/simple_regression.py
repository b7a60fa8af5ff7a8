"""Simulated people's heights and weights. The parameters follow a lesson by Nicholas DiRienzo."""

import numpy as np
import pandas as pd

FILE = "people.csv"


def simulate(rng: np.random.Generator, n: int = 30) -> pd.DataFrame:
    height = rng.uniform(60, 75, n).round()
    # The errors are never clipped or redrawn: that would bias the slope and ruin the intervals' coverage.
    weight = 7.6 * height - 355 + rng.normal(0, 20, n)
    return pd.DataFrame({"height": height, "weight": weight.round()}).astype(int)
