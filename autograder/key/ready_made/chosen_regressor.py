"""Ready-made answers about the regressor that a student picks from a model of their own."""

import numpy as np
import pandas as pd

from ...answers.forms import NamesForm
from ...errors import AssignmentError
from ...models.fit import Fit
from ...models.formulas.variables import Variable
from ..graph import AnyOf, Node
from ..kinds.names import Names
from ..kinds.number import probability
from .recipes import Recipes, ask, number, options

_RECIPES = Recipes()
Levels = tuple[str, ...]


class ChosenRegressor:
    def __init__(self, regressor: Node, fit: Node, beta: Node) -> None:
        """`beta` is the answer with the fit's coefficients, which brings in the student's own baselines."""
        if not (all(isinstance(node, Node) for node in (regressor, fit, beta)) and regressor.is_decision):
            raise AssignmentError("`chosen_regressor` takes a `regressor_choice`, its fit, and the fit's `beta`.")
        self._nodes = _RECIPES.make(regressor=regressor, fit=fit, beta=beta)

    def type(self, *, points: float = 1) -> Node:
        return ask(self._nodes["regressor_type"], options(["numeric", "categorical"]), points)

    def values(self, *, points: float = 1) -> Node:
        return ask(self._nodes["values"], Names(NamesForm()), points)

    def effect(self, *, points: float = 1) -> Node:
        return ask(self._nodes["effect"], number(printed=4), points)

    def p_value(self, *, points: float = 1) -> Node:
        return ask(self._nodes["p"], probability(), points)


chosen_regressor = ChosenRegressor


@_RECIPES.add
def levels(fit: Fit, regressor: Variable) -> Levels:
    """Empty for a numeric regressor."""
    return fit.design.values[regressor].levels


@_RECIPES.add
def regressor_type(levels: Levels) -> str:
    """A regressor is categorical when the model gives it dummies, and numeric when it gets one slope."""
    return "categorical" if levels else "numeric"


@_RECIPES.add
def values(data: pd.DataFrame, fit: Fit, regressor: Variable, levels: Levels) -> Levels | AnyOf:
    """Give a numeric regressor's minimum and maximum, or all levels of a factor, its baseline too."""
    if levels:
        return levels
    # The column or its transform, and its ends or all its values: each describes the regressor.
    readings = [np.ravel(fit.design.values[regressor].numbers), *(data[name].dropna() for name in regressor.columns)]
    return AnyOf(*(shown for numbers in readings for shown in ([min(numbers), max(numbers)], set(numbers))))


@values.mistake
def baseline_left_out(levels: Levels) -> Levels | None:
    """One level is missing. The baseline has no coefficient, but it is still a value of the factor."""
    return levels[1:] or None


@_RECIPES.add
def own_coefficients(fit: Fit, beta: pd.Series, regressor: Variable) -> pd.Series:
    return beta[fit.names_of(regressor)]


@_RECIPES.add
def alone(fit: Fit, regressor: Variable) -> Fit:
    """The fit with no other regressor."""
    return fit.without(term for term in fit.design.formula.terms if term != (regressor,))


@_RECIPES.add
def effect(fit: Fit, own_coefficients: pd.Series, regressor: Variable, levels: Levels) -> float:
    """For a numeric regressor, give its coefficient in your model. For a factor, give the largest of its
    levels' effects minus the smallest, where the baseline's effect is 0."""
    coefficients = own_coefficients.fillna(0)
    return np.ptp(fit.matrix_of(regressor) @ coefficients.to_numpy()) if levels else coefficients.iloc[0]


@effect.mistake
def baseline_forgotten(own_coefficients: pd.Series, levels: Levels) -> float | None:
    """You compared the dummies' coefficients and forgot the baseline, whose effect is 0."""
    low, high = own_coefficients.min(), own_coefficients.max()
    return high - low if levels and low * high > 0 else None


@effect.mistake
def lowest_minus_highest(effect: float, levels: Levels) -> float | None:
    """The size is right, but the gap is the highest level minus the lowest, which is never negative."""
    return -effect if levels else None


@effect.mistake
def nothing_held_constant(alone: Fit, regressor: Variable, levels: Levels) -> float:
    """That is the regressor's effect on its own, which takes in whatever goes along with it. Read it from
    your model, where the other regressors are held constant."""
    return np.ptp(alone.fitted) if levels else alone.coef[alone.names_of(regressor)[0]]


@_RECIPES.add
def p(fit: Fit, regressor: Variable, beta: pd.Series) -> AnyOf:
    """Test your model against the same model without this regressor. For one numeric column, that is the
    p-value in `summary()`."""
    own = (regressor,)
    involved = [term for term in fit.design.formula.terms if regressor in term]
    additive = fit.without(term for term in involved if term != own)
    # These differ only where the regressor is in an interaction, and each is a recognised test.
    tests = [
        fit.partial_f(fit.without([own])),
        fit.partial_f(fit.without(involved)),
        fit.partial_f(fit.without(involved), additive),
    ]
    if not fit.design.has_intercept and fit.with_ones().rank == fit.rank:
        tests.insert(0, fit.partial_f(fit.without([own]).with_ones()))  # dummies stood in for the intercept
    return AnyOf(*(test.p for test in tests if test.df > 0), *_as_printed(fit, regressor))


def _as_printed(fit: Fit, regressor: Variable) -> list[float]:
    """Where columns are aliased, software still prints a test, of whatever share it gave the regressor."""
    if not fit.aliased:
        return []
    estimated = fit.with_columns(fit.design.columns[index] for index in fit.kept)
    return [fit.by_pseudoinverse().wald_test(regressor).p, estimated.wald_test(regressor).p]


@p.mistake
def one_dummy(fit: Fit, regressor: Variable, levels: Levels) -> AnyOf | None:
    """That p-value compares one level with the baseline, so it changes when the baseline does. Test all of
    the factor's dummies at once, with a partial F test."""
    return AnyOf(*fit.p[fit.names_of(regressor)].dropna()) if len(levels) > 2 else None


@p.mistake
def one_sided(p: float) -> float:
    """That is one tail. An effect in either direction speaks against the null hypothesis, so take both."""
    return p / 2


@p.mistake
def whole_model(fit: Fit) -> float:
    """That is the p-value of the whole model's F test. Test only this regressor."""
    return fit.f_p_value


@p.mistake
def tested_alone(alone: Fit) -> float:
    """That tests the regressor on its own. Test what it adds to the other regressors of your model."""
    return alone.f_p_value


@p.mistake
def sequential(fit: Fit, regressor: Variable) -> AnyOf:
    """By default {python: `anova_lm` | r: `anova`} tests each term against only those before it. Compare the model
    with and without your regressor, or {python: pass `typ=2` | r: use `drop1(fit, test = "F")`}."""
    terms = fit.design.formula.terms
    patsy_order = sorted(terms, key=lambda term: not all(fit.design.values[v].levels for v in term))
    later = [order[order.index((regressor,)) :] for order in (terms, patsy_order)]
    return AnyOf(*(fit.partial_f(fit.without(rest), fit.without(rest[1:])).p for rest in later if rest[1:]))
