"""The other fits that students arrive at: some just as right, and some by a usual mistake."""

import re
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from ...models.fit import Fit
from ...models.formulas.design import Values, build_design
from ...models.formulas.terms import read_formula
from ..graph import Node

fit = Node("fit")


@fit.also
def centred_without_an_intercept_column(fit: Fit) -> Fit | None:
    # statsmodels notices dummies that add up to 1, and a student who works by hand always centres.
    design = fit.design
    if design.has_intercept or not (design.formula.intercept or fit.with_ones().rank == fit.rank):
        return None
    return replace(fit, always_centred=True)


def _refitted(fit: Fit, text: str, xor: bool = False) -> Fit:
    return Fit(build_design(read_formula(text, tuple(fit.design.data.columns), xor=xor), fit.design.data))


@fit.also
def scaled_as_patsy_does(fit: Fit) -> Fit | None:
    # R's `scale` divides by the sample's standard deviation, and patsy's by the population's.
    text, count = re.subn(r"\bscale(?=\s*\()", "standardize", fit.design.formula.text)
    return _refitted(fit, text) if count else None


@fit.also
def gaps_compared_as_patsy_does(fit: Fit) -> Fit | None:
    # R drops a row in which `I(x > 5)` meets a missing x, and patsy takes the comparison to be false.
    design = fit.design
    if fit.n == len(design.data) or not re.search(r"[<>=]|isin", design.formula.text):
        return None
    return Fit(build_design(design.formula, design.data, strict=False))


@fit.mistake
def other_response(fit: Fit) -> Fit | None:
    """This comes from a fit with another response than the formula's: one has a logarithm, and the other has
    not."""
    design = fit.design
    logged = design.formula.response.name.startswith("log(")
    if not logged and design.response.min() <= 0:
        return None
    return Fit(replace(design, response=np.exp(design.response) if logged else np.log(design.response)))


@fit.mistake
def no_intercept(fit: Fit) -> Fit | None:
    """This comes from a fit with no intercept. `sm.OLS` and the normal equations include one only if X has
    a column of ones: use `sm.add_constant(X)`."""
    return fit.without([()]) if fit.design.has_intercept and len(fit.design.columns) > 1 else None


def _numbered(fit: Fit, start: int, order: str) -> Fit | None:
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
    def factor_as_numbers(fit: Fit) -> Fit | None:
        """This comes from a fit with a factor coded 1, 2, 3, which puts its levels in order at equal
        distances. Give each level but one a dummy of its own."""
        return _numbered(fit, start, order)


for _order, _start in product(("levels", "sorted", "appearance"), (0, 1)):
    _declare_numbering(_start, _order)


@fit.mistake
def caret_as_xor(fit: Fit) -> Fit | None:
    """In Python `^` is not a power: on whole numbers `I(x^2)` silently computes a bitwise XOR. Write
    `I(x**2)`."""
    text = fit.design.formula.text
    return _refitted(fit, text, xor=True) if "^" in text else None


@fit.mistake
def x_and_y_swapped(fit: Fit) -> Fit | None:
    """This is the regression of x on y. The response goes on the left of `~`, and first in `sm.OLS(y, X)`."""
    design = fit.design
    if len(design.values) != 1:
        return None
    ((variable, (x, levels)),) = design.values.items()
    return None if levels else Fit(replace(design, response=x, values={variable: Values(design.response)}))
