"""The standard plots of a fit, as R, statsmodels, SciPy and seaborn draw them."""

import numpy as np
import pandas as pd
from scipy import special

from ...errors import FormulaError
from ...models.fit import Fit
from ...models.formulas.rank import Floats
from ...models.model import Model, column_names
from ...models.standard_errors import side_variable
from ..graph import AnyOf
from ..kinds.plot_layers import Curve, Histogram, Points
from .recipes import Recipes

PLOTS = Recipes()
"""`against` is what goes on the horizontal axis: a column or a transform of one, or "" for the fitted values."""


@PLOTS.add
def across(fit: Model, against: str, fitted: pd.Series) -> pd.Series:
    return fit.design.evaluate(side_variable(against, column_names(fit.design.data))) if against else fitted


def _studentized(fit: Model) -> list[pd.Series]:
    return [fit.standardized, fit.studentized] if isinstance(fit, Fit) else []


@PLOTS.add
def fit_plot(fit: Model, coef: pd.Series, against: str, across: pd.Series, fitted: pd.Series) -> AnyOf:
    """Draw a point for each row, and then the fitted values as a line from left to right."""
    used = {name for variable in fit.design.values for name in variable.columns}
    if len(used) > 1:
        raise FormulaError(f"The fit is no line in `{against}`, since it depends on {', '.join(sorted(used))}.")
    curves = [Curve(across, fitted, "the fitted line")]
    if used == {against}:
        grid = np.linspace(across.min(), across.max(), 200)  # it bends between the data too
        heights = fit.mean(fit.design.matrix_at(pd.DataFrame({against: grid})) @ fit.in_order(coef))
        curves.append(Curve(grid, heights, "the fitted line"))
    return AnyOf(*([Points(across, fit.design.response), curve] for curve in curves))


@PLOTS.add
def residual_plot(across: pd.Series, against: str, residuals: pd.Series) -> Points:
    """Draw a point for each row, with its residual up and what the question names, such as the fitted value, across."""
    return Points(across, residuals, f"the residuals against {f'`{against}`' if against else 'the fitted values'}")


@residual_plot.also
def of_studentized_residuals(fit: Model, across: pd.Series) -> AnyOf:
    return AnyOf(*(Points(across, scaled) for scaled in _studentized(fit)))


@residual_plot.mistake
def against_observed(fit: Model, residuals: pd.Series) -> Points:
    """You drew the residuals against the observed values. These contain the residuals, so that plot slopes
    upwards even for a perfect model. Use the fitted values, or the regressor that the question names."""
    return Points(fit.design.response, residuals)


@residual_plot.mistake
def observed_for_residuals(fit: Model, across: pd.Series) -> AnyOf:
    """That shows the observed values. Draw their difference from the fitted ones, the residuals, in which a curve or
    a funnel is much easier to see."""
    return AnyOf(Points(across, fit.design.response), Points(fit.design.response, across))


@PLOTS.add
def residual_histogram(fit: Model, residuals: pd.Series) -> AnyOf:
    """Draw a histogram of the residuals: {python: `plt.hist(fit.resid)` | r: `hist(resid(fit))`}."""
    return AnyOf(*(Histogram(values, "a histogram of the residuals") for values in (residuals, *_studentized(fit))))


@residual_histogram.mistake
def histogram_of_the_response(fit: Model) -> Histogram:
    """That is the response itself. The assumptions are about the errors, so draw the residuals."""
    return Histogram(fit.design.response)


def _quantiles(n: int, df: int) -> list[Floats]:
    """Of the normal distribution as R, statsmodels and SciPy space them, and of t as `car::qqPlot` does."""
    ranks, offset = np.arange(1, n + 1), 3 / 8 if n <= 10 else 1 / 2
    in_r, in_scipy = (ranks - offset) / (n + 1 - 2 * offset), (ranks - 0.3175) / (n + 0.365)
    in_scipy[[0, -1]] = 1 - 0.5 ** (1 / n), 0.5 ** (1 / n)
    return [*map(special.ndtri, (in_r, ranks / (n + 1), in_scipy)), special.stdtrit(df, in_r)]


def _normal_plots(fit: Model, samples: list[pd.Series]) -> AnyOf:
    plots = []
    for sample in (np.sort(sample.dropna()) for sample in samples):
        for quantiles in _quantiles(len(sample), fit.df_residual - 1):
            plots.append(Points(quantiles, sample, "the sorted residuals against the normal quantiles"))
            plots[-1].either_way = True
    return AnyOf(*plots)


def _z_scores(values: pd.Series) -> list[pd.Series]:
    return [(values - values.mean()) / values.std(ddof=ddof) for ddof in (0, 1)]


@PLOTS.add
def qq_plot(fit: Fit, residuals: pd.Series) -> AnyOf:
    """Draw the sorted residuals against the quantiles of a normal distribution: {python:
    `sm.qqplot(fit.resid, line="s")` | r: `plot(fit, which = 2)`}."""
    return _normal_plots(fit, [residuals, *_studentized(fit), *_z_scores(residuals), residuals / fit.rse])


@qq_plot.mistake
def of_the_response(fit: Fit) -> AnyOf:
    """That is the response itself. It is the errors that should be normal, so draw the residuals."""
    response = pd.Series(fit.design.response)
    return _normal_plots(fit, [response, _z_scores(response)[0]])


@PLOTS.add
def scale_location_plot(fit: Fit, fitted: pd.Series, residuals: pd.Series) -> AnyOf:
    """Draw a point for each row: its fitted value across, and the root of its standardised residual's size up."""
    about = "the root of each standardised residual's size against the fitted value"
    scaled = [*_studentized(fit), residuals / fit.rse, *_z_scores(residuals), residuals]
    return AnyOf(*(Points(fitted, np.sqrt(np.abs(values)), about) for values in scaled))


@scale_location_plot.mistake
def root_not_taken(fit: Fit, fitted: pd.Series, residuals: pd.Series) -> AnyOf:
    """Take the size of each standardised residual, and then its square root. That makes a trend in the spread show as
    a trend in the height."""
    return AnyOf(*(Points(fitted, y) for values in (*_studentized(fit), residuals) for y in (values, np.abs(values))))


@PLOTS.add
def influence_plot(fit: Fit) -> AnyOf:
    """Draw a point for each row, with its leverage across and its studentised residual up: {python:
    `sm.graphics.influence_plot(fit)` | r: `plot(fit, which = 5)`}."""
    about = "the studentised residuals against the leverages"
    squared = _z_scores(fit.residuals)[0] ** 2  # statsmodels' `plot_leverage_resid2`
    return AnyOf(*(Points(fit.leverage, scaled, about) for scaled in _studentized(fit)), Points(squared, fit.leverage))


@influence_plot.mistake
def plain_residuals(fit: Fit) -> Points:
    """Those are the plain residuals, which high leverage makes smaller. Draw the studentised ones."""
    return Points(fit.leverage, fit.residuals)
