"""A fit's coefficients, residuals and measures of fit, with their usual mistakes.

The quantities are built from one another, as a student builds them by hand, so that one slip is charged once.
"""

import math
import warnings

import numpy as np
import pandas as pd

from ...models.binary import BinaryModel
from ...models.fit import Fit
from ...models.formulas.design import INTERCEPT
from ...models.linear import LinearModel
from ...models.model import Model
from ..graph import AnyOf
from . import other_fits
from .recipes import Recipes

STATISTICS = Recipes(fit=other_fits.fit)


def passes_through_the_means(fit: Model) -> bool:
    return isinstance(fit, Fit) and not fit.weighted_by and fit.design.has_intercept


def intercept_from_slopes(fit: Model, coef: pd.Series) -> float:
    """The one with which these slopes pass through the means."""
    means = pd.Series(fit.design.matrix.mean(axis=0), fit.design.names)
    return fit.design.response.mean() - (coef * means).drop(INTERCEPT).sum()


@STATISTICS.add
def n(fit: Model) -> int:
    """Count the rows that the fit used. It leaves out every row in which one of its variables is missing."""
    return fit.n


@n.mistake
def rows_of_the_data(fit: Model) -> int | None:
    """That is the number of rows in the data. The fit leaves out those in which one of its variables is missing."""
    return len(fit.design.data) if fit.n < len(fit.design.data) else None


@STATISTICS.add
def df_residual(n: float, fit: Model) -> int:
    """Subtract the number of estimated coefficients, the intercept and each dummy too, from the number of rows."""
    return round(n) - fit.rank


@df_residual.mistake
def one_too_many(df_residual: int) -> int:
    """That is one too many. The intercept is an estimated coefficient too."""
    return df_residual + 1


@STATISTICS.add
def coef(fit: Model) -> pd.Series:
    r"""The least-squares coefficients solve X'Xβ = X'y. Check that you fitted the model asked for, to all rows.
    $$\hat\beta = (X^\top X)^{-1} X^\top y$$"""
    return fit.coef


@coef.mistake
def scikit_learn_dropped_a_rank(fit: Fit) -> pd.Series | None:
    """Your columns differ so much in scale that scikit-learn's `LinearRegression` silently ignored part of
    the model, so these are not the least-squares coefficients. Divide each column by its standard deviation and
    scale the coefficients back, or use statsmodels."""
    if not passes_through_the_means(fit):
        return None
    x, y, names = fit.design.matrix, fit.design.response, fit.design.names
    solution, _, rank, _ = np.linalg.lstsq(x - x.mean(axis=0), y - y.mean(), rcond=1e-6)
    solution[names.index(INTERCEPT)] = y.mean() - x.mean(axis=0) @ solution
    return pd.Series(solution, names) if rank + 1 < fit.rank else None


@coef.mistake
def sample_covariance_over_population_variance(fit: Fit) -> pd.Series | None:
    """Your slope is too large by n/(n − 1): {python: `np.cov` divides by n − 1 and `np.var` by n. Use one `ddof` in
    both. | r: your covariance divides by n − 1 and your variance by n. Use `cov` and `var`.}"""
    if len(fit.design.columns) != 2 or not passes_through_the_means(fit):
        return None
    wrong = fit.coef * fit.n / (fit.n - 1)
    wrong[INTERCEPT] = intercept_from_slopes(fit, wrong)
    return wrong


@coef.mistake
def scikit_learn_penalised(fit: Model) -> pd.Series | None:
    """scikit-learn's `LogisticRegression` shrinks the coefficients towards 0 by default. Use `smf.logit`, which
    maximises the likelihood itself."""
    if not (fit.family == "logit" and fit.design.has_intercept and fit.df_model):
        return None
    from sklearn.linear_model import LogisticRegression

    x = pd.DataFrame(fit.design.matrix, columns=fit.design.names).drop(columns=INTERCEPT)
    with warnings.catch_warnings(action="ignore"):
        model = LogisticRegression().fit(x, fit.design.response)
    return pd.Series([*model.intercept_, *model.coef_[0]], [INTERCEPT, *x]).reindex(fit.design.index)


@STATISTICS.add
def fitted(fit: Model, coef: pd.Series) -> pd.Series:
    r"""A fitted value is the model's prediction for that row: the intercept, plus each regressor times its
    coefficient. $$\hat y = X \hat\beta$$"""
    return fit.fitted_with(coef)


@fitted.mistake
def intercept_not_added(fitted: pd.Series, coef: pd.Series, fit: Model) -> pd.Series | None:
    """Your fitted values leave out the intercept. Add it to every one of them."""
    return fitted - coef[INTERCEPT] if INTERCEPT in coef and not fit.binary else None


@fitted.mistake
def log_odds(fit: Model, coef: pd.Series) -> pd.Series | None:
    """Those are values of the linear index, which in a logit are log odds. For probabilities, use
    {python: `fit.predict()` | r: `fitted(fit)`}."""
    return pd.Series(fit.design.matrix @ fit.in_order(coef), fit.design.rows) if fit.binary else None


@STATISTICS.add
def residuals(fit: Model, fitted: pd.Series) -> pd.Series:
    r"""A residual is the observed value minus the fitted one. $$e_i = y_i - \hat y_i$$"""
    return fit.residuals if fitted is fit.fitted else fit.design.response - fitted


@residuals.mistake
def fitted_minus_observed(residuals: pd.Series) -> pd.Series:
    """The signs are reversed. A residual is observed minus fitted, so it is positive above the line."""
    return -residuals


@STATISTICS.add
def rss(residuals: pd.Series, fit: Model) -> float:
    r"""RSS is the sum of the squared residuals, Σ(y − ŷ)².
    $$\text{RSS} = \sum_i (y_i - \hat y_i)^2$$"""
    misses = residuals.to_numpy()
    return fit.sum_of_squares(misses) if isinstance(fit, LinearModel) else float(misses @ misses)


@rss.mistake
def explained_sum(rss: float, tss: float) -> float:
    """That uses the explained sum of squares. RSS, {python: statsmodels' `ssr` | r: `deviance(fit)`}, is
    what the fit leaves over."""
    return abs(tss - rss)


@STATISTICS.add
def tss(fit: Model) -> float:
    r"""TSS is Σ(y − ȳ)², the RSS of a model with only an intercept. With no intercept it is Σy².
    $$\text{TSS} = \sum_i (y_i - \bar y)^2$$"""
    return fit.tss if isinstance(fit, LinearModel) else math.nan


@tss.mistake
def uncentred(fit: Fit) -> float | None:
    """That uses Σy² as the total sum of squares. Subtract the mean of y before you square."""
    return float(fit.design.response @ fit.design.response) if fit.centred else None


def regressor_count(fit: Fit) -> int | None:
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
    count = regressor_count(fit)
    return count and math.sqrt(rss / max(fit.n - count - fit.centred, 1))


@rse.mistake
def intercept_not_counted(rss: float, fit: Fit) -> float | None:
    """Your degrees of freedom are one too many. The intercept is an estimated coefficient too, so n − 2 holds for
    one regressor only."""
    return math.sqrt(rss / (fit.df_residual + 1)) if fit.centred else None


@rse.mistake
def divided_by_n_minus_2(rss: float, fit: Fit) -> float | None:
    """You divided RSS by n − 2, which holds for one regressor only. Subtract the number of coefficients, k."""
    return math.sqrt(rss / (fit.n - 2)) if fit.rank > 2 else None


@rse.mistake
def aliased_columns_counted(rss: float, fit: Fit) -> float | None:
    """You counted every column of X, but some are combinations of others, as when each level of a factor has a
    dummy beside the intercept. Only independent columns use up degrees of freedom."""
    columns = len(fit.design.columns)
    return math.sqrt(rss / (fit.n - columns)) if fit.rank < columns < fit.n else None


@rse.mistake
def no_root(rse: float) -> float:
    """That is the residual variance, {python: statsmodels' `scale` | r: `sigma(fit)^2`}. RSE is its square root,
    in the units of y."""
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
def log_likelihood(rss: float, fit: Fit | BinaryModel) -> float:
    """Take the log-likelihood at the estimates: {python: `fit.llf` | r: `logLik(fit)`}."""
    return fit.log_likelihood_at(rss) if isinstance(fit, Fit) else fit.log_likelihood


@log_likelihood.mistake
def deviance(log_likelihood: float) -> float:
    """That is −2 times the log-likelihood."""
    return -2 * log_likelihood


@STATISTICS.add
def pseudo_r_squared(log_likelihood: float, fit: BinaryModel) -> float:
    r"""McFadden's R² compares the model's log-likelihood with that of a model with only an intercept.
    $$1 - \frac{\log L}{\log L_0}$$"""
    return 1 - log_likelihood / fit.null_log_likelihood


@pseudo_r_squared.mistake
def likelihoods_ratio(pseudo_r_squared: float) -> float:
    """That is the ratio of the two log-likelihoods. McFadden's R² is 1 minus that."""
    return 1 - pseudo_r_squared


def _criterion(rss: float, fit: Fit | BinaryModel, charge: float) -> AnyOf:
    """R counts σ as a parameter, and statsmodels does not. A logit has none."""
    if isinstance(fit, BinaryModel):
        return AnyOf(charge * fit.rank - 2 * fit.log_likelihood)
    return AnyOf(*(charge * count - 2 * fit.log_likelihood_at(rss) for count in (fit.rank + 1, fit.rank)))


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
