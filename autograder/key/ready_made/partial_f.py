"""The partial F test of one term, and its usual mistakes, written as a key would write them."""

from ...models import distributions as reference
from ...models.fit import Fit
from ...models.formulas.terms import term_name
from ..graph import AnyOf
from .recipes import Recipes
from .statistics import lower_tail

PARTIAL_F = Recipes()


@PARTIAL_F.add
def smaller(fit: Fit, term: str) -> Fit:
    dropped = [known for known in fit.design.formula.terms if term_name(known) == term]
    if not dropped:
        raise ValueError(f"the formula has no term `{term}`")
    return fit.without(dropped)


@PARTIAL_F.add
def partial_f(fit: Fit, smaller: Fit) -> float:
    r"""Fit the model with and without the term. Divide the rise in RSS by q, the number of coefficients dropped, and
    then by the larger model's RSS / (n − k).
    $$F = \frac{(\text{RSS}_\text{without} - \text{RSS}_\text{with}) / q}{\text{RSS}_\text{with} / (n - k)}$$"""
    return fit.partial_f(smaller).f


@partial_f.mistake
def wrong_number_of_restrictions(partial_f: float, fit: Fit, smaller: Fit) -> AnyOf:
    """Your q is off. It is the number of coefficients that were dropped: for a factor, one fewer than its levels."""
    q = fit.rank - smaller.rank
    return AnyOf(*(partial_f * q / wrong for wrong in sorted({1, q + 1} - {q})))


@partial_f.mistake
def whole_model(fit: Fit) -> float:
    """That is the F of the whole model, which tests all regressors at once. Test only what this term adds."""
    return fit.f_statistic


@partial_f.mistake
def term_alone(fit: Fit, smaller: Fit) -> AnyOf:
    """That tests the term with no other regressor beside it, as `anova_lm` does for the first term unless you pass
    `typ=2`. Test what it adds to all the others."""
    alone = fit.with_columns(c for c in fit.design.columns if not c or c not in smaller.design.columns)
    return AnyOf(alone.f_statistic, fit.partial_f(fit.with_columns([()]), alone).f)


@PARTIAL_F.add
def f_p_value(partial_f: float, fit: Fit, smaller: Fit) -> float:
    """The p-value is the upper tail beyond your F, on q and n − k degrees of freedom: `stats.f.sf(F, q, n - k)`."""
    return reference.f_p_value(partial_f, fit.rank - smaller.rank, fit.df_residual)


f_p_value.mistake(lower_tail)
