"""A function's name is the student's variable, and its docstring is the hint for a wrong value."""

import numpy as np

from autograder import AnyOf, choice, given, number, ols, p_value, regression, written


@regression
def fit(data):
    return ols("np.log(rent) ~ area * district + age", data)


# 1. The data


@number(points=1, above=0)
def n_rows(fit):
    """Count the rows that have a value for every variable of the model."""
    return fit.n


# 2. The fit. These answers come with their usual mistakes.

beta = fit.beta(points=3)
rse = fit.rse(points=2)
r_squared = fit.r_squared(points=1)
conf_int = fit.conf_int(level=0.95, points=2)
f_statistic = fit.f_statistic(points=1)


@given
def coef(fit):
    """Students may go on from the exact coefficients, from those that `summary()` prints, or from three digits."""
    printed = fit.coef.map(lambda b: round(b, 4) if 1e-4 <= abs(b) < 1e4 else float(f"{b:.4g}"))
    return AnyOf(fit.coef, printed, fit.coef.map(lambda b: float(f"{b:.3g}")))


# 3. Groups and their baseline


@choice(points=1, options=["north", "south", "west"])
def baseline(data, fit):
    """The baseline is the level of `district` that has no coefficient of its own."""
    return data.loc[fit.fitted.index, "district"].sort_values().iloc[0]


# 4. An interaction


@number(points=1)
def slope_north(coef):
    """Where `district` is at its baseline, the interaction adds nothing to the slope."""
    return coef["area"]


@number(points=2)
def slope_west(coef, slope_north):
    """Start from the first slope, and add what the interaction contributes from there to the second."""
    return slope_north + coef["area:districtwest"]


@slope_west.mistake
def interaction_alone(coef):
    """That is how much the two slopes differ. Add it to the first slope."""
    return coef["area:districtwest"]


# 5. Significance


@p_value(points=1)
def coefficient_p(fit):
    """Take the p-value of `age` from the model of the formula, as it is written."""
    return fit.p["age"]


@coefficient_p.mistake
def one_tail(coefficient_p):
    """That is one tail. An estimate far from zero in either direction speaks against the hypothesis."""
    return coefficient_p / 2


@choice(points=1, options=["yes", "no"])
def significant(coefficient_p):
    """A coefficient is significant at the 5% level when its p-value is below 0.05."""
    return coefficient_p < 0.05


@choice(points=1, options="abcd")
def p_meaning():
    return "a"


@p_meaning.mistake
def luck():
    """A p-value supposes that chance alone is at work, so it cannot also say how likely that is."""
    return "b"


@p_meaning.mistake
def chance_of_null():
    """That turns the condition round. A p-value starts from a zero coefficient and asks about the data."""
    return "d"


@p_meaning.mistake
def effect_size():
    """With enough rows, a tiny effect has a tiny p-value. The size of an effect is its coefficient."""
    return "c"


@choice(points=1, options="abcd")
def f_conclusion(fit):
    """Compare the F test's p-value with 0.05. It tests all coefficients together, and none of the assumptions."""
    return "d" if fit.f_p_value < 0.05 else "c"


# 6. What a coefficient says


@number(points=2)
def effect(coef):
    """Multiply the coefficient of `age` by the difference in `age`, and turn that into a percentage."""
    return 100 * (np.exp(10 * coef["age"]) - 1)


@effect.mistake
def difference_in_logs(coef):
    """That is the difference in the logarithm, d, which is only close to a relative change. Use 100 (e^d - 1)."""
    return AnyOf(10 * coef["age"], 100 * 10 * coef["age"])


@written(points=3)
def interpretation(beta, conf_int):
    """1 point: the direction and size, in the right units (roughly a relative change, as the response is
    logged).
    1 point: holds the other regressors constant, and claims no causation that the study's design does not
    support.
    1 point: reads the interval as the values of the true coefficient that fit the data. The 95% describes the
    method, not the estimate or single cases."""


# 7. The residuals

residual_plot = fit.residual_plot(points=2)


@written(points=2)
def residual_reading():
    """1 point: describes their own plot. On the whole file, a test finds no clear curve and no clear trend in
    the spread.
    1 point: a curve speaks against the model's form, and uneven spread against its standard errors and intervals."""
