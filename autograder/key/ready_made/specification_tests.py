"""Ready-made tests of a model's form, its error variance and its instruments, and the ANOVA table."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pandas as pd

from ...errors import FormulaError
from ...models import specification_tests as tests
from ...models.binary import BinaryModel
from ...models.distributions import Statistic
from ...models.fit import Fit
from ...models.formulas.terms import Term, term_name
from ...models.hypotheses import whole_terms
from ...models.model import Model
from ..graph import AnyOf, Change, Node, Rule
from .hypothesis_tests import Test
from .recipes import Nodes, Recipes

_AUXILIARY = Recipes()
_VARIANCE = Recipes()
ANOVA = Recipes()

_SQUARED_RESIDUALS = "Regress the squared residuals on {}. The statistic is n times that fit's R², or its F."
_VARIANCE_TESTS: dict[str, tuple[Callable[[Fit], tests.Auxiliary], str]] = {
    "breusch_pagan": (tests.breusch_pagan, "the model's regressors"),
    "white": (tests.white, "the regressors, their squares and their products"),
    "white_special": (lambda fit: tests.white(fit, special=True), "the fitted values and their squares"),
}
_OTHER_TESTS: dict[str, tuple[Callable[..., Statistic], str]] = {
    "reset": (tests.reset, "Add the square and the cube of the fitted values to the model, and test the two jointly."),
    "first_stage": (
        tests.first_stage,
        "Regress the endogenous regressor on the instruments and the exogenous regressors. Test the instruments alone.",
    ),
    "hausman": (
        tests.hausman,
        "Add the first stage's residuals to the model, fit it by least squares, and take the F of that addition.",
    ),
    "sargan": (
        tests.sargan,
        "Regress the two-stage residuals on the instruments and the exogenous regressors, and take n times R².",
    ),
}


def _test(nodes: Nodes, advice: str) -> Test:
    nodes = _AUXILIARY.make(nodes, alternative="upper")
    nodes["statistic"].advise(advice)
    return Test(nodes)


def variance_test(nodes: Nodes, name: str, form: str | None) -> Test:
    return _test(_VARIANCE.make(nodes, name=name, form=form or ""), _SQUARED_RESIDUALS.format(_VARIANCE_TESTS[name][1]))


def other_test(nodes: Nodes, name: str) -> Test:
    function, advice = _OTHER_TESTS[name]
    node = Node(name, Rule(function, [nodes["errors"]]))
    node.conventions.append(Change(node, Rule(_as_chi_squared, [node])))
    return _test(nodes.new_child({"reference": node}), advice)


def likelihood_ratio_test(nodes: Nodes, names: tuple[str, ...]) -> Test:
    def likelihood_ratio(fit: BinaryModel) -> Statistic:
        return fit.likelihood_ratio(fit.without(_terms(fit, names)) if names else None)

    advice = "Fit the model with and without those terms, to the same rows. Take twice the gap in log-likelihood."
    node = Node("likelihood_ratio", Rule(likelihood_ratio, [nodes["fit"]]))
    return _test(nodes.new_child({"reference": node}), advice)


def _terms(fit: Model, names: Any) -> list[Term]:
    if (terms := whole_terms(names, fit.design)) is None:
        known = ", ".join(map(term_name, fit.design.formula.terms))
        raise FormulaError(f"Not each of {', '.join(names)} is a term of the model. Its terms are {known}.")
    return terms


def _as_chi_squared(reference: Statistic) -> Statistic | None:
    """statsmodels prints a Wald test as χ², which is q times F."""
    return Statistic(reference.value * reference.df, reference.df) if reference.df_residual else None


@_AUXILIARY.add
def statistic(reference: Statistic) -> float:
    return reference.value


@_VARIANCE.add
def reference(fit: Fit, name: str, form: str) -> Statistic:
    auxiliary = _VARIANCE_TESTS[name][0](fit)
    return auxiliary.f if form == "f" else auxiliary.lm


@reference.also
def f_form(fit: Fit, name: str, form: str) -> Statistic | None:
    return None if form else _VARIANCE_TESTS[name][0](fit).f


def _assuming_normal_errors(auxiliary: tests.Auxiliary) -> Statistic:
    return Statistic(auxiliary.explained / 2, auxiliary.df)


@reference.also
def original_form(fit: Fit, name: str, form: str) -> Statistic | None:
    # R's `bptest(studentize = FALSE)`, and statsmodels' `robust=False`.
    return _assuming_normal_errors(tests.breusch_pagan(fit)) if name == "breusch_pagan" and not form else None


@reference.also
def against_the_fitted_values(fit: Fit, name: str, form: str) -> Statistic | None:
    # R's `car::ncvTest`, and Stata's `hettest`. Both go by the name of Breusch and Pagan.
    return _assuming_normal_errors(tests.breusch_pagan(fit, True)) if name == "breusch_pagan" and not form else None


@reference.mistake
def other_form(fit: Fit, name: str, form: str) -> Statistic | None:
    """The test has two forms, n times R² (LM) and F, and this is the other one than the question asks for."""
    auxiliary = _VARIANCE_TESTS[name][0](fit)
    return {"f": auxiliary.lm, "lm": auxiliary.f}.get(form)


@reference.mistake
def other_variance_test(fit: Fit, name: str) -> AnyOf:
    """That is another test of constant variance. Breusch-Pagan regresses the squared residuals on the regressors.
    White adds their squares and products or, in its special form, takes the fitted values and their squares."""
    others = []
    for other in sorted(_VARIANCE_TESTS.keys() - {name}):
        with suppress(FormulaError):  # a large model has too many products
            others.append(_VARIANCE_TESTS[other][0](fit))
    return AnyOf(*(form for auxiliary in others for form in (auxiliary.lm, auxiliary.f)))


def _rows(fit: Fit, names: list[str], table: pd.DataFrame) -> pd.DataFrame:
    return table.loc[list(map(term_name, _terms(fit, names)))].set_axis(names)


def _orders(fit: Fit) -> list[list[Term]]:
    """R's, and patsy's, which groups the terms by their numeric variables and puts those with none first."""
    terms = list(fit.design.formula.terms)
    numeric = {term: frozenset(v for v in term if not fit.design.values[v].levels) for term in terms}
    groups = list(dict.fromkeys([frozenset(), *numeric.values()]))
    in_patsy = sorted(terms, key=lambda term: groups.index(numeric[term]))
    return [terms] if in_patsy == terms else [terms, in_patsy]


@ANOVA.add
def anova(fit: Fit, names: list[str], type: int) -> AnyOf:
    """Hand in the whole table from {python: `anova_lm(fit)` | r: `anova(fit)`}, with the terms in the formula's order.
    For type 2, use {python: `anova_lm(fit, typ=2)` | r: `car::Anova(fit)`}."""
    return AnyOf(*(_rows(fit, names, fit.anova(type, order)) for order in _orders(fit)))


@anova.mistake
def other_type(fit: Fit, names: list[str], type: int) -> AnyOf:
    """That is the other type of table. Type 1, {python: `anova_lm(fit)` | r: `anova(fit)`}, tests each term after those
    before it. Type 2, {python: `anova_lm(fit, typ=2)` | r: `car::Anova(fit)`}, tests it after all the others."""
    return AnyOf(*(_rows(fit, names, fit.anova(3 - type, order)) for order in _orders(fit)))
