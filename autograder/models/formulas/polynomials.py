"""The columns of R's `poly`."""

import numpy as np
import pandas as pd

from .rank import Floats
from .variables import Variable


def polynomial(variable: Variable, x: Floats, data: pd.DataFrame) -> list[Floats]:
    """Each degree's values at `x`. Unless they are raw powers, they are orthonormal on the variable's whole column."""
    if variable.raw:
        return [x**power for power in range(1, variable.degree + 1)]
    sample = variable.evaluate(data).dropna().to_numpy(float)
    both, n = np.concatenate([sample, x]) - sample.mean(), len(sample)
    found = [np.full(len(both), n**-0.5)]
    for _ in range(variable.degree):
        rest = both * found[-1]
        for lower in found[::-1]:
            rest -= (rest[:n] @ lower[:n]) * lower
        found.append(rest / np.linalg.norm(rest[:n]))
    return [column[n:] for column in found[1:]]
