"""Tests of linear hypotheses, and what every test is asked for: its statistic, its p-value and its verdict."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...answers.forms import VectorForm
from ...errors import AssignmentError, FormulaError
from ...models.distributions import Statistic, t_lower_tail, t_p_value, t_quantile
from ...models.fit import Fit
from ...models.formulas.design import column_term
from ...models.hypotheses import Restrictions, coefficient_name, read_hypotheses, whole_terms
from ...models.model import Model
from ..graph import AnyOf, Node, Rule, constant
from ..kinds.number import probability
from ..kinds.vector import Interval
from .inference import INTERVALS, is_exact
from .recipes import Nodes, Recipes, advice_of, ask, ask_part, checked_level, number, options

TEST = Recipes()
"""They need a `reference`, which is a `Statistic`, its `statistic`, and an `alternative`: "upper" if it has no t."""
VERDICT = Recipes()
HYPOTHESES = Recipes()
SIGNIFICANT = Recipes()


class Test:
    """It is no answer itself. Its methods are."""

    def __init__(self, nodes: Nodes) -> None:
        self._nodes = TEST.make(nodes)

    def statistic(self, *, points: float = 1) -> Node:
        return ask(self._nodes["statistic"], number(above=0, printed=3), points)

    def p(self, *, points: float = 1) -> Node:
        return ask(self._nodes["p_value"], probability(), points)

    def rejects(self, level: float | Node = 0.05, *, points: float = 1) -> Node:
        return ask(self._at(level)["rejects"], options(), points)

    def critical_value(self, level: float | Node = 0.05, *, points: float = 1) -> Node:
        return ask(self._at(level)["critical_value"], number(printed=2), points)

    def _at(self, level: float | Node) -> Nodes:
        return VERDICT.make(self._nodes, level=checked_level(level, 0.05))


class LinearTest(Test):
    """All but `f` and `statistic` need a single restriction, and the estimate is that of its left side."""

    def __init__(self, nodes: Nodes, hypotheses: Sequence[str], alternative: str) -> None:
        if not hypotheses:
            raise AssignmentError('A test needs a hypothesis, such as "x = 0", or the name of a term.')
        super().__init__(HYPOTHESES.make(nodes, hypotheses=list(hypotheses), alternative=alternative))
        self._nodes["statistic"].advice = self._nodes["wald_advice"]
        if alternative != "two-sided":
            self._by_t("t_statistic")

    def f(self, *, points: float = 1) -> Node:
        return ask(self._nodes["statistic"], number(above=0), points)

    def t(self, *, points: float = 1) -> Node:
        return ask(self._by_t("t_statistic"), number(printed=3), points)

    def estimate(self, *, points: float = 1) -> Node:
        return ask(self._by_t("estimate"), number(printed=4), points)

    def se(self, *, points: float = 1) -> Node:
        return ask(self._by_t("estimate_se"), number(above=0, printed=3), points)

    def conf_int(self, level: float | Node = 0.95, *, points: float = 1) -> Node:
        coef, se = (Node(n, Rule(lambda x: pd.Series([x]), [self._by_t(n)])) for n in ("estimate", "estimate_se"))
        table = INTERVALS.make(self._nodes, coef=coef, se=se, level=checked_level(level, 0.95))["conf_int"]
        table.advise("Go down and up from the estimate by its standard error times the quantile of t.")
        return ask_part(table, lambda table: table.iloc[0], Interval(VectorForm(2)), points)

    def _by_t(self, name: str) -> Node:
        """From now on the p-value comes from t, so that it follows through from a slip there."""
        self._nodes["tail"] = self._nodes["t_tail"]
        self._nodes["p_value"].advice = constant("advice", advice_of(self._nodes["t_tail"]))
        return self._nodes[name]


@TEST.add
def tail(statistic: float, reference: Statistic) -> float:
    return reference._replace(value=statistic).p


@TEST.add
def p_value(tail: float) -> float:
    """The p-value is the chance of a statistic at least as extreme as yours if the null hypothesis holds. Check the
    degrees of freedom: an F or χ² has one for each restriction."""
    return tail


@p_value.mistake
def lower_tail(tail: float) -> float:
    """That is the area on the other side of your statistic. Take the side that speaks against the null hypothesis:
    for F or χ² it is the upper one, {python: `.sf` | r: `lower.tail = FALSE`}."""
    return 1 - tail


@p_value.mistake
def one_tail(tail: float, reference: Statistic, alternative: str) -> float | None:
    """That is one tail. An estimate far from the hypothesis in either direction counts, so take both."""
    return tail / 2 if alternative == "two-sided" and reference.df == 1 else None


@p_value.mistake
def both_tails(tail: float, alternative: str) -> float | None:
    """That is the two-sided p-value. The alternative has one direction, so take only the tail on that side."""
    return 2 * min(tail, 1 - tail) if alternative in ("greater", "less") else None


@VERDICT.add
def rejects(p_value: float, level: float) -> bool:
    """The test rejects the null hypothesis if its p-value is below the level, and only then."""
    return p_value < level


def _t_critical(tail: float, df: float) -> list[float]:
    """Either sign will do. Printed tables end at 120 degrees of freedom, and go on with the normal distribution."""
    return [sign * t_quantile(1 - tail, each) for each in (df, math.inf if df > 120 else df) for sign in (1, -1)]


@VERDICT.add
def critical_value(reference: Statistic, level: float, alternative: str) -> AnyOf:
    """Find the value beyond which the statistic falls with this probability if the null hypothesis holds."""
    df = reference.df_residual or math.inf
    if alternative in ("greater", "less"):
        return AnyOf(*_t_critical(level, df))
    as_t = _t_critical(level / 2, df) if alternative == "two-sided" and reference.df == 1 else []
    tabled = [reference._replace(df_residual=math.inf).critical(level)] if 120 < df < math.inf else []
    return AnyOf(*as_t, reference.critical(level), *tabled)


@critical_value.mistake
def other_number_of_tails(reference: Statistic, level: float, alternative: str) -> AnyOf | None:
    """Check the tails. A two-sided t test puts half of the level in each, and any other test all of it in one."""
    if alternative == "upper" or reference.df > 1:
        return AnyOf(reference.critical(level / 2))
    return AnyOf(*_t_critical(level if alternative == "two-sided" else level / 2, reference.df_residual or math.inf))


@HYPOTHESES.add
def reference(errors: Model, hypotheses: list[str], df: float) -> Statistic:
    test = errors.test(*hypotheses)
    return Statistic(test.f, test.df, df)


@HYPOTHESES.add
def statistic(reference: Statistic) -> float:
    r"""Fit the model with and without the restrictions. Divide the rise in RSS by q, the number of coefficients dropped
    or fixed, and then by the larger model's RSS / (n − k).
    $$F = \frac{(\text{RSS}_\text{restricted} - \text{RSS}) / q}{\text{RSS} / (n - k)}$$"""
    return reference.value


@HYPOTHESES.add
def wald_advice(reported: Model) -> str:
    wald = "Test all the restrictions at once with a Wald test, and the standard errors that the question asks for: "
    return "" if is_exact(reported) else wald + "{python: `fit.f_test` | r: `car::linearHypothesis`}."


@statistic.also
def chi_squared(statistic: float, reference: Statistic) -> float | None:
    # Where the test holds only in large samples, libraries print q times F.
    return statistic * reference.df if reference.df_residual == math.inf else None


@statistic.mistake
def wrong_number_of_restrictions(statistic: float, reference: Statistic, errors: Model) -> AnyOf:
    """Your q is off. It is the number of coefficients that were dropped: for a factor, one fewer than its levels."""
    q = reference.df
    counts = [1, q + 1] if is_exact(errors) else [q + 1]  # otherwise q times F is the χ² that counts too
    return AnyOf(*(statistic * q / wrong for wrong in counts if wrong != q))


@statistic.mistake
def whole_model(fit: Model) -> float | None:
    """That is the F of the whole model, which tests all regressors at once. Test only what this term adds."""
    return getattr(fit, "f_statistic", None)


@statistic.mistake
def term_alone(fit: Model, hypotheses: list[str]) -> AnyOf | None:
    """That tests the term with no other regressor beside it, as {python: `anova_lm` does for the first term unless you
    pass `typ=2` | r: `anova` does for the first term of a single fit}. Test what it adds to all the others."""
    if not (isinstance(fit, Fit) and (terms := whole_terms(hypotheses, fit.design))):
        return None
    alone = fit.without(term for term in fit.design.formula.terms if term not in terms)
    return AnyOf(alone.f_statistic, fit.partial_f(fit.with_columns([()]), alone).f)


@HYPOTHESES.add
def restriction(fit: Model, hypotheses: list[str]) -> Restrictions:
    found = read_hypotheses(hypotheses, fit.design)
    if len(found.values) > 1:
        raise FormulaError(f"`{', '.join(hypotheses)}` makes {len(found.values)} restrictions, and t tests only one.")
    return found


@HYPOTHESES.add
def estimate(fit: Model, coef: pd.Series, restriction: Restrictions) -> float:
    """Put your estimates in place of the coefficients."""
    return float(restriction.weights[0] @ fit.in_order(coef))


@HYPOTHESES.add
def estimate_se(errors: Model, se: pd.Series, restriction: Restrictions) -> float:
    r"""The variance of a sum of estimates takes their covariances too, from {python: `fit.cov_params()` | r:
    `vcov(fit)`}. $$\text{Var}(aX + bY) = a^2 \text{Var}(X) + b^2 \text{Var}(Y) + 2ab\,\text{Cov}(X, Y)$$"""
    return float(errors.se_of(restriction.weights * errors.in_order(se / errors.se))[0])


@estimate_se.mistake
def covariance_ignored(errors: Model, se: pd.Series, restriction: Restrictions) -> AnyOf | None:
    """You combined the standard errors as if the estimates were unrelated. They come from one sample, so their
    covariance counts too. It is in {python: `fit.cov_params()` | r: `vcov(fit)`}."""
    parts = restriction.weights[0] * errors.in_order(se)
    wrong = np.linalg.norm(parts), np.abs(parts).sum(), abs(parts.sum())
    return AnyOf(*map(float, wrong)) if np.count_nonzero(parts) > 1 else None


@HYPOTHESES.add
def t_statistic(estimate: float, estimate_se: float, restriction: Restrictions) -> float:
    r"""Subtract the value under the null hypothesis from the estimate, and divide by the estimate's standard error.
    $$t = \frac{\hat\theta - \theta_0}{\text{SE}(\hat\theta)}$$"""
    return float(np.divide(estimate - restriction.values[0], estimate_se))


def _either_way(restriction: Restrictions, alternative: str) -> bool:
    """Whether the hypothesis is like `a = b`, which is as well tested with b − a."""
    return alternative == "two-sided" and restriction.weights.min() < 0 < restriction.weights.max()


@t_statistic.also
def sides_exchanged(t_statistic: float, restriction: Restrictions, alternative: str) -> float | None:
    return -t_statistic if _either_way(restriction, alternative) else None


@t_statistic.mistake
def wrong_sign(t_statistic: float, restriction: Restrictions, alternative: str) -> float | None:
    """The sign is reversed. t is the estimate minus the value under the null hypothesis, over the standard error."""
    return None if _either_way(restriction, alternative) else -t_statistic


@t_statistic.mistake
def tested_against_zero(estimate: float, estimate_se: float, restriction: Restrictions) -> float | None:
    """That tests against 0, as the fit's summary does. First subtract the value that the null hypothesis names."""
    return estimate / estimate_se if restriction.values[0] else None


@HYPOTHESES.add
def t_tail(t_statistic: float, df: float, alternative: str) -> float:
    """Take the area beyond your t on the side that the alternative names, or on both sides if it names none."""
    if alternative == "two-sided":
        return float(t_p_value(t_statistic, df))
    return float(t_lower_tail(t_statistic if alternative == "less" else -t_statistic, df))


@SIGNIFICANT.add
def significant(p: pd.Series, errors: Model, names: list[str], level: float) -> list[str] | bool:
    """A coefficient is significant if its two-sided p-value is below the level. A factor with more than two levels
    takes a joint test of its dummies."""

    def p_value(name: str) -> float:
        terms = whole_terms([name], errors.design) or []
        joint = sum(column_term(column) in terms for column in errors.design.columns) > 1
        return errors.test(name).p if joint else p[coefficient_name(name, errors.design)]

    found = [name for name in names if p_value(name) < level]
    return found if len(names) > 1 else bool(found)
