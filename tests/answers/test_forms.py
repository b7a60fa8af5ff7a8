"""Neither an answer's form nor its convention matters. Students' values come from statsmodels and NumPy."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st

from support.helpers import losses, mark, scheme_of
from support.small_keys import EVERYTHING, FORMULA, one, reported

pytestmark = pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")

# 4. Form


@pytest.mark.parametrize(
    "value",
    [
        2.5,
        np.float32(2.5),
        np.array(2.5),
        np.array([[2.5]]),
        [2.5],
        pd.Series([2.5]),
        pd.DataFrame([2.5]),
        Decimal("2.5"),
        Fraction(5, 2),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_scalar_in_any_wrapping(cars, value):
    assert one(cars, "number()", 2.5, value).outcome == "correct"


def relabelled(table, old, new):
    return table.rename(lambda label: label.replace(old, new).rstrip("]") + "]" * ("[" in new and "[" in label))


BETA_FORMS = {
    "dict": dict,
    "shuffled": lambda b: b.sort_values(),
    "one column": lambda b: b.to_frame("coef"),
    "one row": lambda b: b.to_frame().T,
    "names in a column": lambda b: b.reset_index(),
    "pairs": lambda b: list(b.items()),
    "wider table": lambda b: pd.DataFrame({"se": b.abs() / 7, "estimate": b}),
    "R's names": lambda b: relabelled(b, "[T.", "").rename({"Intercept": "(Intercept)"}),
    "get_dummies' names": lambda b: relabelled(b, "[T.", "_").rename({"Intercept": "const"}),
    "C()": lambda b: relabelled(b, "carbody[", "C(carbody)["),
    "levels alone": lambda b: relabelled(b, "carbody[T.", ""),
    "pipeline": lambda b: relabelled(b, "carbody[T.", "cat__carbody_").rename({"horsepower": "remainder__horsepower"}),
    "R's dollars": lambda b: relabelled(b, "[T.", "").rename(lambda label: label if "Inter" in label else f"d${label}"),
    "R's matrix": lambda b: relabelled(b, "[T.", "").rename(lambda label: label if "Inter" in label else f"X{label}"),
    "own names": lambda b: b.rename({"horsepower": "hp", "curbweight": "kg"}).iloc[::-1],
    "bare, patsy's order": lambda b: b.to_numpy(),
    "bare column, R's order": lambda b: b.iloc[[0, 5, 6, 1, 2, 3, 4]].to_numpy()[:, None],
    "x1, x2": lambda b: pd.Series(b.iloc[[0, 5, 6, 1, 2, 3, 4]].to_numpy(), ["const", *(f"x{i}" for i in range(1, 7))]),
}


@pytest.mark.parametrize("form", BETA_FORMS)
def test_coefficients_in_any_form(everything, fit, form):
    assert mark(everything, formula=FORMULA, beta=BETA_FORMS[form](fit.params))["beta"].outcome == "correct"
    off = fit.params * [1, 1, 1, 1, 1, 1.01, 1]
    assert mark(everything, formula=FORMULA, beta=BETA_FORMS[form](off))["beta"].points == pytest.approx(6 / 7)


INTERVAL_FORMS = {
    "bare": np.asarray,
    "transposed": lambda c: c.T,
    "dict of pairs": lambda c: {term: tuple(row) for term, row in c.iterrows()},
    "dict of dicts": lambda c: c.set_axis(["low", "high"], axis=1).to_dict("index"),
    "dict of columns": lambda c: {"lower": c[0], "upper": c[1]},
    "two series": lambda c: (c[0], c[1]),
    "upper first": lambda c: c[[1, 0]],
    "with estimates": lambda c: pd.DataFrame({"beta": c.mean(axis=1), "2.5 %": c[0], "97.5 %": c[1]}),
    "estimates added": lambda c: c.assign(coef=c.mean(axis=1)),
    "records": lambda c: c.set_axis(["lower", "upper"], axis=1).reset_index().to_dict("records"),
}


@pytest.mark.parametrize("form", INTERVAL_FORMS)
@pytest.mark.parametrize("formula", [FORMULA, "price ~ horsepower", "price ~ horsepower + stroke"])
def test_intervals_in_any_form(everything, cars, formula, form):
    limits = smf.ols(formula, cars).fit().conf_int()
    assert not losses(mark(everything, formula=formula, conf_int=INTERVAL_FORMS[form](limits)))


def test_a_bare_array_with_dummies_made_by_hand(everything, cars):
    for levels in (cars.carbody.unique()[:-1], cars.carbody.unique()[1:], cars.carbody.value_counts().index[1:]):
        x = np.column_stack([np.ones(174), cars.horsepower, cars.curbweight, *(cars.carbody == a for a in levels)])
        assert not losses(mark(everything, formula=FORMULA, **reported(sm.OLS(cars.price.to_numpy(), x).fit())))


@pytest.mark.parametrize("name", ["is_{}", "bodyIs{}", "d{1}", None])
@pytest.mark.parametrize("baseline", ["convertible", "hardtop", "hatchback", "sedan", "wagon"])
def test_dummies_under_the_students_own_names_may_have_any_baseline(everything, cars, baseline, name):
    levels = sorted(set(cars.carbody) - {baseline})
    label = (name or "{}").replace("{}", "{0}").format
    dummies = {label(level.title(), "abcd"[i]): 1.0 * (cars.carbody == level) for i, level in enumerate(levels)}
    x = sm.add_constant(cars[["horsepower", "curbweight"]].assign(**dummies))
    fit = sm.OLS(cars.price, x if name else x.to_numpy()).fit()
    assert not losses(mark(everything, formula=FORMULA, **reported(fit)))


def test_own_names_that_hold_their_levels_may_have_any_baseline_in_every_factor(everything, cars):
    x = pd.get_dummies(cars[["horsepower", "carbody", "enginetype"]], prefix="is", dtype=float)
    fit = sm.OLS(cars.price, sm.add_constant(x.drop(columns=["is_hardtop", "is_ohcf"]))).fit()
    assert not losses(mark(everything, formula="price ~ horsepower + carbody + enginetype", **reported(fit)))


def test_bare_intervals_may_follow_the_labels_of_beta(everything, fit):
    order = fit.params.sort_values().index
    assert not losses(
        mark(everything, formula=FORMULA, beta=fit.params[order], conf_int=fit.conf_int().loc[order].values)
    )


def test_right_values_under_wrong_or_no_labels_are_not_right(everything, fit):
    swapped = fit.params.rename({"horsepower": "curbweight", "curbweight": "horsepower"})
    found = mark(everything, formula=FORMULA, beta=swapped)["beta"]
    assert found.points == pytest.approx(5 / 7) and "`horsepower`" in found.message and "sedan" not in found.message
    assert losses(mark(everything, formula=FORMULA, beta=np.sort(fit.params))) == {"beta": "unlabelled_order"}


@pytest.mark.parametrize(
    ("fitted", "cause"),
    [
        ("price ~ horsepower + carbody", "no row for `curbweight`"),
        ("price ~ horsepower + stroke + carbody", "The formula has no `stroke`"),
    ],
)
def test_a_table_of_another_model_is_named_as_such(everything, cars, fitted, cause):
    assert cause in mark(everything, formula=FORMULA, beta=smf.ols(fitted, cars).fit().params)["beta"].message


def test_sets_and_choices_in_any_form(cars):
    for value in (
        ["b", "A"],
        {"a", "b"},
        pd.Index(["a", "b"]),
        "a, b",
        pd.Series([3, 4], ["a", "b"]),
        np.array(["a", "b", "a"]),
    ):
        assert one(cars, "names()", "['a', 'b']", value).points == 1
    found = one(cars, "names()", "['a', 'b']", ["a", "c"])
    assert found.points == 0 and found.message == "`x` should not hold `c` and lacks 1 that belongs in it."
    assert [
        one(cars, "choice(options='abc')", "'b'", v).points for v in ("B", " (b) ", ["b"], "a", ["a", "b"], "ab")
    ] == [1, 1, 1, 0, 0, 0]
    assert [one(cars, "choice(options=['yes', 'no'])", True, v).points for v in ("Yes.", np.True_, False)] == [1, 1, 0]


@pytest.mark.parametrize(
    ("declaration", "truth", "right", "wrong"),
    [
        ("names()", "[3, 5]", pd.Series([5, 3], [9, 0]), [9, 0]),
        ("names()", "[2019, 1.2345]", [2019.0, 1.23], [2020, 1.2345]),
        ("names()", "'soil'", ["soil"], list("soil")),
        ("names()", "['(Intercept)', 'gb', 'a:b']", ["Intercept", "C(g)[T.b]", "b:a"], ["const", "g[T.c]", "a:b"]),
        ("names()", "['a']", pd.Series([True, False], ["a", "b"]), pd.Series([True, True], ["a", "b"])),
        ("choice(options=['y', 'log(y)'])", "'log(y)'", "log(y)", "y"),
        ("choice(options=['0.05', '0.10'])", 0.1, 0.1, "0.05"),
        ("choice(options=[1, 2])", 2, "2", 1),
        ("choice(options=[True, False])", False, "no", True),
    ],
)
def test_members_and_options_of_every_sort(cars, declaration, truth, right, wrong):
    assert [one(cars, declaration, truth, value).points for value in (right, wrong)] == [1, 0]


def test_own_labels_that_name_a_column_are_held_to_it(everything, fit):
    names = {"horsepower": "b_curbweight", "curbweight": "b_horsepower"}
    assert losses(mark(everything, formula=FORMULA, beta=fit.params.rename(names))) == {"beta": "partly right"}


# 5. Convention


def test_the_conventions_of_givens_combine(cars):
    source = """
@given
def a():
    return AnyOf(1.5, 2.5)
@given
def b():
    return 10
@b.also
def other_b():
    return 20
@given
def c():
    return 100
@c.also
def other_c():
    return 200
@number()
def x(a, b, c):
    return a + b + c
"""
    assert [mark(scheme_of(source, cars), x=x)["x"].points for x in (111.5, 112.5, 222.5, 232.5)] == [1, 1, 1, 0]


def test_a_baseline_carries_over_only_where_the_key_takes_beta(cars):
    source = "@number()\ndef fixed(fit):\n    return fit.coef['carbodysedan']\n"
    source += "@number()\ndef own(beta):\n    return beta['carbodysedan']"
    beta = smf.ols(FORMULA.replace("carbody", "C(carbody, Treatment('wagon'))"), cars).fit().params
    sedan = beta.filter(like="sedan")
    for table in (beta, beta.round(2)):
        marks = mark(scheme_of(EVERYTHING + source, cars), formula=FORMULA, beta=table, fixed=sedan, own=sedan)
        assert losses(marks) == {"fixed": "wrong"}


def test_a_missing_value_in_a_comparison_may_count_as_false(cars):
    data = cars.assign(horsepower=cars.horsepower.mask(cars.index < 9))
    formula = "price ~ I(horsepower > 100) + stroke"
    for rows in (data, data.dropna()):
        assert not losses(mark(scheme_of(EVERYTHING, data), formula=formula, **reported(smf.ols(formula, rows).fit())))


@pytest.mark.parametrize(
    ("declared", "fitted"),
    [
        (FORMULA, FORMULA),
        (FORMULA, "price ~ horsepower + curbweight + C(carbody, Treatment('sedan'))"),
        (FORMULA, "price ~ horsepower + curbweight + C(carbody, Sum)"),
        (FORMULA, "price ~ 0 + horsepower + curbweight + carbody"),
        ("price ~ 0 + carbody + horsepower",) * 2,
        ("price ~ 0 + curbweight + horsepower",) * 2,
        ("price ~ horsepower * drivewheel", "price ~ drivewheel * horsepower"),
        ("price ~ horsepower * drivewheel", "price ~ drivewheel + drivewheel:horsepower"),
        ("price ~ aspiration:doornumber",) * 2,
        ("price ~ factor(peakrpm) + I(horsepower > 100)", "price ~ C(peakrpm) + I(horsepower > 100)"),
        ("log(price) ~ stroke + I(stroke^2)", "np.log(price) ~ stroke + np.power(stroke, 2)"),
        ("price ~ carbody * drivewheel",) * 2,
        ("price ~ scale(curbweight) + np.maximum(enginesize - 150, 0) + cylindernumber.isin(['four', 'six'])",) * 2,
        ("price ~ I((stroke - stroke.mean()) / stroke.std()) + I(citympg / np.std(citympg)) + pow(peakrpm, 0.5)",) * 2,
        ("price ~ citympg + highwaympg + I(citympg + highwaympg)",) * 2,
        ("np.log(price) ~ highwaympg + drivewheel + I(peakrpm ** 3)",) * 2,
    ],
)
def test_everything_that_statsmodels_reports_for_any_coding_is_right(everything, cars, declared, fitted):
    marks = mark(everything, formula=declared, **reported(smf.ols(fitted, cars).fit()))
    assert {mark.outcome for mark in marks.values()} == {"correct"}, losses(marks)


def test_rs_conventions_are_right_too(everything, cars):
    fit = smf.ols("price ~ 0 + carbody + horsepower", cars).fit()
    r2 = 1 - fit.ssr / fit.uncentered_tss
    values = {"r2": r2, "f": r2 / 6 / ((1 - r2) / fit.df_resid), "aic": fit.aic + 2, "bic": fit.bic + math.log(174)}
    assert not losses(mark(everything, formula=fit.model.formula, **values))


@given(st.floats(-1e4, 1e4), st.booleans())
def test_any_solution_of_a_rank_deficient_fit_is_right(everything, cars, shift, rounded):
    x = sm.add_constant(pd.get_dummies(cars[["horsepower", "drivewheel"]], dtype=float))
    beta = sm.OLS(cars.price, x).fit().params + shift * np.array([1, 0, -1, -1, -1])
    beta = beta.map(lambda value: float(f"{value:.4g}")) if rounded else beta
    formula = "price ~ horsepower + drivewheel"
    assert mark(everything, formula=formula, beta=beta)["beta"].outcome == "correct"
    assert mark(everything, formula=formula, beta=beta + np.array([0, 0, 500, 0, 0]))["beta"].points < 1


@pytest.mark.parametrize("gap", [np.nan, 0.0])
def test_an_aliased_column_may_be_left_empty(everything, cars, gap):
    beta = smf.ols("price ~ citympg + I(citympg + highwaympg)", cars).fit().params
    formula = "price ~ citympg + highwaympg + I(citympg + highwaympg)"
    assert not losses(mark(everything, formula=formula, beta={**beta, "highwaympg": gap}))
