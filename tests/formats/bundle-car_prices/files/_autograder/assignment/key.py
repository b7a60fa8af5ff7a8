"""Car prices: the student chooses the model, and every later answer is marked on that model."""

import numpy as np

from autograder import (
    AnyOf,
    choice,
    given,
    model_choice,
    names,
    number,
    ols,
    p_value,
    regression,
    regressor_choice,
    written,
)

# The data


@number(points=1, above=0)
def n_rows(data):
    """Count the cars in the file as it comes, before you drop or add anything."""
    return len(data)


@n_rows.mistake
def columns_for_rows(data):
    """That is the number of columns. `shape` gives the rows first."""
    return data.shape[1]


@number(points=1, above=0)
def n_cols(data):
    """Count the columns of the file as it comes, `price` among them."""
    return data.shape[1]


@n_cols.mistake
def rows_for_columns(data):
    """That is the number of rows. `shape` gives the columns second."""
    return len(data)


@n_cols.mistake
def regressors_only(n_cols):
    """You are one short. The response, `price`, is a column too."""
    return n_cols - 1


@names(points=1, columns=True)
def numeric_columns(data):
    """Look at `cars.dtypes`. What counts is how a column is stored, not what it describes."""
    return data.select_dtypes("number").columns


@numeric_columns.mistake
def without_price(numeric_columns):
    """You left out `price`. It is the response, and still a numeric column of the data."""
    return numeric_columns.drop("price")


@names(points=1, columns=True)
def text_columns(data):
    """Look at `cars.dtypes`. A count that is spelled out, such as "four", is text."""
    return data.select_dtypes(exclude="number").columns


@choice(points=1, options="abcd")
def text_in_regression():
    return "c"


@text_in_regression.mistake
def dropped():
    """Text cannot be multiplied by a coefficient, but a 0/1 column for each level can."""
    return "a"


@text_in_regression.mistake
def numbered():
    """Codes 1, 2, 3 would claim that the levels have an order and lie equally far apart."""
    return "b"


@text_in_regression.mistake
def every_level():
    """The dummies of all levels add up to 1 in every row, and the intercept's column is that already."""
    return "d"


# The student's model

formula = model_choice(response="price", min_terms=3, points=1)


@regression
def fit(data, formula):
    return ols(formula, data)


beta = fit.beta(points=3)
rse = fit.rse(points=2)
r_squared = fit.r_squared(points=2)
conf_int = fit.conf_int(level=0.95, points=2)
f_statistic = fit.f_statistic(points=2)

# One regressor

regressor = regressor_choice(formula, points=1)


@given
def levels(fit, regressor):
    """Empty for a numeric regressor."""
    return fit.design.values[regressor].levels


@choice(points=1, options=["numeric", "categorical"])
def regressor_type(levels):
    """A regressor is categorical when the model gives it dummies, and numeric when it gets one slope."""
    return "categorical" if levels else "numeric"


@names(points=1)
def regressor_values(data, fit, regressor, levels):
    """Give a numeric regressor's minimum and maximum, or all levels of a factor, its baseline too."""
    if levels:
        return levels
    # The column or its transform, and its ends or all its values: each describes the regressor.
    readings = [fit.design.values[regressor].numbers, *(data[name] for name in regressor.columns)]
    return AnyOf(*(shown for values in readings for shown in ([min(values), max(values)], set(values))))


@regressor_values.mistake
def baseline_left_out(levels):
    """One level is missing. The baseline has no coefficient, but it is still a value of the factor."""
    return levels[1:] or None


@given
def own_coefficients(fit, beta, regressor):
    return beta[fit.names_of(regressor)]


@number(points=2)
def regressor_effect(fit, own_coefficients, regressor, levels):
    """For a numeric regressor, give its coefficient in your model. For a factor, give the largest of its
    levels' effects minus the smallest, where the baseline's effect is 0."""
    coefficients = own_coefficients.fillna(0)
    return np.ptp(fit.matrix_of(regressor) @ coefficients.to_numpy()) if levels else coefficients.iloc[0]


@regressor_effect.mistake
def baseline_forgotten(own_coefficients, levels):
    """You compared the dummies' coefficients and forgot the baseline, whose effect is 0."""
    if not levels:
        return None
    gap = own_coefficients.max() - own_coefficients.min()
    return gap if own_coefficients.min() * own_coefficients.max() > 0 else None


@regressor_effect.mistake
def cheapest_minus_dearest(regressor_effect, levels):
    """The size is right, but the gap is the dearest level minus the cheapest, which is never negative."""
    return -regressor_effect if levels else None


@given
def alone(fit, regressor):
    """The fit with no other regressor."""
    return fit.without(term for term in fit.design.formula.terms if term != (regressor,))


@regressor_effect.mistake
def nothing_held_constant(alone, regressor, levels):
    """That is the regressor's effect on its own, which takes in whatever goes along with it. Read it from
    your model, where the other regressors are held constant."""
    return np.ptp(alone.fitted) if levels else alone.coef[regressor.name]


@p_value(points=2)
def regressor_p_value(fit, regressor, beta):
    """Test your model against the same model without this regressor. For one numeric column, that is the
    p-value in `summary()`."""
    own = (regressor,)
    involved = [term for term in fit.design.formula.terms if regressor in term]
    additive = fit.without(term for term in involved if term != own)
    # These differ only where the regressor is in an interaction, and each is a recognised test.
    tests = [
        fit.partial_f(fit.without([own])),
        fit.partial_f(fit.without(involved)),
        fit.partial_f(fit.without(involved), additive),
    ]
    if not fit.design.has_intercept and fit.with_ones().rank == fit.rank:
        tests.insert(0, fit.partial_f(fit.without([own]).with_ones()))  # dummies stood in for the intercept
    return AnyOf(*(test.p for test in tests if test.df > 0), *tests_as_printed(fit, regressor))


def tests_as_printed(fit, regressor):
    """Where columns are aliased, software still prints a test, of whatever share it gave the regressor."""
    if not fit.aliased:
        return []
    estimated = fit.with_columns(fit.design.columns[index] for index in fit.kept)
    return [fit.by_pseudoinverse().wald_test(regressor).p, estimated.wald_test(regressor).p]


@regressor_p_value.mistake
def one_dummy(fit, regressor, levels):
    """That p-value compares one level with the baseline, so it changes when the baseline does. Test all of
    the factor's dummies at once, with a partial F test."""
    return AnyOf(*fit.p[fit.names_of(regressor)].dropna()) if len(levels) > 2 else None


@regressor_p_value.mistake
def one_sided(regressor_p_value):
    """That is one tail. An effect in either direction speaks against the null hypothesis, so take both."""
    return regressor_p_value / 2


@regressor_p_value.mistake
def whole_model(fit):
    """That is the p-value of the whole model's F test. Test only this regressor."""
    return fit.f_p_value


@regressor_p_value.mistake
def tested_alone(alone):
    """That tests the regressor on its own. Test what it adds to the other regressors of your model."""
    return alone.f_p_value


@regressor_p_value.mistake
def sequential(fit, regressor):
    """By default `anova_lm` tests each term against only those before it. Compare the model with and without
    your regressor, or pass `typ=2`."""
    terms = fit.design.formula.terms
    patsy_order = sorted(terms, key=lambda term: not all(fit.design.values[v].levels for v in term))
    later = [order[order.index((regressor,)) :] for order in (terms, patsy_order)]
    return AnyOf(*(fit.partial_f(fit.without(rest), fit.without(rest[1:])).p for rest in later if rest[1:]))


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


@number(
    points=1,
    undefined=True,
    zero=1e-6,
    review="It is honest if it came from solving the singular normal equations, which can return any number.",
)
def seat_heating_coef(fit, beta):  # naming `beta` brings in the student's own baseline
    """Add the column to the data, add it to your formula and refit. Report what your software gives for it,
    or `np.nan` if it gives no number or X'X has no inverse."""
    heated = fit.with_ones()
    if heated.rank > fit.rank:  # in a model with no intercept, the new column becomes one
        return heated.coef.iloc[-1]
    # The coefficient is not identified, so every way in which software settles it is an honest answer:
    # R's NA, scikit-learn's 0, and the overflow of a QR or LU solve that does not notice.
    honest = [np.nan, 0.0, np.inf]
    for coding in (fit, fit.with_all_dummies()):
        honest.append(coding.with_ones().by_pseudoinverse().coef.iloc[-1])  # statsmodels shares it out
        if coding.design.has_intercept:  # `add_constant` takes the new column for the intercept
            honest += [coding.coef["(Intercept)"], coding.by_pseudoinverse().coef["(Intercept)"]]
    return AnyOf(*honest)


@choice(points=2, options="abcd")
def seat_heating_reason():
    return "d"


@seat_heating_reason.mistake
def no_effect():
    """The data cannot show that heated seats add nothing: there is no car without them to compare with.
    "Cannot be estimated" is not the same as "is zero"."""
    return "a"


@seat_heating_reason.mistake
def boolean_type():
    """True and False enter a regression as 1 and 0, like any dummy. A column of 1s would fare the same."""
    return "b"


@seat_heating_reason.mistake
def trusted_the_output():
    """The number comes from the software's rule for breaking a tie, and so does its p-value. Look at what
    happened to the intercept."""
    return "c"


@written(points=3)
def seat_heating_explanation(seat_heating_coef):
    """1 point: the column does not vary, so no cars can be compared.
    1 point: it duplicates the intercept's column (perfect collinearity, X'X singular).
    1 point: so the coefficient is not identified, whatever the software prints, and better data would need
    cars without heated seats. Withhold this point for "no effect", or for blaming the boolean type."""
