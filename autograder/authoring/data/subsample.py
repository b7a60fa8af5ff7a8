"""Draw a student's own part of a real data set."""

import numpy as np
import pandas as pd

from .clean_copy import is_numeric
from .column_types import MANY

SHARES = (0.6, 0.8)
"""The number of rows varies too, or a classmate's would be right."""
PER_LEVEL = 2


def subsample(frame: pd.DataFrame, used: list[str], rng: np.random.Generator) -> pd.DataFrame:
    """Every level keeps some rows, by preference those with no gap in the `used` columns. Names and ids cannot."""
    shuffled = frame.reset_index(drop=True).iloc[rng.permutation(len(frame))]
    whole_first = shuffled.iloc[np.argsort(shuffled[used].isna().any(axis=1).to_numpy(), kind="stable")]
    needed = pd.Series(False, shuffled.index)
    for name, column in whole_first.items():
        if column.nunique() <= min(MANY if is_numeric(column) else len(frame), len(frame) / 4):
            rank = column.groupby(column, observed=True).cumcount()
            needed[rank.index[rank < (PER_LEVEL if name in used else 1)]] = True
    size = max(round(len(frame) * rng.uniform(*SHARES)), needed.sum())
    part = frame.iloc[np.sort(needed.index[np.argsort(~needed.to_numpy(), kind="stable")][:size])]
    return part.reset_index(drop=True) if isinstance(frame.index, pd.RangeIndex) else part
