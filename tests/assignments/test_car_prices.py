"""The shipped assignment, from build to grades."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression

from autograder.bundle.format import read_bundle
from benchmarks.generate import SLIPS, STYLES, Model, answers, fill_in, write_class
from support.helpers import grade, losses, mark, write_files

pytestmark = pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")

MODELS = [
    Model(("horsepower", "enginesize", "curbweight")),
    Model(("carbody", "enginesize", "horsepower", "curbweight")),
    Model(("aspiration", "drivewheel", "citympg", "np.log(curbweight)"), "np.log(price)"),
    Model(("stroke", "horsepower", "carwidth", "enginetype", "I(horsepower**2)", "carwidth:horsepower")),
]
HINTS = {
    "divided_by_n": "You divided RSS by n.",
    "no_root": "That is the residual variance",
    "adjusted": "That is adjusted R²",
    "percent": "That is R² in percent",
    "z_for_t": "You used the normal quantile",
    "one_sided_quantile": "leaves all of α in one tail",
    "no_intercept": "a fit with no intercept",
    "no_effect": '"Cannot be estimated" is not the same',
}
FORMULA = "price ~ horsepower + curbweight + carbody"


def lost(row, scheme):
    return [name for name in scheme.names if row[name] not in ("", f"{scheme.points(name):g}")]


@pytest.mark.parametrize("which", ["build", "course_build"])
def test_four_styles_earn_full_marks_and_each_slip_costs_only_itself(request, scheme, tmp_path, which):
    build = request.getfixturevalue(which)
    assert not read_bundle(build / "autograder.zip").digits  # three digits, or the summary, are always enough
    handout = (build / "student/car_prices.ipynb").read_text()
    right = {f"{style}{i}": answers(model, style) for style in STYLES for i, model in enumerate(MODELS)}
    slipped = {slip: answers(MODELS[1], SLIPS[slip][0], slip) for slip in SLIPS}
    files = {f"{name}.ipynb": fill_in(handout, cells) for name, cells in (right | slipped).items()}
    results = grade(build, write_files(tmp_path / "class", files), tmp_path / "results")
    for name in right:
        assert (results[name]["total"], results[name]["max"]) == ("28", "34"), results.feedback(name)
        assert results[name]["regressor_reading"] == ""
        assert results[name]["status"] == "pending: regressor_reading, seat_heating_explanation"
    for slip, hint in HINTS.items():
        assert lost(results[slip], scheme) == [SLIPS[slip][3]]
        assert [other for other in HINTS.values() if other in results.feedback(slip)] == [hint]


def test_a_generated_class_is_marked_as_it_was_made(build, scheme, tmp_path):
    expected = write_class(build / "student/car_prices.ipynb", tmp_path / "class", 60, seed=5)
    results = grade(build, tmp_path / "class", tmp_path / "results")
    assert {name: lost(row, scheme) for name, row in results.rows.items()} == {
        name: [answer] if answer else [] for name, answer in expected.items()
    }
    assert list(results["generated_0001"]) == ["student", *scheme.names, "total", "max", "status"]


def test_what_software_prints_for_seat_heating_on_the_course_file(course_build):
    scheme = read_bundle(course_build / "autograder.zip").scheme()
    values = [math.nan, None, -18134.98, -1.813e4, 3e-13, -36269.965, 1e16, 42, 18134.98]
    earned = [mark(scheme, formula="price ~ .", seat_heating_coef=v)["seat_heating_coef"].points for v in values]
    assert earned == [1, 1, 1, 1, 1, 1, 1, 0, 0]


@pytest.mark.parametrize("baseline", ["convertible", "sedan"])
def test_seat_heating_under_the_students_own_baseline(scheme, cars, baseline):
    x = cars[["horsepower", "curbweight"]].assign(
        **{f"carbody_{level}": 1.0 * (cars.carbody == level) for level in set(cars.carbody) - {baseline}}
    )
    heated = x.assign(seat_heating=1.0)
    beta = sm.OLS(cars.price, sm.add_constant(x)).fit().params
    for value in (
        sm.OLS(cars.price, sm.add_constant(heated)).fit().params["seat_heating"],
        sm.OLS(cars.price, sm.add_constant(heated, has_constant="add")).fit().params["seat_heating"],
        LinearRegression().fit(heated, cars.price).coef_[-1],
        smf.ols("price ~ seat_heating", cars.assign(seat_heating=1)).fit().params["seat_heating"],
    ):
        assert (
            mark(scheme, formula=FORMULA, beta=beta, seat_heating_coef=value)["seat_heating_coef"].outcome == "correct"
        )
    invented = mark(scheme, formula=FORMULA, beta=beta, seat_heating_coef=42)["seat_heating_coef"]
    assert invented.points == 0 and "singular normal equations" in invented.review.text


def test_a_factor_is_tested_as_a_whole(scheme, cars):
    formula = "price ~ carbody + drivewheel + horsepower"
    fit = smf.ols(formula, cars).fit()

    def charged(p):
        return losses(mark(scheme, formula=formula, regressor="carbody", regressor_p_value=p)).get("regressor_p_value")

    assert charged(sm.stats.anova_lm(fit, typ=2)["PR(>F)"]["carbody"]) is None
    assert charged(0.0) == "rounded_too_far"
    assert charged(fit.pvalues["carbody[T.sedan]"]) == "one_dummy"
    assert charged(sm.stats.anova_lm(fit)["PR(>F)"]["carbody"]) in ("sequential", "tested_alone")
    assert charged(fit.wald_test_terms(scalar=True).table.pvalue["carbody"] / 2) == "one_sided"


@pytest.mark.parametrize(
    ("formula", "regressor", "term"),
    [
        ("price ~ np.log(horsepower) + stroke + carbody", "horsepower", "np.log(horsepower)"),
        ("price ~ np.log(horsepower) + stroke + carbody", "np.log(horsepower)", "np.log(horsepower)"),
        ("price ~ horsepower * drivewheel + stroke", "horsepower", "horsepower"),
        ("price ~ horsepower + I(horsepower**2) + stroke", "I(horsepower**2)", "I(horsepower ** 2)"),
    ],
)
def test_a_numeric_regressor_is_read_off_the_summary(scheme, cars, formula, regressor, term):
    fit = smf.ols(formula, cars).fit()
    values = {
        "regressor_type": "numeric",
        "regressor_values": cars.horsepower.agg(["min", "max"]),
        "regressor_effect": fit.params[term],
        "regressor_p_value": fit.pvalues[term],
        "regressor_significant": fit.pvalues[term] < 0.05,
    }
    assert not losses(mark(scheme, formula=formula, regressor=regressor, **values))


def test_a_regressor_must_be_in_the_model(scheme):
    assert (
        "`horsepower`, `curbweight`, `carbody`"
        in mark(scheme, formula=FORMULA, regressor="stroke")["regressor"].message
    )


def test_reusing_formula_and_beta_for_the_heated_model_costs_nothing(scheme, cars):
    fit = smf.ols(FORMULA, cars).fit()
    then = {"formula": FORMULA, "beta": fit.params, "rse": np.sqrt(fit.scale)}
    later = {"formula": FORMULA + " + seat_heating", "beta": None, "seat_heating_coef": fit.params["Intercept"] / 2}
    marks = mark(scheme, {"q3": then}, **then | later)
    assert not losses(marks) and marks["beta"].points == 3


def test_a_later_slip_under_a_reused_name_is_still_charged(scheme, cars):
    x = cars[["horsepower", "curbweight", "stroke"]]
    then = {
        "formula": "price ~ horsepower + curbweight + stroke",
        "beta": sm.OLS(cars.price, sm.add_constant(x)).fit().params,
    }
    slipped = sm.OLS(cars.price, x).fit().params
    later = {"beta": slipped, "regressor": "stroke", "regressor_effect": slipped["stroke"]}
    assert losses(mark(scheme, {"q3": then}, **then | later)) == {"regressor_effect": "no_intercept"}


def test_changing_the_model_after_its_check_costs_nothing(scheme, cars):
    first, second = (smf.ols(formula, cars).fit() for formula in (FORMULA, FORMULA + " + stroke"))
    later = {
        "regressor": "stroke",
        "regressor_effect": second.params["stroke"],
        "regressor_p_value": second.pvalues["stroke"],
    }
    checks = {"q3": {"formula": FORMULA, "beta": first.params}}
    assert not losses(mark(scheme, checks, formula=second.model.formula, beta=first.params, **later))


def test_lazy_guesses_earn_nothing(scheme):
    for guess in (0, 1, 0.5, 100):
        names = ["beta", "rse", "r_squared", "conf_int", "f_statistic", "regressor_effect", "regressor_values"]
        marks = mark(scheme, formula=FORMULA, regressor="horsepower", **dict.fromkeys(names, guess))
        assert [marks[name].points for name in names] == [0] * len(names)
