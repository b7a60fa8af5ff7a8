"""Car prices: the student chooses the model, and every later answer is marked on that model."""

import numpy as np

from autograder import AnyOf, choice, chosen_regressor, count, model_choice, names, number, regression
from autograder import regressor_choice, written

# The data

n_rows = count(points=1).advise("Count the cars in the file as it comes, before you drop or add anything.")


@number(points=1, above=0)
def n_cols(data):
    """Count the columns of the file as it comes, `price` among them."""
    return data.shape[1]


@n_cols.mistake
def rows_for_columns(data):
    """That is the number of rows. {python: `shape` | r: `dim`} gives the columns second."""
    return len(data)


n_cols.wrong("regressors_only", lambda n_cols: n_cols - 1, "You are one short. The response, `price`, is a column too.")


@names(points=1, columns=True)
def numeric_columns(data):
    """Look at {python: `cars.dtypes` | r: `str(cars)`}. What counts is how a column is stored, not what it
    describes."""
    return data.select_dtypes("number").columns


@numeric_columns.mistake
def without_price(numeric_columns):
    """You left out `price`. It is the response, and still a numeric column of the data."""
    return numeric_columns.drop("price")


@names(points=1, columns=True)
def text_columns(data):
    """Look at {python: `cars.dtypes` | r: `str(cars)`}. A count that is spelled out, such as "four", is text."""
    return data.select_dtypes(exclude="number").columns


text_in_regression = choice("c", options="abcd",
    dropped="a: Text cannot be multiplied by a coefficient, but a 0/1 column for each level can.",
    numbered="b: Codes 1, 2, 3 would claim that the levels have an order and lie equally far apart.",
    every_level="d: The dummies of all levels add up to 1 in every row, and the intercept's column is that already.")

# The student's model

formula = model_choice(response="price", min_terms=3, points=1)
fit = regression(formula)
beta = fit.beta(points=3)
rse = fit.rse(points=2)
r_squared = fit.r_squared(points=2)
conf_int = fit.conf_int(level=0.95, points=2)
f_statistic = fit.f_statistic(points=2)

# One regressor

regressor = regressor_choice(formula, points=1)
chosen = chosen_regressor(regressor, fit, beta)
regressor_type = chosen.type(points=1)
regressor_values = chosen.values(points=1)
regressor_effect = chosen.effect(points=2)
regressor_p_value = chosen.p_value(points=2)


@choice(points=1, options=["yes", "no"])
def regressor_significant(regressor_p_value):
    """A regressor is significant at the 5% level when its p-value is below 0.05."""
    return regressor_p_value < 0.05


@written(points=3)
def regressor_reading(regressor, regressor_effect, regressor_p_value):
    """1 point: the direction and size of the effect, in the right units (roughly a percentage for a logged
    price, a difference between levels for a factor).
    1 point: says that the other regressors are held constant.
    1 point: reads the p-value as evidence against "no effect", not as the chance that the result is luck,
    and claims no causation."""


# Seat heating

SINGULAR = "It is honest if it came from solving the singular normal equations, which can return any number."


@number(points=1, undefined=True, zero=1e-6, review=SINGULAR)
def seat_heating_coef(fit, beta):  # naming `beta` brings in the student's own baseline
    """Add the column to the data, add it to your formula and refit. Report what your software gives for it,
    or {python: `np.nan` | r: `NA`} if it gives no number or X'X has no inverse."""
    heated = fit.with_ones()
    if heated.rank > fit.rank:  # in a model with no intercept, the new column becomes one
        return heated.coef.iloc[-1]
    # The coefficient is not identified, so every way in which software settles it is an honest answer:
    # R's NA, scikit-learn's 0, and the overflow of a QR or LU solve that does not notice.
    honest = [np.nan, 0.0, np.inf]
    for coding in (fit, fit.with_all_dummies(), fit.with_columns([()])):  # the last has no other regressor
        honest.append(coding.with_ones().by_pseudoinverse().coef.iloc[-1])  # statsmodels shares it out
        if coding.design.has_intercept:  # `add_constant` takes the new column for the intercept
            honest += [coding.coef["(Intercept)"], coding.by_pseudoinverse().coef["(Intercept)"]]
    return AnyOf(*honest)


seat_heating_reason = choice("d", options="abcd", points=2,
    no_effect="""a: The data cannot show that heated seats add nothing: there is no car without them to compare with.
        "Cannot be estimated" is not the same as "is zero".""",
    boolean_type="b: True and False enter a regression as 1 and 0, like any dummy. A column of 1s would fare the same.",
    trusted_the_output="""c: The number comes from the software's rule for breaking a tie, and so does its p-value.
        Look at what happened to the intercept.""")


@written(points=3)
def seat_heating_explanation(seat_heating_coef):
    """1 point: the column does not vary, so no cars can be compared.
    1 point: it duplicates the intercept's column (perfect collinearity, X'X singular).
    1 point: so the coefficient is not identified, whatever the software prints, and better data would need
    cars without heated seats. Withhold this point for "no effect", or for blaming the boolean type."""
