"""Wages: predictions, diagnostics, robust and clustered errors, held-out error, an instrument and a logit."""

from autograder import choice, choices, iv, logit, regression, written

CONTROLS = "exper + I(exper^2) + female + training"
FORMULA = f"log(wage) ~ educ + {CONTROLS}"

# The wage equation

fit = regression(FORMULA).rival(
    FORMULA.replace(" + I(exper^2)", ""),
    "This comes from a model without the square of experience. In a formula, a power counts only inside `I(...)`.",
    name="no_square",
)
beta = fit.beta(points=2)
degree_premium = fit.effect("4 * educ", percent="exact", points=2)
peak = fit.turning_point("exper", "I(exper^2)")

# One worker

WORKER = {"educ": 16, "exper": 10, "female": 1, "training": 0}
log_prediction = fit.predict(WORKER)
mean_interval = fit.predict(WORKER, interval="confidence")
wage_interval = fit.predict(WORKER, interval="prediction", original_scale=True, points=2)
prediction_facts = choices(
    "bc",
    options="abcd",
    points=2,
    both_shrink="a: More data pins down the mean. One worker still differs from that mean by her own error.",
    b="Her own error does not average out, so a prediction interval rests on the errors' distribution.",
    c="`exp` keeps the order of values, so it takes quantiles, such as a median or a limit, to quantiles.",
    exp_of_the_mean="d: `exp` stretches high values more than low ones, so the mean wage lies above that.",
)

# Diagnostics

qq_plot = fit.qq_plot()
influence_plot = fit.influence_plot()
largest_cook = fit.cooks_distance("largest")
outliers = fit.studentized(above=3)
influence_facts = choices(
    "ad",
    options="abcd",
    points=2,
    a="The hat matrix is made of the regressors alone. The response has no part in it.",
    leverage_is_influence="b: A row with high leverage that lies on the others' line changes almost nothing.",
    delete_outliers="c: Among 1,200 normal errors, about three are that large. Check such rows, and keep true ones.",
    d="Cook's distance sums up how far all fitted values move when the row is left out.",
)

# Unequal variances and shared errors

scale_location_plot = fit.scale_location_plot()
bp_p_value = fit.breusch_pagan().p()
robust_se = fit.robust().se("training")
clustered = fit.robust(cluster="firm")
clustered_se = clustered.se("training", points=2)
error_facts = choices(
    "bd",
    options="abcd",
    points=2,
    variance_biases="a: Unequal variances leave the coefficients unbiased. It is the usual standard errors that fail.",
    b="Compare the coefficients of your fits. Only the formula for their variance has changed.",
    robust_to_everything="c: Robust errors allow unequal variances. They still take the rows to be independent.",
    d="Training is the same for a whole firm, and so is part of the error. More colleagues do not average that out.",
)

# Tests

experience_f = clustered.test("exper", "I(exper^2)").f(points=2)
schooling = clustered.test("educ = 0.1", alternative="greater")
schooling_t = schooling.t()
schooling_p = schooling.p()
schooling_rejected = schooling.rejects(0.05)

# Predicting new firms

held_out_rmse = regression(FORMULA, rows="firm <= 45").held_out_error("firm > 45", measure="rmse", points=2)
loo_rmse = fit.loo_error(measure="rmse")
split_reason = choice(
    "c",
    options="abc",
    more_rows="a: A split by worker could keep just as many rows for fitting.",
    causal="b: Held-out error measures prediction. A biased coefficient can predict very well.",
)

# An instrument

two_stage = regression(f"{FORMULA} | distance + {CONTROLS}", model=iv)
first_stage_f = two_stage.first_stage().statistic(points=2)
iv_return = two_stage.beta("educ", points=2)


@written(
    rubric=[
        (1, "Compares the two estimates, and explains an upward bias of least squares by ability in the error."),
        (1, "Relevance: the first-stage F is far above 10."),
        (1, "Exclusion: distance must affect wages only through schooling. One instrument leaves no way to test that."),
        (1, "A plausible way for it to fail, such as places near a college having higher wages anyway."),
    ]
)
def iv_reading(beta, first_stage_f, iv_return): ...


# A yes-or-no response

membership = regression("union ~ educ + exper + female", model=logit)
union_beta = membership.beta()
female_odds_ratio = membership.odds_ratio("female")
exper_effect = membership.marginal_effect("exper", points=2)
logit_facts = choices(
    "bc",
    options="abcd",
    points=2,
    odds_for_probability="a: It compares odds, p / (1 − p), which are close to probabilities only if p is small.",
    b="The slope of the probability is p(1 − p) times the coefficient, and p(1 − p) is largest at one half.",
    c="p(1 − p) is positive, so it changes the size of the effect and never its sign.",
    coefficient_for_effect="d: The coefficient is the change in the log odds. The change in probability is smaller.",
)
