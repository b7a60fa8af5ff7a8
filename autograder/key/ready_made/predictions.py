"""Predictions, the effects of changes in the regressors, and how well a fit predicts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...errors import FormulaError
from ...models.distributions import multiplier
from ...models.fit import Fit
from ...models.formulas.design import INTERCEPT
from ...models.formulas.rank import Floats
from ...models.hypotheses import coefficient_name, read_hypotheses
from ...models.model import IntervalKind, Model, Rows, as_frame
from ...models.standard_errors import Errors
from ..graph import AnyOf
from .recipes import Recipes

PREDICTIONS = Recipes()
EFFECTS = Recipes()
TURNING_POINT = Recipes()
PREDICTION_ERRORS = Recipes()

MEASURES = {
    "mse": lambda misses: float(np.mean(misses**2)),
    "rmse": lambda misses: float(np.sqrt(np.mean(misses**2))),
    "mae": lambda misses: float(np.mean(np.abs(misses))),
}

Change = str | Mapping[str, Any]
"""A sum of coefficients, or the columns that change, each with its values before and after or with a fixed one."""


def _value(fit: Model, name: str, value: Any) -> Any:
    """For a numeric column, "mean" and "median" stand for those of the fitted rows."""
    if name not in fit.design.data:
        raise FormulaError(f"The data has no column `{name}`.")
    column = fit.design.frame[name]
    summary = isinstance(value, str) and value in ("mean", "median") and pd.api.types.is_numeric_dtype(column)
    return column.agg(value) if summary else value


@PREDICTIONS.add
def matrix(fit: Model, rows: Rows) -> Floats:
    if isinstance(rows, Mapping):
        rows = {name: _value(fit, name, value) for name, value in rows.items()}
    return fit.design.matrix_at(as_frame(rows))


def _one_or_all(values: Floats) -> Any:
    return float(values[0]) if len(values) == 1 else values


def _predicted(fit: Model, linear: Floats, original_scale: bool) -> AnyOf:
    if not original_scale:
        return AnyOf(_one_or_all(fit.mean(linear)))
    # exp alone predicts the median. For the mean, textbooks scale it up in three ways.
    naive, y = np.exp(fit.fitted), np.exp(fit.design.response)
    factors = 1, np.exp(fit.sigma**2 / 2), np.mean(np.exp(fit.residuals)), (naive @ y) / (naive @ naive)
    return AnyOf(*(_one_or_all(factor * np.exp(linear)) for factor in factors))


@PREDICTIONS.add
def prediction(fit: Model, coef: pd.Series, matrix: Floats, original_scale: bool) -> AnyOf:
    """Put the given values into the fitted equation, or pass them to {python: `fit.predict` | r: `predict`} as a data
    frame. Give them as the data has them, since the formula applies its transforms itself."""
    return _predicted(fit, matrix @ fit.in_order(coef), original_scale)


@prediction.mistake
def without_intercept(fit: Model, coef: pd.Series, matrix: Floats, original_scale: bool) -> AnyOf | None:
    """You left out the intercept. It is part of every prediction."""
    return _predicted(fit, matrix @ fit.in_order(coef.drop(INTERCEPT)), original_scale) if INTERCEPT in coef else None


@prediction.mistake
def log_odds(fit: Model, coef: pd.Series, matrix: Floats) -> Any:
    """That is the linear index, which in a logit is the log odds. For a probability, use {python: `fit.predict` | r:
    `predict` with `type = "response"`}."""
    return _one_or_all(matrix @ fit.in_order(coef)) if fit.binary else None


def _on_the_other_scale(fit: Model, linear: Floats, original_scale: bool) -> Floats | None:
    if original_scale:
        return linear
    return np.exp(linear) if fit.design.formula.response.name.startswith("log(") else None


@prediction.mistake
def other_scale(fit: Model, coef: pd.Series, matrix: Floats, original_scale: bool) -> Any:
    """The model predicts a logarithm, and `exp` takes that back to the original units. You gave the one of these two
    that the question does not ask for."""
    found = _on_the_other_scale(fit, matrix @ fit.in_order(coef), original_scale)
    return None if found is None else _one_or_all(found)


@PREDICTIONS.add
def reach(errors: Model, matrix: Floats, interval: IntervalKind) -> AnyOf:
    """The standard error. statsmodels uses the robust errors of a fit that has them, and R's `predict` does not."""
    if len(matrix) > 1:
        raise FormulaError("An interval is asked for one row at a time.")
    sources = [errors, errors.with_errors(Errors())] if errors.errors.kind else [errors]
    return AnyOf(*(source.prediction_se(matrix, interval)[0] for source in sources))


@reach.mistake
def other_interval(fit: Model, matrix: Floats, interval: IntervalKind) -> float | None:
    """That is the other kind of interval. A confidence interval is for the mean response of all such cases. A
    prediction interval is for a single one, so it adds the error's own variance and is wider. {python: In
    `summary_frame()` they are `mean_ci` and `obs_ci`. | r: Check the `interval` that you pass to `predict`.}"""
    return (
        None if fit.binary else fit.prediction_se(matrix, "prediction" if interval == "confidence" else "confidence")[0]
    )


@PREDICTIONS.add
def coverage(level: float) -> float:
    return level


@coverage.mistake
def wrong_level(level: float) -> AnyOf:
    """This interval is at another level. {python: statsmodels' `alpha` is 1 minus the level. | r: Pass `level` to
    `predict`: it is 0.95 unless you do.}"""
    return AnyOf(*sorted({0.8, 0.9, 0.95, 0.99, 1 - level} - {level}))


@PREDICTIONS.add
def linear_limits(fit: Model, coef: pd.Series, matrix: Floats, reach: float, df: float, coverage: float) -> Floats:
    return matrix @ fit.in_order(coef) + multiplier(coverage, df) * reach * np.array([-1, 1])


@PREDICTIONS.add
def limits(fit: Model, linear_limits: Floats, original_scale: bool) -> Floats:
    """Use {python: `fit.get_prediction(rows).summary_frame(alpha)` | r: `predict(fit, rows, interval, level)`}, with a
    data frame of the given values, and take its lower and upper limit."""
    return np.exp(linear_limits) if original_scale else fit.mean(linear_limits)


@limits.mistake
def limits_on_the_other_scale(fit: Model, linear_limits: Floats, original_scale: bool) -> Floats | None:
    """The model's limits are logarithms, and `exp` of each takes them back to the original units. You gave the pair
    that the question does not ask for."""
    return _on_the_other_scale(fit, linear_limits, original_scale)


@EFFECTS.add
def matrices(fit: Model, change: Change) -> list[Floats]:
    """Before and after the change."""
    if isinstance(change, str):
        weights = read_hypotheses([change], fit.design).weights
        if len(weights) > 1:
            raise FormulaError(f"`{change}` has several coefficients. Name one, or give the levels before and after.")
        return [0 * weights, weights]
    pairs = {name: value if isinstance(value, tuple | list) else (value, value) for name, value in change.items()}
    cases = ({name: _value(fit, name, pair[side]) for name, pair in pairs.items()} for side in (0, 1))
    return [fit.design.matrix_at(fit.design.frame.assign(**case)) for case in cases]


@EFFECTS.add
def difference(fit: Model, coef: pd.Series, matrices: list[Floats], change: Change) -> float:
    before, after = (matrix @ fit.in_order(coef) for matrix in matrices)
    return float(np.mean(after - before if isinstance(change, str) else fit.mean(after) - fit.mean(before)))


def _in_percent(difference: float, exact: bool) -> float:
    return 100 * (float(np.expm1(difference)) if exact else difference)


@EFFECTS.add
def effect(difference: float, percent: bool | str) -> AnyOf:
    """Predict the response before and after the change, and subtract. Every term that holds a changed column counts,
    and all the others cancel."""
    if not percent:
        return AnyOf(difference)
    ways = [True, False] if percent is True else [percent == "exact"]
    return AnyOf(*(_in_percent(difference, exact) for exact in ways))


@effect.also
def by_elasticity(fit: Model, coef: pd.Series, matrices: list[Floats], change: Change, percent: Any) -> float | None:
    # With a logged regressor, the rule of thumb takes its change in percent for the change in its logarithm.
    logged = [name.startswith("log(") for name in fit.design.names]
    if percent not in (True, "approximate") or isinstance(change, str) or not any(logged):
        return None
    steps = np.mean(matrices[1] - matrices[0], axis=0)
    return 100 * float(np.where(logged, np.expm1(steps), steps) @ fit.in_order(coef))


@effect.mistake
def wrong_sign(effect: float) -> float:
    """The size is right, but the sign is reversed. Subtract the prediction before the change from the one after it."""
    return -effect


@effect.mistake
def other_percentage(difference: float, percent: bool | str) -> float | None:
    """A difference d in the logarithm is a change of exactly 100 (exp(d) − 1) percent, and of roughly 100 d percent if
    d is small. You gave the one that the question does not ask for."""
    return _in_percent(difference, percent != "exact") if isinstance(percent, str) else None


@effect.mistake
def not_in_percent(difference: float, percent: bool | str) -> AnyOf | None:
    """That is not in percent. A difference d in the logarithm is a change of 100 (exp(d) − 1) percent, or roughly
    100 d."""
    return AnyOf(difference, float(np.expm1(difference)), float(np.exp(difference))) if percent else None


@effect.mistake
def one_unit(fit: Model, coef: pd.Series, matrices: list[Floats], percent: bool | str) -> AnyOf | None:
    """That is for a difference of one unit, and these cases differ by another amount. Multiply each coefficient by
    the difference in its regressor."""
    steps = np.mean(matrices[1] - matrices[0], axis=0).round(12)
    if np.isin(steps, (-1, 0, 1)).all():
        return None
    wrong = float(np.sign(steps) @ fit.in_order(coef))
    return AnyOf(_in_percent(wrong, True), _in_percent(wrong, False)) if percent else AnyOf(wrong)


@TURNING_POINT.add
def turning_point(fit: Model, coef: pd.Series, linear: str, square: str) -> float:
    r"""A parabola turns where its slope, β₁ + 2β₂x, is 0. $$x = -\beta_1 / (2 \beta_2)$$"""
    first, second = (coef[coefficient_name(name, fit.design)] for name in (linear, square))
    return float(np.divide(-first, 2 * second))


@turning_point.mistake
def factor_two_forgotten(turning_point: float) -> float:
    """That is twice too large. The derivative of β₂x² is 2β₂x."""
    return 2 * turning_point


@turning_point.mistake
def sign_forgotten(turning_point: float) -> float:
    """The sign is reversed. Mind the minus when you solve β₁ + 2β₂x = 0."""
    return -turning_point


def _misses(fit: Model, coef: pd.Series, rows: pd.DataFrame) -> Floats:
    misses = fit.design.response_at(rows) - fit.mean(fit.design.matrix_at(rows) @ fit.in_order(coef))
    if np.isnan(misses).all():
        raise FormulaError("None of the held-out rows has a value for every variable of the formula.")
    return misses[~np.isnan(misses)]


@PREDICTION_ERRORS.add
def held_out(fit: Model, coef: pd.Series, rows: pd.DataFrame) -> Floats:
    return _misses(fit, coef, rows)


@held_out.mistake
def training_error(fit: Model) -> Floats:
    """That is measured on the rows that the model was fitted to, which flatters it. Each row has to be predicted by a
    fit that has not seen it."""
    return fit.residuals.to_numpy()


@held_out.mistake
def fitted_to_the_held_out_rows(fit: Model, rows: pd.DataFrame) -> Floats | None:
    """You fitted the model again to the held-out rows. Keep the fit to the training rows, and only predict these."""
    try:
        return fit.refitted(data=rows).residuals.to_numpy()
    except FormulaError:  # there are too few of them
        return None


@PREDICTION_ERRORS.add
def left_out(fit: Fit) -> Floats:
    return fit.loo_residuals.to_numpy()


left_out.mistake(training_error)


@PREDICTION_ERRORS.add
def prediction_error(misses: Floats, measure: str) -> float:
    """Predict each row from a fit that has not seen it, and subtract the prediction from the observed value. MSE is the
    mean of the squares of these misses, RMSE its root, and MAE the mean of their sizes."""
    return MEASURES[measure](misses)


@prediction_error.mistake
def other_measure(misses: Floats, measure: str) -> AnyOf:
    """That is another measure of the same misses. MSE is the mean of their squares, not the sum. RMSE is its root, and
    MAE the mean of their sizes."""
    others = [function(misses) for name, function in MEASURES.items() if name != measure]
    return AnyOf(*others, float(misses @ misses), -MEASURES[measure](misses))


@PREDICTION_ERRORS.add
def accuracy(fit: Model, misses: Floats) -> AnyOf:
    """Predict 1 where the fitted probability is at least 0.5, and 0 elsewhere. Give the share of rows in which that is
    what happened."""
    if not np.isin(fit.design.response, (0, 1)).all():
        raise FormulaError("`accuracy` needs a response that is 0 or 1.")
    right = float(np.mean(np.abs(misses) < 0.5))
    return AnyOf(right, 100 * right)


@accuracy.mistake
def error_rate(misses: Floats) -> AnyOf:
    """That is the share of wrong predictions. The question asks for the right ones."""
    wrong = float(np.mean(np.abs(misses) >= 0.5))
    return AnyOf(wrong, 100 * wrong)
