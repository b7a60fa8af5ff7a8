"""Simulated exam results. `total_hours` is the sum of two other columns, so the design is not of full rank."""

import numpy as np
import pandas as pd

FILE = "exams.csv"


def simulate(rng: np.random.Generator, n: int = 80) -> pd.DataFrame:
    reading, exercises = rng.integers(0, 21, (2, n))
    sleep = rng.normal(7, 1, n).round(1)
    score = 15 + 0.5 * reading + 1.4 * exercises + 3 * sleep + rng.normal(0, 7, n)
    columns = {"reading_hours": reading, "exercise_hours": exercises, "total_hours": reading + exercises}
    return pd.DataFrame(columns | {"sleep": sleep, "score": score.round()})
