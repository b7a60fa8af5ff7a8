"""A line by hand: each number is built from the ones before it, so a slip is charged once."""

import pandas as pd

from autograder import AnyOf, Curve, Line, Points, Segments, choice, choices, given, interval, plot, regression, table
from autograder import written

# The population and the sample

computable = choices("bd", options="abcde", points=2,
    advice="Whatever wears a hat, or is computed from something that does, comes from the sample.",
    parameter_for_estimate="a: β₁ describes the whole population. The sample only gives an estimate of it.",
    error_for_residual="""c: An error is the distance from the population's line, which nobody knows. A residual is the
        distance from yours.""")

# Candidate lines

CANDIDATES = {"A": (-280, 6.5), "B": (-415, 8.5), "C": (-650, 12)}


@given
def misses(data):
    return pd.DataFrame({name: data.weight - a - b * data.height for name, (a, b) in CANDIDATES.items()})


@table(points=2, rows=list(CANDIDATES))
def candidate_rss(misses):
    """For each line, predict every weight, subtract the prediction from the true weight, square, and add up."""
    return (misses**2).sum()


candidate_rss.wrong("squared_after_summing", lambda misses: misses.sum() ** 2,
    "You added up the residuals and then squared, so misses above and below the line cancelled. Square first.")
candidate_rss.wrong("averaged", lambda misses: (misses**2).mean(),
    "That is the mean of the squared residuals. RSS is their sum.")


@choice(points=1, options=list(CANDIDATES))
def best_candidate(candidate_rss):
    """The best line misses by least, so it has the smallest RSS."""
    return candidate_rss.idxmin()


# The least-squares line

fit = regression("weight ~ height")
slope = fit.beta("height", points=2).advise(
    r"""Take each height's and each weight's distance from its mean. Sum their products, and divide by the sum of the
    squared distances in height.
    $$\hat\beta_1 = \frac{\sum_i (x_i - \bar x)(y_i - \bar y)}{\sum_i (x_i - \bar x)^2}$$""")
intercept = fit.beta("(Intercept)", points=1).advise(
    r"The line passes through the mean height and the mean weight. $$\hat\beta_0 = \bar y - \hat\beta_1 \bar x$$")
fitted = fit.fitted().advise(r"Put each person's height into your line. $$\hat y_i = \hat\beta_0 + \hat\beta_1 x_i$$")
residuals = fit.residuals(points=1)


@plot(points=3)
def fit_plot(data, intercept, slope, fitted):
    """Use {python: `scatter` | r: `plot`} for the people, {python: `plot` | r: `abline`} for the line, and
    {python: `vlines` | r: `segments`} from each weight to its fitted value."""
    x, y = data.height, data.weight
    lines = Line(intercept, slope, x), Curve(x, fitted, "the fitted line")  # they differ only after a slip
    return AnyOf(*([Points(x, y, "the people"), line, Segments(x, y, fitted)] for line in lines))


rss = fit.rss(points=1)
rse = fit.rse(points=2).advise(r"Divide RSS by n − 2, and take the root. $$\sqrt{\text{RSS} / (n - 2)}$$")
tss = fit.tss(points=1)
r_squared = fit.r_squared(points=2)


@plot(points=2)
def residual_plot(fit, fitted, residuals):  # with one regressor, the fitted values give the same picture
    height = fit.design.matrix[:, -1]  # the fit's own, so that swapping x and y is charged once
    return AnyOf(Points(height, residuals, "the residuals against height"), Points(fitted, residuals))


residual_plot.wrong("against_weight", lambda data, residuals: Points(data.weight, residuals),
    """You drew the residuals against weight. Weight contains the residual, so that plot slopes upwards even for a
    perfect model. Use height.""")

# Precision

se_slope = fit.se("height", points=2).advise(
    r"""Divide RSE by the root of the sum of the heights' squared distances from their mean.
    $$\text{SE}(\hat\beta_1) = \text{RSE} / \sqrt{S_{xx}}$$""")
se_intercept = fit.se("(Intercept)", points=1).advise(
    r"""Check the brackets: the root covers both terms, and it is the mean height that is squared.
    $$\text{SE}(\hat\beta_0) = \text{RSE} \sqrt{1 / n + \bar x^2 / S_{xx}}$$""")


@interval(points=1)
def rough_interval(slope, se_slope):
    """Go two standard errors of the slope down from the slope, and two up."""
    return slope - 2 * se_slope, slope + 2 * se_slope


rough_interval.wrong("one_standard_error", lambda slope, se_slope: (slope - se_slope, slope + se_slope),
    "That is one standard error each way, which covers the truth only about two times in three.")
exact_interval = fit.conf_int("height", points=2).advise(
    r"""Multiply the slope's standard error by {python: `stats.t.ppf(0.975, n - 2)` | r: `qt(0.975, n - 2)`}, and go
    that far down and up from the slope. $$\hat\beta_1 \pm t_{0.975,\, n-2} \, \text{SE}(\hat\beta_1)$$""")
interval_meaning = choice("c", options="abcd",
    about_people="""a: The interval is about one number, the population's slope. It says nothing about how people
        differ.""",
    about_other_estimates="""b: Other samples' slopes scatter around the population's slope, not around yours. If yours
        is unlucky, most of them miss your interval.""",
    about_the_estimate="""d: The estimate is the interval's centre, so it is always inside. What is uncertain is whether
        β₁ is.""")

# Tests

hypotheses = choice("b", options="abcd",
    tests_the_estimate="""a: You know your estimate, so there is nothing to test about it. Hypotheses are about the
        population.""",
    reversed_roles="""c: The null hypothesis is the one that we compute probabilities under, so it names one value: no
        relation.""",
    tests_the_intercept="""d: β₀ is the line's height at x = 0. Whether weight changes with height is a question about
        the slope.""")
t_statistic = fit.t("height", points=1).advise("Divide the slope by its standard error.")
t_p_value = fit.p("height", points=2).advise(
    "Take {python: `stats.t.sf(abs(t), n - 2)` | r: `pt(-abs(t), n - 2)`}, which is one tail, and double it.")
f_statistic = fit.f_statistic(points=1).advise(
    r"Check the brackets. Your F should equal t². $$F = \frac{\text{TSS} - \text{RSS}}{\text{RSS} / (n - 2)}$$")

@f_statistic.also
def square_of_t(t_statistic):
    return t_statistic**2

f_p_value = fit.f_p_value(points=1).advise(
    """Take {python: `stats.f.sf(F, 1, n - 2)` | r: `pf(F, 1, n - 2, lower.tail = FALSE)`}. It has one tail, so do not
    double it.""")
test_facts = choices("bc", options="abcd", points=2,
    advice="A p-value is computed as if the null hypothesis held. In F, see where RSS stands: it is there twice.",
    chance_of_luck="""a: A p-value assumes that only luck is at work, and asks how often that gives such data. So it
        cannot be the probability that only luck is at work.""",
    significant_means_precise="""d: The p-value is evidence that there is a slope. How closely the line predicts a
        person is what RSE tells you.""")


@choice(points=1, options=["yes", "no"])
def rejects_six(exact_interval):
    """The test rejects 6 if 6 lies outside your exact interval, and only then."""
    return not min(exact_interval) <= 6 <= max(exact_interval)


# The library

library_fit = regression("weight ~ height")
library_beta = library_fit.beta(points=1)
library_beta.advise("Fit `weight ~ height` to `people`, and assign the fit's {python: `params` | r: `coef()`}.")


@written(points=4)
def conclusion(slope, exact_interval, rse, r_squared):
    """1 point: the slope, in pounds an inch, as a difference in average weight.
    1 point: its interval, as uncertainty about the population's slope.
    1 point: a single patient is typically about one RSE from the line (R² is acceptable if it is explained).
    1 point: no, because 40 inches lies far outside the sample, where the line need not hold."""


# The simulator

SHOWN = ["rse", "r_squared", "width", "p_value"]
falls_with_n = choices(["width", "p_value"], options=SHOWN, points=2,
    advice="More people pin the line down. They do not lie any closer to it.",
    rse_shrinks="""rse: RSE estimates σ, which is the same however many people you measure. It is the standard errors
        that shrink.""")
rises_with_noise = choices(["rse", "width", "p_value"], options=SHOWN, points=2)
rises_with_noise.advise("Noise is σ, which RSE estimates, and every standard error is a multiple of RSE.")
rises_with_spread = choices(["r_squared"], options=SHOWN, points=2,
    advice="People lie as far from the line as before, but their weights differ more, so TSS grows and RSS does not.",
    spread_widens="""width: The spread of the heights stands below the line in the slope's standard error: a longer
        lever holds the line more firmly.""")
