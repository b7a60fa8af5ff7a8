"""A ready-made table that compares several fits, with the usual mistakes made alike in every row."""

import inspect
from collections.abc import Mapping, Sequence
from itertools import product

import pandas as pd

from ..answers.grids import GridForm
from ..errors import AssignmentError
from ..reference.fit import Fit
from . import usual
from .arrays import Labelled
from .graph import AnyOf, Change, Evaluator, KeyFault, Node, NotApplicable, Rule, World

_STATISTICS = ("rss", "rse", "r_squared", "adj_r_squared", "f_statistic", "aic", "bic")
_ADVICE = "Fit each model to all rows, with an intercept, and check which row and column each number stands in."


def comparison(fits: Mapping[str, Node], statistics: Sequence[str], *, points: float = 1) -> Node:
    """A row for each of the `fits`, under its label, and a column for each of the `statistics`."""
    if unknown := [name for name in statistics if name not in _STATISTICS]:
        raise AssignmentError(f"A comparison has no `{unknown[0]}`. It can hold {', '.join(_STATISTICS)}.")
    columns: list[Node] = [getattr(usual, name) for name in statistics]
    scope = {f"fit_{number}": fit for number, fit in enumerate(fits.values())}

    def rule(name: str, words: str, slip: World) -> Rule:
        def tables(*models: Fit) -> AnyOf | None:
            return _tables(models, columns, slip)

        tables.__name__ = name
        parameters = [inspect.Parameter(fit, inspect.Parameter.POSITIONAL_ONLY) for fit in scope]
        vars(tables)["__signature__"] = inspect.Signature(parameters)
        return Rule(tables, scope, words)

    kind = Labelled(GridForm(tuple(fits), tuple(statistics)))
    kind.printed = 3
    node = Node("", rule("comparison", _ADVICE, ()), kind, points)
    for owner in [*columns, usual.fit]:
        node.mistakes += [Change(node, rule(slip.rule.name, slip.rule.words, (slip,))) for slip in owner.mistakes]
    return node


def _tables(models: Sequence[Fit], columns: list[Node], slip: World) -> AnyOf | None:
    """A column may follow any convention, but the same one in every row. A slip that no row can have gives None."""
    evaluator, rows, slipped = Evaluator(pd.DataFrame()), [], not slip
    for model in models:
        world = (Change.to(usual.fit, model),)
        try:
            rows.append([_values(evaluator, column, world, slip) for column in columns])
            slipped = True
        except (NotApplicable, KeyFault):
            rows.append([evaluator.values(column, world) for column in columns])
    options = [list(zip(*cells, strict=False)) for cells in zip(*rows, strict=True)]
    return AnyOf(*(list(zip(*chosen, strict=True)) for chosen in product(*options))) if slipped else None


def _values(evaluator: Evaluator, column: Node, world: World, slip: World) -> AnyOf:
    return evaluator.values(column, world + tuple(change for change in slip if change.node in (column, usual.fit)))
