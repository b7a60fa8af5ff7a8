"""Insurance costs: several features, collinearity, a dummy and an interaction."""

import numpy as np
import pandas as pd

from autograder import AnyOf, Histogram, Line, Points, best_of, box_plot, choice, choices, comparison
from autograder import correlation_matrix, histogram, plot, regression, table, written

# Look first

charges_histogram = histogram("charges", points=1)


@plot(points=1)
def log_histogram(data):
    logged = [Histogram(log(data.charges)) for log in (np.log, np.log10, np.log2, np.log1p)]
    return AnyOf(*logged, Histogram(data.charges, logarithmic=True))


log_histogram.wrong("not_logged", lambda data: Histogram(data.charges),
    """These bins are of the charges themselves. {python: `log=True` only rescales the counts: draw `np.log` | r: Draw
    `log`} of the column.""")
why_log = choices("ac", options="abcd", points=2,
    advice="A logarithm turns ratios into differences. Compare the tails of your two histograms.",
    response_must_be_normal="""b: Least squares assumes nothing about the response's own distribution. Exact tests
        assume normal errors.""",
    log_raises_r_squared="""d: R² can go either way, and the two cannot even be compared, as they are shares of
        different totals.""")

# One feature at a time

on_bmi, on_age, on_bodyfat = (regression(f"charges ~ {feature}") for feature in ("bmi", "age", "bodyfat"))
bmi_slope = on_bmi.beta("bmi", points=1).advise("Fit `charges ~ bmi` to all rows, and take the coefficient of `bmi`.")
bmi_p_value = on_bmi.p("bmi", points=1).advise("Take `bmi`'s entry in the fit's {python: `pvalues` | r: `Pr(>|t|)`}.")
bmi_gap = on_bmi.effect("10 * bmi", points=1).wrong("intercept_added",
    lambda bmi_gap, on_bmi: bmi_gap + on_bmi.coef["(Intercept)"],
    "Both predictions hold the intercept, so it cancels in their difference.")
bmi_gap.advise("The two customers are 10 units of BMI apart, and the slope is the difference for one unit.")
single_models = comparison({"bmi": on_bmi, "age": on_age, "bodyfat": on_bodyfat}, ["rse", "r_squared"], points=3)
best_single = best_of(single_models, "rse", points=1).advise("The best model has the smallest RSE and the largest R².")
size_and_significance = choices("bc", options="abcd", points=2,
    advice="""A p-value is about evidence, which grows with the sample. Slopes, RSE and R² are about size, which does
        not.""",
    significant_means_large="""a: The p-value only says that the slope is not 0. R² says how much BMI explains: look at
        yours.""",
    slopes_across_units="""d: A slope has units. Measure age in decades, and its slope is ten times as large with
        nothing else changed.""")

# Two features

two = regression("charges ~ bmi + age")
beta_two = two.beta(points=2)
rse_two = two.rse(points=1)
r_squared_two = two.r_squared(points=1)
prediction = two.predict({"bmi": 30, "age": 40}, points=1).wrong("values_swapped",
    lambda beta_two: beta_two["(Intercept)"] + 40 * beta_two["bmi"] + 30 * beta_two["age"],
    "That is a 30-year-old with a BMI of 40. Check the order of the coefficients.")
prediction.advise("Multiply each coefficient by the customer's value, and add these to the intercept.")
bmi_reading = choice("b", options="abcd",
    advice="The coefficient is in dollars for one unit of BMI. Which customers does it compare?",
    nothing_held_constant="""a: That is the slope of question 2. With age in the model, BMI's coefficient holds age
        constant.""",
    read_as_a_cause="""c: The model compares different people, who may differ in much besides age. It does not show what
        a change does.""")

# Features that overlap

correlations = correlation_matrix(["bmi", "age", "bodyfat"], points=1)
three = regression("charges ~ bmi + age + bodyfat")
beta_three = three.beta(points=1)
SE = "Take the entry for `bmi` from the {python: `bse` | r: `Std. Error`} of "
bmi_se_two = two.se("bmi", points=1).advise(SE + "`charges ~ bmi + age`.")
bmi_se_three = three.se("bmi", points=1).advise(SE + "the model with all three.")


@choice(points=1, options=["up", "down"])
def rse_moved(two, three):
    """RSS never rises with one more feature, but n − k falls too. Compute both RSEs, and compare them unrounded."""
    return "up" if three.rse > two.rse else "down"


bmi_vif = three.vif("bmi", points=2)
bmi_vif.advise(r"Fit `bmi ~ age + bodyfat`, and use that model's R². $$\text{VIF} = 1 / (1 - R^2)$$")
collinearity_facts = choices("bd", options="abcd", points=2,
    advice="Features that overlap can matter together while none is needed given the rest. And RSE divides by n − k.",
    collinearity_biases="""a: Collinearity leaves the coefficients right on average. It makes them vary more from sample
        to sample.""",
    pairs_suffice="""c: A total is perfectly collinear with its ten parts, and only weakly correlated with each. A VIF
        sees that.""")

# A dummy

smoker_boxes = box_plot("charges", by="smoker", points=2)
on_smoker = regression("charges ~ smoker")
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


baseline_changes = choices("ab", options="abcd", points=2).advise(
    "The baseline is only the group that we measure from. Both codings describe the same two predictions.")

# An interaction

interaction = regression("charges ~ bmi * smoker")
beta_interaction = interaction.beta(points=2)
r_squared_interaction = interaction.r_squared(points=1)


@table(points=3, rows=["no", "yes"], columns=["intercept", "slope"])
def group_lines(data, interaction, beta_interaction):
    """With the dummy at 0, the line is β₀ + β₁ bmi. With it at 1, the line is (β₀ + β₂) + (β₁ + β₃) bmi."""
    groups = data.assign(fitted=interaction.fitted_with(beta_interaction)).groupby("smoker")
    return pd.DataFrame({name: np.polyfit(g.bmi, g.fitted, 1)[::-1] for name, g in groups}, ["intercept", "slope"]).T


def as_differences(lines, columns):
    """With the baseline's share of these columns left out of the other group's line, for either baseline."""
    return [lines - np.outer(lines.index != base, line * line.index.isin(columns)) for base, line in lines.iterrows()]


group_lines.wrong("intercept_left_out", lambda group_lines: AnyOf(*as_differences(group_lines, ["intercept"])),
    "Both lines include the intercept β₀. The dummy's coefficient is only how far the second line starts from it.")
group_lines.wrong("interaction_for_slope",
    lambda group_lines: AnyOf(*as_differences(group_lines, ["slope"]), *as_differences(group_lines, [*group_lines])),
    "The dummy's and the interaction's coefficients are differences from the baseline's line. Add them to it.")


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
