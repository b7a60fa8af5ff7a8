"""Leverage, influence, outliers and collinearity."""

import numpy as np
import pandas as pd

from ...errors import FormulaError
from ...models.distributions import f_p_value
from ...models.fit import Fit
from ...models.formulas.design import column_term
from ...models.formulas.terms import term_name
from ...models.hypotheses import whole_terms
from ...models.model import Model
from ..graph import AnyOf
from ..kinds.plot_layers import Points, Segments
from .recipes import Recipes

DIAGNOSTICS = Recipes()
SUMMARIES = Recipes()
"""Of `values`, which has a number for each row."""
COLLINEARITY = Recipes()


@DIAGNOSTICS.add
def leverage(fit: Model) -> pd.Series:
    r"""A row's leverage is its entry on the diagonal of the hat matrix: {python:
    `fit.get_influence().hat_matrix_diag` | r: `hatvalues(fit)`}. $$h_i = x_i^\top (X^\top X)^{-1} x_i$$"""
    return fit.leverage


@DIAGNOSTICS.add
def studentized(fit: Fit) -> pd.Series:
    r"""Divide each residual by its own standard deviation: {python:
    `fit.get_influence().resid_studentized_external` | r: `rstudent(fit)`}.
    $$t_i = \frac{e_i}{\hat\sigma_{(i)} \sqrt{1 - h_i}}$$"""
    return fit.studentized


@studentized.also
def internally(fit: Fit) -> pd.Series:
    # Books differ on whether σ is estimated with the row or without it.
    return fit.standardized


@studentized.mistake
def leverage_ignored(fit: Fit) -> AnyOf:
    """You divided every residual by the same number. A row with high leverage pulls the fit towards itself, so its
    residual varies less: divide by √(1 − h) too."""
    residuals = pd.Series(fit.working[1], fit.design.rows)
    return AnyOf(*(residuals / spread for spread in (fit.rse, residuals.std(), residuals.std(ddof=0))))


@studentized.mistake
def plain_residuals(fit: Fit) -> pd.Series:
    """Those are the plain residuals, in the units of the response. Divide each by its standard deviation."""
    return fit.residuals


@DIAGNOSTICS.add
def cooks_distance(fit: Model) -> pd.Series:
    r"""Cook's distance combines a row's standardised residual r with its leverage h: {python:
    `fit.get_influence().cooks_distance[0]` | r: `cooks.distance(fit)`}.
    $$D_i = \frac{r_i^2}{k} \frac{h_i}{1 - h_i}$$"""
    return fit.cooks_distance


@cooks_distance.mistake
def leverage_alone(fit: Model) -> pd.Series:
    """That goes by leverage, which looks at the regressors alone. Cook's distance also takes the residual."""
    return fit.leverage


@cooks_distance.mistake
def p_values_of_the_distances(fit: Model) -> pd.Series:
    """statsmodels' `cooks_distance` is a pair, and you took its p-values. The distances come first."""
    return fit.cooks_distance.map(lambda distance: f_p_value(distance, fit.rank, fit.df_residual))


@SUMMARIES.add
def largest(values: pd.Series) -> AnyOf:
    top = float(values.iloc[np.nanargmax(values.abs())])
    return AnyOf(*dict.fromkeys([abs(top), top]))


@largest.mistake
def largest_positive(values: pd.Series) -> float | None:
    """That is the largest positive value, and a negative one is further from 0. Compare their sizes."""
    return float(values.max()) if values.max() < -values.min() else None


def _row_numbers(values: pd.Series, position: int) -> AnyOf:
    """Its label or its position, counted from 0 or from 1."""
    numbers = [n for n in (values.index[position], position) if isinstance(n, int | np.integer) or str(n).isdigit()]
    return AnyOf(*dict.fromkeys(int(number) + start for number in numbers for start in (0, 1)))


@SUMMARIES.add
def row(values: pd.Series) -> AnyOf:
    return _row_numbers(values, int(np.nanargmax(values.abs())))


@row.mistake
def row_of_the_largest_positive(values: pd.Series) -> AnyOf | None:
    """That row has the largest positive value, and a negative one is further from 0. Compare their sizes."""
    return _row_numbers(values, int(np.nanargmax(values))) if values.max() < -values.min() else None


@SUMMARIES.add
def count(values: pd.Series, above: float) -> int:
    return int((values.abs() > above).sum())


@count.mistake
def one_side_counted(values: pd.Series, above: float) -> int | None:
    """You counted only the positive values. Compare each value's size with the threshold."""
    return int((values > above).sum()) if (values < -above).any() else None


@SUMMARIES.add
def plot(values: pd.Series) -> AnyOf:
    # The rows may be counted from 0 or from 1, or go by their labels.
    labels = [values.index.to_numpy()] if pd.api.types.is_integer_dtype(values.index) else []
    across = [numbers + start for numbers in (np.arange(len(values)), *labels) for start in (0, 1)]
    about = "each row's value against its number"
    return AnyOf(
        *(layer for x in across for layer in (Points(x, values, about), Segments(x, 0 * values, values, about)))
    )


def _chosen(table: pd.Series, fit: Model, names: list[str]) -> pd.Series:
    terms = whole_terms(names, fit.design)
    if not terms or not all(term_name(term) in table for term in terms):
        raise FormulaError(f"Not each of {', '.join(names)} has a VIF. These terms do: {', '.join(table.index)}.")
    return table[list(map(term_name, terms))].set_axis(names)


@COLLINEARITY.add
def vif(fit: Model, names: list[str]) -> pd.Series:
    r"""Regress the regressor on all the others, with an intercept, and use that fit's R².
    $$\text{VIF}_j = 1 / (1 - R_j^2)$$"""
    return _chosen(fit.vif, fit, names)


@vif.mistake
def without_a_constant(fit: Model, names: list[str]) -> pd.Series | None:
    """Your auxiliary regressions have no intercept. {python: Pass `variance_inflation_factor` a matrix with the column
    of ones in it. | r: Keep it in the formula, or use `car::vif`.}"""
    if not (isinstance(fit, Fit) and fit.design.has_intercept and fit.df_model > 1):
        return None
    slopes = fit.without([()])
    by_column = slopes.unscaled_se**2 * np.sum(slopes.working[0] ** 2, axis=0)
    terms = [term_name(column_term(column)) for column in slopes.design.columns]
    return _chosen(by_column.groupby(terms).first(), fit, names)


@vif.mistake
def r_squared_of_the_model(vif: pd.Series, fit: Model) -> pd.Series | None:
    """You used the R² of the model itself. A VIF is about the regressors alone: one of them is the response."""
    return 0 * vif + 1 / (1 - fit.r_squared) if isinstance(fit, Fit) else None


@vif.mistake
def root_of_vif(vif: pd.Series) -> pd.Series:
    """That is the root of the VIF, the factor for the standard error. The VIF is the factor for the variance."""
    return np.sqrt(vif)


@vif.mistake
def tolerance(vif: pd.Series) -> AnyOf:
    """That is the auxiliary regression's R², or 1 minus it. The VIF is 1 / (1 − R²)."""
    return AnyOf(1 / vif, 1 - 1 / vif)
