"""Simulated insurance customers, made to resemble Brett Lantz's data with Nicholas DiRienzo's `bodyfat`."""

import numpy as np
import pandas as pd

FILE = "insurance.csv"


def simulate(rng: np.random.Generator, n: int = 1338) -> pd.DataFrame:
    age = rng.integers(18, 65, n)
    bmi = rng.gamma(25, (28.7 + 0.048 * age) / 25)
    children = rng.choice(6, n, p=[0.43, 0.24, 0.18, 0.12, 0.02, 0.01])
    smoker = rng.random(n) < 0.205
    # Most customers cost little. Smoking adds much, above all with obesity, and a few people fall seriously ill.
    routine = (900 + 3.3 * age**2 + 600 * children) * rng.lognormal(0, 0.08, n)
    smoking = smoker * (-1000 + 560 * bmi + 14_500 * (bmi >= 30)) * rng.lognormal(-0.05, 0.05, n)
    illness = (rng.random(n) < 0.09) * rng.gamma(9, 1650, n)
    return pd.DataFrame(
        {
            "age": age,
            "sex": rng.choice(["female", "male"], n),
            "bmi": bmi.round(2),
            "children": children,
            "smoker": np.where(smoker, "yes", "no"),
            "region": rng.choice(["northeast", "northwest", "southeast", "southwest"], n),
            "charges": (routine + smoking + illness).round(2),
            "bodyfat": rng.gamma(40, (0.86 * bmi - 0.8) / 40).round(2),
        }
    )
