"""Health insurance: tests and intervals, the choice of a model, an omitted variable, and the assumptions."""

from autograder import AnyOf, Histogram, best_of, choice, choices, comparison, correlation_matrix, describe, names
from autograder import number, regression, written

# The data


@names(points=1, columns=True)
def categorical_columns():
    """A column is categorical when its values are labels for groups, and not amounts of something."""
    return ["region", "sex", "smoking", "children"]


categorical_columns.wrong("went_by_storage", ["region"],
    'Only `region` is stored as a category. But a 0 or 1 that stands for "no" or "yes" is a label too.')
categorical_columns.wrong("children_as_a_count", ["region", "sex", "smoking"],
    "Here `children` is not a count. It only says whether there are any.")
cost_summary = describe("expected_cost", "mean", "median", "std", points=1)
cost_summary.advise("Take the `mean()`, `median()` and {python: `std()` | r: `sd()`} of the column `expected_cost`.")
correlations = correlation_matrix(["age", "income", "bmi", "expected_cost"], points=1)

# The full model

REGRESSORS = ["sex", "smoking", "age", "income", "bmi", "children"]
full = regression(f"expected_cost ~ region + {' + '.join(REGRESSORS)}")
beta = full.beta(points=2)
cost_gap = full.effect("20 * age + smoking", points=2)
cost_gap.advise("The two differ by 20 years and by smoking. Everything in which they are alike cancels.")
income_reading = choice("b", options="abcd",
    nothing_held_constant="""a: Customers with higher incomes also tend to be older. The coefficient compares those who
        are not.""",
    read_as_a_cause="""c: The model holds only its own regressors constant. Incomes may go with much else, such as a
        safer job.""",
    small_means_unimportant="""d: It is small because one euro is. Multiply it by a realistic difference, such as 2,000
        euros.""")

# Tests and intervals

p_values = full.p(points=1)
significant_at_10 = full.significant(*REGRESSORS, level=0.10, points=1)
significant_at_10.advise("List the regressors whose p-value in the full model is below 0.10.")
significant_at_1 = full.significant(*REGRESSORS, level=0.01, points=1)
significant_at_1.advise("List the regressors whose p-value in the full model is below 0.01.")
intervals_95 = full.conf_int(level=0.95, points=1)
intervals_90 = full.conf_int(level=0.90, points=2)
inference_facts = choices("abd", options="abcde", points=2,
    advice="""An interval holds the values that a test at the matching level does not reject. That level is how often
        the test rejects a true null hypothesis.""",
    absence_of_evidence="""c: An interval that holds 0 holds other values too, perhaps large ones. Not rejecting 0 does
        not show 0.""",
    probability_of_the_null="""e: A p-value is the chance of data at least this extreme if the null hypothesis holds,
        not the chance that it does.""")

# The region

region_f = full.partial_f("region", points=2)
region_p_value = full.partial_p("region", points=1)
region_significant = full.test("region").rejects(level=0.05, points=1)
region_significant.advise("`region` is significant at the 5% level if the partial F test's p-value is below 0.05.")
coding_facts = choices("ac", options="abcd", points=2,
    advice="Dummies give each level a mean of its own. One slope on 1, 2, 3 forces those means onto a straight line.",
    dummies_need_no_order="""b: Dummies assume nothing about the order, so they are never wrong. At worst they spend a
        coefficient more.""",
    numbers_for_regions="""d: Codes 1 to 4 would force the regions into an order, at equal distances, and the fit would
        depend on which.""")

# A curve

bmi_residual_plot = full.residual_plot(against="bmi", points=2)
curved = regression("expected_cost ~ age + bmi + I(bmi^2) + smoking")
beta_curved = curved.beta(points=2)
cheapest_bmi = curved.turning_point("bmi", "I(bmi^2)", points=2).advise(
    r"The parabola is lowest where its slope, β₂ + 2β₃ bmi, is 0. $$\text{bmi} = -\beta_2 / (2 \beta_3)$$")

# Choose a model

small = regression("expected_cost ~ age + bmi + smoking")
models = comparison({"full": full, "small": small, "curved": curved}, ["adj_r_squared", "aic", "bic"], points=3)
best_by_bic = best_of(models, "bic", points=1).advise("BIC counts misfit and size, so lower is better.")
criteria_facts = choices("ac", options="abcd", points=2,
    advice="Compare log n with 2, and see what a useless regressor does to n − k while R² stays as it is.",
    best_means_true="""b: A criterion only ranks the models that you tried. All of them may be wrong, as the next
        question shows.""",
    absolute_aic="""d: AIC changes with the units and the number of rows. Only differences between models of the same
        data count.""")

# What is left out

final = regression("expected_cost ~ age + bmi + I(bmi^2) + smoking + income")
beta_final = final.beta(points=1)


@number(points=1)
def age_bias(beta_curved, beta_final):
    """Subtract the final model's coefficient of `age` from the curved model's."""
    return beta_curved["age"] - beta_final["age"]


age_bias.usual_mistakes(
    sign="The sign is reversed. A bias is the flawed estimate minus the sound one: curved minus final.")


@written(points=3)
def bias_explanation(age_bias, beta_final):
    """1 point: income rises with age and goes with lower cost, so without it age takes on part of that negative
    effect, and its coefficient is too small.
    1 point: the error holds income, which age predicts, so E(error | x) = 0 fails.
    1 point: no: more customers shrink the standard error around the biased value."""


# The assumptions

residual_plot = final.residual_plot(points=1)
residual_histogram = final.residual_histogram(points=1).wrong("another_histogram",
    lambda full, curved: AnyOf(Histogram(full.residuals), Histogram(curved.residuals)),
    "These are not the final model's residuals, but another model's.")
ASSUMPTIONS = ["linearity", "constant variance", "independence", "normality"]
funnel_violates = choice("constant variance", options=ASSUMPTIONS)
funnel_violates.advise("The residuals are still centred on 0. What changes along the plot is how widely they scatter.")
bend_violates = choice("linearity", options=ASSUMPTIONS)
bend_violates.advise("Here the residuals' mean depends on the regressor, as in your plot against BMI.")
households_violate = choice("independence", options=ASSUMPTIONS)
households_violate.advise("One customer's error tells you something about another's.")


@written(points=4)
def diagnosis():
    """Give a point for each assumption if the claim fits the student's plots.
    1 point: linearity: no bend is left around 0.
    1 point: constant variance: an even band. It looks narrower where there are few points, which is no funnel.
    1 point: normality: a symmetric bell.
    1 point: independence: these plots cannot show it. It depends on how the customers were sampled."""
