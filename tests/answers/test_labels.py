"""Synonyms, labels that resemble one another, and containers from which only one value can be meant."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression

from support.helpers import losses, mark, scheme_of
from support.small_keys import FORMULA, one

ASSUMPTION = "choice(options=['linearity', 'constant variance'])"
MODEL = "choice(options=['full', 'small', 'curved'])"
LETTER = "choice(options='abcd')"
REGRESSORS = "choices(options=['stroke', 'aspiration', 'citympg'])"
COLUMNS = "names(columns=True)"
BIAS = "table(rows=['intercept', 'bias'])"
CRITERIA = "table(rows=['adj_r_squared', 'rse', 'aic', 'std'])"
ANOVA = [np.nan, 2.5]
PREDICTION = pd.DataFrame({"fit": [2.5], "lwr": [1.5], "upr": [3.5]}, ["1"])


@pytest.mark.parametrize(
    ("declaration", "truth", "right", "wrong"),
    [
        ("choice(options=['numeric', 'categorical'])", "'categorical'", "Factor", "continuous"),
        (ASSUMPTION, "'constant variance'", "homoskedasticity", "linear"),
        (ASSUMPTION, "'constant variance'", "Constant_variance assumption.", "not constant variance"),
        (
            "choice(options=['homoscedasticity', 'heteroscedasticity'])",
            "'homoscedasticity'",
            "Homoscedasticity",
            "heteroscedasticity",
        ),
        (ASSUMPTION, "'constant variance'", "constant varience", "nonconstant variance"),
        (ASSUMPTION, "'linearity'", "Lineraity", "collinearity"),
        ("choice(options=['symmetric', 'skewed'])", "'symmetric'", "symetric", "asymmetric"),
        ("choice(options=['model a', 'none'])", "'model a'", "Model A", "model c"),
        (MODEL, "'curved'", "The curved model", "curved or small"),
        (MODEL, "'curved'", "curved, because its BIC is lowest", "curved, small or full"),
        (LETTER, "'b'", "(b) a dummy for each level", "b, c or d"),
        (LETTER, "'a'", "Option A", "a dummy for each level"),
        ("choice(options=['yes', 'no'])", "'no'", "No, the p-value is large", "no idea"),
        ("choice(options=['x > 0', 'none'])", "'x > 0'", "x>0", "x < 0"),
        (REGRESSORS, "['stroke']", ["Intercept", "carbody[T.sedan]", "stroke"], ["stroke", "carbody"]),
        (
            REGRESSORS,
            "['aspiration']",
            ["(Intercept)", "aspirationturbo"],
            ["aspiration[T.turbo]", "stroke", "citympg"],
        ),
        (
            COLUMNS,
            "['carbody', 'stroke']",
            ["const", "C(carbody)[T.sedan]", "carbody_wagon", "stroke"],
            ["carbody[T.bus]", "stroke"],
        ),
        ("names()", "['intercept', 'bias']", ["bias", "const"], ["bias"]),
        ("names()", "['price', 'stroke']", pd.DataFrame({"price": [1], "stroke": [2]}), pd.DataFrame({"price": [1]})),
        ("names()", "['model_year']", ["Model year"], ["year"]),
        ("names()", "[1, 9]", pd.Series([1, 4, 9]).describe(), pd.Series([1, 4, 8]).describe()),
        ("names()", "[1, 9]", {"Min.": 1, "1st Qu.": 2, "Max.": 9}, {"Min.": 1, "1st Qu.": 9, "Max.": 10}),
        ("names()", "[1, 9]", pd.DataFrame({"min(x)": [1], "max(x)": [9]}), pd.DataFrame({"1": [2], "9": [3]})),
        ("names()", "['a', 'b']", pd.DataFrame({"g": ["a", "b"], "n": [3, 4]}), pd.DataFrame({"g": ["a", "c"]})),
        (BIAS, "[1.5, 2.5]", {"bias": 2.5, "intercept": 1.5}, {"bias": 1.5, "intercept": 2.5}),
        (
            "table(rows=['aspiration', 'stroke'])",
            "[1.5, 2.5]",
            {"Intercept": 9, "stroke": 2.5, "aspiration[T.turbo]": 1.5},
            {"Intercept": 9, "stroke": 2.5, "doornumber[T.two]": 1.5},
        ),
        (BIAS, "[1.5, 2.5]", {"bias": 2.5, "const": 1.5}, {"bias": 1.5, "const": 2.5}),
        (
            CRITERIA,
            "[0.5, 2.5, 7.5, 3.5]",
            {"sd": 3.5, "AIC": 7.5, "sigma": 2.5, "adj.r.squared": 0.5, "nobs": 9},
            [3.5, 7.5, 2.5, 0.5],
        ),
        ("number()", 2.5, pd.Series(ANOVA), [1.5, 2.5]),
        ("number()", 2.5, {"value": 2.5, "numdf": 3, "dendf": 170}, {"value": 3, "numdf": 2.5, "dendf": 170}),
        ("number()", 2.5, PREDICTION, PREDICTION[["lwr", "upr"]] + 1),
        ("number(undefined=True)", 2.5, [2.5], ANOVA),
        ("interval()", (1.5, 3.5), PREDICTION, PREDICTION - [0, 0, 1]),
    ],
)
def test_what_cannot_be_misread_is_right_and_nothing_else(cars, declaration, truth, right, wrong):
    assert [one(cars, declaration, truth, value).points for value in (right, wrong)] == [1, 0]


def test_scikit_learns_intercept_may_stand_beside_its_slopes(everything, cars):
    x = cars[["horsepower", "stroke"]]
    model = LinearRegression().fit(x, cars.price)
    b0, slopes = model.intercept_, model.coef_
    for beta, lost in [
        ((b0, slopes), False),
        ((slopes, b0), False),
        ({"intercept": b0, "coef": slopes}, False),
        ([b0, pd.Series(slopes, x.columns)[::-1]], False),
        ((b0, slopes[::-1]), True),
    ]:
        assert bool(losses(mark(everything, formula="price ~ horsepower + stroke", beta=beta))) == lost


def test_rs_tables_give_each_of_their_columns(everything, fit):
    terms = [
        label.replace("[T.", "").replace("]", "").replace("Intercept", "(Intercept)") for label in fit.params.index
    ]
    numbers = np.column_stack([fit.params, fit.bse, fit.tvalues, fit.pvalues, fit.conf_int()])
    tidy = pd.DataFrame(
        numbers, range(1, 8), ["estimate", "std.error", "statistic", "p.value", "conf.low", "conf.high"]
    )
    tidy.insert(0, "term", terms)
    summary = pd.DataFrame(numbers[:, :4], terms, ["Estimate", "Std. Error", "t value", "Pr(>|t|)"])
    confint = pd.DataFrame(numbers[:, 4:], terms, ["2.5 %", "97.5 %"])
    for table, limits in ((tidy, tidy), (summary, confint)):
        assert not losses(mark(everything, formula=FORMULA, beta=table, se=table, t=table, p=table, conf_int=limits))


def test_sorted_rows_may_be_numbered_from_1(cars):
    scheme = scheme_of("@vector()\ndef x(data):\n    return data.price", cars.reset_index(drop=True))
    prices = cars.price.set_axis(range(1, len(cars) + 1)).sample(frac=1, random_state=0)
    assert [mark(scheme, x=value)["x"].points for value in (prices, prices.to_numpy())] == [1, 0]


def test_a_fitted_model_stands_for_its_formula(everything, cars):
    fit = smf.ols(FORMULA, cars).fit()
    assert not losses(mark(everything, formula=fit, beta=fit.params))
    assert losses(mark(everything, formula=sm.OLS(cars.price, cars.stroke).fit())) == {"formula": "malformed"}
