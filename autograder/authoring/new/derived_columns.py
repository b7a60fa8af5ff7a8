"""Find the columns that are computed from others, such as `expersq` from `exper`. None can be held constant alone."""

from collections.abc import Iterator
from itertools import combinations, permutations

import numpy as np
import pandas as pd

from ...models.formulas.rank import Floats
from ..data.clean_copy import is_numeric

TOLERANCE = 1e-4
"""The share of a column's variance that rounding it in the file may leave unexplained."""
EVIDENCE = 10
"""So many rows must agree with a rule beyond those that it was fitted to."""
MAX_FOR_PRODUCTS = 25
MAX_ROWS = 2_000


def tied_columns(rows: pd.DataFrame) -> dict[str, set[str]]:
    """For each column, the others that it is a function of, or that are functions of it."""
    ties = [pair for pair in permutations(rows, 2) if _is_function_of(rows[pair[0]], rows[pair[1]])]
    numbers = rows.loc[:, rows.apply(is_numeric)].iloc[:: len(rows) // MAX_ROWS + 1].astype(float)
    for a, b in combinations(numbers if numbers.shape[1] <= MAX_FOR_PRODUCTS else [], 2):
        x, y = numbers[a].to_numpy(), numbers[b].to_numpy()
        for name, column in numbers.drop(columns=[a, b]).items():
            if _explains([x, y, x * y], column) and not _explains([x, y], column):
                ties += [(name, a), (name, b)]
    return {name: {other for pair in ties if name in pair for other in pair} - {name} for name in rows}


def _is_function_of(column: pd.Series, other: pd.Series) -> bool:
    groups = column.groupby(other, observed=True)
    repeated = column[other.duplicated(keep=False)]
    if len(other) - groups.ngroups >= EVIDENCE and repeated.nunique() > 1 and groups.nunique().max() == 1:
        return True
    if not is_numeric(other):
        return False
    x = other.to_numpy(float)
    if column.nunique() == 2:  # such as "over 65": the two groups do not overlap
        low, high = sorted((part for _, part in other.groupby(column, observed=True)), key=min)
        return len(other) > EVIDENCE and bool(low.max() < high.min())
    return is_numeric(column) and any(_explains(terms, column) for terms in _curves(x))


def _curves(x: Floats) -> Iterator[list[Floats]]:
    yield [x, (x - x.mean()) ** 2, (x - x.mean()) ** 3]
    with np.errstate(all="ignore"):
        yield from ([curve] for curve in (np.log(x), np.log1p(x), np.sqrt(x), 1 / x) if np.isfinite(curve).all())


def _explains(terms: list[Floats], column: pd.Series) -> bool:
    matrix = np.column_stack([(term - term.mean()) / (term.std() or 1) for term in terms])
    centred = column.to_numpy(float) - column.mean()
    left = centred - matrix @ np.linalg.lstsq(matrix, centred)[0]
    return len(column) >= len(terms) + EVIDENCE and bool(left @ left < TOLERANCE * (centred @ centred))
