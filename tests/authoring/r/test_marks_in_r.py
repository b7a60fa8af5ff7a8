"""One key marks both languages: the same slip gets the same marks, and a figure is marked by what it draws."""

import base64
import re

import pytest

from support.helpers import ROOT, losses

# Each row has the answer, and its wrong value in Python and in R.
SLIPS = {
    "car_prices": [
        ("n_rows", "cars.shape[1]", "length(cars)"),
        ("numeric_columns", "[c for c in numeric_columns if c != 'price']", "setdiff(numeric_columns, 'price')"),
        ("text_in_regression", "'d'", "'d'"),
        ("rse", "np.sqrt(fit.ssr / fit.nobs)", "sqrt(mean(resid(fit)^2))"),
        ("r_squared", "fit.rsquared_adj", "summary(fit)$adj.r.squared"),
        ("conf_int", "fit.conf_int(0.1)", "confint(fit, level = 0.9)"),
        ("beta", "beta[1:]", "beta[-1]"),
        ("regressor_values", "regressor_values[1:]", "sort(regressor_values)[-1]"),
        ("regressor_effect", "-regressor_effect", "-regressor_effect"),
        ("regressor_p_value", "fit.pvalues['carbody[T.sedan]']", "coef(summary(fit))['carbodysedan', 4]"),
        ("seat_heating_coef", "123.4", "123.4"),
        ("rse", "np.sqrt(fit.ssr / (n_rows - 5))", "sqrt(deviance(fit) / (n_rows - 5))"),
        ("r_squared", "100 * r_squared", "100 * r_squared"),
        ("f_statistic", "f_statistic * 7 / 8", "f_statistic * 7 / 8"),
        (
            "beta",
            "smf.ols(formula, cars.assign(carbody=cars.carbody.rank(method='dense'))).fit().params",
            "coef(lm(formula, transform(cars, carbody = as.integer(factor(carbody)))))",
        ),
    ],
    "health_insurance": [
        ("categorical_columns", "['region']", "'region'"),
        ("cost_gap", "beta['age'] + beta['smoking']", "beta['age'] + beta['smoking']"),
        ("p_values", "p_values / 2", "p_values / 2"),
        ("intervals_90", "intervals_95", "intervals_95"),
        ("inference_facts", "[*inference_facts, 'c']", "c(inference_facts, 'c')"),
        ("cheapest_bmi", "2 * cheapest_bmi", "2 * cheapest_bmi"),
        ("age_bias", "-age_bias", "-age_bias"),
        (
            "bmi_residual_plot",
            "customers.plot.scatter('bmi', 'expected_cost')",
            "ggplot(customers, aes(bmi, expected_cost)) + geom_point()",
        ),
    ],
    "insurance_costs": [
        ("log_histogram", "charges_histogram", "charges_histogram"),
        ("bmi_gap", "bmi_gap + fits['bmi'].params['Intercept']", "bmi_gap + coef(fits$bmi)[1]"),
        ("prediction", "two.predict(pd.DataFrame({'bmi': [40], 'age': 30}))", "predict(two, list(bmi = 40, age = 30))"),
        ("bmi_vif", "1 / (1 - three.rsquared)", "1 / (1 - summary(three)$r.squared)"),
        ("group_charges", "dict(zip(['no', 'yes'], beta_smoker))", "setNames(beta_smoker, c('no', 'yes'))"),
        (
            "group_lines",
            "group_lines.assign(slope=b[['bmi', 'bmi:smoker[T.yes]']].values)",
            "transform(group_lines, slope = b[c(2, 4)])",
        ),
    ],
    "ols_from_scratch": [
        ("slope", "lambda x, y: np.cov(x, y)[0, 1] / np.var(x)", "function(x, y) cov(x, y) / mean((x - mean(x))^2)"),
        ("rse", "lambda X, y: np.sqrt(rss(X, y) / len(y))", "function(X, y) sqrt(rss(X, y) / length(y))"),
        ("slope", "lambda x, y: np.polyfit(x, y, 1)[0]", "function(x, y) coef(lm(y ~ x))[2]"),
        ("f_statistic", "lambda X: 1", "function(X) 1"),
        ("r_squared", "lambda X, y: undefined", "function(X, y) undefined"),
        (
            "redundant_columns",
            "lambda X, f=redundant_columns: [j + 1 for j in f(X)]",
            "local({ f <- redundant_columns; function(X) f(X) + 1 })",
        ),
        ("average_slope", "lambda n, rho, runs: 2 + rho / 1e6", "function(n, rho, runs) 2 + rho / 1e6"),
    ],
    "simple_regression": [
        ("computable", "['a', 'b', 'd']", "c('a', 'b', 'd')"),
        ("candidate_rss", "{k: v / n for k, v in candidate_rss.items()}", "candidate_rss / n"),
        ("residuals", "fitted - y", "fitted - y"),
        ("rse", "np.sqrt(rss / (n - 1))", "sd(residuals)"),
        ("rough_interval", "[slope - se_slope, slope + se_slope]", "slope + c(-1, 1) * se_slope"),
        ("t_p_value", "t_p_value / 2", "t_p_value / 2"),
        ("falls_with_n", "[]", "c()"),
        ("rse", "rse**2", "rse^2"),
        ("r_squared", "x.corr(y)", "cor(x, y)"),
        ("exact_interval", "slope + np.array([-1.96, 1.96]) * se_slope", "slope + c(-1.96, 1.96) * se_slope"),
        ("exact_interval", "rough_interval", "rough_interval"),
        ("exact_interval", "stats.t.interval(0.9, 28, slope, se_slope)", "slope + qt(c(0.05, 0.95), 28) * se_slope"),
        ("se_slope", "se_slope**2", "vcov(fit)[2, 2]"),
        ("slope", "x.cov(y) / y.var()", "cov(x, y) / var(y)"),
        ("slope", "round(slope)", "round(slope)"),
        ("library_beta", "smf.ols('height ~ weight', people).fit().params", "coef(lm(height ~ weight, people))"),
        ("library_beta", "smf.ols('weight ~ height - 1', people).fit().params", "coef(update(fit, ~ . - 1))"),
        (
            "residual_plot",
            "people.assign(e=residuals).plot.scatter('weight', 'e')",
            "{ plot(y, residuals); recordPlot() }",
        ),
    ],
    "wages": [
        ("degree_premium", "400 * beta['educ']", "400 * beta['educ']"),
        ("wage_interval", "np.exp(mean_interval)", "exp(mean_interval)"),
        ("clustered_se", "robust_se", "robust_se"),
        ("robust_se", "fit.bse['training']", "coef(summary(fit))['training', 2]"),
        ("loo_rmse", "np.sqrt(np.mean(fit.resid**2))", "sqrt(mean(resid(fit)^2))"),
        ("iv_return", "beta['educ']", "beta['educ']"),
        ("union_beta", "smf.ols('union ~ educ + exper + female', workers).fit().params", "coef(lm(membership$model))"),
    ],
}


def solution(assignment, suffix):
    """Without its checks, at which the right values would still count."""
    return re.sub(r"grader.check.*\n", "", (ROOT / "solutions" / f"{assignment}.{suffix}").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("assignment", "answer", "python", "r"), [(name, *slip) for name in SLIPS for slip in SLIPS[name]]
)
def test_a_slip_gets_the_same_marks(graded, assignment, answer, python, r):
    in_python = graded(assignment, "work.py", f"{solution(assignment, 'py')}\n{answer} = {python}\n")
    in_r = graded(assignment, "work.R", f"{solution(assignment, 'R')}\n{answer} <- {r}\n")
    assert not in_python.run.accidents and not in_r.run.accidents
    assert in_r.points == in_python.points
    lost = losses({mark.name: mark for mark in in_r.marks})
    assert answer in lost and lost == losses({mark.name: mark for mark in in_python.marks})
    assert not re.search(r"np\.|statsmodels|pandas|Python|\{python", " ".join(mark.message for mark in in_r.marks))


BY_HAND = solution("simple_regression", "R").partition("plot(x, y,")[0] + "library(ggplot2)\n"
COSTS = 'library(ggplot2)\nd <- read.csv("insurance.csv")\n'
PEOPLE = "ggplot(people, aes(height, weight))"
STICKS = "geom_segment(aes(xend = height, yend = fitted))"
RIGHT_FIGURES = [
    ("fit_plot", f"{PEOPLE} + geom_point() + geom_smooth(method = 'lm') + {STICKS}"),
    ("fit_plot", f"{PEOPLE} + geom_point() + geom_abline(intercept = intercept, slope = slope) + {STICKS}"),
    ("fit_plot", f"{PEOPLE} + geom_point() + geom_line(aes(y = fitted)) + {STICKS}\nfitted <- 0"),
    ("fit_plot", "plot(y ~ x)\nabline(lm(y ~ x))\nsegments(x, y, x, fitted)\nplot(x, residuals)"),
    ("fit_plot", "{ png('a.png'); plot(x, y); lines(x, fitted); arrows(x, y, x, fitted) }\ndev.off()"),
    ("fit_plot", f"0\n{PEOPLE} + geom_point() + geom_line(aes(y = fitted)) + {STICKS}\nfit_plot <- recordPlot()"),
    ("charges_histogram", "{ print(ggplot(d, aes(charges)) + geom_histogram()); recordPlot() }"),
    ("charges_histogram", "{ print(ggplot(d, aes(age)) + geom_bar()); hist(d$charges); recordPlot() }"),
    ("charges_histogram", "hist(d$charges)"),
    ("charges_histogram", "0\nhist(d$charges)\ncharges_histogram <- hist(d$charges)"),
    ("charges_histogram", "ggplot(d, aes(y = charges, fill = sex)) + geom_histogram()"),
    ("charges_histogram", "ggplot(d, aes(charges, after_stat(density))) + geom_histogram()"),
    ("log_histogram", "ggplot(d, aes(charges)) + geom_histogram() + scale_x_log10()"),
    ("smoker_boxes", "boxplot(charges ~ smoker, d)"),
    ("smoker_boxes", "ggplot(d, aes(charges, smoker)) + geom_boxplot()"),
    ("smoker_boxes", "ggplot(d, aes(smoker, charges)) + geom_boxplot() + coord_flip()"),
    ("lines_plot", "ggplot(d, aes(bmi, charges)) + geom_point() + geom_smooth(method = lm) + facet_wrap(~smoker)"),
]


def mark_of(graded, name, code):
    assignment, start = ("simple_regression", BY_HAND) if name == "fit_plot" else ("insurance_costs", COSTS)
    grade = graded(assignment, "work.R", f"{start}{name} <- {code}")
    assert not grade.run.accidents
    return next(mark for mark in grade.marks if mark.name == name)


@pytest.mark.parametrize(("name", "code"), RIGHT_FIGURES)
def test_a_right_figure_in_any_style(graded, name, code):
    mark = mark_of(graded, name, code)
    assert mark.points == mark.possible, mark.message


@pytest.mark.parametrize(
    ("code", "told"),
    [
        (f"{PEOPLE} + geom_point() + {STICKS}", "line"),
        (f"{PEOPLE} + geom_point() + geom_line(aes(y = fitted)) + {STICKS} + labs(x = NULL)", "label"),
        ("{ plot(x, y); abline(intercept + 9, slope); segments(x, y, x, fitted); recordPlot() }", "line"),
        ("ggplot(people, aes(no_such_column, weight)) + geom_point()", "cannot be drawn"),
    ],
)
def test_what_a_figure_lacks_is_named(graded, code, told):
    mark = mark_of(graded, "fit_plot", code)
    assert mark.points < mark.possible and told in mark.message


@pytest.mark.parametrize(
    "code", [f"{PEOPLE} + geom_jitter() + geom_line(aes(y = fitted))", "lattice::xyplot(y ~ x)", "image(volcano)"]
)
def test_a_figure_that_cannot_be_recorded_goes_to_a_person_with_its_picture(graded, code):
    mark = mark_of(graded, "fit_plot", code)
    assert mark.points is None and len(base64.b64decode(mark.picture)) > 5_000


def test_a_scatter_matrix_is_recorded_whole_and_its_diagonal_labels_it(graded):
    panels = mark_of(graded, "fit_plot", "pairs(mtcars[1:8])").value.panels
    assert sum(bool(panel.points) and all(panel.labelled) for panel in panels) == 8 * 7


@pytest.mark.parametrize(
    ("assignment", "name", "instead"),
    [
        ("simple_regression", "rse", "sqrt(rss / (n - 2))"),
        ("simple_regression", "rse", "cat('RSE:', round(sqrt(rss / (n - 2)), 3), fill = TRUE)"),
        ("simple_regression", "library_beta", "library_beta <- fit"),
        ("simple_regression", "residual_plot", "abline(h = 0)"),
        ("health_insurance", "residual_histogram", "ggplot(diagnostics, aes(residual)) +"),
        ("wages", "bp_p_value", "bp_p_value <- lmtest::bptest(fit)"),
    ],
)
def test_an_answer_that_was_only_shown_is_offered_to_a_person(graded, assignment, name, instead):
    code, count = re.subn(rf"(?m)^{name} <- .*", instead, solution(assignment, "R"))
    assert count == 1
    grade = graded(assignment, "work.Rmd", "".join(f"```{{r}}\n{part}\n```\n" for part in code.split("\n\n")))
    assert any(reason.answer == name and reason.remedy for reason in grade.reasons)
