"""Insurance costs: several features, collinearity, a dummy and an interaction."""

import numpy as np
import pandas as pd

from autograder import (
    AnyOf,
    Boxes,
    Histogram,
    Line,
    Points,
    choice,
    choices,
    comparison,
    correlation_matrix,
    number,
    ols,
    plot,
    regression,
    table,
    written,
)

# Look first


@plot(points=1)
def charges_histogram(data):
    return Histogram(data.charges)


@plot(points=1)
def log_histogram(data):
    return AnyOf(*(Histogram(log(data.charges)) for log in (np.log, np.log10, np.log2, np.log1p)))


@log_histogram.also
def on_a_logarithmic_axis(data):
    return Histogram(data.charges, logarithmic=True)


@log_histogram.mistake
def not_logged(data):
    """These bins are of the charges themselves. `log=True` only rescales the counts: draw `np.log` of the column."""
    return Histogram(data.charges)


@choices(points=2, options="abcd")
def why_log():
    """A logarithm turns ratios into differences. Compare the tails of your two histograms."""
    return "ac"


@why_log.mistake
def response_must_be_normal(why_log):
    """Least squares assumes nothing about the response's own distribution. Exact tests assume normal errors."""
    return {*why_log, "b"}


@why_log.mistake
def log_raises_r_squared(why_log):
    """R² can go either way, and the two cannot even be compared, as they are shares of different totals."""
    return {*why_log, "d"}


# One feature at a time


@regression
def on_bmi(data):
    return ols("charges ~ bmi", data)


@regression
def on_age(data):
    return ols("charges ~ age", data)


@regression
def on_bodyfat(data):
    return ols("charges ~ bodyfat", data)


bmi_slope = on_bmi.beta("bmi", points=1).advise("Fit `charges ~ bmi` to all rows, and take the coefficient of `bmi`.")
bmi_p_value = on_bmi.p("bmi", points=1).advise("Take the entry for `bmi` from the fit's `pvalues`.")


@number(points=1)
def bmi_gap(bmi_slope):
    """The two customers are 10 units of BMI apart, and the slope is the difference for one unit."""
    return 10 * bmi_slope


@bmi_gap.mistake
def intercept_added(bmi_gap, on_bmi):
    """Both predictions hold the intercept, so it cancels in their difference."""
    return bmi_gap + on_bmi.coef["(Intercept)"]


single_models = comparison({"bmi": on_bmi, "age": on_age, "bodyfat": on_bodyfat}, ["rse", "r_squared"], points=3)


@choice(points=1, options=["bmi", "age", "bodyfat"])
def best_single(single_models):
    """The best model has the smallest RSE and the largest R²."""
    return single_models.rse.idxmin()


@choices(points=2, options="abcd")
def size_and_significance():
    """A p-value is about evidence, which grows with the sample. Slopes, RSE and R² are about size, which does not."""
    return "bc"


@size_and_significance.mistake
def significant_means_large(size_and_significance):
    """The p-value only says that the slope is not 0. R² says how much BMI explains: look at yours."""
    return {*size_and_significance, "a"}


@size_and_significance.mistake
def slopes_across_units(size_and_significance):
    """A slope has units. Measure age in decades, and its slope is ten times as large with nothing else changed."""
    return {*size_and_significance, "d"}


# Two features


@regression
def two(data):
    return ols("charges ~ bmi + age", data)


beta_two = two.beta(points=2)
rse_two = two.rse(points=1)
r_squared_two = two.r_squared(points=1)


@number(points=1)
def prediction(beta_two):
    """Multiply each coefficient by the customer's value, and add these to the intercept."""
    return beta_two["(Intercept)"] + 30 * beta_two["bmi"] + 40 * beta_two["age"]


@prediction.mistake
def without_intercept(prediction, beta_two):
    """You left out the intercept. It is part of every prediction."""
    return prediction - beta_two["(Intercept)"]


@prediction.mistake
def values_swapped(beta_two):
    """That is a 30-year-old with a BMI of 40. Check the order of the coefficients."""
    return beta_two["(Intercept)"] + 40 * beta_two["bmi"] + 30 * beta_two["age"]


@choice(points=1, options="abcd")
def bmi_reading():
    """The coefficient is in dollars for one unit of BMI. Which customers does it compare?"""
    return "b"


@bmi_reading.mistake
def nothing_held_constant():
    """That is the slope of question 2. With age in the model, BMI's coefficient holds age constant."""
    return "a"


@bmi_reading.mistake
def read_as_a_cause():
    """The model compares different people, who may differ in much besides age. It does not show what a change does."""
    return "c"


# Features that overlap

correlations = correlation_matrix(["bmi", "age", "bodyfat"], points=1)


@regression
def three(data):
    return ols("charges ~ bmi + age + bodyfat", data)


beta_three = three.beta(points=1)
bmi_se_two = two.se("bmi", points=1).advise("Take the entry for `bmi` from the `bse` of `charges ~ bmi + age`.")
bmi_se_three = three.se("bmi", points=1).advise("Take the entry for `bmi` from the `bse` of the model with all three.")


@choice(points=1, options=["up", "down"])
def rse_moved(two, three):
    """RSS never rises with one more feature, but n − k falls too. Compute both RSEs, and compare them unrounded."""
    return "up" if three.rse > two.rse else "down"


@regression
def bmi_from_the_others(data):
    return ols("bmi ~ age + bodyfat", data)


@number(points=2, above=1)
def bmi_vif(bmi_from_the_others):
    r"""Fit `bmi ~ age + bodyfat`, and use that model's R². $$\text{VIF} = 1 / (1 - R^2)$$"""
    return 1 / (1 - bmi_from_the_others.r_squared)


@bmi_vif.mistake
def r_squared_of_charges(three):
    """You used the R² of the model for `charges`. A VIF is about the features alone: `bmi` is the response."""
    return 1 / (1 - three.r_squared)


@bmi_vif.mistake
def root_of_vif(bmi_vif):
    """That is the root of the VIF, the factor for the standard error. The VIF is the factor for the variance."""
    return bmi_vif**0.5


@choices(points=2, options="abcd")
def collinearity_facts():
    """Features that overlap can matter together while none is needed given the rest. And RSE divides by n − k."""
    return "bd"


@collinearity_facts.mistake
def collinearity_biases(collinearity_facts):
    """Collinearity leaves the coefficients right on average. It makes them vary more from sample to sample."""
    return {*collinearity_facts, "a"}


@collinearity_facts.mistake
def pairs_suffice(collinearity_facts):
    """A total is perfectly collinear with its ten parts, and only weakly correlated with each. A VIF sees that."""
    return {*collinearity_facts, "c"}


# A dummy


@plot(points=2)
def smoker_boxes(data):
    return Boxes(group.charges for _, group in data.groupby("smoker"))


@regression
def on_smoker(data):
    return ols("charges ~ smoker", data)


beta_smoker = on_smoker.beta(points=1)


@table(points=2, rows=["no", "yes"])
def group_charges(data, on_smoker, beta_smoker):
    """The intercept is the baseline's prediction. The other group's is the intercept plus the dummy's coefficient."""
    return on_smoker.fitted_with(beta_smoker).groupby(data.smoker).mean()


@group_charges.mistake
def difference_for_level(group_charges):
    """The dummy's coefficient is the difference between the groups. Add it to the intercept."""
    no, yes = group_charges
    return AnyOf([no, yes - no], [no - yes, yes])


@choices(points=2, options="abcd")
def baseline_changes():
    """The baseline is only the group that we measure from. Both codings describe the same two predictions."""
    return "ab"


# An interaction


@regression
def interaction(data):
    return ols("charges ~ bmi * smoker", data)


beta_interaction = interaction.beta(points=2)
r_squared_interaction = interaction.r_squared(points=1)


@table(points=3, rows=["no", "yes"], columns=["intercept", "slope"])
def group_lines(data, interaction, beta_interaction):
    """With the dummy at 0, the line is β₀ + β₁ bmi. With it at 1, the line is (β₀ + β₂) + (β₁ + β₃) bmi."""
    groups = data.assign(fitted=interaction.fitted_with(beta_interaction)).groupby("smoker")
    lines = {name: np.polyfit(group.bmi, group.fitted, 1) for name, group in groups}
    return pd.DataFrame(lines, ["slope", "intercept"]).T[["intercept", "slope"]]


def as_differences(lines, columns):
    """With the baseline's share of these columns left out of the other group's line, for either baseline."""
    for baseline, other in (("no", "yes"), ("yes", "no")):
        wrong = lines.copy()
        wrong.loc[other, columns] -= lines.loc[baseline, columns]
        yield wrong


@group_lines.mistake
def intercept_left_out(group_lines):
    """Both lines include the intercept β₀. The dummy's coefficient is only how far the second line starts from it."""
    return AnyOf(*as_differences(group_lines, ["intercept"]))


@group_lines.mistake
def interaction_for_slope(group_lines):
    """The dummy's and the interaction's coefficients are differences from the baseline's line. Add them to it."""
    return AnyOf(*as_differences(group_lines, ["slope"]), *as_differences(group_lines, ["intercept", "slope"]))


@plot(points=3)
def lines_plot(data, group_lines):
    """Draw each line on its own, from that group's intercept and slope."""
    names = {"no": "the non-smokers' line", "yes": "the smokers' line"}
    lines = [Line(*group_lines.loc[group], data.bmi[data.smoker == group], names[group]) for group in names]
    return [Points(data.bmi, data.charges, "the customers"), *lines]


@written(points=4)
def advice(bmi_slope, beta_interaction, group_lines):
    """1 point: both slopes, in dollars for one unit of BMI: steep for smokers, nearly flat for the others.
    1 point: the single slope is a blend that fits neither group.
    1 point: no: the dummy's coefficient is the gap at a BMI of 0. The gap grows with BMI.
    1 point: something that the plot shows and the model lacks, such as the smokers' jump near a BMI of 30, the skewed
    scatter above the lines, or a spread that age would explain."""
