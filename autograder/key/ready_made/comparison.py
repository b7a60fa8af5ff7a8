"""Ready-made tables: the correlations of several columns, and a comparison of several fits."""

from collections.abc import Mapping, Sequence
from functools import partial, wraps
from itertools import product

import numpy as np
import pandas as pd

from ...errors import AssignmentError
from ...models.fit import Fit
from ..graph import AnyOf, Change, Evaluator, KeyFault, Node, NotApplicable, Rule, Scenario
from ..kinds.table import table
from .statistics import STATISTICS

_STATISTICS = ("rss", "rse", "r_squared", "adj_r_squared", "f_statistic", "aic", "bic")


def correlation_matrix(columns: Sequence[str], *, points: float = 1) -> Node:
    def correlations(data: pd.DataFrame) -> pd.DataFrame:
        """Select these columns, and call `.corr()` on them."""
        return data[list(columns)].corr()

    def covariances(data: pd.DataFrame) -> pd.DataFrame:
        """Those are covariances, which depend on the units. Correlations lie between −1 and 1."""
        return data[list(columns)].cov()

    def rank_correlations(data: pd.DataFrame) -> pd.DataFrame:
        """Those are correlations of ranks. A regression rests on the ordinary ones, Pearson's."""
        return data[list(columns)].corr("spearman")

    node = table(rows=columns, columns=columns, printed=2, points=points)(correlations)
    node.mistake(covariances)
    node.mistake(rank_correlations)
    return node


def comparison(fits: Mapping[str, Node], statistics: Sequence[str], *, points: float = 1) -> Node:
    """A row for each of the `fits`, under its label, and a column for each of the `statistics`.

    The usual mistakes are made alike in every row.
    """
    if unknown := [name for name in statistics if name not in _STATISTICS]:
        raise AssignmentError(f"A comparison has no `{unknown[0]}`. It can hold {', '.join(_STATISTICS)}.")
    nodes = STATISTICS.make()  # its `fit` stands for each row's fit in turn
    fit, columns = nodes["fit"], [nodes[name] for name in statistics]
    axes = pd.Index(list(fits)), pd.Index(statistics)

    def comparison(*models: Fit, slip: Scenario = ()) -> AnyOf | None:
        """Fit each model to all rows, with an intercept, and check which row and column each number stands in."""
        return AnyOf(*(pd.DataFrame(np.array(rows), *axes) for rows in _tables(fit, models, columns, slip))) or None

    node = table(rows=list(fits), columns=statistics, printed=3, points=points)(comparison)
    node.rule = Rule(comparison, list(fits.values()))
    for slip in (slip for owner in [*columns, fit] for slip in owner.mistakes):
        mistaken = wraps(slip.rule.function)(partial(comparison, slip=(slip,)))
        node.mistakes.append(Change(node, Rule(mistaken, node.rule.scope)))
    return node


def _tables(fit: Node, models: Sequence[Fit], columns: list[Node], slip: Scenario) -> list[list[tuple[float, ...]]]:
    """A column may follow any convention, but the same one in every row. A slip that no row can have gives none."""
    evaluator, rows, slipped = Evaluator(pd.DataFrame()), [], not slip
    for model in models:
        scenario = (Change.to(fit, model),)
        try:
            own = [tuple(change for change in slip if change.node in (column, fit)) for column in columns]
            rows.append([evaluator.values(column, scenario + mine) for column, mine in zip(columns, own, strict=True)])
            slipped = True
        except (NotApplicable, KeyFault):
            rows.append([evaluator.values(column, scenario) for column in columns])
    options = [list(zip(*cells, strict=False)) for cells in zip(*rows, strict=True)]
    return [list(zip(*chosen, strict=True)) for chosen in product(*options)] if slipped else []
