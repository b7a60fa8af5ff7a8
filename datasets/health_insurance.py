"""Simulated health insurance customers. The parameters follow a lesson by Oliver Mork (TUHH)."""

import numpy as np
import pandas as pd
from scipy import special

FILE = "health_ins.rds"


def simulate(rng: np.random.Generator, n: int = 1000) -> pd.DataFrame:
    older = rng.normal(size=n)

    def beta_2_5(rank_correlation: float) -> np.ndarray:
        """A Beta(2, 5) variable whose ranks go with age's, by way of two correlated normal ones."""
        r = 2 * np.sin(np.pi * rank_correlation / 6)
        return special.betaincinv(2, 5, special.ndtr(r * older + np.sqrt(1 - r**2) * rng.normal(size=n)))

    age = 18 + np.floor(53 * special.ndtr(older))
    income, bmi = (10_000 * beta_2_5(0.4)).round(), (12 + 50 * beta_2_5(0.3)).round(1)
    smoking = rng.binomial(1, 0.25, n)
    cost = 100 - 0.05 * income + 200 * smoking + 2 * ((bmi - 30) + (bmi - 30) ** 2) + 10 * age + rng.normal(100, 100, n)
    return pd.DataFrame(
        {
            "region": pd.Categorical.from_codes(rng.integers(4, size=n), list("NESW")),
            "sex": rng.integers(2, size=n),
            "smoking": smoking,
            "age": age,
            "income": income,
            "bmi": bmi,
            "children": rng.binomial(1, special.expit((age - 35) / 12)),
            "expected_cost": cost.round(2),
        }
    )
