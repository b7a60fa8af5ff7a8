"""What the coefficients of a logit or a probit mean: odds ratios and marginal effects."""

from typing import Any

import numpy as np
import pandas as pd

from ...errors import FormulaError
from ...models.binary import BinaryModel, Probit
from ...models.hypotheses import coefficient_name
from ...models.model import Model
from ..graph import AnyOf
from .recipes import Recipes

BINARY_EFFECTS = Recipes()


def _coefficients(fit: Model, coef: pd.Series, names: list[str]) -> pd.Series:
    return coef[[coefficient_name(name, fit.design) for name in names]].set_axis(names)


@BINARY_EFFECTS.add
def chosen(fit: Model, coef: pd.Series, names: list[str]) -> pd.Series:
    return _coefficients(fit, coef, names)


@BINARY_EFFECTS.add
def odds_ratio(chosen: pd.Series) -> pd.Series:
    r"""A coefficient is a difference in log odds, so its exponential is the factor by which the odds change.
    $$\text{OR}_j = \exp(\hat\beta_j)$$"""
    return np.exp(chosen)


@odds_ratio.mistake
def log_odds(chosen: pd.Series) -> pd.Series:
    """That is the coefficient, a difference in log odds. The odds ratio is its exponential."""
    return chosen


@odds_ratio.mistake
def change_in_the_odds(odds_ratio: pd.Series) -> AnyOf:
    """That is the relative change in the odds. The odds ratio is the factor itself, which is 1 for no change."""
    return AnyOf(odds_ratio - 1, 100 * (odds_ratio - 1))


@odds_ratio.mistake
def upside_down(odds_ratio: pd.Series) -> pd.Series:
    """Your ratio is upside down. It compares the odds after a rise of one unit, or in the named level, with those
    before, or in the baseline."""
    return 1 / odds_ratio


def _effects(fit: BinaryModel, coef: pd.Series, names: list[str], at: Any) -> pd.Series:
    return pd.Series({name: fit.marginal_effect(name, at, coef) for name in names})


def _by_column(fit: BinaryModel, coef: pd.Series, names: list[str], at: str, dummies: bool) -> pd.Series:
    """As statsmodels computes them: each column of the matrix moves alone, and with `dummies` a 0/1 one from 0 to 1."""
    effects = {}
    for name in names:
        index = fit.design.names.index(coefficient_name(name, fit.design))
        x, before, after = fit.design.matrix[:, index], fit.design.matrix.copy(), fit.design.matrix.copy()
        step = 1 if dummies and np.isin(x, (0, 1)).all() else 1e-5 * x.std()
        before[:, index], after[:, index] = (0, 1) if step == 1 else (x - step / 2, x + step / 2)
        effects[name] = fit.change(before, after, at, coef) / step
    return pd.Series(effects)


def _in_several_terms(fit: Model, names: list[str]) -> bool | None:
    """Whether one of these regressors is in a square or a product too. None if one has no coefficient of its own."""
    try:
        own = [fit.design.columns[fit.design.names.index(coefficient_name(name, fit.design))] for name in names]
    except FormulaError:
        return None
    used = [{name for variable in term for name in variable.columns} for term in fit.design.formula.terms]
    return any(sum(column[0].variable.columns[0] in term for term in used) > 1 for column in own)


@BINARY_EFFECTS.add
def at(asked_at: str) -> str:
    return asked_at


@at.mistake
def other_average(at: str) -> str:
    """There are two summaries, and this is the other one. The average marginal effect is the mean of every row's
    effect. The effect at the mean is that of one row with average regressors."""
    return "mean" if at == "average" else "average"


@BINARY_EFFECTS.add
def marginal_effect(fit: BinaryModel, coef: pd.Series, names: list[str], at: str) -> pd.Series:
    """The slope of the probability differs from row to row. The average marginal effect is the mean of those slopes,
    and the effect at the mean is the slope at the average row. In a logit, a row's slope is p(1 − p) times the
    coefficient. In a probit, it is the normal density at the row's index times the coefficient."""
    return _effects(fit, coef, names, at)


@marginal_effect.also
def column_by_column(fit: BinaryModel, coef: pd.Series, names: list[str], at: str) -> AnyOf | None:
    if _in_several_terms(fit, names) is not False:
        return None
    return AnyOf(*(_by_column(fit, coef, names, at, dummies) for dummies in (False, True)))


@marginal_effect.also
def from_the_fitted_chances(fit: Model, chosen: pd.Series, names: list[str], at: str) -> pd.Series | None:
    # The same value for a right logit. After a slip, the chances may come from the fit and the coefficient may not.
    plain = at == "average" and not isinstance(fit, Probit) and _in_several_terms(fit, names) is False
    return np.mean(fit.fitted * (1 - fit.fitted)) * chosen if plain else None


@marginal_effect.mistake
def other_terms_held_fixed(fit: BinaryModel, coef: pd.Series, names: list[str], at: str) -> AnyOf | None:
    """That moves one term and holds the regressor's square or product fixed, {python: as `get_margeff` does, | r: }
    which cannot happen. Predict at two close values of the regressor itself, and divide the difference by the step."""
    if not _in_several_terms(fit, names):
        return None
    return AnyOf(*(_by_column(fit, coef, names, at, dummies) for dummies in (False, True)))


@marginal_effect.mistake
def coefficient(fit: BinaryModel, coef: pd.Series, names: list[str]) -> pd.Series | None:
    """That is the coefficient itself. A marginal effect is a change in the probability, which is much smaller."""
    return None if _in_several_terms(fit, names) is None else _coefficients(fit, coef, names)


@marginal_effect.mistake
def percentage_points(fit: BinaryModel, coef: pd.Series, names: list[str], at: str) -> AnyOf:
    """That is in percentage points. Give it as a change in the probability."""
    plain = [_by_column(fit, coef, names, at, False)] if _in_several_terms(fit, names) is False else []
    return AnyOf(*(100 * effects for effects in (_effects(fit, coef, names, at), *plain)))
