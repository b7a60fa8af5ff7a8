"""Health insurance: tests and intervals, the choice of a model, an omitted variable, and the assumptions."""

from autograder import (
    AnyOf,
    Histogram,
    Points,
    choice,
    choices,
    comparison,
    correlation_matrix,
    names,
    number,
    ols,
    plot,
    regression,
    table,
    written,
)

# The data


@names(points=1, columns=True)
def categorical_columns():
    """A column is categorical when its values are labels for groups, and not amounts of something."""
    return ["region", "sex", "smoking", "children"]


@categorical_columns.mistake
def went_by_storage():
    """Only `region` is stored as a category. But a 0 or 1 that stands for "no" or "yes" is a label too."""
    return ["region"]


@categorical_columns.mistake
def children_as_a_count():
    """Here `children` is not a count. It only says whether there are any."""
    return ["region", "sex", "smoking"]


@table(points=1, rows=["mean", "median", "std"])
def cost_summary(data):
    """Take the `mean()`, `median()` and `std()` of the column `expected_cost`."""
    return data.expected_cost.agg(["mean", "median", "std"])


@cost_summary.also
def numpy_divides_by_n(cost_summary, data):
    return {**cost_summary, "std": data.expected_cost.std(ddof=0)}  # with 1,000 rows it differs in the fourth digit


correlations = correlation_matrix(["age", "income", "bmi", "expected_cost"], points=1)

# The full model

REGRESSORS = ["sex", "smoking", "age", "income", "bmi", "children"]


@regression
def full(data):
    return ols(f"expected_cost ~ region + {' + '.join(REGRESSORS)}", data)


beta = full.beta(points=2)


@number(points=2)
def cost_gap(beta):
    """The two differ by 20 years and by smoking. Everything in which they are alike cancels."""
    return 20 * beta["age"] + beta["smoking"]


@cost_gap.mistake
def one_year(beta):
    """The coefficient of `age` is for one year, and these customers are 20 years apart."""
    return beta["age"] + beta["smoking"]


@choice(points=1, options="abcd")
def income_reading():
    return "b"


@income_reading.mistake
def nothing_held_constant():
    """Customers with higher incomes also tend to be older. The coefficient compares those who are not."""
    return "a"


@income_reading.mistake
def read_as_a_cause():
    """The model holds only its own regressors constant. Incomes may go with much else, such as a safer job."""
    return "c"


@income_reading.mistake
def small_means_unimportant():
    """It is small because one euro is. Multiply it by a realistic difference, such as 2,000 euros."""
    return "d"


# Tests and intervals

p_values = full.p(points=1)


def significant(p_values, level):
    return [name for name in REGRESSORS if p_values[name] < level]


@choices(points=1, options=REGRESSORS)
def significant_at_10(p_values):
    """List the regressors whose p-value in the full model is below 0.10."""
    return significant(p_values, 0.10)


@choices(points=1, options=REGRESSORS)
def significant_at_1(p_values):
    """List the regressors whose p-value in the full model is below 0.01."""
    return significant(p_values, 0.01)


intervals_95 = full.conf_int(level=0.95, points=1)
intervals_90 = full.conf_int(level=0.90, points=2)


@choices(points=2, options="abcde")
def inference_facts():
    """An interval holds the values that a test at the matching level does not reject. That level is how often the
    test rejects a true null hypothesis."""
    return "abd"


@inference_facts.mistake
def absence_of_evidence(inference_facts):
    """An interval that holds 0 holds other values too, perhaps large ones. Not rejecting 0 does not show 0."""
    return {*inference_facts, "c"}


@inference_facts.mistake
def probability_of_the_null(inference_facts):
    """A p-value is the chance of data at least this extreme if the null hypothesis holds, not the chance that
    it does."""
    return {*inference_facts, "e"}


# The region

region_f = full.partial_f("region", points=2)
region_p_value = full.partial_p("region", points=1)


@choice(points=1, options=["yes", "no"])
def region_significant(region_p_value):
    """`region` is significant at the 5% level if the partial F test's p-value is below 0.05."""
    return region_p_value < 0.05


@choices(points=2, options="abcd")
def coding_facts():
    """Dummies give each level a mean of its own. One slope on 1, 2, 3 forces those means onto a straight line."""
    return "ac"


@coding_facts.mistake
def dummies_need_no_order(coding_facts):
    """Dummies assume nothing about the order, so they are never wrong. At worst they spend a coefficient more."""
    return {*coding_facts, "b"}


@coding_facts.mistake
def numbers_for_regions(coding_facts):
    """Codes 1 to 4 would force the regions into an order, at equal distances, and the fit would depend on which."""
    return {*coding_facts, "d"}


# A curve


@plot(points=2)
def bmi_residual_plot(data, full, beta):
    return Points(data.bmi, data.expected_cost - full.fitted_with(beta), "the residuals against BMI")


@bmi_residual_plot.mistake
def cost_for_residuals(data):
    """That is the cost itself. Draw the full model's residuals, from which the other regressors' effects are gone."""
    return Points(data.bmi, data.expected_cost)


@regression
def curved(data):
    return ols("expected_cost ~ age + bmi + I(bmi^2) + smoking", data)


beta_curved = curved.beta(points=2)


@number(points=2)
def cheapest_bmi(beta_curved):
    r"""The parabola is lowest where its slope, β₂ + 2β₃ bmi, is 0. $$\text{bmi} = -\beta_2 / (2 \beta_3)$$"""
    return -beta_curved["bmi"] / (2 * beta_curved["I(bmi^2)"])


@cheapest_bmi.mistake
def factor_two_forgotten(cheapest_bmi):
    """That is twice too large. The derivative of β₃ bmi² is 2β₃ bmi."""
    return 2 * cheapest_bmi


@cheapest_bmi.mistake
def sign_forgotten(cheapest_bmi):
    """A BMI cannot be negative. Mind the minus sign when you solve β₂ + 2β₃ bmi = 0."""
    return -cheapest_bmi


# Choose a model


@regression
def small(data):
    return ols("expected_cost ~ age + bmi + smoking", data)


models = comparison({"full": full, "small": small, "curved": curved}, ["adj_r_squared", "aic", "bic"], points=3)


@choice(points=1, options=["full", "small", "curved"])
def best_by_bic(models):
    """BIC counts misfit and size, so lower is better."""
    return models.bic.idxmin()


@choices(points=2, options="abcd")
def criteria_facts():
    """Compare log n with 2, and see what a useless regressor does to n − k while R² stays as it is."""
    return "ac"


@criteria_facts.mistake
def best_means_true(criteria_facts):
    """A criterion only ranks the models that you tried. All of them may be wrong, as the next question shows."""
    return {*criteria_facts, "b"}


@criteria_facts.mistake
def absolute_aic(criteria_facts):
    """AIC changes with the units and the number of rows. Only differences between models of the same data count."""
    return {*criteria_facts, "d"}


# What is left out


@regression
def final(data):
    return ols("expected_cost ~ age + bmi + I(bmi^2) + smoking + income", data)


beta_final = final.beta(points=1)


@number(points=1)
def age_bias(beta_curved, beta_final):
    """Subtract the final model's coefficient of `age` from the curved model's."""
    return beta_curved["age"] - beta_final["age"]


@age_bias.mistake
def final_minus_curved(age_bias):
    """The sign is reversed. A bias is the flawed estimate minus the sound one: curved minus final."""
    return -age_bias


@written(points=3)
def bias_explanation(age_bias, beta_final):
    """1 point: income rises with age and goes with lower cost, so without it age takes on part of that negative
    effect, and its coefficient is too small.
    1 point: the error holds income, which age predicts, so E(error | x) = 0 fails.
    1 point: no: more customers shrink the standard error around the biased value."""


# The assumptions

residual_plot = final.residual_plot(points=1)


@plot(points=1)
def residual_histogram(data, final, beta_final):
    return Histogram(data.expected_cost - final.fitted_with(beta_final))


@residual_histogram.mistake
def another_histogram(data, full, curved):
    """These are not the final model's residuals, but another model's or the costs themselves."""
    return AnyOf(*map(Histogram, (data.expected_cost, full.residuals, curved.residuals)))


ASSUMPTIONS = ["linearity", "constant variance", "independence", "normality"]


@choice(points=1, options=ASSUMPTIONS)
def funnel_violates():
    """The residuals are still centred on 0. What changes along the plot is how widely they scatter."""
    return "constant variance"


@choice(points=1, options=ASSUMPTIONS)
def bend_violates():
    """Here the residuals' mean depends on the regressor, as in your plot against BMI."""
    return "linearity"


@choice(points=1, options=ASSUMPTIONS)
def households_violate():
    """One customer's error tells you something about another's."""
    return "independence"


@written(points=4)
def diagnosis():
    """1 point for each assumption, if the claim fits the student's plots.
    Linearity: no bend is left around 0.
    Constant variance: an even band. It looks narrower where there are few points, which is no funnel.
    Normality: a symmetric bell.
    Independence: these plots cannot show it. It depends on how the customers were sampled."""
