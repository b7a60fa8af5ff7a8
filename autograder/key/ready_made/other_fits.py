"""The other fits that students arrive at: some just as right, and some by a usual mistake."""

import re
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from ...models.binary import Logit, Probit
from ...models.fit import Fit
from ...models.formulas.design import Values
from ...models.formulas.terms import read_formula
from ...models.iv import IV
from ...models.linear import LinearModel
from ...models.model import Model
from ..graph import Node

fit = Node("fit")


@fit.also
def centred_without_an_intercept_column(fit: Model) -> Model | None:
    # statsmodels notices dummies that add up to 1, and a student who works by hand always centres.
    design = fit.design
    if design.has_intercept or not isinstance(fit, LinearModel):
        return None
    return replace(fit, always_centred=True) if design.formula.intercept or fit.with_ones().rank == fit.rank else None


def _respelled(fit: Model, text: str, xor: bool = False) -> Model | None:
    if isinstance(fit, IV):  # its instruments would no longer match its regressors
        return None
    return fit.refitted(read_formula(text, tuple(fit.design.data.columns.drop("(weights)", errors="ignore")), xor=xor))


@fit.also
def scaled_as_patsy_does(fit: Model) -> Model | None:
    # R's `scale` divides by the sample's standard deviation, and patsy's by the population's.
    text, count = re.subn(r"\bscale(?=\s*\()", "standardize", fit.design.formula.text)
    return _respelled(fit, text) if count else None


@fit.also
def gaps_compared_as_patsy_does(fit: Model) -> Model | None:
    # R drops a row in which `I(x > 5)` meets a missing x, and patsy takes the comparison to be false.
    if fit.n == len(fit.design.data) or not re.search(r"[<>=]|isin", fit.design.formula.text):
        return None
    return fit.refitted(strict=False)


@fit.also
def plain_powers(fit: Model) -> Model | None:
    # patsy has no `poly`, so there the same model is `x + I(x**2)`.
    if not any(variable.degree and not variable.raw for variable in fit.design.values):
        return None
    values = {replace(variable, raw=True): numbers for variable, numbers in fit.design.values.items()}
    return replace(fit, design=replace(fit.design, values=values))


@fit.mistake
def other_response(fit: Model) -> Model | None:
    """This comes from a fit with another response than the formula's: one has a logarithm, and the other has
    not."""
    design = fit.design
    logged = design.formula.response.name.startswith("log(")
    if not logged and design.response.min() <= 0:
        return None
    return replace(fit, design=replace(design, response=(np.exp if logged else np.log)(design.response)))


@fit.mistake
def no_intercept(fit: Model) -> Model | None:
    """This comes from a fit with no intercept. {python: `sm.OLS` and the normal equations include one only if X has
    a column of ones: use `sm.add_constant(X)`. | r: `- 1` or `0 +` in a formula removes it, and the normal equations
    include one only if X has a column of ones: use `cbind(1, X)`.}"""
    return fit.without([()]) if fit.design.has_intercept and len(fit.design.columns) > 1 else None


def _numbered(fit: Model, start: int, order: str) -> Model | None:
    factors = {variable: values for variable, values in fit.design.values.items() if len(values.levels) > 2}
    if not factors or (order == "sorted" and all(list(v.levels) == sorted(v.levels) for v in factors.values())):
        return None
    changed = {}
    for variable, (codes, levels) in factors.items():
        if order != "levels":
            codes = pd.factorize(np.array(levels)[codes.astype(int)], sort=order == "sorted")[0]
        changed[variable] = Values(codes + float(start))
    return replace(fit, design=fit.design.with_values(changed))


def _declare_numbering(start: int, order: str) -> None:
    """Each numbering is a fit of its own, which later answers follow through from."""

    @fit.mistake
    def factor_as_numbers(fit: Model) -> Model | None:
        """This comes from a fit with a factor coded 1, 2, 3, which puts its levels in order at equal
        distances. Give each level but one a dummy of its own."""
        return _numbered(fit, start, order)


for _order, _start in product(("levels", "sorted", "appearance"), (0, 1)):
    _declare_numbering(_start, _order)


@fit.mistake
def caret_as_xor(fit: Model) -> Model | None:
    """{python: In Python `^` is not a power: on whole numbers `I(x^2)` silently computes a bitwise XOR. Write
    `I(x**2)`. | r: This comes from a bitwise XOR where the formula has a power. Write `I(x^2)`.}"""
    text = fit.design.formula.text
    return _respelled(fit, text, xor=True) if "^" in text else None


@fit.mistake
def x_and_y_swapped(fit: Model) -> Model | None:
    """This is the regression of x on y. The response goes on the left of `~`,
    {python: and first in `sm.OLS(y, X)` | r: as in `lm(y ~ x)`}."""
    design = fit.design
    if len(design.values) != 1 or not isinstance(fit, Fit):
        return None
    ((variable, (x, levels)),) = design.values.items()
    return (
        None if levels else replace(fit, design=replace(design, response=x, values={variable: Values(design.response)}))
    )


def _reweighted(fit: Model, power: float) -> Model | None:
    return replace(fit, weight_power=power) if isinstance(fit, LinearModel) and fit.weighted_by else None


@fit.mistake
def weights_ignored(fit: Model) -> Model | None:
    """This comes from a fit without the weights. {python: Use `smf.wls` with `weights=`: `smf.ols` ignores
    them. | r: Pass them to `lm` as `weights =`.}"""
    return _reweighted(fit, 0)


@fit.mistake
def weights_inverted(fit: Model) -> Model | None:
    """Your weights are upside down. A row with a larger variance gets less weight: the weight is 1 over the
    variance."""
    return _reweighted(fit, -1)


@fit.mistake
def root_of_the_weights(fit: Model) -> Model | None:
    """You passed the roots of the weights. The fit takes the root itself, so give it 1 over the variance, not 1 over
    the standard deviation."""
    return _reweighted(fit, 0.5)


@fit.mistake
def square_of_the_weights(fit: Model) -> Model | None:
    """Your fit has the squares of the weights. If you rescale the rows by hand, multiply each by the root of its
    weight."""
    return _reweighted(fit, 2)


@fit.mistake
def not_instrumented(fit: Model) -> Model | None:
    """This comes from ordinary least squares, which does not use the instruments. Fit the model by two-stage least
    squares."""
    return fit.by_least_squares() if isinstance(fit, IV) else None


@fit.mistake
def first_stage_without_the_controls(fit: Model) -> Model | None:
    """Your first stage has only the excluded instruments. It needs the model's exogenous regressors too."""
    if not isinstance(fit, IV) or fit.rank == fit.is_endogenous.sum() + fit.design.has_intercept:
        return None
    return replace(fit, whole_first_stage=False)


@fit.mistake
def linear_probability_model(fit: Model) -> Model | None:
    """This comes from a least-squares fit of the 0/1 response. {python: Use `smf.logit` or `smf.probit`. | r:
    Give `glm` a binomial `family`: without one, it fits by least squares.}"""
    return Fit(fit.design, errors=fit.errors) if fit.binary else None


@fit.mistake
def other_link(fit: Model) -> Model | None:
    """You fitted a probit for a logit, or a logit for a probit. {python: They are `smf.probit` and `smf.logit`. | r:
    `binomial` is the logit, and `binomial("probit")` the probit.}"""
    return (Probit if isinstance(fit, Logit) else Logit)(fit.design, errors=fit.errors) if fit.binary else None


@fit.mistake
def other_outcome(fit: Model) -> Model | None:
    """Your model is of the other outcome, so every sign is reversed. Make the response 1 for the outcome that the
    question names, and 0 otherwise."""
    return replace(fit, design=replace(fit.design, response=1 - fit.design.response)) if fit.binary else None
