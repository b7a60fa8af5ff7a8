"""Ready-made answers about several fits at once."""

from collections.abc import Mapping, Sequence
from functools import partial, wraps
from itertools import product

import numpy as np
import pandas as pd

from ...answers.forms import LabelledTableForm
from ...errors import AssignmentError
from ...models.model import Model
from ..graph import AnyOf, Change, Evaluator, KeyFault, Node, NotApplicable, Rule, Scenario
from .inference import INFERENCE
from .predictions import PREDICTION_ERRORS
from .recipes import ask, labelled, options
from .statistics import STATISTICS

_LOWER_IS_BETTER = ("rss", "rse", "aic", "bic", "loo_error")
_HIGHER_IS_BETTER = ("r_squared", "adj_r_squared", "pseudo_r_squared", "log_likelihood", "f_statistic")
_STATISTICS = ("n", *_HIGHER_IS_BETTER, *_LOWER_IS_BETTER)


def best_of(table: Node, statistic: str, *, points: float = 1) -> Node:
    """Which row of a `comparison` is the best by this statistic."""
    form = table.kind.form if isinstance(table, Node) and table.kind else None
    if not isinstance(form, LabelledTableForm) or statistic not in set(form.columns) & set(_STATISTICS[1:]):
        raise AssignmentError(f"`best_of` takes a `comparison`, and a column of it to rank by. `{statistic}` is none.")
    lower = statistic in _LOWER_IS_BETTER

    def best(table: pd.DataFrame) -> str:
        return table[statistic].idxmin() if lower else table[statistic].idxmax()

    advice = f"Compare the models by `{statistic}`, where {'lower' if lower else 'higher'} is better."
    return ask(Node("best", Rule(best, [table], advice)), options(form.rows), points)


def comparison(fits: Mapping[str, Node], statistics: Sequence[str], *, points: float = 1) -> Node:
    """A row for each of the `fits`, under its label, and a column for each of the `statistics`.

    The usual mistakes are made alike in every row.
    """
    if unknown := [name for name in statistics if name not in _STATISTICS]:
        raise AssignmentError(f"A comparison has no `{unknown[0]}`. It can hold {', '.join(_STATISTICS)}.")
    fit = Node("fit")  # it stands for each row's fit in turn
    nodes = PREDICTION_ERRORS.make(INFERENCE.make(STATISTICS.make(fit=fit), reported=fit), measure="mse")
    nodes.update(misses=nodes["left_out"], loo_error=nodes["prediction_error"])
    columns = [nodes[name] for name in statistics]
    axes = pd.Index(list(fits)), pd.Index(statistics)

    def comparison(*models: Model, slip: Scenario = ()) -> AnyOf | None:
        """Fit each model to all rows, with an intercept, and check which row and column each number stands in."""
        for model, name in product(models, statistics):
            if not hasattr(type(model), name.replace("loo_error", "loo_residuals")):
                raise TypeError(f"a fit by `{model.family}` has no `{name}`")
        return AnyOf(*(pd.DataFrame(np.array(rows), *axes) for rows in _tables(fit, models, columns, slip))) or None

    inputs = list(fits.values())
    node = ask(Node("comparison", Rule(comparison, inputs)), labelled(list(map(str, fits)), statistics, 3), points)
    for slip in (slip for owner in [*columns, fit] for slip in owner.mistakes):
        mistaken = wraps(slip.rule.function)(partial(comparison, slip=(slip,)))
        node.mistakes.append(Change(node, Rule(mistaken, inputs)))
    return node


def _tables(fit: Node, models: Sequence[Model], columns: list[Node], slip: Scenario) -> list[list[tuple[float, ...]]]:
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
