"""The four assignments beside `car_prices`, from build to grades. Each slip is one edit of the worked solution."""

import json
from dataclasses import replace

import pandas as pd
import pytest

from autograder.bundle.format import read_bundle
from support.helpers import ROOT, autograder, grade, mark, write_files

SLIPS = {  # the solution's code, what replaces it, the answers that pay, and part of the hint
    "simple_regression": {
        "over_n": ("np.sqrt(rss / (n - 2))", "np.sqrt(rss / n)", "rse", "You divided RSS by n."),
        "over_n_minus_1": ("np.sqrt(rss / (n - 2))", "np.sqrt(rss / (n - 1))", "rse", "You divided RSS by n − 1"),
        "no_root": ("np.sqrt(rss / (n - 2))", "rss / (n - 2)", "rse", "That is the residual variance"),
        "r": ("r_squared = 1 - rss / tss", "r_squared = x.corr(y)", "r_squared", "That is the correlation r."),
        "percent": ("= 1 - rss / tss", "= 100 - 100 * rss / tss", "r_squared", "That is R² in percent"),
        "z": ("stats.t.ppf(0.975, n - 2)", "1.96", "exact_interval", "You used the normal quantile"),
        "two": ("stats.t.ppf(0.975, n - 2)", "2", "exact_interval", "is a rule of thumb"),
        "one_sided_quantile": ("ppf(0.975,", "ppf(0.95,", "exact_interval", "leaves all of α in one tail"),
        "one_sided_p": ("2 * stats.t.sf", "stats.t.sf", "t_p_value", "one-sided p-values"),
        "variance": ("rse / np.sqrt(sxx)", "rse**2 / sxx", "se_slope", "You used the variances"),
        "swapped": ('"weight ~ height"', '"height ~ weight"', "library_beta", "Are x and y swapped?"),
        "swapped_by_hand": (".sum() / sxx", ".sum() / ((y - y.mean()) ** 2).sum()", "slope", "regression of x on y"),
        "mixed_ddof": (
            "((x - x.mean()) * (y - y.mean())).sum() / sxx",
            "np.cov(x, y)[0, 1] / np.var(x)",
            "slope",
            "too large by n/(n − 1)",
        ),
        "f_df": ("(rss / (n - 2))\nf_p", "(rss / (n - 1))\nf_p", "f_statistic", "degrees of freedom in your F"),
        "rounded": ("= 1 - rss / tss", "= round(1 - rss / tss, 1)", "r_squared", "rounded too far"),
        "fitted_through_zero": ("intercept + slope * x\n", "slope * x\n", "fitted", "leave out the intercept"),
        "typed_in": ("= slope / se_slope", "= round(slope, 2) / round(se_slope, 3)", "", ""),
        "against_y": ("scatter(x, residuals)", "scatter(y, residuals)", "residual_plot", "residuals against weight"),
        "luck": ('test_facts = ["b", "c"]', 'test_facts = ["a", "b", "c"]', "test_facts", "only luck is at work"),
        "rse_shrinks": ('n = ["width"', 'n = ["rse", "width"', "falls_with_n", "RSE estimates σ"),
    },
    "insurance_costs": {
        "adjusted": ("two.rsquared", "two.rsquared_adj", "r_squared_two", "That is adjusted R²"),
        "over_n_at_1338": ("np.sqrt(two.scale)", "np.sqrt(two.ssr / two.nobs)", "rse_two", "You divided RSS by n."),
        "variance_in_a_table": ("np.sqrt(fit.scale)", "fit.scale", "single_models", "the residual variance"),
        "no_constant": (
            "beta_three = three.params",
            "import statsmodels.api as sm\n"
            'beta_three = sm.OLS(customers.charges, customers[["bmi", "age", "bodyfat"]]).fit().params',
            "beta_three",
            "a fit with no intercept",
        ),
        "line_without_intercept": (
            '[b["Intercept"] + b["smoker[T.yes]"], ',
            '[b["smoker[T.yes]"], ',
            "group_lines",
            "Both lines include the intercept",
        ),
        "log_counts": (
            'np.log(customers["charges"])',
            'customers["charges"], log=True',
            "log_histogram",
            "only rescales the counts",
        ),
        "typed_from_the_summary": (
            'two.predict({"bmi": 30, "age": 40}).iloc[0]',
            'two.params.map("{:.1f}".format).astype(float) @ [1, 30, 40]',
            "",
            "",
        ),
        "covariances": (".corr()", ".cov()", "correlations", "Those are covariances"),
    },
    "health_insurance": {
        "level": ("alpha=0.10", "alpha=0.90", "intervals_90", "at another confidence level"),
        "numbered": (
            "beta = full.params",
            "coded = customers.assign(region=customers.region.cat.codes + 1)\n"
            'beta = smf.ols("expected_cost ~ region + " + " + ".join(others), data=coded).fit().params',
            "beta",
            "a factor coded 1, 2, 3",
        ),
        "plain_r_squared": ("fit.rsquared_adj", "fit.rsquared", "models", "That is plain R²"),
        "likelihood": ("fit.aic", "fit.llf", "models", "is not right for aic (3 of its 9 numbers)"),
        "typed_from_the_summary": ('* beta["age"] + beta', '* round(beta["age"], 2) + beta.round(2)', "", ""),
        "q_is_1": ("full.ssr) / 3)", "full.ssr) / 1)", "region_f", "Your q is off."),
        "bias_sign": (
            'beta_curved["age"] - beta_final["age"]',
            'beta_final["age"] - beta_curved["age"]',
            "age_bias",
            "sign is reversed",
        ),
    },
    "ols_from_scratch": {
        "mixed_ddof": (
            "np.sum((x - x.mean()) * (y - y.mean())) / np.sum((x - x.mean()) ** 2)",
            "np.cov(x, y)[0, 1] / np.var(x)",
            "slope",
            "too large by n/(n − 1)",
        ),
        "library": (
            "y.mean() - slope(x, y) * x.mean()",
            "np.polyfit(x, y, 1)[1]",
            "intercept",
            "calls numpy.polyfit",
        ),
        "ones_not_counted": ("rss(X, y) / (n - k))", "rss(X, y) / (n - k + 1))", "rse", "intercept is an estimated"),
        "n_minus_2": ("rss(X, y) / (n - k))", "rss(X, y) / (n - 2))", "rse", "n − 2"),
        "f_df": ("explained / (k - 1)", "explained / k", "f_statistic", "degrees of freedom in your F"),
        "from_one": (
            "return [j for",
            "return [j + 1 for",
            "redundant_columns redundant_name exam_beta",
            "Count from 0",
        ),
        "z_unused": ("2 * x + z + e", "2 * x + e", "average_slope coverage", "as if nothing were omitted"),
    },
}


@pytest.fixture(scope="module", params=SLIPS)
def graded(request, tmp_path_factory):
    name, folder = request.param, tmp_path_factory.mktemp("course")
    autograder("build", name, "--out", folder / "build", "--seed", 7)
    solution = (ROOT / f"solutions/{name}.py").read_text(encoding="utf-8")
    files = {"second.py": (ROOT / f"tests/assignments/second_solutions/{name}.py").read_bytes()}
    for slip, (right, wrong, *_) in SLIPS[name].items():
        assert solution.count(right) == 1, slip
        files[f"{slip}.py"] = solution.replace(right, wrong)
    results = grade(folder / "build", write_files(folder / "class", files), folder / "results")
    return name, read_bundle(folder / "build/autograder.zip").scheme(), results


def lost(row, scheme):
    return [name for name in scheme.names if not scheme.is_written(name) and row[name] != f"{scheme.points(name):g}"]


def test_a_solution_written_from_the_handout_alone_earns_every_automatic_point(graded):
    _, scheme, results = graded
    assert not lost(results["second"], scheme), results.feedback("second")


def test_each_usual_mistake_gets_its_hint_and_is_charged_once(graded):
    name, scheme, results = graded
    found = {
        slip: (lost(results[slip], scheme), hint in results.feedback(slip)) for slip, (*_, hint) in SLIPS[name].items()
    }
    assert found == {slip: (pay.split(), True) for slip, (_, _, pay, _) in SLIPS[name].items()}


def on_the_course_file(name, file, shared, out):
    autograder("build", name, "--out", out, "--data", shared / "data" / file)
    models = json.loads((shared / "oracles/lm.json").read_text())["models"]
    fits = {model["formula"].partition("~ ")[2]: model for model in models if model["data"] == file}
    return read_bundle(out / "autograder.zip").scheme(), fits


def assert_the_key_gives(scheme, **figures):
    """R's figures are correct, and the same a hundred-thousandth away are not, when seven digits are asked for."""
    scheme = replace(scheme, digits=dict.fromkeys(figures, 7))
    for scale, correct in ((1, set(figures)), (1.00001, set())):
        for name, value in figures.items():
            value = pd.Series(value) if isinstance(value, dict) else value
            assert (mark(scheme, **{name: scale * value})[name].outcome == "correct") == (name in correct), name


def test_insurance_costs_gives_rs_figures_on_the_course_file(shared, tmp_path):
    scheme, fits = on_the_course_file("insurance_costs", "costs_bodyfat.csv", shared, tmp_path)
    two, three, interaction = fits["bmi + age"], fits["bmi + age + bodyfat"], fits["bmi * smoker"]
    assert_the_key_gives(
        scheme,
        bmi_slope=fits["bmi"]["coef"]["bmi"],
        single_models=pd.DataFrame(fits).loc[["rse", "r_squared"], ["bmi", "age", "bodyfat"]].T.astype(float),
        beta_two=two["coef"],
        rse_two=two["rse"],
        r_squared_two=two["r_squared"],
        beta_three=three["coef"],
        bmi_se_two=two["se"]["bmi"],
        bmi_se_three=three["se"]["bmi"],
        beta_smoker=fits["smoker"]["coef"],
        beta_interaction=interaction["coef"],
        r_squared_interaction=interaction["r_squared"],
    )
    assert mark(scheme, bmi_p_value=fits["bmi"]["p"]["bmi"])["bmi_p_value"].outcome == "correct"


def test_health_insurance_gives_rs_figures_on_the_course_file(shared, tmp_path):
    scheme, fits = on_the_course_file("health_insurance", "health_ins.rds", shared, tmp_path)
    models = {"full": fits["."], "small": fits["age + bmi + smoking"], "curved": fits["age + bmi + I(bmi^2) + smoking"]}
    assert_the_key_gives(
        scheme,
        beta=models["full"]["coef"],
        p_values=models["full"]["p"],
        intervals_95=pd.DataFrame(models["full"]["ci95"]),
        intervals_90=pd.DataFrame(models["full"]["ci90"]),
        beta_curved=models["curved"]["coef"],
        models=pd.DataFrame(models).loc[["adj_r_squared", "aic", "bic"]].T.astype(float),
    )
