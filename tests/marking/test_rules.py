"""The marking rules, on small keys. Students' values come from statsmodels and NumPy."""

import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from support.helpers import losses, mark, scheme_of
from support.small_keys import EVERYTHING, FORMULA, one, reported

pytestmark = pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")

# 1. Outcomes


def test_each_outcome(sketch, fit):
    def rse(value, rss=fit.ssr):
        found = mark(sketch, formula=FORMULA, rss=rss, rse=value)["rse"]
        return found.outcome, found.points

    assert rse(...) == rse(None) == ("missing", 0)
    assert rse([1, 2]) == rse("about three") == rse(np.nan) == rse(-5.0) == rse(True) == ("malformed", 0)
    assert rse(math.sqrt(fit.scale)) == ("correct", 2)
    assert rse(math.sqrt(5e8 / fit.df_resid), rss=5e8) == ("follow-through", 1)
    assert rse(math.sqrt(fit.ssr / 174)) == ("known mistake", 0)
    assert rse(1234.5) == ("wrong", 0)


@pytest.mark.parametrize("body", ["return 1 / 0", "pass", "return 'text'", "return data['no such column']"])
def test_an_error_in_the_key_is_no_zero_and_stays_with_the_staff(cars, body):
    scheme = scheme_of(f"@number()\ndef x(data):\n    {body}\n@number()\ndef y():\n    return 2", cars)
    marks = mark(scheme, x=5, y=2)
    assert (marks["x"].outcome, marks["x"].points, marks["y"].points) == ("key error", None, 1)
    assert "key.py" in marks["x"].review.text and "key.py" not in marks["x"].message


def test_a_key_cannot_change_the_next_students_data(cars):
    scheme = scheme_of("@number()\ndef x(data):\n    data['price'] *= 2\n    return data.price.max()", cars)
    assert [mark(scheme, x=2 * cars.price.max())["x"].points for _ in range(2)] == [1, 1]


def test_a_key_that_changes_its_arguments_in_place_spoils_no_other_mark(cars):
    source = """
@given
def fit(data):
    data["price"] /= 1000
    return ols("price ~ horsepower", data)

@given
def sizes(fit):
    return {"all": [fit.n]}

@number()
def slope(fit, sizes):
    return fit.coef["horsepower"] * sizes["all"][0]

@slope.mistake
def doubled(fit, sizes):
    "Twice too large."
    table = fit.coef
    table *= 2
    return table["horsepower"] * sizes["all"].pop()

@number()
def later(fit, sizes, data):
    return fit.coef["horsepower"] * sizes["all"][0] + data.price.mean()
"""
    scheme, slope = scheme_of(source, cars), np.polyfit(cars.horsepower, cars.price / 1000, 1)[0] * 174
    assert losses(mark(scheme, slope=2 * slope)) == {"slope": "doubled"}
    assert not losses(mark(scheme, slope=slope, later=slope + cars.price.mean()))


# 2 and 3. Tolerance


@pytest.mark.parametrize(
    ("truth", "right", "wrong"),
    [
        (3141.5926535, [3141.5926535 * (1 + 9e-7), 3141.59, 3142, 3140, "3141.6", 3141.6123, 3141], [3147, 3100, 3150]),
        (2.00041, [2, 2.0004, np.float32(2.0004), 2.001], [2.01, -2]),
        (0.00031415, [0.0003, 0.000314, 0.00032], [0, 0.0004, 0.001]),
        (3.1415e-7, [3.14e-7], [0, 3e-7, 3.1e-7]),
        (999.7, [1000, 999.7], [999]),
        (1338, [1338, 1338.0], [1340, 1337]),
        (2e-13, [0, -4e-12], [1e-6]),
    ],
)
def test_a_number_is_right_within_tolerance_or_rounded_to_enough_digits(cars, truth, right, wrong):
    assert [one(cars, "number()", truth, value).points for value in right + wrong] == [1] * len(right) + [0] * len(
        wrong
    )


@given(st.floats(1e-6, 1e12), st.sampled_from([1, -1]), st.integers(3, 15), st.floats(0.011, 10))
def test_every_rounding_to_three_digits_is_right_and_no_distant_value_is(cars, size, sign, digits, error):
    truth = sign * size
    assert one(cars, "number(printed=None)", truth, float(f"{truth:.{digits}g}")).points == 1
    assert one(cars, "number(printed=None)", truth, truth * (1 + error)).points == 0


def test_rounding_too_far_is_charged_once_but_a_0_must_be_what_was_printed(everything, cars, fit):
    rounded = {"r2": round(fit.rsquared, 1), "adj_r2": round(fit.rsquared_adj, 1)}
    assert losses(mark(everything, formula=FORMULA, **rounded)) == {"r2": "rounded_too_far"}
    source = 'fit = regression("price ~ 1 + stroke")\nr2 = fit.r_squared()\n@p_value()\ndef p(fit):\n    return {}'
    r2 = round(smf.ols("price ~ stroke", cars).fit().rsquared, 2)
    found = [set(losses(mark(scheme_of(source.format(p), cars), r2=r2, p=0.0))) for p in (2e-5, 0.04)]
    assert found == [{"r2"}, {"r2", "p"}]


def test_rounding_too_far_is_named(cars):
    assert one(cars, "number()", 0.84621, 0.85).mistake == "rounded_too_far"


def test_p_values_compare_relatively_with_slack_for_the_cdf(cars):
    p = 2 * stats.t.sf(7.8, 170)
    assert 1e-13 < p < 1e-12
    values = [p, 2 * (1 - stats.t.cdf(7.8, 170)), 0, 1.5 * p]
    assert [one(cars, "p_value()", p, value).points for value in values] == [1, 1, 0, 0]
    assert [one(cars, "p_value()", 1e-40, 0).points, one(cars, "p_value()", 0.00412, 0.004).points] == [1, 1]


def test_numbers_copied_from_the_printed_summary_are_right(everything, cars):
    formula = "np.log(price) ~ horsepower + carwidth + carbody"
    top, table = (part.data for part in smf.ols(formula, cars).fit().summary().tables[:2])
    printed = {row[2].strip(): float(row[3]) for row in top if row[2].strip()}
    rows = pd.DataFrame([row[1:] for row in table[1:]], [row[0] for row in table[1:]]).astype(float)
    names = {
        "r2": "R-squared:",
        "adj_r2": "Adj. R-squared:",
        "f": "F-statistic:",
        "f_p": "Prob (F-statistic):",
        "aic": "AIC:",
    }
    values = {name: printed[label] for name, label in names.items()}
    assert not losses(mark(everything, formula=formula, beta=rows[0], t=rows[2], conf_int=rows[[4, 5]], **values))


# 6. Follow-through


def test_follow_through_earns_all_a_share_or_nothing(everything, fit):
    def f_from(r2):
        marks = mark(everything, formula=FORMULA, r2=r2, f=r2 / 6 / ((1 - r2) / 167))
        return marks["r2"].points, marks["f"].points, marks["f"].message

    assert f_from(round(fit.rsquared, 3)) == (1, 1, "This is right given your `r2`, so it earns all its points.")
    assert f_from(fit.rsquared_adj)[:2] == (0, 1)
    assert f_from(0.5) == (0, 0.5, "This is right given your `r2`, so it earns 50% of its points.")
    assert f_from(0.0)[:2] == f_from(7.0)[:2] == (0, 0)


def test_the_share_is_the_instructors_and_passes_down_a_chain(cars, fit):
    scheme = scheme_of(EVERYTHING + "follow_through = 0.25", cars)
    rse = math.sqrt(9e8 / 167)
    marks = mark(scheme, formula=FORMULA, rss=9e8, rse=rse, se=fit.bse * rse / math.sqrt(fit.scale))
    assert [marks[name].points for name in ("rss", "rse", "se")] == [0, 0.25, 0.25]


def test_a_later_answer_may_mix_a_wrong_answer_with_a_right_one(everything, fit):
    beta = 1.3 * fit.params
    marks = mark(everything, formula=FORMULA, beta=beta, se=fit.bse, t=beta / fit.bse)
    assert [marks[name].points for name in ("beta", "se", "t")] == [0, 1, 0.5]


def test_a_rival_model_that_shows_first_in_a_choice_is_charged_once(cars):
    source = """
@given
def fit(data):
    return ols("price ~ citympg + horsepower", data)

@fit.mistake
def alone(data):
    "That leaves out horsepower."
    return ols("price ~ citympg", data)

@choice(options=["one", "two"])
def slopes(fit):
    return ["one", "two"][fit.df_model - 1]

@number()
def slope(fit):
    return fit.coef["citympg"]
"""
    scheme, slope = scheme_of(source, cars), np.polyfit(cars.citympg, cars.price, 1)[0]
    assert losses(mark(scheme, slopes="one", slope=slope)) == {"slope": "alone"}
    assert losses(mark(scheme, slopes="one")) == {"slopes": "wrong"}


def test_a_near_value_is_right_unless_a_declared_mistake_gives_it(cars):
    source = (
        '@number(printed=None)\ndef x():\n    return 12.41\n@x.mistake\ndef slip():\n    "A hint."\n    return 12.4321'
    )
    found = [losses(mark(scheme_of(source, cars), x=value)) for value in (12.4, 12.4456, 12.4321, 12.43)]
    assert found == [{}, {}, {"x": "slip"}, {"x": "slip"}]


def test_a_number_with_one_digit_gets_no_diagnosis_by_chance(everything, cars):
    assert losses(mark(everything, formula=FORMULA, f=0)) == {"f": "wrong"}
    source = '@p_value()\ndef p():\n    return 0.3\n@p.mistake\ndef slip():\n    "A hint."\n    return {}'
    found = [losses(mark(scheme_of(source.format(mistaken), cars), p=0.001)) for mistaken in (0.00123, 0.001)]
    assert found == [{"p": "wrong"}, {"p": "slip"}]


def test_slopes_without_their_intercept_keep_their_share(everything, fit):
    beta = mark(everything, formula=FORMULA, beta=fit.params.drop("Intercept"))["beta"]
    assert beta.points == pytest.approx(6 / 7) and "no row for the intercept" in beta.message


def test_a_diagnosis_does_not_cost_a_table_its_right_columns(cars, fit):
    source = f'a = regression({FORMULA!r})\ntable = comparison({{"a": a}}, ["adj_r_squared", "aic", "bic"], points=3)'
    found = mark(scheme_of(source, cars), table={"a": {"adj_r_squared": fit.rsquared, "aic": fit.aic, "bic": fit.bic}})
    assert (found["table"].points, found["table"].mistake) == (2, "not_adjusted")


def test_unlabelled_values_may_come_from_sorted_data_and_not_in_any_order(cars):
    scheme = scheme_of('fit = regression("price ~ horsepower")\nresiduals = fit.residuals()', cars)
    orders = (cars.sort_values("curbweight", ascending=False), cars.sample(frac=1, random_state=0))
    found = [mark(scheme, residuals=smf.ols("price ~ horsepower", d).fit().resid.to_numpy()) for d in orders]
    assert [marks["residuals"].points for marks in found] == [1, 0]


def test_answers_that_rest_on_a_missing_decision_go_to_a_person(sketch, fit):
    assert "`formula` is missing" in mark(sketch, rss=fit.ssr)["rss"].review.text
    assert not any(one.review for one in mark(sketch).values())


def test_several_unexplained_numbers_of_one_model_go_to_a_person(everything, fit):
    in_kilos = {"beta": 0.4536 * fit.params, "tss": 0.4536**2 * fit.centered_tss, "rss": 0.4536**2 * fit.ssr}
    reviews = [
        [
            m.review.text
            for m in mark(everything, formula=FORMULA, **dict(list(in_kilos.items())[:count])).values()
            if m.review
        ]
        for count in (2, 3)
    ]
    assert not reviews[0] and "Is it one slip" in reviews[1][0]


def test_robust_errors_that_were_not_asked_for_are_charged_once(everything, cars):
    robust = smf.ols(FORMULA, cars).fit(cov_type="HC3")
    marks = mark(everything, formula=FORMULA, se=robust.bse, p=robust.pvalues, conf_int=robust.conf_int())
    assert losses(marks) == {"se": "robust_errors"}


def test_intervals_sets_and_choices_are_followed_through(cars, fit):
    source = """
@number()
def width(conf_int):
    return conf_int.upper["horsepower"] - conf_int.lower["horsepower"]
@names()
def significant(fit):
    return fit.p.index[fit.p < 0.05]
@choice(options=["yes", "no"])
def any_body(significant):
    return any("carbody" in name for name in significant)
@number()
def bonus(any_body):
    return 7 if any_body else 3
"""
    rounded = fit.conf_int().round(1)
    values = {"conf_int": rounded, "width": np.ptp(rounded.loc["horsepower"]), "significant": ["horsepower"]}
    marks = mark(scheme_of(EVERYTHING + source, cars), formula=FORMULA, **values, any_body="no", bonus=3)
    assert [marks[name].points for name in ("width", "significant", "any_body", "bonus")] == [1, 0, 0.5, 0.5]


def test_a_forgotten_intercept_is_charged_once_under_any_baseline(everything, cars):
    dummies = pd.get_dummies(cars[["horsepower", "curbweight", "carbody"]], dtype=float).iloc[:, :-1]
    for x in (dummies, dummies.to_numpy()):
        assert losses(mark(everything, formula=FORMULA, **by_hand(x, cars.price))) == {"beta": "no_intercept"}


def test_coefficients_of_zero_lead_nowhere(everything, cars, fit):
    marks = mark(everything, formula=FORMULA, beta=0 * fit.params, rss=(cars.price**2).sum())
    assert marks["beta"].points == marks["rss"].points == 0


def by_hand(x, y):
    return reported(sm.OLS(y, x).fit())


def test_a_mistake_in_the_fit_is_charged_once(everything, cars):
    dummies = pd.get_dummies(cars[["horsepower", "curbweight", "carbody"]], drop_first=True, dtype=float)
    numbered = cars[["horsepower", "curbweight"]].assign(carbody=cars.carbody.astype("category").cat.codes + 1)
    whole = cars.astype({"horsepower": int})
    cases = {
        "other_response": (FORMULA, by_hand(sm.add_constant(dummies), np.log(cars.price))),
        "no_intercept": (FORMULA, by_hand(dummies, cars.price)),
        "factor_as_numbers": (FORMULA, by_hand(sm.add_constant(numbered), cars.price)),
        "x_and_y_swapped": ("price ~ stroke", by_hand(sm.add_constant(cars.price.to_numpy()), cars.stroke)),
        "caret_as_xor": (
            "price ~ stroke + I(horsepower^2)",
            reported(smf.ols("price ~ stroke + I(horsepower^2)", whole).fit()),
        ),
    }
    for mistake, (formula, values) in cases.items():
        assert losses(mark(everything, formula=formula, **values)) == {"beta": mistake}
    values = cases["no_intercept"][1]
    assert losses(mark(everything, formula=FORMULA, rse=values["rse"], r2=values["r2"])) == {"rse": "no_intercept"}


def limits(fit, quantile):
    return pd.concat([fit.params - quantile * fit.bse, fit.params + quantile * fit.bse], axis=1)


@pytest.mark.parametrize(
    ("name", "mistake", "compute"),
    [
        ("rse", "divided_by_n", lambda f: np.std(f.resid)),
        ("rse", "divided_by_n_minus_1", lambda f: f.resid.std()),
        ("rse", "factor_counted_once", lambda f: math.sqrt(f.ssr / (174 - 3 - 1))),
        ("rse", "intercept_not_counted", lambda f: math.sqrt(f.ssr / (174 - 6))),
        ("rse", "no_root", lambda f: f.scale),
        ("rss", "explained_sum", lambda f: f.ess),
        ("tss", "uncentred", lambda f: f.uncentered_tss),
        ("r2", "adjusted", lambda f: round(f.rsquared_adj, 3)),
        ("r2", "correlation", lambda f: np.corrcoef(f.fittedvalues, f.model.endog)[0, 1]),
        ("r2", "percent", lambda f: 100 * f.rsquared),
        ("r2", "unexplained_share", lambda f: f.ssr / f.centered_tss),
        ("r2", "rounded_too_far", lambda f: round(f.rsquared, 1)),
        ("adj_r2", "not_adjusted", lambda f: f.rsquared),
        ("se", "variance", lambda f: np.diag(f.cov_params())),
        ("p", "one_tail", lambda f: stats.t.sf(abs(f.tvalues), f.df_resid)),
        ("p", "normal_tails", lambda f: 2 * stats.norm.sf(abs(f.tvalues))),
        ("conf_int", "z_for_t", lambda f: limits(f, 1.96)),
        ("conf_int", "two_for_t", lambda f: limits(f, 2)),
        ("conf_int", "one_sided_quantile", lambda f: limits(f, stats.t.ppf(0.95, f.df_resid))),
        ("conf_int", "wrong_level", lambda f: f.conf_int(0.95)),
        ("conf_90", "wrong_level", lambda f: f.conf_int()),
        ("conf_int", "rounded_too_far", lambda f: f.conf_int().round(0)),
        ("f", "wrong_degrees_of_freedom", lambda f: f.ess / 3 / (f.ssr / 170)),
        ("f", "wrong_degrees_of_freedom", lambda f: f.ess / 7 / f.scale),
        ("f", "p_for_f", lambda f: f.f_pvalue),
        ("aic", "bic_for_aic", lambda f: f.bic),
    ],
)
def test_a_usual_mistake_loses_its_own_points_and_gets_its_own_hint(everything, fit, name, mistake, compute):
    marks = mark(everything, formula=FORMULA, **reported(fit) | {name: compute(fit)})
    assert losses(marks) == {name: mistake}
    assert len(marks[name].message) > 40


def test_sample_covariance_over_population_variance(everything, cars):
    slope = np.cov(cars.horsepower, cars.price)[0, 1] / np.var(cars.horsepower)
    beta = [cars.price.mean() - slope * cars.horsepower.mean(), slope]
    found = losses(mark(everything, formula="price ~ horsepower", beta=beta))
    assert found == {"beta": "sample_covariance_over_population_variance"}


def test_scikit_learns_dropped_rank_is_diagnosed(everything, cars):
    from sklearn.linear_model import LinearRegression

    x = pd.get_dummies(cars[["curbweight", "horsepower", "carbody"]], drop_first=True, dtype=float)
    x["curbweight:horsepower"] = x.curbweight * x.horsepower
    model = LinearRegression().fit(x, cars.price)
    assert model.rank_ < x.shape[1]
    beta = {"intercept": model.intercept_, **dict(zip(x, model.coef_, strict=True))}
    marks = mark(
        everything, formula="price ~ curbweight * horsepower + carbody", beta=beta, r2=model.score(x, cars.price)
    )
    assert losses(marks) == {"beta": "scikit_learn_dropped_a_rank"}


# 7. Names that are reused


def test_the_better_snapshot_counts_and_never_a_mix(cars):
    scheme = scheme_of("@number()\ndef a():\n    return 2\n@number(points=2)\ndef b():\n    return 3", cars)

    def points(then, finally_):
        return [found.points for found in mark(scheme, {"q": then}, **finally_).values()]

    assert points({"a": 2, "b": 3}, {"a": 9, "b": 9}) == points({"a": 9}, {"a": 2, "b": 3}) == [1, 2]
    assert points({"a": 2, "b": 9}, {"a": 9, "b": 3}) == [0, 2]


def test_a_choice_and_a_written_answer_have_their_final_value(cars):
    scheme = scheme_of("@choice(options='ab')\ndef c():\n    return 'a'\n@written()\ndef w():\n    'Rubric'", cars)
    marks = mark(scheme, {"q": {"c": "a", "w": "draft"}}, c="b", w="last word")
    assert (marks["c"].points, marks["w"].points, marks["w"].value) == (0, None, "last word")
    assert mark(scheme, w="\n...\n")["w"].points == 0


# 8. The student's formula


def test_a_formula_is_never_run(sketch, tmp_path):
    marker = tmp_path / "ran"
    marks = mark(sketch, formula=f"price ~ a + I(open({str(marker)!r}, 'w'))".replace("a +", "stroke +"), rss=1.5)
    assert not marker.exists()
    assert "not allowed in a formula" in marks["formula"].message and marks["formula"].review
    assert marks["rss"].message == "`rss` is marked on your `formula`, which is missing or cannot be used."


@pytest.mark.parametrize("formula", ["price ~ horsepower + carbody", "horsepower ~ stroke + citympg + carbody"])
def test_a_model_outside_the_task_costs_only_its_own_point(sketch, cars, formula):
    assert losses(mark(sketch, formula=formula, rss=smf.ols(formula, cars).fit().ssr)) == {
        "formula": "outside_the_task"
    }


@pytest.mark.parametrize("formula", ["price ~ 1", "price ~ I(price * 1) + stroke + citympg"])
def test_a_degenerate_model_earns_nothing(sketch, cars, formula):
    assert not any(m.points for m in mark(sketch, formula=formula, rss=smf.ols(formula, cars).fit().ssr).values())


def test_a_model_far_wider_than_the_data_is_refused(sketch):
    found = mark(sketch, formula="price ~ carbody * drivewheel * enginetype * fuelsystem")["formula"]
    assert "450 coefficients for 174 rows" in found.message


# Any value at all

SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12)
LABELS = st.sampled_from(
    [
        "const",
        "horsepower",
        "carbody",
        "carbody[T.sedan]",
        "carbody[S.sedan]",
        "x1",
        "a:b",
        "lower",
        "upper",
        "",
        "C(",
        "`",
    ]
)
TABLES = st.lists(st.floats() | st.sampled_from([0.0, math.nan]), min_size=7, max_size=8)
VALUES = (
    TABLES
    | TABLES.map(lambda row: [[x, x] for x in row])
    | st.recursive(
        SCALARS | LABELS,
        lambda inner: st.lists(inner, max_size=8) | st.dictionaries(LABELS, inner, max_size=8),
        max_leaves=16,
    )
)


@given(st.data())
def test_no_value_crashes_the_marker_or_is_blamed_on_the_key(scheme, data):
    values = {"formula": FORMULA, "regressor": "carbody"}
    values |= {name: data.draw(VALUES) for name in data.draw(st.sets(st.sampled_from(scheme.names), max_size=8))}
    for found in mark(scheme, **values).values():
        assert found.outcome != "key error", found.review
        assert found.message and 0 <= (found.points or 0) <= found.possible
