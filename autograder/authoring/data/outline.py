"""Made-up rows in the shape of a table, for public checks that must not give the cleaned data away."""

import numpy as np
import pandas as pd

from .clean_copy import is_numeric
from .column_types import MANY


def outline(frame: pd.DataFrame, rows: int) -> pd.DataFrame:
    """The same columns, types and levels. Nothing else of the table can be learned from it."""
    rng, columns = np.random.default_rng(0), {}
    for name, column in frame.items():
        values = column.dropna().drop_duplicates().sort_values()
        if values.empty or (is_numeric(column) and len(values) > MANY):
            columns[name] = pd.Series(rng.uniform(1, 100, rows).round(2))
        else:
            columns[name] = values.iloc[rng.permutation(rows) % len(values)].reset_index(drop=True)
    return pd.DataFrame(columns)
