"""Weights, robust errors, predictions, diagnostics, 2SLS and logit against R. oracles/models.R wrote its answers."""

import json
import re
from copy import copy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import autograder
from autograder import AutograderError, iv, logit, ols
from autograder.models import specification_tests

R = json.loads((Path(__file__).parents[1] / "oracles/models.json").read_text())
SOME_ROWS = [0, 39, 99]
TWO_STAGE = "log(price) ~ horsepower + aspiration | enginesize + gappy + aspiration"


@pytest.fixture(scope="module")
def data(cars):
    data = cars.assign(n=cars.citympg % 4 + 1, maker=np.arange(174) // 6, twice=2 * cars.curbweight, gappy=cars.stroke)
    data.loc[[2, 49, 50, 119], "gappy"] = np.nan
    return data.assign(some=data.n - 1)


@pytest.fixture(scope="module")
def new(data):
    return data.iloc[[4, 59, 169]].assign(horsepower=lambda rows: rows.horsepower + 7)


def close(ours, theirs, rtol=1e-7):
    assert_allclose(np.array(ours, float), np.array(theirs, float), rtol=rtol)


@pytest.mark.parametrize("r", R["inference"], ids=lambda r: f"{r['family']} {r['options']}")
def test_standard_errors_and_tests_agree_with_r(data, r):
    fit = getattr(autograder, r["family"])(r["formula"], data, **dict(r["options"]))
    assert list(fit.coef.index) == r["terms"]
    close(np.column_stack([fit.coef, fit.se, fit.t, fit.p, fit.conf_int(0.9)]), r["table"], 1e-6)
    f, df, p = fit.test(*r["hypotheses"])
    close([f * df if fit.binary else f, df, p], r["test"], 1e-6)


@pytest.mark.parametrize("r", R["fits"], ids=lambda r: f"{r['formula']}, {r['weights']}")
def test_predictions_and_diagnostics_agree_with_r(data, new, r):
    fit = ols(r["formula"], data, weights=r["weights"])
    assert list(fit.coef.index) == r["terms"]
    for name in ("coef", "n", "rse", "r_squared", "adj_r_squared", "f_statistic", "aic", "bic"):
        close(getattr(fit, name), r[name])
    for kind in ("confidence", "prediction"):
        close(fit.predict(new, interval=kind, level=0.9)[["fit", "lower", "upper"]], r[kind])
    for name in ("leverage", "cooks_distance", "studentized", "standardized"):
        close(getattr(fit, name).iloc[SOME_ROWS], r[name])
    if not fit.aliased:
        close(fit.vif, r["vif"])
        close(fit.anova(), r["anova_1"])
        close(fit.anova(2), r["anova_2"])


def test_specification_tests_agree_with_r(data):
    fit = ols("price ~ horsepower + curbweight + aspiration", data)
    tests = {
        "breusch_pagan": specification_tests.breusch_pagan(fit).lm,
        "white": specification_tests.white(fit).lm,
        "white_special": specification_tests.white(fit, special=True).lm,
        "reset": specification_tests.reset(fit),
    }
    for name, test in tests.items():
        close([test.value, test.df, test.p], R["others"][name])
    close(np.mean(fit.loo_residuals**2), R["others"]["loo_error"])


@pytest.mark.parametrize(("cov", "name"), [(None, "iv_diagnostics"), ("HC1", "iv_robust_diagnostics")])
def test_instruments_are_tested_as_aer_tests_them(data, cov, name):
    fit = iv(TWO_STAGE, data, cov=cov)
    tests = [specification_tests.first_stage(fit), specification_tests.hausman(fit), specification_tests.sargan(fit)]
    close([[test.value, test.df, test.p] for test in tests], R["others"][name])
    if not cov:
        close([fit.rse, fit.r_squared, fit.f_statistic], R["others"]["iv"])


def test_logit_agrees_with_r(data, new):
    fit, r = logit("aspiration ~ horsepower + I(horsepower^2) + doornumber", data), R["others"]
    close([fit.log_likelihood, fit.aic, fit.bic, fit.pseudo_r_squared], r["logit"])
    close(fit.predict(new, interval="confidence"), r["logit_predicted"])
    close(fit.leverage.iloc[SOME_ROWS], r["logit_leverage"])
    close(fit.cooks_distance.iloc[SOME_ROWS], r["logit_cooks_distance"])
    close(fit.vif, r["logit_vif"])
    close([fit.marginal_effect("horsepower"), fit.marginal_effect("doornumbertwo")], r["logit_marginal"], 1e-6)
    close(fit.profile_intervals(0.9), r["logit_profile"], 1e-3)  # R interpolates between a few points


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (["carbody"], [f"carbody{level} = 0" for level in ("hardtop", "hatchback", "sedan", "wagon")]),
        (["carbodysedan = carbodywagon = 0"], ["carbodysedan", "carbodywagon", "carbodysedan + carbodywagon = 0"]),
        (["I(stroke ** 2) = -1e-2"], ["100 * I(stroke^2) + 1 = 0"]),
        (["(stroke + np.log(horsepower)) / 2 == 3"], ["stroke - 6 = -log(horsepower)"]),
        (["Intercept = 2 * -3"], ["(Intercept) = -6"]),
    ],
)
@pytest.mark.parametrize("cov", [None, "HC1"])
def test_a_hypothesis_may_be_written_in_many_ways(data, one, other, cov):
    fit = ols("log(price) ~ stroke + I(stroke^2) + log(horsepower) + carbody", data, cov=cov)
    close(fit.test(*one), fit.test(*other))


def test_python_and_r_spell_the_same_logic(data):
    r = ols("price ~ ifelse(n > 2 & !stroke < 3, horsepower, 0) + I(n == 1 | n == 4)", data)
    python = ols("price ~ np.where((n > 2) & ~(stroke < 3), horsepower, 0) + I((n == 1) | (n == 4))", data)
    pd.testing.assert_series_equal(r.coef, python.coef)


def test_weights_may_be_numbers_and_rows_may_share_labels(data):
    named = ols("price ~ . - gappy - twice - some - n - maker", data, weights="n", cluster="maker")
    repeated = data.set_axis([0] * len(data))
    close(ols(named.design.formula.text, repeated, weights=data.n.to_numpy(), cluster="maker").se, named.se)
    close(iv(TWO_STAGE, repeated, weights="n").se, iv(TWO_STAGE, data, weights="n").se)


def test_one_new_row_may_be_a_dict_and_keeps_the_sample_mean(data):
    centred = ols("price ~ I(stroke - mean(stroke)) + center(horsepower) + aspiration", data)
    row = {"stroke": 3, "horsepower": 98, "aspiration": "turbo"}
    close(centred.predict(row), ols("price ~ stroke + horsepower + aspiration", data).predict(row))
    assert centred.predict({**row, "stroke": [3, None]}).isna().tolist() == [False, True]


def test_a_fit_as_it_is_typed_predicts_with_its_rounded_numbers(data):
    typed = copy(ols("log(price) ~ curbweight", data).rounded(round))
    assert (typed.coef["curbweight"], typed.r_squared) == (0.0009, round(typed.r_squared, 3))
    close(typed.predict({"curbweight": 1000}), [typed.coef.iloc[0] + 0.9])


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda d: ols("price ~ stroke", d, cov="HC4"), "HC0, HC1, HC2, HC3"),
        (lambda d: ols("price ~ stroke", d, cov="HC3", cluster="maker"), "beside `cluster`"),
        (lambda d: ols("price ~ stroke", d, cluster="makr"), "Did you mean `maker`?"),
        (lambda d: ols("price ~ stroke", d.assign(one=1), cluster="one").se, "two clusters"),
        (lambda d: ols("price ~ stroke", d).robust(cluster="gappy"), "missing in some rows"),
        (lambda d: ols("price ~ stroke", d, weights="n - 2"), "0 or more"),
        (lambda d: ols("price ~ stroke", d, weights=[1, 2]), "each of 174 rows"),
        (lambda d: ols("price ~ poly(n, 4)", d), "more distinct values than its degree"),
        (lambda d: ols("price ~ poly(stroke, n)", d), "poly(x, 2)"),
        (lambda d: ols("price ~ poly(stroke, 999)", d), "from 1 to 25"),
        (lambda d: ols("price ~ stroke", d).test("strok = 0"), "They are (Intercept), stroke"),
        (lambda d: ols("price ~ stroke", d).test("stroke * stroke = 1"), "no linear equation"),
        (lambda d: ols("price ~ curbweight + twice", d).test("twice = 1"), "aliased"),
        (lambda d: ols("price ~ stroke + n", d).predict({"n": 1}), "no value for `stroke`"),
        (lambda d: ols("price ~ carbody", d).predict({"carbody": "van"}), "never `van`"),
        (lambda d: ols("price ~ stroke", d).predict({"stroke": 3}, interval="pred"), "not `pred`"),
        (lambda d: iv("price ~ stroke", d), "one `|`"),
        (lambda d: iv("price ~ stroke + n | enginesize", d), "not identified"),
        (lambda d: iv("price ~ stroke | stroke + n", d), "none is instrumented"),
        (lambda d: logit("carbody ~ stroke", d), "two values"),
        (lambda d: logit("I(price > 10000) ~ price + stroke", d), "no finite estimates"),
        (lambda d: logit("aspiration ~ carbody", d), "no finite estimates"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(data, attempt, cause):
    with pytest.raises(AutograderError, match=re.escape(cause)):
        attempt(data)
