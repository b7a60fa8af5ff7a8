"""A public check refuses whatever the marker refuses for its form, and never looks at the value."""

import subprocess
import sys

import matplotlib
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

from autograder.answers.forms import Context, form_to_json
from autograder.answers.public_checks import NotReady, check
from support.helpers import mark, scheme_of

matplotlib.use("Agg")

KEY = """
@regression
def line(data):
    return ols("price ~ horsepower + stroke", data)

beta, p_values, limits = line.beta(), line.p(), line.conf_int()
residuals, slope_limits, p = line.residuals(), line.conf_int("stroke"), line.p("stroke")
residual_plot = line.residual_plot()
letter, letters = choice("a", options="abc"), choices("ab", options="abc")
formula = model_choice(response="price")
regressor = regressor_choice(formula)

@regression
def own(data, formula):
    return ols(formula, data)

own_beta, own_fitted, own_r2 = own.beta(), own.fitted(), own.r_squared()

@names(columns=True)
def columns():
    return ["stroke"]

@table(rows=["mean", "std"])
def summary(data):
    return data.price.agg(["mean", "std"])

@plot()
def histogram(data):
    return Histogram(data.price)

@plot()
def boxes(data):
    return Boxes(group.price for _, group in data.groupby("aspiration"))

@simulated(above=0, below=1)
def share():
    return share_of(0.5, 100)

@written()
def prose(): ...

@cases
def sample(rng):
    yield Case("on ten rows", x=rng.normal(size=10), y=rng.normal(size=10))
    yield Case("on five rows", x=rng.normal(size=5), y=rng.normal(size=5))

@regression
def small(sample):
    return ols("y ~ x", {"x": sample.x, "y": sample.y})

coefficients_of, rss_of = function("x", "y")(small.beta()), function("x", "y")(small.rss())
"""
OWN = "price ~ citympg + carwidth"


@pytest.fixture(scope="module")
def course(cars):
    return scheme_of(KEY, cars.reset_index(drop=True))


@pytest.fixture(scope="module")
def checked(course, tmp_path_factory):
    """What the check of one answer says in a notebook with these variables: "" if it is ready."""
    file = tmp_path_factory.mktemp("data") / "cars.csv"
    course.data.to_csv(file, index=False)
    fields = {name: form_to_json(form) for name, form in course.forms.items()}

    def said(name, digits=None, **namespace):
        needed = [other for other in fields if other == name or other in course.forms[name].needs()]
        try:
            return check({other: fields[other] for other in needed}, [name], namespace, file, digits, list(fields))
        except NotReady as error:
            return str(error)

    return said


@pytest.fixture(scope="module")
def right(course):
    line, own = (smf.ols(formula, course.data).fit() for formula in ("price ~ horsepower + stroke", OWN))
    return {
        "beta": line.params,
        "p_values": line.pvalues,
        "limits": line.conf_int(),
        "residuals": line.resid,
        "slope_limits": line.conf_int().loc["stroke"],
        "p": line.pvalues["stroke"],
        "letter": "a",
        "letters": ["a", "b"],
        "formula": OWN,
        "regressor": "citympg",
        "own_beta": own.params,
        "own_fitted": own.fittedvalues,
        "own_r2": own.rsquared,
        "columns": ["stroke"],
        "summary": course.data.price.agg(["mean", "std"]),
        "share": 0.5,
        "prose": "Words.",
    }


SCALARS = st.sampled_from([0, 1.0, -2.5, 300, np.nan, np.inf, None, True, "", "a", "z", "stroke", "price ~ stroke"])
ANYTHING = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["const", "stroke", "mean"]), inner),
    max_leaves=8,
)
DAMAGE = [
    lambda table: table.iloc[:1],
    lambda table: table.iloc[1:],
    lambda table: table * np.nan,
    lambda table: table * 0,
    lambda table: table.shift(),
    lambda table: table.iloc[::-1].to_numpy(),
    lambda table: pd.concat([table, table]),
    lambda table: table.rename({"stroke": "peakrpm", "citympg": "peakrpm"}),
]


@settings(max_examples=400)
@given(st.data())
def test_the_check_refuses_whatever_the_marker_refuses_for_its_form(course, checked, right, data):
    name = data.draw(st.sampled_from(list(course.forms)))
    if isinstance(right.get(name), pd.Series | pd.DataFrame) and data.draw(st.booleans()):
        value = data.draw(st.sampled_from(DAMAGE))(right[name])
    else:
        value = data.draw(ANYTHING)
    values = {"formula": data.draw(st.sampled_from([OWN, OWN, OWN, "price ~ nothing"])), name: value}
    if mark(course, **values)[name].outcome in ("malformed", "missing"):
        assert f"`{name}`" in checked(name, **values)


def test_the_check_cannot_tell_right_values_from_wrong_ones(checked, right):
    for name, value in right.items():
        for other in [value] if isinstance(value, str | list) else [value, value * 0.9]:
            assert checked(name, **{"formula": OWN, name: other}) == ""


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("residuals", 3.5, "a number for each of the 174 rows"),
        ("own_fitted", 3.5, "a number for each of the 174 rows"),
        ("beta", 3.5, "has 1 row, too few"),
        ("slope_limits", [np.nan, np.nan], "holds NaN"),
        ("limits", np.full((3, 2), np.nan), "holds NaN"),
        ("summary", [np.nan, 2], "holds NaN"),
        ("p", 0.000, "is exactly 0"),
        ("p_values", [0.5, 0.000, 0.000], "is exactly 0"),
        ("coefficients_of", lambda x, y: 1.0, "too few"),
        ("rss_of", lambda x, y: 1.0, "returns the same whatever its arguments"),
        ("letters", ["a", "z"], "holds the text 'z', which is none of"),
        ("columns", ["price", "strok"], "'strok', which is no column of the data. Did you mean `stroke`?"),
        ("residuals", [1, 2, "three"], "item 3 of 3 is the text 'three'"),
    ],
)
def test_the_check_says_what_is_wrong_with_the_form(checked, name, value, words):
    assert words in checked(name, **{"formula": OWN, name: value})


@pytest.mark.parametrize(("rows", "underflows"), [(200, False), (2000, True)])
def test_a_computed_p_value_of_the_students_own_model_passes_the_check_though_it_is_zero(rows, underflows):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=rows)}).assign(y=lambda d: 3 * d.x + rng.normal(size=rows))
    forms = scheme_of('formula = model_choice(response="y")\np = regression(formula).f_p_value()', data).forms
    assert (smf.ols("y ~ x", data).fit().f_pvalue == 0) == underflows
    assert (forms["p"].flaw(0.0, Context(data, {})) is None) == underflows


def test_right_functions_pass_the_check(checked):
    assert checked("coefficients_of", coefficients_of=lambda x, y: np.polyfit(x, y, 1)) == ""
    assert checked("rss_of", rss_of=lambda x, y: y @ y) == ""


@pytest.mark.parametrize("labels", ["", "x", "y", "xy"])
@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("residual_plot", "axes.scatter(fit.fittedvalues, fit.resid)"),
        ("histogram", "axes.hist(cars.price)"),
        ("histogram", "axes.hist(cars.price, orientation='horizontal')"),
        ("boxes", "axes.boxplot(groups)"),
        ("boxes", "axes.boxplot(groups, orientation='horizontal', patch_artist=True)"),
    ],
)
def test_the_check_asks_for_just_the_axis_labels_that_earn_points(course, checked, cars, name, code, labels):
    axes, fit = Figure().subplots(), smf.ols("price ~ horsepower + stroke", cars).fit()
    exec(code, {"axes": axes, "fit": fit, "cars": cars, "groups": [g.price for _, g in cars.groupby("aspiration")]})
    axes.set(**{f"{axis}label": "Label" for axis in labels})
    assert (checked(name, **{name: axes}) == "") == (mark(course, **{name: axes})[name].points == 1)


def test_a_near_name_is_pointed_out_but_not_another_answer(checked):
    assert "You have `Residuls`" in checked("residuals", residuals=..., Residuls=[1.0], resume=2)
    assert checked("letter", letters=["a"]).endswith("`letter` is not answered yet.")


def test_digits_are_asked_for_only_where_they_lack(checked):
    assert "4 significant digits" in checked("p", {"p": 4}, p=0.123)
    assert checked("p", {"p": 4}, p=0.1234) == checked("p", p=0.123) == ""


def test_a_formula_may_use_the_students_own_columns(course, checked):
    mine = course.data.assign(power=course.data.horsepower / course.data.curbweight)
    assert checked("formula", formula="price ~ power", mine=mine) == ""
    assert "power" in checked("formula", formula="price ~ power", cars=course.data)


def test_the_checks_load_no_heavy_library():
    code = "import sys, autograder.answers.public_checks; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "pandas" in loaded and not {"statsmodels", "sklearn", "matplotlib", "otter", "typer"} & set(loaded)
