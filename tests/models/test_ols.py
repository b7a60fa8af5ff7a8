"""The reference fit against R, NIST and statsmodels."""

import json
import math
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadr
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from autograder import AutograderError, ols

R_MODELS = json.loads((Path(__file__).parents[1] / "oracles/cars.json").read_text())


def awkward(cars):
    """Gaps, an unused level, logicals, collinear columns and odd names, as in oracles/cars.R."""
    levels = ["wagon", "van", "sedan", "hatchback", "hardtop", "convertible"]
    data = cars.assign(
        carbody=pd.Categorical(cars.carbody, levels),
        heated=True,
        turbo=cars.aspiration == "turbo",
        mpg=(cars.citympg + cars.highwaympg) / 2,
        nothing=0,
    )
    data["engine.size"] = cars.enginesize
    data["grade"] = ["b", "A", "a", "C", "B", "c"] * 29
    data["top speed"] = np.sqrt(cars.horsepower) * 10
    data.loc[[2, 49, 50], "horsepower"] = np.nan
    data.loc[[9, 50], "drivewheel"] = None
    data.loc[data.carbody == "hardtop", "stroke"] = np.nan
    return data


@pytest.mark.parametrize("r", R_MODELS, ids=lambda r: f"{r['data']}: {r['formula']}")
def test_agrees_with_r_on_our_data(cars, r):
    fit = ols(r["formula"], cars if r["data"] == "cars" else awkward(cars))
    assert list(fit.coef.index) == r["terms"]
    ours = np.column_stack([fit.coef, fit.se, fit.t, fit.p, fit.conf_int(0.8)])
    assert_allclose(ours, np.array(r["table"], float), rtol=1e-8)
    assert fit.fitted.iloc[0] == pytest.approx(r["first_fitted"], rel=1e-9)
    for name in set(r) - {"data", "formula", "terms", "table", "first_fitted"}:
        assert_allclose(getattr(fit, name), np.array(r[name], float), rtol=1e-9, err_msg=name)


@pytest.mark.parametrize("index", range(13))
def test_agrees_with_r_on_the_course_files(shared, index):
    r = json.loads((shared / "oracles/lm.json").read_text())["models"][index]
    file = shared / "data" / r["data"].split()[0]
    data = pd.read_csv(file, thousands=",") if file.suffix == ".csv" else pyreadr.read_r(file)[None]
    fit = ols(r["formula"], data.assign(seat_heating=True) if "seat_heating" in r["data"] else data)
    tables = [(getattr(fit, name), r[name]) for name in ("coef", "se", "t", "p")]
    for level in (90, 95):
        tables += [(fit.conf_int(level / 100)[end], r[f"ci{level}"][end]) for end in ("lower", "upper")]
    for ours, theirs in tables:
        assert list(ours.index) == list(theirs)
        assert_allclose(ours, np.array(list(theirs.values()), float), rtol=1e-9)
    for name in ("n", "df_residual", "rss", "rse", "r_squared", "adj_r_squared", "aic", "bic"):
        assert_allclose(getattr(fit, name), r[name], rtol=1e-9, err_msg=name)
    assert_allclose([fit.f_statistic, fit.df_model], [r["f"], r["f_df"]], rtol=1e-9)


def polynomial(degree):
    return "y ~ x1" + "".join(f" + I(x1^{power})" for power in range(2, degree + 1))


NIST = {  # the formula, and the fewest correct digits among the coefficients of R's lm
    "Norris": (polynomial(1), 12.5),
    "Pontius": (polynomial(2), 12.7),
    "NoInt1": ("y ~ 0 + x1", 14.7),
    "NoInt2": ("y ~ 0 + x1", 15),
    "Longley": ("y ~ .", 13.0),
    "Wampler1": (polynomial(5), 9.8),
    "Wampler2": (polynomial(5), 13.6),
    "Wampler3": (polynomial(5), 9.3),
    "Wampler4": (polynomial(5), 7.5),
    "Wampler5": (polynomial(5), 5.5),
    "Filip": (polynomial(10), 7.2),
}


def nist(shared, name):
    lines = (shared / f"data/nist/{name}.dat").read_text().splitlines()
    certified = [float(line.split()[1]) for line in lines[:60] if re.match(r"\s+B\d+\s", line)]
    rows = np.loadtxt(lines[60:])
    return pd.DataFrame(rows, columns=["y", *(f"x{i}" for i in range(1, rows.shape[1]))]), certified


def nist_digits(shared, name):
    data, certified = nist(shared, name)
    coef = ols(NIST[name][0], data, tol=1e-10 if name == "Filip" else 1e-7).coef
    return -math.log10(max(np.max(np.abs(coef.to_numpy() / certified - 1)), 1e-15))


@pytest.mark.parametrize("name", NIST)
def test_is_within_half_a_digit_of_r_on_nist(shared, name):
    assert nist_digits(shared, name) >= NIST[name][1] - 0.5


def test_aliases_the_tenth_power_of_filip_as_r_does(shared):
    assert ols(polynomial(10), nist(shared, "Filip")[0]).aliased == ["I(x1^10)"]


TERMS = ["a", "b", "g", "h", "np.log(c)", "I(a**2)", "a*b", "a*g", "g*h", "C(k)", "C(g, Sum)*b", "center(c)"]


@given(
    seed=st.integers(0, 2**32),
    terms=st.lists(st.sampled_from(TERMS), min_size=1, max_size=4, unique=True),
    level=st.floats(0.5, 0.999),
)
@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
def test_agrees_with_statsmodels(seed, terms, level):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(60, 200))
    data = pd.DataFrame({name: rng.normal(5, 2, n) for name in "yab"}).assign(
        c=rng.uniform(1, 9, n), g=rng.choice(list("pqr"), n), h=rng.choice(list("uv"), n), k=rng.integers(3, size=n)
    )
    data.loc[rng.integers(n, size=3), "b"] = np.nan
    formula = "y ~ " + " + ".join(terms)
    ours, theirs = ols(formula, data), smf.ols(formula, data).fit()
    assert_allclose(ours.residuals, theirs.resid, atol=1e-8)
    assert list(ours.fitted.index) == list(theirs.fittedvalues.index)
    assert_allclose(
        [ours.rss, ours.tss, ours.rse**2, ours.r_squared, ours.adj_r_squared, ours.f_statistic, ours.f_p_value],
        [
            theirs.ssr,
            theirs.centered_tss,
            theirs.scale,
            theirs.rsquared,
            theirs.rsquared_adj,
            theirs.fvalue,
            theirs.f_pvalue,
        ],
        rtol=1e-7,
    )
    assert_allclose([ours.aic - 2, ours.bic - math.log(ours.n)], [theirs.aic, theirs.bic], rtol=1e-9)
    if not ours.aliased and len(theirs.params) == ours.rank:
        mine = np.column_stack([ours.coef, ours.se, ours.p, ours.conf_int(level)])
        other = np.column_stack([theirs.params, theirs.bse, theirs.pvalues, theirs.conf_int(1 - level)])
        assert_allclose(mine[mine[:, 0].argsort()], other[other[:, 0].argsort()], rtol=1e-6)


@pytest.mark.parametrize(
    ("r", "patsy"),
    [
        ("log(price) ~ I(stroke^2) + (citympg + stroke)^2", "np.log(price) ~ I(stroke ** 2) + (citympg + stroke) ** 2"),
        ("log(my.cars$price) ~ cars$stroke + I(cars$`citympg`^2)", "np.log(price) ~ stroke + I(citympg ** 2)"),
        ("price ~ factor(citympg) + 0", "price ~ C(citympg) - 1"),
        ("price ~ relevel(factor(carbody), 'sedan')", "price ~ C(carbody, Treatment(reference='sedan'))"),
        ("price ~ relevel(factor(carbody), 'wagon')", "price ~ C(carbody, Treatment(-1))"),
        ("price ~ factor(aspiration, levels = c('turbo', 'std'))", "price ~ C(aspiration, levels=['turbo', 'std'])"),
        ("price ~ `stroke` + I(citympg - mean(citympg))", "price ~\n Q('stroke') + I(citympg - citympg.mean())"),
        (
            "price ~ log (stroke) + I(citympg - mean(citympg))",
            "price ~ numpy.log(stroke) + I(citympg - np.mean(citympg))",
        ),
    ],
)
def test_both_spellings_give_one_fit(cars, r, patsy):
    assert_allclose(ols(r, cars).coef, ols(patsy, cars).coef, rtol=1e-12)


def test_summary_reads_like_rs(cars):
    text = ols("price ~ horsepower + heated", awkward(cars)).summary()
    assert re.search(r"heatedTRUE +NA +NA", text)
    assert "Not defined because of singularities: heatedTRUE" in text
    assert "Observations: 171 (3 dropped as incomplete)" in text
    assert "on 169 degrees of freedom" in text


def test_more_columns_than_rows_leaves_no_error_estimate():
    fit = ols("y ~ .", pd.DataFrame({"y": [1.0, 3], "a": [0, 1], "b": [5, 2]}))
    assert_allclose(fit.coef, [1, 2, np.nan])
    assert math.isnan(fit.rse) and math.isnan(fit.f_statistic) and fit.se.isna().all()


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("price ~ horsepowr", "no column `horsepowr`. Did you mean `horsepower`?"),
        ("horsepower + stroke", "has a response, a `~` and regressors"),
        ("price ~ stroke +", "cannot be read"),
        ("price ~ (str]oke)", "cannot be read"),
        ("carbody ~ stroke", "`carbody` is not numeric"),
        ("price ~ log(carbody)", "not a number"),
        ("price ~ I(carbody * 99999999999)", "not a number"),
        ("price ~ log(stroke - stroke)", "infinite"),
        ("price ~ I(stroke * 9**9**9**9)", "infinite"),
        ("price ~ C(stroke > 0)", "only one level"),
        ("price ~ C(carbody, Treatment('van'))", "no level `van`"),
        ("price ~ C(carbody, Helmert)", "not a coding"),
        ("price ~ stroke | citympg", "`|` cannot stand there"),
        ("price ~ I(__import__('os').getcwd())", "not allowed in a formula"),
        ("price ~ I(stroke.__class__)", "no column"),
        ("price ~ I([x for x in stroke])", "not allowed in a formula"),
        ("price ~ .^20", "limit of 1,000 terms"),
        ("price ~ C(curbweight):C(carlength):C(horsepower)", "2,000 columns"),
        ("price ~ " + "(" * 50 + "stroke" + ")" * 50, "nested"),
        ("price ~ " + "stroke + " * 2000 + "1", "10,000 characters"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_formula_is_refused_with_its_cause(cars, formula, cause):
    with pytest.raises(AutograderError, match=re.escape(cause)):
        ols(formula, cars)


PIECES = [
    *"~+-*/:^.()[]{}`'\",|%= \n\\#01",
    *["price", "stroke", "carbody", "**", "%in%", "I(", "C(", "log(", "Q(", "np.", "2", "1e999", "lambda", "==", ">"],
    *["open('marker', 'w')", "Treatment(", "Sum", "levels=", "relevel(", ".mean()", "power(", "TRUE", "\0", "é"],
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.sampled_from(["", "price ~ ", "price ~ I("]))
def test_any_text_is_fitted_or_refused_and_never_run(cars, tmp_path_factory, text, start):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.getbasetemp())
        try:
            assert ols(start + text + ")" * start.count("("), cars).summary()
        except AutograderError as error:
            assert str(error)
        assert not Path("marker").exists()
