"""Vectors, labelled tables, single rows of a fit, and choices with several right options."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st

from support.helpers import losses, mark, scheme_of

KEY = '''
@regression
def fit(data):
    return ols("price ~ horsepower", data)

slope = fit.beta("horsepower")
intercept = fit.beta("(Intercept)")
fitted = fit.fitted()
residuals = fit.residuals()
rse = fit.rse()
se_slope = fit.se("horsepower")
se_intercept = fit.se("(Intercept)")
limits = fit.conf_int("horsepower").advise("Try again.")
t = fit.t("horsepower")

COLUMNS = ["price", "stroke", "peakrpm"]

@table(rows=COLUMNS, columns=COLUMNS, printed=3)
def correlations(data):
    return data[COLUMNS].corr()

@table(rows=["stroke", "peakrpm"], columns=["rse", "r_squared"])
def models(data):
    fits = {name: ols(f"price ~ {name}", data) for name in ("stroke", "peakrpm")}
    return {name: {"r_squared": fit.r_squared, "rse": fit.rse} for name, fit in fits.items()}

@table(rows=["mean", "sd"])
def summary(data):
    return data.price.mean(), data.price.std()

@choices(options="abcde", points=6)
def true():
    return "ac"

@true.mistake
def luck(true):
    """Not luck."""
    return {*true, "b"}
'''


@pytest.fixture(scope="module")
def arrays(cars):
    return scheme_of(KEY, cars)


@pytest.fixture(scope="module")
def scope(cars):
    fits = {name: smf.ols(f"price ~ {name}", cars).fit() for name in ("horsepower", "stroke", "peakrpm")}
    fit = fits.pop("horsepower")
    m = pd.DataFrame({name: {"rse": f.scale**0.5, "r_squared": f.rsquared} for name, f in fits.items()}).T
    c = cars[["price", "stroke", "peakrpm"]].corr()
    return {"cars": cars, "fit": fit, "r": fit.resid, "m": m, "c": c, "np": np, "pd": pd}


@pytest.mark.parametrize(
    ("name", "code", "loss"),
    [
        ("residuals", "r", None),
        ("residuals", "list(r)", None),
        ("residuals", "r.to_numpy()[:, None]", None),
        ("residuals", "r.to_numpy()[None]", None),
        ("residuals", "r.to_frame()", None),
        ("residuals", "r.sort_values()", None),
        ("residuals", "r.round()", None),
        ("residuals", "r.astype('float32')", None),
        ("residuals", "r.round(-3)", "rounded_too_far"),
        ("residuals", "-r", "fitted_minus_observed"),
        ("residuals", "np.sort(r)", "wrong"),
        ("residuals", "r * 1.01", "wrong"),
        ("residuals", "r[1:]", "malformed"),
        ("residuals", "r * 0", "wrong"),
        ("residuals", "['a', 'b']", "malformed"),
        ("fitted", "fit.params.iloc[1] * cars.horsepower", "intercept_not_added"),
        ("limits", "fit.conf_int().loc['horsepower']", None),
        ("limits", "fit.conf_int().loc[['horsepower']]", None),
        ("limits", "tuple(fit.conf_int().iloc[1].round(1))[::-1]", None),
        ("limits", "fit.conf_int(0.1).iloc[1]", "one_sided_quantile"),
        ("limits", "fit.params.iloc[1] + np.array([-2, 2]) * fit.bse.iloc[1]", "two_for_t"),
        ("limits", "fit.conf_int()", "malformed"),
        ("correlations", "c.round(3)", None),
        ("correlations", "c.to_numpy()", None),
        ("correlations", "cars.corr(numeric_only=True)", None),
        ("correlations", "c.round(1)", "rounded_too_far"),
        ("correlations", "c ** 2", "wrong"),
        ("correlations", "c.iloc[:2, :2]", "malformed"),
        ("models", "m.T", None),
        ("models", "m.iloc[::-1, ::-1]", None),
        ("models", "m.to_dict()", None),
        ("models", "m.reset_index().to_dict('records')", None),
        ("models", "m.set_axis(['RSE', 'R²'], axis=1)", None),
        ("models", "dict(zip(m.index, m.to_numpy()))", None),
        ("models", "m.to_numpy()", None),
        ("models", "m.set_axis(m.index[::-1])", "wrong"),
        ("summary", "cars.price.agg(['std', 'mean'])", None),
        ("summary", "[cars.price.mean(), cars.price.std()]", None),
        ("summary", "[cars.price.std(), cars.price.mean()]", "wrong"),
        ("true", "['C', '(a)']", None),
        ("true", "'a and c'", None),
        ("true", "'ca'", None),
        ("true", "{'a': True, 'b': False, 'c': True}", None),
        ("true", "['a', 'z']", "malformed"),
    ],
)
def test_form_does_not_matter_and_values_do(arrays, scope, name, code, loss):
    assert losses(mark(arrays, **{name: eval(code, scope)})) == ({name: loss} if loss else {})


def test_feedback_says_where_a_table_is_wrong(arrays, scope):
    found = mark(arrays, models=scope["m"].assign(rse=5.0), limits=[1, 2])
    assert found["models"].message == "`models` is not right for `rse`."
    assert found["limits"].message == "`limits` is not right. Try again."


def by_hand(cars, ddof=1, digits=16, root=0.5):
    def keep(value):
        return float(f"{value:.{digits}g}")

    x, y, n = cars.horsepower, cars.price, len(cars)
    slope = keep(np.cov(x, y)[0, 1] / np.var(x, ddof=ddof))
    intercept = keep(y.mean() - slope * x.mean())
    fitted = intercept + slope * x
    rse = keep(np.sqrt(((y - fitted) ** 2).sum() / (n - 2)))
    se_slope = keep((rse**2 / ((x - x.mean()) ** 2).sum()) ** root)
    se_intercept = keep((rse**2 * (1 / n + x.mean() ** 2 / ((x - x.mean()) ** 2).sum())) ** root)
    values = {"slope": slope, "intercept": intercept, "fitted": fitted, "residuals": y - fitted, "rse": rse}
    return values | {"se_slope": se_slope, "se_intercept": se_intercept, "t": keep(slope / se_slope)}


@pytest.mark.parametrize(
    ("habit", "lost"),
    [
        ({}, {}),
        ({"digits": 3}, {}),
        ({"digits": 4}, {}),
        ({"ddof": 0}, {"slope": "sample_covariance_over_population_variance"}),
        ({"root": 1}, {"se_slope": "variance"}),
    ],
)
def test_one_slip_in_a_calculation_by_hand_is_charged_once(arrays, cars, habit, lost):
    assert losses(mark(arrays, **by_hand(cars, **habit))) == lost


def test_a_wrong_option_costs_its_share_and_gets_its_own_hint(arrays):
    found = mark(arrays, true=["a", "b"])["true"]
    assert (found.points, found.mistake) == (pytest.approx(1), "luck")
    assert found.message == "`true` has 1 wrong option and lacks 1 right option (costs 83% of the points).\nNot luck."
    assert [mark(arrays, true=ticked)["true"].points for ticked in ("abcde", [], "a")] == [0, 0, 3]


def test_only_the_final_options_count(arrays):
    assert mark(arrays, checks={"q": {"true": "ac"}}, true="bd")["true"].points == 0


@given(st.sampled_from([ticked for size in range(5) for ticked in combinations("abcde", size)]), st.sampled_from("bde"))
def test_one_more_wrong_option_never_pays(arrays, ticked, wrong):
    assert mark(arrays, true=[*ticked, wrong])["true"].points <= mark(arrays, true=ticked)["true"].points
