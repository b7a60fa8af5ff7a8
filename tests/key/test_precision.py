"""Nearer is never worse, a mostly right table earns its share, and a key can set a tolerance."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.report.interval_sketch import compared
from support.helpers import losses, mark, scheme_of
from support.small_keys import FORMULA, one

KINDS = {  # a declaration, its truth from `t`, and the multiples of `t` that it holds
    "number()": ("t", 1),
    "number(printed=None)": ("t", 1),
    "number(tolerance='3%')": ("t", 1),
    "p_value()": ("t", 1),
    "interval()": ("t, 7 * t", [1, 7]),
    "vector()": ("[t, -0.01 * t, 3 * t]", [1, -0.01, 3]),
    "table(rows='abc')": ("[t, -0.01 * t, 3 * t]", [1, -0.01, 3]),
    "names()": ("[t, 7 * t]", [1, 7]),
}
ROUNDINGS = [
    *(np.vectorize(lambda x, digits=digits: float(f"{x:.{digits}g}")) for digits in (2, 3, 4)),
    *(np.vectorize(lambda x, places=places: round(x, places)) for places in (2, 3, 4)),
    *(lambda x, factor=factor: x * factor for factor in (0.98, 0.9995, 1.003)),
]


@settings(max_examples=300)
@given(st.sampled_from(list(KINDS)), st.floats(-6, 6), st.sampled_from(ROUNDINGS), st.floats(0, 1))
def test_moving_a_value_towards_the_truth_never_loses_points(cars, kind, exponent, rounding, step):
    t = 1.0123 * 10 ** (-abs(exponent) - 0.01 if kind == "p_value()" else exponent)
    body, multiples = KINDS[kind]
    scheme, truth = scheme_of(f"t = {t!r}\n@{kind}\ndef x():\n    return {body}", cars), t * np.array(multiples)
    far = rounding(truth)
    assert mark(scheme, x=far + step * (truth - far))["x"].points >= mark(scheme, x=far)["x"].points


@settings(max_examples=30)
@given(st.sampled_from(["beta", "se", "t", "p", "conf_int"]), st.sampled_from(ROUNDINGS), st.floats(0, 1))
def test_moving_a_table_of_terms_towards_the_truth_never_loses_points(everything, fit, name, rounding, step):
    truth = {"beta": fit.params, "se": fit.bse, "t": fit.tvalues, "p": fit.pvalues, "conf_int": fit.conf_int()}[name]
    far = truth * 0 + rounding(truth.to_numpy())
    before, after = (mark(everything, formula=FORMULA, **{name: v})[name] for v in (far, far + step * (truth - far)))
    assert after.points >= before.points or after.mistake not in (None, "rounded_too_far")


@pytest.mark.parametrize(
    ("declaration", "truth", "right", "wrong"),
    [
        ("number()", 2.7644, [2.76, 2.7624, 2.7693], [2.77, 2.759]),
        ("number()", 0.00123, [0.0012, 0.00127], [0.0013, 0.001]),
        ("p_value()", 0.0012, [0.001, 0.0011], [0.0016, 0]),
        ("number()", 1234, [1234.0], [1230, 1235]),
        ("number(tolerance=2)", 1234, [1232, 1235.5], [1231]),
        ("number(tolerance='5%')", 20.5, [19.5, 21.5], [19.4, 22]),
        ("number(tolerance=0.001)", 2.7644, [2.764, 2.765], [2.76]),
        ("number(tolerance=0.5)", 0.2, [0, -0.3], [0.8]),
        ("interval(tolerance=0.5)", (1.0, 3.0), [(1.4, 2.6)], [(1.4, 2.4)]),
    ],
)
def test_how_far_a_value_may_be_off(cars, declaration, truth, right, wrong):
    assert [one(cars, declaration, truth, value).points for value in right + wrong] == [1] * len(right) + [0] * len(
        wrong
    )


def test_a_ready_made_answer_takes_a_tolerance(cars, fit):
    scheme = scheme_of(f"fit = regression({FORMULA!r})\nrse = fit.rse().within('2%')", cars)
    rse = np.sqrt(fit.scale)
    assert [losses(mark(scheme, rse=rse * factor)) for factor in (1.019, 1.03)] == [{}, {"rse": "wrong"}]


@pytest.mark.parametrize(("off", "share"), [(1, 6 / 7), (3, 4 / 7), (4, 0)])
def test_a_table_that_is_right_in_most_rows_earns_that_share(everything, fit, off, share):
    found = mark(everything, formula=FORMULA, beta=fit.params * np.where(np.arange(7) < off, 1.1, 1))["beta"]
    assert found.points == pytest.approx(share) and f"{off} of its 7 rows" in found.message


def test_the_diagonal_of_correlations_earns_no_share(cars):
    columns = ["price", "stroke", "peakrpm"]
    scheme, right = scheme_of(f"x = correlation_matrix({columns})", cars), cars[columns].corr()
    one_off, two_off = (right * (1 + pattern + pattern.T) for pattern in (np.eye(3, k=2), np.eye(3, k=1)))
    assert [mark(scheme, x=value)["x"].points for value in (one_off, two_off)] == pytest.approx([4 / 6, 0])


def test_an_accepted_end_is_drawn_as_right(cars):
    scheme = scheme_of("@interval()\ndef x():\n    return 0.01234, 0.05678", cars)
    assert [sketch.verdict for sketch in compared(mark(scheme, x=[0.012, 0.07])["x"])] == ["ends too high"]


def test_a_prediction_may_be_typed_from_the_summary_whatever_the_key_takes(cars):
    source = "fit = regression('price ~ carwidth')\n@number()\ndef x(fit):\n    return fit.coef @ [1, 61]"
    b = smf.ols("price ~ carwidth", cars).fit().params.map("{:.4g}".format).astype(float)
    found = mark(scheme_of(source, cars), x=b @ pd.Series([1, 61], b.index))["x"]
    assert (found.points, found.outcome) == (1, "follow-through")


def test_each_typed_number_may_be_rounded_in_its_own_way(cars):
    source = "@table(rows='abc')\ndef b():\n    return [-19.314996, 0.128436, 15.19819]\n"
    scheme = scheme_of(source + "@number()\ndef x(b):\n    return b[0] + 2438 * b[1] + 4 * b[2]", cars)
    typed, truth = -19.32 + 0.128 * 2438 + 15.20 * 4, 354.605
    earned = [mark(scheme, x=value)["x"].points for value in (*np.linspace(typed, truth, 9), 352.9, 355.8)]
    assert earned == [1] * 9 + [0, 0]


def test_the_summary_is_not_enough_where_more_digits_are_asked_for(cars, fit):
    scheme = scheme_of(f"fit = regression({FORMULA!r})\nx = fit.beta('horsepower')", cars)
    typed = float(f"{fit.params['horsepower']:.3g}")
    assert losses(mark(replace(scheme, digits={"x": 5}), x=typed)) == {"x": "rounded_too_far"}
