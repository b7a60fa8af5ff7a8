"""Where the key cannot explain an answer, it is marked on the fit that the student made with statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.answers.values import SeenFit
from support.helpers import losses, mark, scheme_of
from support.small_keys import EVERYTHING, FORMULA, reported

FIXED = EVERYTHING.replace('formula = model_choice(response="price")', "").replace(", formula):", "):")
CAR = pd.DataFrame({"horsepower": [100], "curbweight": [2500]})
TWO_MODELS = """
@regression
def small(data):
    return ols("price ~ horsepower", data)
@regression
def large(data):
    return ols("price ~ horsepower + curbweight", data)
@choice(options=["odd", "even"])
def parity(large):
    return "odd" if large.n % 2 else "even"
@number()
def mean_price(data):
    return data.price.mean()
beta_small, beta_large = small.beta(), large.beta()
@number()
def prediction(beta_large):
    return beta_large["(Intercept)"] + 100 * beta_large["horsepower"] + 2500 * beta_large["curbweight"]
"""


def seen(fit):
    model = fit.model
    response, matrix = (np.ascontiguousarray(part, "<f8").tobytes() for part in (model.endog, model.exog))
    formula = getattr(model, "formula", "")
    return SeenFit("statsmodels", "cell 1", model.endog_names, response, list(model.exog_names), matrix, formula)


def marked(scheme, fit, **values):
    return mark(scheme, fits=[seen(fit)], **reported(fit), **values)


def standardised(frame, *names):
    return frame.assign(**{name: (frame[name] - frame[name].mean()) / frame[name].std() for name in names})


def by_matrix(frame):
    x = pd.get_dummies(frame[["horsepower", "curbweight", "carbody"]], drop_first=True, dtype=float)
    return sm.OLS(frame.price, sm.add_constant((x - x.mean()) / x.std())).fit()


@pytest.fixture(scope="module")
def fixed(cars):
    return scheme_of(FIXED.replace("ols(formula", f"ols({FORMULA!r}"), cars)


@pytest.mark.parametrize(
    ("fit_of", "mistake", "words"),
    [
        (lambda d: smf.ols(FORMULA, d.iloc[1:]).fit(), "rows_left_out", "173 of the 174 rows"),
        (lambda d: smf.ols(FORMULA, d.sample(130, random_state=1)).fit(), "rows_left_out", "130 of the 174 rows"),
        (lambda d: by_matrix(d.sample(140, random_state=2)), "rows_left_out", "rescaled"),
        (lambda d: smf.ols(FORMULA + " + drivewheel", d).fit(), "other_terms", "also has `drivewheel`"),
        (lambda d: smf.ols("price ~ horsepower + carbody", d).fit(), "other_terms", "lacks `curbweight`"),
        (lambda d: smf.ols(FORMULA + " + I(stroke**2)", d).fit(), "other_terms", "also has `I(stroke ** 2)`"),
        (lambda d: smf.ols(FORMULA, d.assign(price=d.price / 1000)).fit(), "rescaled", "`price` rescaled"),
        (lambda d: smf.ols(FORMULA, standardised(d, "horsepower")).fit(), "rescaled", "`horsepower` rescaled"),
    ],
)
def test_a_slip_in_the_fit_is_named_and_charged_once(fixed, cars, fit_of, mistake, words):
    marks = marked(fixed, fit_of(cars))
    assert losses(marks) == {"beta": mistake}
    assert words in marks["beta"].message and not any(one.review for one in marks.values())


def test_stored_and_recoded_columns_are_the_tasks_model(cars):
    data = cars.assign(lprice=np.log(cars.price).astype("f4"), lpower=np.log(cars.horsepower).astype("f4"))
    scheme = scheme_of(FIXED.replace("ols(formula", 'ols("log(price) ~ log(horsepower) + aspiration"'), data)
    fit = smf.ols("lprice ~ lpower + boost", data.assign(boost=1 + (data.aspiration == "std"))).fit()
    assert {one.outcome for one in marked(scheme, fit).values()} == {"correct"}


@pytest.mark.parametrize(
    ("formula", "change"),
    [
        (FORMULA, lambda d: standardised(d, "horsepower", "curbweight")),
        (FORMULA, lambda d: d.assign(price=d.price / 1000)),
        (FORMULA, lambda d: d.assign(horsepower=np.log(d.horsepower))),
        ("price ~ per_pound + stroke + carbody", lambda d: d.assign(per_pound=d.horsepower / d.curbweight)),
        (
            "np.log(price) ~ mpg + big * stroke",
            lambda d: d.assign(mpg=d.citympg + d.highwaympg, big=1 * (d.carwidth > 66)),
        ),
        ("price ~ doornumber + stroke", lambda d: d.assign(doornumber=np.where(d.doornumber == "two", 2, 4))),
        ("price ~ drivewheel + stroke", lambda d: d.assign(drivewheel=np.where(d.drivewheel == "4wd", 4, 2))),
        ("price ~ size + stroke", lambda d: d.assign(size=pd.qcut(d.curbweight, 3, labels=list("SML")))),
        ("price ~ bs(horsepower, df=4) + stroke", lambda d: d),
    ],
)
def test_own_columns_and_scaling_are_right_where_the_model_is_the_students(everything, cars, formula, change):
    marks = marked(everything, smf.ols(formula, change(cars)).fit(), formula=formula)
    assert not losses(marks) and not any(one.review for one in marks.values())


def test_the_public_check_does_not_refuse_a_formula_that_the_marker_accepts(everything, cars):
    formula = "price ~ per_pound + stroke"
    fit = smf.ols(formula, cars.assign(per_pound=cars.horsepower / cars.curbweight)).fit()
    marks = marked(everything, fit, formula=formula)
    asked = everything.questions[0], {name: one.value for name, one in marks.items()}, {}
    assert everything.public_problems(*asked) and not everything.public_problems(*asked, list(marks.values()))


def test_a_missing_formula_costs_its_own_point(everything, fit):
    marks = marked(everything, fit)
    assert [name for name, one in marks.items() if one.points != one.possible] == ["formula"]


def test_own_columns_on_fewer_rows_are_still_charged_for_the_rows(everything, cars):
    formula = "price ~ per_pound + stroke"
    fit = smf.ols(formula, cars.assign(per_pound=cars.horsepower / cars.curbweight).iloc[5:]).fit()
    assert losses(marked(everything, fit, formula=formula)) == {"beta": "rows_left_out"}


@pytest.mark.parametrize(
    ("fit_of", "mistake"),
    [
        (lambda d: smf.ols("carheight ~ horsepower + curbweight + carbody", d).fit(), "another_response"),
        (lambda d: smf.ols(FORMULA, d.iloc[::3]).fit(), "rows_left_out"),
        (lambda d: smf.ols(FORMULA + " + I(price / stroke)", d).fit(), "response_among_regressors"),
        (lambda d: smf.ols("price ~ stroke + citympg", d).fit(), "other_terms"),
        (lambda d: smf.ols(FORMULA, d.assign(price=d.price.sample(frac=1, random_state=0).values)).fit(), "other_data"),
        (lambda d: smf.ols(FORMULA, d.assign(price=np.random.default_rng(0).normal(size=174))).fit(), "other_data"),
        (
            lambda d: smf.ols(FORMULA + " + z", d.assign(z=np.random.default_rng(0).normal(size=174))).fit(),
            "other_data",
        ),
    ],
)
def test_a_fit_of_something_else_earns_nothing(fixed, cars, fit_of, mistake):
    marks = marked(fixed, fit_of(cars))
    assert marks["rse"].mistake == mistake
    assert [marks[name].points for name in ("beta", "rse", "r2", "f")] == [0] * 4
    assert bool(marks["rse"].review) == (mistake in ("other_data", "rows_left_out"))


def test_invented_regressors_earn_nothing_where_the_model_is_the_students(everything, cars):
    noise = np.random.default_rng(0).normal(size=174)
    for column in (noise, cars.price + noise):
        fit = smf.ols("price ~ z + stroke", cars.assign(z=column)).fit()
        assert not any(one.points for one in marked(everything, fit, formula="price ~ z + stroke").values())


def test_dropped_rows_are_charged_once_across_models_and_summaries(cars):
    fewer = cars.drop(cars.price.nlargest(3).index)
    small, large = (smf.ols(f"price ~ {terms}", fewer).fit() for terms in ("horsepower", "horsepower + curbweight"))
    values = {"parity": "odd", "mean_price": fewer.price.mean(), "beta_small": small.params, "beta_large": large.params}
    prediction = large.predict(CAR)
    marks = mark(scheme_of(TWO_MODELS, cars), fits=[seen(small), seen(large)], prediction=prediction, **values)
    assert losses(marks) == {"mean_price": "rows_left_out"}


@pytest.mark.parametrize(
    ("change", "terms", "mistake"),
    [
        (lambda d: d.assign(price=np.log(d.price)), "", "other_response"),
        (lambda d: d, " - 1", "no_intercept"),
        (lambda d: d, " + stroke", "other_terms"),
    ],
)
def test_the_same_slip_in_two_fits_is_charged_once(cars, change, terms, mistake):
    small, large = (
        smf.ols(f"price ~ {x}{terms}", change(cars)).fit() for x in ("horsepower", "horsepower + curbweight")
    )
    marks = mark(
        scheme_of(TWO_MODELS, cars), fits=[seen(small), seen(large)], beta_small=small.params, beta_large=large.params
    )
    assert losses(marks) == {"beta_small": mistake}
    if mistake != "other_terms":  # the key knows these, so the fits are never asked for
        unseen = mark(scheme_of(TWO_MODELS, cars), beta_small=small.params, beta_large=large.params)
        assert losses(unseen) == losses(marks)


def test_a_comparison_may_mix_a_fit_on_fewer_rows_with_a_right_one(cars):
    scheme = scheme_of(TWO_MODELS + 'both = comparison({"small": small, "large": large}, ["rse"])', cars)
    small, large = (
        smf.ols("price ~ horsepower", cars.iloc[30:]).fit(),
        smf.ols("price ~ horsepower + curbweight", cars).fit(),
    )
    both = {"small": {"rse": small.scale**0.5}, "large": {"rse": large.scale**0.5}}
    marks = mark(scheme, fits=[seen(small), seen(large)], beta_small=small.params, both=both)
    assert losses(marks) == {"beta_small": "rows_left_out"}


def test_a_missing_intercept_is_not_charged_again_in_a_prediction(cars):
    fit = smf.ols("price ~ horsepower + curbweight - 1", cars).fit()
    prediction = fit.predict(CAR)
    marks = mark(scheme_of(TWO_MODELS, cars), beta_large=fit.params, prediction=prediction)
    assert losses(marks) == {"beta_large": "no_intercept"}


@settings(max_examples=15)
@given(st.integers(0, 2**16), st.integers(100, 173), st.booleans())
def test_any_split_is_traced_whatever_its_order_and_scale(everything, cars, seed, rows, scaled):
    part = cars.sample(rows, random_state=seed)
    fit = smf.ols(FORMULA, standardised(part, "horsepower", "curbweight") if scaled else part).fit()
    marks = marked(everything, fit, formula=FORMULA)
    assert losses(marks) == {"beta": "rows_left_out"} and f"{rows} of the 174" in marks["beta"].message


@given(st.data())
def test_a_forged_report_earns_nothing_and_breaks_nothing(everything, cars, data):
    rows, width = data.draw(st.sampled_from([1, 3, 174, 175])), data.draw(st.integers(1, 3))
    rng = np.random.default_rng(data.draw(st.integers(0, 99)))
    pool = data.draw(st.lists(st.floats(), min_size=1, max_size=4))
    response = np.resize(cars.price.to_numpy(), rows) if data.draw(st.booleans()) else rng.choice(pool, rows)
    labels = data.draw(
        st.lists(st.sampled_from(["", "`", "price", "a b", "x", "the response"]), min_size=width, max_size=width)
    )
    matrix = rng.choice(pool, rows * width)
    forged = SeenFit(
        "", "", "price", response.tobytes(), labels, matrix.tobytes(), data.draw(st.text("x~`( ", max_size=5))
    )
    marks = mark(everything, fits=[forged], formula=data.draw(st.sampled_from([FORMULA, "price ~ x"])), rse=1234.5)
    assert (marks["rse"].points, marks["rse"].mistake) == (0, None)


@pytest.mark.parametrize("model", ["logit", "probit"])
def test_rows_left_out_of_a_binary_model_are_charged_once(cars, model):
    data = cars.assign(dear=1 * (cars.price > 12_000))
    key = f'fit = regression("dear ~ horsepower", model={model})\nbeta, aic = fit.beta(), fit.aic()'
    fit = getattr(smf, model)("dear ~ horsepower", data.iloc[20:]).fit(disp=False)
    marks = mark(scheme_of(key, data), fits=[seen(fit)], beta=fit.params, aic=fit.aic)
    assert (marks["beta"].mistake, marks["aic"].points) == ("rows_left_out", 1)
