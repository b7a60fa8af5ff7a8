"""The standard regression answers and their usual mistakes, written as a key would write them.

The quantities are built from one another, as a student builds them by hand, so that one slip is charged once.
"""

import math

import numpy as np
import pandas as pd
from scipy import special

from ...models import distributions as reference
from ...models.distributions import t_p_value, t_quantile
from ...models.fit import Fit
from ...models.model import intervals
from ...models.formulas.design import INTERCEPT
from ..graph import AnyOf
from ..kinds.plot_layers import Points
from . import other_fits
from .recipes import Recipes

STATISTICS = Recipes(fit=other_fits.fit)
INTERVALS = Recipes()


@STATISTICS.add
def coef(fit: Fit) -> pd.Series:
    r"""The least-squares coefficients solve X'Xβ = X'y. Check that you fitted the model asked for, to all rows.
    $$\hat\beta = (X^\top X)^{-1} X^\top y$$"""
    return fit.coef


@coef.mistake
def scikit_learn_dropped_a_rank(fit: Fit) -> pd.Series | None:
    """Your columns differ so much in scale that scikit-learn's `LinearRegression` silently ignored part of
    the model, so these are not the least-squares coefficients. Pass it `tol=1e-12`, or use statsmodels."""
    if not fit.design.has_intercept:
        return None
    x, y, names = fit.design.matrix, fit.design.response, fit.design.names
    solution, _, rank, _ = np.linalg.lstsq(x - x.mean(axis=0), y - y.mean(), rcond=1e-6)
    solution[names.index(INTERCEPT)] = y.mean() - x.mean(axis=0) @ solution
    return pd.Series(solution, names) if rank + 1 < fit.rank else None


@coef.mistake
def sample_covariance_over_population_variance(fit: Fit) -> pd.Series | None:
    """Your slope is too large by n/(n − 1): `np.cov` divides by n − 1 and `np.var` by n. Use one `ddof` in
    both."""
    if len(fit.design.columns) != 2 or not fit.design.has_intercept:
        return None
    means = pd.Series(fit.design.matrix.mean(axis=0), fit.design.names)
    wrong = fit.coef * fit.n / (fit.n - 1)
    wrong[INTERCEPT] = fit.design.response.mean() - (wrong * means).drop(INTERCEPT).sum()
    return wrong


@STATISTICS.add
def fitted(fit: Fit, coef: pd.Series) -> pd.Series:
    r"""A fitted value is the model's prediction for that row: the intercept, plus each regressor times its
    coefficient. $$\hat y = X \hat\beta$$"""
    return fit.fitted_with(coef)


@fitted.mistake
def intercept_not_added(fitted: pd.Series, coef: pd.Series) -> pd.Series | None:
    """Your fitted values leave out the intercept. Add it to every one of them."""
    return fitted - coef[INTERCEPT] if INTERCEPT in coef else None


@STATISTICS.add
def residuals(fit: Fit, fitted: pd.Series) -> pd.Series:
    r"""A residual is the observed value minus the fitted one. $$e_i = y_i - \hat y_i$$"""
    return fit.residuals if fitted is fit.fitted else fit.design.response - fitted


@residuals.mistake
def fitted_minus_observed(residuals: pd.Series) -> pd.Series:
    """The signs are reversed. A residual is observed minus fitted, so it is positive above the line."""
    return -residuals


@STATISTICS.add
def residual_plot(fitted: pd.Series, residuals: pd.Series) -> Points:
    """Draw a point for each row, with its fitted value across and its residual up."""
    return Points(fitted, residuals, "the residuals against the fitted values")


@residual_plot.mistake
def against_observed(fit: Fit, residuals: pd.Series) -> Points:
    """You drew the residuals against the observed values. These contain the residuals, so that plot slopes
    upwards even for a perfect model. Use the fitted values."""
    return Points(fit.design.response, residuals)


@residual_plot.mistake
def observed_for_residuals(fit: Fit, fitted: pd.Series) -> AnyOf:
    """That compares observed with fitted values. Draw their difference, the residuals, in which a curve or a
    funnel is much easier to see."""
    return AnyOf(Points(fitted, fit.design.response), Points(fit.design.response, fitted))


@STATISTICS.add
def rss(residuals: pd.Series) -> float:
    r"""RSS is the sum of the squared residuals, Σ(y − ŷ)².
    $$\text{RSS} = \sum_i (y_i - \hat y_i)^2$$"""
    return float(np.sum(residuals.to_numpy() ** 2))


@rss.mistake
def explained_sum(rss: float, tss: float) -> float:
    """That uses the explained sum of squares (statsmodels' `ess`). RSS, its `ssr`, is what the fit leaves over."""
    return abs(tss - rss)


@STATISTICS.add
def tss(fit: Fit) -> float:
    r"""TSS is Σ(y − ȳ)², the RSS of a model with only an intercept. With no intercept it is Σy².
    $$\text{TSS} = \sum_i (y_i - \bar y)^2$$"""
    return fit.tss


@tss.mistake
def uncentred(fit: Fit) -> float | None:
    """That uses Σy² as the total sum of squares. Subtract the mean of y before you square."""
    return float(fit.design.response @ fit.design.response) if fit.centred else None


def _regressors(fit: Fit) -> int | None:
    """The number of terms, where counting them is not the same as counting coefficients."""
    count = len(fit.design.formula.terms)
    return count if count != fit.df_model else None


@STATISTICS.add
def rse(rss: float, fit: Fit) -> float:
    r"""RSE is √(RSS / (n − k)), where k counts every estimated coefficient, the intercept and each dummy too.
    $$\text{RSE} = \sqrt{\frac{\text{RSS}}{n - k}}$$"""
    return math.sqrt(rss / fit.df_residual)


@rse.mistake
def divided_by_n(rss: float, fit: Fit) -> float:
    """You divided RSS by n. How many coefficients did you estimate first? Each uses up a degree of freedom."""
    return math.sqrt(rss / fit.n)


@rse.mistake
def divided_by_n_minus_1(rss: float, fit: Fit) -> float | None:
    """You divided RSS by n − 1, as for a sample's standard deviation. That allows for one estimated mean, and
    your model estimates more coefficients than one."""
    return math.sqrt(rss / (fit.n - 1)) if fit.rank > 1 else None


@rse.mistake
def factor_counted_once(rss: float, fit: Fit) -> float | None:
    """You counted regressors in the degrees of freedom. A factor costs one for each of its dummies, so count
    the estimated coefficients."""
    count = _regressors(fit)
    return count and math.sqrt(rss / max(fit.n - count - fit.centred, 1))


@rse.mistake
def intercept_not_counted(rss: float, fit: Fit) -> float | None:
    """Your degrees of freedom are one too many. The intercept is an estimated coefficient too."""
    return math.sqrt(rss / (fit.df_residual + 1)) if fit.centred else None


@rse.mistake
def aliased_columns_counted(rss: float, fit: Fit) -> float | None:
    """You counted every column of X, but some are combinations of others, as when each level of a factor has a
    dummy beside the intercept. Only independent columns use up degrees of freedom."""
    columns = len(fit.design.columns)
    return math.sqrt(rss / (fit.n - columns)) if fit.rank < columns < fit.n else None


@rse.mistake
def no_root(rse: float) -> float:
    """That is the residual variance (statsmodels' `scale`). RSE is its square root, in the units of y."""
    return rse**2


@STATISTICS.add
def r_squared(rss: float, tss: float) -> float:
    r"""R² is 1 − RSS/TSS, the share of the variation in y that the fit accounts for.
    $$R^2 = 1 - \frac{\text{RSS}}{\text{TSS}}$$"""
    return 1 - rss / tss


def _adjusted(r_squared: float, fit: Fit) -> float:
    return 1 - (1 - r_squared) * (fit.n - fit.centred) / fit.df_residual


@r_squared.mistake
def adjusted(r_squared: float, fit: Fit) -> float:
    """That is adjusted R², which charges for each coefficient. Plain R² is 1 − RSS/TSS."""
    return _adjusted(r_squared, fit)


@r_squared.mistake
def correlation(r_squared: float) -> AnyOf:
    """That is the correlation r. R² is its square."""
    return AnyOf(math.sqrt(abs(r_squared)), -math.sqrt(abs(r_squared)))


@r_squared.mistake
def percent(r_squared: float) -> float:
    """That is R² in percent. Give it as a proportion between 0 and 1."""
    return 100 * r_squared


@r_squared.mistake
def unexplained_share(r_squared: float) -> float:
    """That is RSS/TSS, the share that the fit leaves unexplained. R² is 1 minus that."""
    return 1 - r_squared


@STATISTICS.add
def adj_r_squared(r_squared: float, fit: Fit) -> float:
    r"""Adjusted R² is 1 − (1 − R²)(n − 1)/(n − k), where k counts every coefficient.
    $$\bar R^2 = 1 - (1 - R^2) \frac{n - 1}{n - k}$$"""
    return _adjusted(r_squared, fit)


@adj_r_squared.mistake
def not_adjusted(r_squared: float) -> float:
    """That is plain R², which never falls when a regressor is added. Adjust it for the degrees of freedom."""
    return r_squared


@adj_r_squared.mistake
def adjusted_percent(adj_r_squared: float) -> float:
    """That is in percent. Give it as a proportion."""
    return 100 * adj_r_squared


@STATISTICS.add
def se(rse: float, fit: Fit) -> pd.Series:
    r"""The standard errors are RSE times the roots of the diagonal of (X'X)⁻¹.
    $$\text{SE}(\hat\beta_j) = \text{RSE} \sqrt{[(X^\top X)^{-1}]_{jj}}$$"""
    return rse * fit.unscaled_se


@se.mistake
def variance(se: pd.Series) -> pd.Series:
    """You used the variances of the coefficients. A standard error is the square root of a variance."""
    return se**2


@STATISTICS.add
def t(coef: pd.Series, se: pd.Series) -> pd.Series:
    r"""Each t is the estimate divided by its standard error.
    $$t_j = \frac{\hat\beta_j}{\text{SE}(\hat\beta_j)}$$"""
    return coef / se


@STATISTICS.add
def p(t: pd.Series, fit: Fit) -> pd.Series:
    r"""Each p-value is the area in both tails beyond ±t, under the t distribution with n − k degrees of freedom.
    $$p_j = 2 P(T_{n-k} > |t_j|)$$"""
    return t_p_value(t, fit.df_residual)


@p.mistake
def one_tail(p: pd.Series) -> pd.Series:
    """Those are one-sided p-values. An estimate far from zero in either direction counts, so take both tails."""
    return p / 2


@p.mistake
def normal_tails(t: pd.Series) -> pd.Series:
    """Those p-values come from the normal distribution. σ is estimated, so use t with n − k degrees of freedom."""
    return 2 * special.ndtr(-abs(t))


@INTERVALS.add
def conf_int(coef: pd.Series, se: pd.Series, fit: Fit, level: float) -> pd.DataFrame:
    r"""Each interval is the estimate ± t × SE, with the quantile of t on n − k degrees of freedom and the ordinary
    standard errors, not robust ones.
    $$\hat\beta_j \pm t_{1 - \alpha/2,\, n-k} \, \text{SE}(\hat\beta_j)$$"""
    return intervals(coef, se, t_quantile((1 + level) / 2, fit.df_residual))


@conf_int.mistake
def z_for_t(coef: pd.Series, se: pd.Series, level: float) -> AnyOf:
    """You used the normal quantile, such as 1.96. σ is estimated, so the exact interval takes the slightly
    larger quantile of t with n − k degrees of freedom."""
    z = float(special.ndtri((1 + level) / 2))
    return AnyOf(*(intervals(coef, se, quantile) for quantile in (z, round(z, 2), round(z, 3))))


@conf_int.mistake
def two_for_t(coef: pd.Series, se: pd.Series) -> pd.DataFrame:
    """Estimate ± 2 SE is a rule of thumb. The exact interval takes the quantile of t with n − k degrees of
    freedom."""
    return intervals(coef, se, 2)


@conf_int.mistake
def one_sided_quantile(coef: pd.Series, se: pd.Series, fit: Fit, level: float) -> pd.DataFrame:
    """Your quantile leaves all of α in one tail, which gives an interval of a lower level (90% where 95% was
    asked). Each tail gets α/2: use `t.ppf(1 - alpha / 2, df)`."""
    return intervals(coef, se, t_quantile(level, fit.df_residual))


@conf_int.mistake
def wrong_level(coef: pd.Series, se: pd.Series, fit: Fit, level: float) -> AnyOf:
    """These intervals are at another confidence level. statsmodels' `alpha` is 1 minus the level."""
    others = sorted({0.8, 0.9, 0.95, 0.975, 0.98, 0.99, 0.999, 1 - level} - {level}, reverse=True)
    return AnyOf(*(intervals(coef, se, t_quantile((1 + other) / 2, fit.df_residual)) for other in others))


@STATISTICS.add
def f_statistic(r_squared: float, fit: Fit) -> float:
    r"""F is ((TSS − RSS) / (k − 1)) / (RSS / (n − k)), where k counts every coefficient.
    $$F = \frac{(\text{TSS} - \text{RSS}) / (k - 1)}{\text{RSS} / (n - k)}$$"""
    return float(np.divide(r_squared / fit.df_model, (1 - r_squared) / fit.df_residual))


@f_statistic.also
def from_mean_squares(rss: float, tss: float, rse: float, fit: Fit) -> float:
    return float(np.divide((tss - rss) / fit.df_model, rse**2))


@f_statistic.mistake
def wrong_degrees_of_freedom(f_statistic: float, fit: Fit) -> AnyOf:
    """The degrees of freedom in your F are off. The numerator has one for each coefficient except the
    intercept (so one for each dummy of a factor), and the denominator has n minus all the coefficients."""
    model, residual, n = fit.df_model, fit.df_residual, fit.n
    pairs = [(model + 1, residual), (model + 1, residual - 1), (model, residual + 1), (model - 1, residual + 1)]
    pairs += [(model, n), (model, n - 1), (residual, model), (1, 1)]
    if count := _regressors(fit):
        pairs.append((count, n - count - 1))
    ratio = f_statistic * model / residual
    return AnyOf(*(ratio * below / above for above, below in pairs if above and above * residual != below * model))


@f_statistic.mistake
def p_for_f(f_statistic: float, fit: Fit) -> float:
    """That is the p-value of the F test. The question asks for the statistic."""
    return reference.f_p_value(f_statistic, fit.df_model, fit.df_residual)


@STATISTICS.add
def f_p_value(f_statistic: float, fit: Fit) -> float:
    """The p-value is the upper tail beyond F, on k − 1 and n − k degrees of freedom."""
    return reference.f_p_value(f_statistic, fit.df_model, fit.df_residual)


@f_p_value.mistake
def lower_tail(f_p_value: float) -> float:
    """That is the lower tail. A large F speaks against the null hypothesis, so use `f.sf`."""
    return 1 - f_p_value


def _criterion(rss: float, fit: Fit, charge: float) -> AnyOf:
    """R counts σ as a parameter, and statsmodels does not."""
    deviance = -2 * fit.log_likelihood_at(rss)
    return AnyOf(deviance + charge * (fit.rank + 1), deviance + charge * fit.rank)


@STATISTICS.add
def aic(rss: float, fit: Fit) -> AnyOf:
    r"""AIC is −2 log L + 2k, with the normal likelihood at the fit. You may count σ in k or not.
    $$\text{AIC} = -2 \log L + 2k$$"""
    return _criterion(rss, fit, 2)


@STATISTICS.add
def bic(rss: float, fit: Fit) -> AnyOf:
    r"""BIC is −2 log L + k log n, with the normal likelihood at the fit. You may count σ in k or not.
    $$\text{BIC} = -2 \log L + k \log n$$"""
    return _criterion(rss, fit, math.log(fit.n))


@aic.mistake
def bic_for_aic(rss: float, fit: Fit) -> AnyOf:
    """That is BIC, which charges log n for each parameter. AIC charges 2."""
    return _criterion(rss, fit, math.log(fit.n))


@bic.mistake
def aic_for_bic(rss: float, fit: Fit) -> AnyOf:
    """That is AIC, which charges 2 for each parameter. BIC charges log n."""
    return _criterion(rss, fit, 2)
