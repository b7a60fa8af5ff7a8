"""Ready-made answers about a response regressed on each of several regressors alone."""

from collections.abc import Sequence

import pandas as pd

from ...models.fit import Fit, ols
from ...models.hypotheses import coefficient_name
from ..graph import DATA, Node, Rule, constant
from .recipes import Recipes, ask, ask_each, checked_level, options

_ONE_AT_A_TIME = Recipes()


@_ONE_AT_A_TIME.add
def fits(rows: pd.DataFrame, response: str, names: list[str]) -> list[Fit]:
    return [ols(f"{response} ~ {name}", rows) for name in names]


@fits.mistake
def fitted_together(rows: pd.DataFrame, response: str, names: list[str]) -> list[Fit]:
    """That comes from one model with all the regressors. Fit a model of its own to each."""
    return [ols(f"{response} ~ {' + '.join(names)}", rows)] * len(names)


@_ONE_AT_A_TIME.add
def slopes(fits: list[Fit], names: list[str]) -> pd.Series:
    """Regress the response on each regressor alone, with an intercept, and take that regressor's coefficient."""
    return pd.Series(
        {name: fit.coef[coefficient_name(name, fit.design)] for name, fit in zip(names, fits, strict=True)}
    )


def significant(fits: list[Fit], names: list[str], level: float) -> list[str]:
    """Regress the response on each regressor alone, and keep those whose p-value is below the level."""
    return [name for name, fit in zip(names, fits, strict=True) if fit.test(name).p < level]


class SimpleRegressions:
    """The response on each regressor alone."""

    def __init__(self, response: str, regressors: Sequence[str], *, data: Node = DATA) -> None:
        self._names = list(regressors)
        self._nodes = _ONE_AT_A_TIME.make(rows=data, response=response, names=self._names)

    def beta(self, *, points: float = 1) -> Node:
        return ask_each(self._nodes["slopes"], self._names, points)

    def significant(self, *, level: float | Node = 0.05, points: float = 1) -> Node:
        scope = self._nodes.new_child({"level": constant("level", checked_level(level, 0.05))})
        return ask(Node("significant", Rule(significant, scope)), options(self._names, several=True), points)


simple_regressions = SimpleRegressions
