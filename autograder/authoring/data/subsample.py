"""Draw a student's own part of a real data set."""

import re
from itertools import product

import numpy as np
import pandas as pd

from .clean_copy import is_numeric
from .column_types import MANY

SHARES = (0.6, 0.8)
"""The number of rows varies too, or a classmate's would be right."""
PER_LEVEL = 2
_PERIOD = re.compile(r"(?i)(?<![a-z])(?:year|yr|quarter|month|week|day|date|time|period|wave|visit|t)s?(?![a-z])")


def whole_clusters(
    frame: pd.DataFrame, column: str, used: list[str], rng: np.random.Generator, same_size: bool
) -> pd.DataFrame:
    """All the rows of some of the column's values. Every level of another factor keeps a cluster."""
    clusters = pd.Series(pd.factorize(frame[column], sort=True, use_na_sentinel=False)[0], frame.index)
    order = rng.permutation(clusters.max() + 1)
    place = clusters.map(dict(zip(order, range(len(order)), strict=True)))
    needed = {place[clusters == 0].min()}  # the baseline stays, so that each cluster's dummy keeps its meaning
    for name in used:
        if frame[name].nunique() <= min(MANY if is_numeric(frame[name]) else len(frame), len(order) / 2):
            needed.update(place.groupby(frame[name], observed=True).min())
    size = max(round(len(order) * (sum(SHARES) / 2 if same_size else rng.uniform(*SHARES))), len(needed))
    part = frame[place.isin(sorted(range(len(order)), key=lambda first: first not in needed)[:size])]
    if isinstance(part[column].dtype, pd.CategoricalDtype):
        part = part.assign(**{column: part[column].cat.remove_unused_categories()})
    return _renumbered(part)


def panel_unit(frame: pd.DataFrame) -> str:
    """The column that names the units of a panel, which have at most one row in each period. Otherwise ""."""
    counts = frame.nunique()
    periods = [name for name in frame if _PERIOD.search(name) and counts[name] > 1]
    units = [name for name in frame if not _PERIOD.search(name) and MANY <= counts[name] <= len(frame) / 1.5]
    for period, unit in product(periods, units):
        mostly_filled = counts[unit] * counts[period] <= 2 * len(frame)
        if mostly_filled and not frame.duplicated([unit, period]).any():
            return unit
    return ""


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
    return _renumbered(frame.iloc[np.sort(needed.index[np.argsort(~needed.to_numpy(), kind="stable")][:size])])


def _renumbered(part: pd.DataFrame) -> pd.DataFrame:
    """Row names stay."""
    return part.reset_index(drop=True) if part.index.dtype.kind == "i" else part
