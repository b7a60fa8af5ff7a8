"""Standard errors and what rests on them, with their conventions and usual mistakes."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from ...models import distributions
from ...models.binary import BinaryModel, Probit
from ...models.distributions import multiplier, t_p_value, t_quantile
from ...models.fit import Fit
from ...models.iv import IV
from ...models.linear import LinearModel
from ...models.model import Model, intervals
from ...models.standard_errors import KINDS, Errors
from ..graph import AnyOf
from .recipes import Recipes
from .statistics import regressor_count

INFERENCE = Recipes()
INTERVALS = Recipes()


@INFERENCE.add
def errors(reported: Model) -> Model:
    """The fit as it reports its standard errors. Their conventions and mistakes touch nothing else."""
    return reported


def _other_kinds(model: Model) -> list[Model]:
    kinds = [kind for kind in model.errors.kinds if model.errors.kind not in (None, kind)]
    return [model.with_errors(replace(model.errors, kind=kind, any_kind=False)) for kind in kinds]


def _declare_correction(position: int) -> None:
    """Each is a convention of its own, so that it holds through answers that the student did not give."""

    @errors.also
    def other_correction(errors: Model) -> Model | None:
        return next(iter(_other_kinds(errors)[position:]), None) if errors.errors.any_kind else None


for _position in range(len(KINDS) - 1):
    _declare_correction(_position)


@errors.also
def observed_information(errors: Model) -> Model | None:
    return replace(errors, observed=True) if isinstance(errors, Probit) else None


@errors.mistake
def ordinary_errors(errors: Model) -> Model | None:
    """This rests on the ordinary standard errors, which assume independent errors with one variance. Use the ones
    that the question asks for: {python: pass `cov_type` to `.fit()`. | r: `summary`, `confint` and `anova` ignore
    them, so pass the covariance matrix to `coeftest`, `coefci` or `linearHypothesis`.}"""
    return errors.with_errors(Errors()) if errors.errors.kind else None


@errors.mistake
def not_clustered(errors: Model) -> AnyOf | None:
    """These standard errors are robust to unequal variances, but still take the rows to be independent. Cluster them:
    {python: `.fit(cov_type="cluster", cov_kwds=dict(groups=...))` | r: `vcovCL(fit, cluster = ...)`}."""
    return AnyOf(*(errors.with_errors(Errors(kind)) for kind in KINDS)) if errors.errors.cluster else None


@errors.mistake
def other_robust_errors(errors: Model) -> AnyOf | None:
    """These standard errors are robust, but with another small-sample correction than the question names.
    {python: Check your `cov_type`. | r: Pass `type`: the default of `vcovHC` is HC3.}"""
    return None if errors.errors.any_kind else AnyOf(*_other_kinds(errors))


@errors.mistake
def robust_errors(errors: Model) -> AnyOf | None:
    """This rests on robust standard errors, and the question asks for the ordinary ones."""
    return None if errors.errors.kind else AnyOf(*(errors.with_errors(Errors(kind)) for kind in KINDS))


@INFERENCE.add
def df(reported: Model, errors: Model) -> AnyOf:
    """Robust and two-stage errors hold only in large samples, so libraries differ: t on n − k, z, or t on G − 1."""
    large_sample = [math.inf] if reported.errors.kind or errors.errors.kind or isinstance(reported, IV) else []
    clusters = [] if reported.clusters is None else [reported.clusters.nunique() - 1]
    return AnyOf(*dict.fromkeys([reported.df_tests, *large_sample, *clusters]))


@INFERENCE.add
def se(rse: float, errors: Model) -> pd.Series:
    r"""The standard errors are RSE times the roots of the diagonal of (X'X)⁻¹.
    $$\text{SE}(\hat\beta_j) = \text{RSE} \sqrt{[(X^\top X)^{-1}]_{jj}}$$"""
    return rse * errors.unscaled_se if is_exact(errors) else errors.se


@se.also
def divided_by_n(se: pd.Series, errors: Model) -> pd.Series | None:
    # linearmodels and Stata make no small-sample correction in two-stage least squares.
    return se * math.sqrt(errors.df_residual / errors.n) if isinstance(errors, IV) and not errors.errors.kind else None


@errors.mistake
def second_stage_errors(errors: Model) -> AnyOf | None:
    """This rests on the standard errors of a second stage that you ran by hand. Its residuals use the fitted regressor
    where they should use the real one. Take the errors from {python: `IV2SLS` | r: `ivreg`}."""
    if not isinstance(errors, IV):
        return None
    second = errors.second_stage()
    return AnyOf(second, *(_other_kinds(second) if errors.errors.any_kind else ()))


@se.mistake
def variance(se: pd.Series) -> pd.Series:
    """You used the variances of the coefficients. A standard error is the square root of a variance."""
    return se**2


@INFERENCE.add
def t(coef: pd.Series, se: pd.Series) -> pd.Series:
    r"""Each t is the estimate divided by its standard error.
    $$t_j = \frac{\hat\beta_j}{\text{SE}(\hat\beta_j)}$$"""
    return coef / se


@INFERENCE.add
def p(t: pd.Series, df: float) -> pd.Series:
    r"""Each p-value is the area in both tails beyond ±t, under the t distribution with n − k degrees of freedom.
    $$p_j = 2 P(T_{n-k} > |t_j|)$$"""
    return t_p_value(t, df)


@p.mistake
def one_tail(t: pd.Series, df: float) -> pd.Series:
    """Those are one-sided p-values. An estimate far from zero in either direction counts, so take both tails."""
    return t_p_value(t, df) / 2


def is_exact(model: Model) -> bool:
    """Whether t on n − k degrees of freedom is the one right distribution."""
    return isinstance(model, Fit) and not model.errors.kind


@p.mistake
def normal_tails(t: pd.Series, errors: Model) -> pd.Series | None:
    """Those p-values come from the normal distribution. σ is estimated, so use t with n − k degrees of freedom."""
    return t_p_value(t, math.inf) if is_exact(errors) else None


@INTERVALS.add
def conf_int(coef: pd.Series, se: pd.Series, df: float, level: float) -> pd.DataFrame:
    r"""Each interval is the estimate ± t × SE, with the quantile of t on n − k degrees of freedom and the ordinary
    standard errors, not robust ones.
    $$\hat\beta_j \pm t_{1 - \alpha/2,\, n-k} \, \text{SE}(\hat\beta_j)$$"""
    return intervals(coef, se, multiplier(level, df))


@conf_int.also
def by_profile_likelihood(coef: pd.Series, errors: Model, level: float) -> pd.DataFrame | None:
    # R's `confint` gives these for a logit or a probit.
    whole = isinstance(errors, BinaryModel) and not errors.errors.kind and coef.index.equals(errors.design.index)
    return _profile_intervals(errors, level) if whole else None


_profile_intervals = lru_cache(16)(BinaryModel.profile_intervals)


def _with_z(coef: pd.Series, se: pd.Series, level: float) -> AnyOf:
    z = multiplier(level, math.inf)
    return AnyOf(*(intervals(coef, se, quantile) for quantile in (z, round(z, 2), round(z, 3))))


@conf_int.also
def z_from_a_table(coef: pd.Series, se: pd.Series, errors: Model, level: float) -> AnyOf | None:
    return None if is_exact(errors) else _with_z(coef, se, level)


@conf_int.mistake
def z_for_t(coef: pd.Series, se: pd.Series, errors: Model, level: float) -> AnyOf | None:
    """You used the normal quantile, such as 1.96. σ is estimated, so the exact interval takes the slightly
    larger quantile of t with n − k degrees of freedom."""
    return _with_z(coef, se, level) if is_exact(errors) else None


@conf_int.mistake
def two_for_t(coef: pd.Series, se: pd.Series) -> pd.DataFrame:
    """Estimate ± 2 SE is a rule of thumb. The exact interval takes the quantile of t with n − k degrees of
    freedom, or of the normal distribution in a logit or a probit."""
    return intervals(coef, se, 2)


@conf_int.mistake
def one_sided_quantile(coef: pd.Series, se: pd.Series, df: float, level: float) -> pd.DataFrame:
    """Your quantile leaves all of α in one tail, which gives an interval of a lower level (90% where 95% was
    asked). Each tail gets α/2: use {python: `t.ppf(1 - alpha / 2, df)` | r: `qt(1 - alpha / 2, df)`}."""
    return intervals(coef, se, t_quantile(level, df))


@conf_int.mistake
def wrong_level(coef: pd.Series, se: pd.Series, df: float, level: float) -> AnyOf:
    """These intervals are at another confidence level. {python: statsmodels' `alpha` is 1 minus the level. | r: Pass
    `level`, which is 0.95 unless you do.}"""
    others = sorted({0.8, 0.9, 0.95, 0.975, 0.98, 0.99, 0.999, 1 - level} - {level}, reverse=True)
    return AnyOf(*(intervals(coef, se, multiplier(other, df)) for other in others))


@INFERENCE.add
def f_statistic(r_squared: float, fit: LinearModel) -> float:
    r"""F is ((TSS − RSS) / (k − 1)) / (RSS / (n − k)), where k counts every coefficient.
    $$F = \frac{(\text{TSS} - \text{RSS}) / (k - 1)}{\text{RSS} / (n - k)}$$"""
    if isinstance(fit, IV):
        return fit.f_statistic
    return float(np.divide(r_squared / fit.df_model, (1 - r_squared) / fit.df_residual))


@f_statistic.also
def from_mean_squares(rss: float, tss: float, rse: float, fit: Model) -> float | None:
    return float(np.divide((tss - rss) / fit.df_model, rse**2)) if isinstance(fit, Fit) else None


@f_statistic.also
def with_robust_errors(errors: LinearModel) -> float | None:
    # statsmodels prints this one, and R's `summary` the ordinary one.
    return errors.overall_wald.f if errors.errors.kind else None


@f_statistic.mistake
def wrong_degrees_of_freedom(f_statistic: float, fit: Fit) -> AnyOf:
    """The degrees of freedom in your F are off. The numerator has one for each coefficient except the
    intercept (so one for each dummy of a factor), and the denominator has n minus all the coefficients."""
    model, residual, n = fit.df_model, fit.df_residual, fit.n
    pairs = [(model + 1, residual), (model + 1, residual - 1), (model, residual + 1), (model - 1, residual + 1)]
    pairs += [(model, n), (model, n - 1), (residual, model), (1, 1)]
    if count := regressor_count(fit):
        pairs.append((count, n - count - 1))
    ratio = f_statistic * model / residual
    return AnyOf(*(ratio * below / above for above, below in pairs if above and above * residual != below * model))


@f_statistic.mistake
def p_for_f(f_statistic: float, fit: Fit) -> float:
    """That is the p-value of the F test. The question asks for the statistic."""
    return distributions.f_p_value(f_statistic, fit.df_model, fit.df_residual)


@INFERENCE.add
def f_p_value(f_statistic: float, fit: Model, df: float) -> float:
    """The p-value is the upper tail beyond F, on k − 1 and n − k degrees of freedom."""
    return distributions.f_p_value(f_statistic, fit.df_model, df)


@f_p_value.mistake
def lower_tail(f_p_value: float) -> float:
    """That is the lower tail. A large F speaks against the null hypothesis, so use
    {python: `f.sf` | r: `pf` with `lower.tail = FALSE`}."""
    return 1 - f_p_value
