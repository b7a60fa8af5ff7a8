"""A figure is marked by what it draws, whichever library drew it and however it looks."""

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.answers.capture import capture
from autograder.answers.values import DrawnPanel, Figure
from autograder.bundle.format import read_bundle
from autograder.doors.one_submission import grade_folder
from autograder.doors.otter_plugin import otter_results
from autograder.marking.submission import mark_submission
from autograder.sandbox.confinement import required
from autograder.sandbox.jobs import Limits
from autograder.sandbox.runner import Runner
from support.helpers import autograder, grade, mark, notebook, scheme_of, write_files

matplotlib.use("Agg")

KEY = """
@regression
def fit(data):
    return ols("y ~ x", data)

slope = fit.beta("x")
intercept = fit.beta("(Intercept)")
residual_plot = fit.residual_plot()

@plot(points=3)
def fit_plot(data, intercept, slope):
    line = intercept + slope * data.x
    return [Points(data.x, data.y), Line(intercept, slope, data.x), Segments(data.x, data.y, line)]

@plot(points=3)
def lines(data):
    fits = {g: ols("y ~ x", rows).coef for g, rows in data.groupby("g")}
    return [Points(data.x, data.y), *(Line(*fits[g], rows.x, f"the line of {g}") for g, rows in data.groupby("g"))]

@plot()
def curve(data):
    return Curve(data.x, ols("y ~ x + I(x^2)", data).fitted)

@plot()
def histogram(data):
    return Histogram(data.y)

@plot()
def boxes(data):
    return Boxes(rows.y for _, rows in data.groupby("g"))

@plot()
def bars(data):
    return Bars(data.groupby("g").y.mean())
"""


def sample(rows=60, seed=1, scale=1):
    rng = np.random.default_rng(seed)
    x, g = rng.integers(60, 76, rows), np.resize(["a", "b"], rows)
    y = 7.6 * x - 355 + 3 * (g == "b") * (x - 55) + rng.normal(0, 20, rows)
    return pd.DataFrame({"x": x, "y": y.round() * scale, "g": g})


@pytest.fixture(scope="module")
def plots():
    return scheme_of(KEY, sample())


def drawn(code, d=None, labels=True):
    d = sample() if d is None else d
    fit = smf.ols("y ~ x", d).fit()
    figure, ax = plt.subplots()
    scope = {"d": d, "ax": ax, "plt": plt, "sns": sns, "np": np, "pd": pd, "smf": smf, "fit": fit, "answer": figure}
    scope |= {"f": fit.fittedvalues, "r": fit.resid, "a": fit.params.iloc[0], "b": fit.params.iloc[1]}
    exec(code, scope)
    if labels:
        scope["ax"].set(xlabel="across", ylabel="up")
    plt.close("all")
    return scope["answer"]


SCATTER, LINE, SEGMENTS = "ax.scatter(d.x, d.y)\n", "ax.plot(d.x, f)\n", "ax.vlines(d.x, d.y, f)\n"
RIGHT = {
    "fit_plot": [
        SCATTER + LINE + SEGMENTS,
        "ax.plot(d.x, d.y, 'o'); ax.axline((0, a), slope=b); ax.plot([d.x, d.x], [d.y, f], ':')",
        "ax.plot(d.x, d.y, 'o'); ax.axline((60, a + 60 * b), (61, a + 61 * b)); ax.set_xlim(59, 76)\n" + SEGMENTS,
        "answer = sns.regplot(d, x='x', y='y', n_boot=10)\nfor i in d.index: plt.plot([d.x[i]] * 2, [f[i], d.y[i]])",
        "answer = d.plot.scatter('x', 'y', ax=ax); x = np.array([0, 100]); ax.plot(x, a + b * x)\n" + SEGMENTS,
        "ax.errorbar(d.x, d.y, [r.clip(0), (-r).clip(0)], fmt='o'); answer = plt.plot(np.sort(d.x), np.sort(f))",
        SCATTER + "ax.plot(d.x, f, 'r-o'); ax.axhline(d.y.mean()); ax.legend(['p']); ax.set_yscale('log')\n" + SEGMENTS,
        "answer, (ax, other) = plt.subplots(1, 2); other.scatter(d.x, r)\n" + SCATTER + LINE + SEGMENTS,
    ],
    "lines": [
        "answer = sns.lmplot(d, x='x', y='y', hue='g', ci=None)",
        "answer = sns.lmplot(d, x='x', y='y', col='g', n_boot=5)",
        SCATTER + "sns.lineplot(x=d.x, y=smf.ols('y ~ x * g', d).fit().predict(), hue=d.g)",
    ],
    "residual_plot": [
        "ax.scatter(f, r); ax.axhline(0)",
        "sns.residplot(x=f, y=d.y)",
        "ax.stem(f, r)",
        "ax.plot(f.round(2), r.round(2), '.')",
        "import seaborn.objects as so; answer = so.Plot(x=f.rename('f'), y=r.rename('r')).add(so.Dot())",
    ],
    "curve": [
        "x = np.linspace(55, 80); ax.plot(x, np.polyval(np.polyfit(d.x, d.y, 2), x))",
        "sns.regplot(d, x='x', y='y', order=2, ci=None)",
        "ax.scatter(d.x, np.polyval(np.polyfit(d.x, d.y, 2), d.x))",
    ],
    "histogram": [
        "answer = ax.hist(d.y)",
        "ax.hist(d.y, bins=range(0, 400, 10), density=True, rwidth=0.8)",
        "ax.hist(d.y, bins=[0, 100, 150, 170, 400], density=True)",
        "ax.hist(d.y, 30, histtype='step')",
        "ax.hist(d.y, 7, histtype='stepfilled', orientation='horizontal')",
        "answer = d.hist('y'); answer[0, 0].set_xlabel('y')",
        "answer = d.y.plot.hist(bins=50)",
        "sns.histplot(d, x='y', kde=True, stat='percent')",
        "sns.histplot(d, x='y', element='step')",
        "sns.histplot(d, x='y', element='step', fill=False)",
        "sns.histplot(d, x='y', hue='g', multiple='stack')",
        "sns.histplot(d, x='y', hue='g')",
        "sns.histplot(d, x='y', log_scale=True)",
        "answer = sns.displot(d, x='y', shrink=0.7)",
        "ax.stairs(*np.histogram(d.y), fill=True)",
    ],
    "boxes": [
        "answer = ax.boxplot([rows.y for _, rows in d.groupby('g')])",
        "ax.boxplot([rows.y for _, rows in d.groupby('g')], patch_artist=True, notch=True, orientation='horizontal')",
        "answer = d.boxplot('y', by='g', ax=ax)",
        "sns.boxplot(d, x='g', y='y'); sns.stripplot(d, x='g', y='y')",
        "answer = sns.catplot(d, y='g', x='y', kind='box', fill=False)",
    ],
    "bars": [
        "d.groupby('g').y.mean().plot.bar()",
        "d.groupby('g').y.mean().plot.barh()",
        "sns.barplot(d, x='g', y='y')",
    ],
}


@pytest.mark.parametrize(("name", "code"), [(name, code) for name, codes in RIGHT.items() for code in codes])
def test_any_style_earns_all_points(plots, name, code):
    figure = drawn(code)
    assert isinstance(capture(figure), Figure)
    found = mark(plots, **{name: figure})[name]
    assert (found.outcome, found.points) == ("correct", found.possible), found.message


@pytest.mark.parametrize(
    ("name", "code", "points", "words"),
    [
        ("fit_plot", SCATTER + LINE, 2, "does not show a segment for each residual"),
        ("fit_plot", SCATTER + "ax.plot(d.x, f + 8)", 1, "does not show the fitted line or a segment"),
        ("fit_plot", SCATTER + "ax.plot(d.x, d.y)\n" + SEGMENTS, 2, "does not show the fitted line"),
        ("fit_plot", SCATTER + LINE + "ax.vlines(d.x, 0, d.y)", 2, "does not show a segment"),
        ("lines", SCATTER + LINE, 1, "does not show the line of a or the line of b"),
        ("residual_plot", "ax.scatter(r, f)", 0, "wrong way round"),
        ("residual_plot", "ax.scatter(d.y, r)", 0, "against the observed values"),
        ("residual_plot", "ax.scatter(f, d.y)", 0, "shows the observed values"),
        ("residual_plot", "ax.scatter(f, -r)", 0, "signs are reversed"),
        ("residual_plot", "", 0, "is an empty figure"),
        ("residual_plot", "ax.scatter(f, r); answer = plt.close()", 0, "`plt.show()` returns nothing"),
    ],
)
def test_a_figure_that_falls_short_is_told_how(plots, name, code, points, words):
    found = mark(plots, **{name: drawn(code)})[name]
    assert found.points == pytest.approx(points) and words in found.message


def test_labels_are_a_fifth_of_the_points(plots):
    found = mark(plots, fit_plot=drawn(SCATTER + LINE + SEGMENTS + "ax.set_xlabel('x')", labels=False))["fit_plot"]
    assert (found.points, found.message) == (
        pytest.approx(2.4),
        "`fit_plot` lacks an axis label (costs 20% of the points).",
    )
    assert mark(plots, histogram=drawn("ax.hist(d.y); ax.set_xlabel('y')", labels=False))["histogram"].points == 1


def test_a_line_follows_through_from_the_students_slope(plots):
    d = sample()
    slope = np.cov(d.x, d.y)[0, 1] / np.var(d.x) * 1.5
    intercept = d.y.mean() - slope * d.x.mean()
    figure = drawn(f"f = {intercept} + {slope} * d.x\n" + SCATTER + LINE + SEGMENTS)
    found = mark(plots, slope=slope, intercept=intercept, fit_plot=figure)
    assert [found[name].points for name in ("slope", "intercept", "fit_plot")] == [0, 0.5, 1.5]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("residual_plot", "ax.scatter(f, r / r.std())"),
        ("residual_plot", "ax.hexbin(f, r)"),
        (
            "residual_plot",
            "ax.scatter(*np.meshgrid(np.linspace(f.min(), f.max(), 300), np.linspace(r.min(), r.max(), 300)))",
        ),
        ("histogram", "sns.kdeplot(d.y)"),
        ("histogram", "ax.hist(d.x)"),
        ("histogram", "ax.hist(d.y[:30], 20)"),
        ("boxes", "sns.violinplot(d, x='g', y='y')"),
        ("boxes", "sns.boxplot(d, x='g', y='x')"),
        ("bars", "sns.barplot(d, x='g', y='y', estimator='sum')"),
        ("curve", "answer = plt.figure().add_subplot(projection='3d'); answer.scatter(d.x, d.y, f)"),
        ("fit_plot", SCATTER + LINE + "ax.bar(d.x, r, 0.02, f)"),
        ("fit_plot", SCATTER + LINE + "for p in zip(d.x, d.y, f): ax.annotate('', p[:2], p[::2], arrowprops={})"),
    ],
)
def test_what_cannot_be_interpreted_is_left_to_a_person(plots, name, code):
    found = mark(plots, **{name: drawn(code)})[name]
    assert (found.outcome, found.points) == ("needs a person", None)


@settings(max_examples=15)
@given(st.integers(8, 2000), st.integers(0, 99), st.sampled_from([1e-6, 1, 1e7]), st.integers(3, 80))
def test_right_figures_of_any_data_are_right(rows, seed, scale, bins):
    d = sample(rows, seed, scale)
    codes = {name: RIGHT[name][0] for name in ("fit_plot", "residual_plot", "boxes")}
    codes["histogram"] = f"ax.hist(d.y, {bins})"
    found = mark(scheme_of(KEY, d), **{name: drawn(code, d) for name, code in codes.items()})
    assert {name: found[name].outcome for name in codes} == dict.fromkeys(codes, "correct")


@given(st.binary(max_size=400), st.binary(max_size=9))
def test_a_forged_record_is_never_right_and_never_an_error(plots, vertices, junk):
    packed = vertices[: len(vertices) // 8 * 8]
    value = Figure([DrawnPanel(packed, packed, packed + junk, (True, True), False)])
    marks = mark_submission(plots, dict.fromkeys(RIGHT, value), {})
    assert {found.outcome for found in marks} <= {"missing", "malformed", "needs a person"}


def test_figures_in_a_notebook_behave_as_in_jupyter_and_an_unclear_one_has_its_picture(tmp_path):
    start = "import pandas as pd, matplotlib.pyplot as plt\nd = pd.read_csv('d.csv')\n"
    draw = "plt.hist(d.y)\nplt.xlabel('y')\nhistogram = plt.gcf()\nplt.show()\n"
    files = {
        "key.py": "from autograder import *\n@plot()\ndef histogram(data):\n    return Histogram(data.y)",
        "handout.md": '```python\nhistogram = ...\n```\n\n```python\ngrader.check("q1")\n```',
        "solution.py": start + draw,
        "d.csv": sample().to_csv(index=False),
    }
    autograder("build", write_files(tmp_path / "a", files), "--out", tmp_path / "build")
    submissions = {
        "cells.ipynb": notebook(start, "plt.hist(d.x)", draw),
        "shown.py": start + "plt.hist(d.x)\nplt.show()\n" + draw,
        "reused.ipynb": notebook(start, draw, "grader.check('q1')", "histogram = plt.plot(d.x)"),
        "density.ipynb": notebook(start, "histogram = d.y.plot.kde()"),
    }
    results = grade(tmp_path / "build", write_files(tmp_path / "in", submissions), tmp_path / "out")
    assert {name: row["histogram"] for name, row in results.rows.items()} == {
        "cells": "1",
        "shown": "1",
        "reused": "1",
        "density": "",
    }
    assert "pending: histogram" in results["density"]["status"]
    assert sum(b"iVBORw0KGgo" in path.read_bytes() for path in (tmp_path / "out/runs").glob("*.run")) == 1
    one = write_files(tmp_path / "one", {"a.ipynb": submissions["density.ipynb"]})
    bundle = read_bundle(tmp_path / "build/autograder.zip")
    with Runner(1, Limits(), required()) as runner:
        otter = otter_results(*grade_folder(one, bundle, runner))
    assert not otter.has_catastrophic_failure() and "A person has to mark histogram" in otter.output

    write_files(tmp_path / "a", {"solution.py": start + draw.replace("d.y", "d.x")})
    assert "histogram (needs a person)" in autograder("build", tmp_path / "a", "--out", tmp_path / "b", ok=False)


def test_a_box_may_end_at_rs_hinges(cars):
    scheme = scheme_of("@plot()\ndef x():\n    return Boxes([[1, 2, 4, 8, 16, 32]])", cars)
    for (low, high), points in (((2, 16), 1), ((2.5, 14), 1), ((2, 14), None)):  # R's `fivenum`, NumPy's, neither
        axes = plt.subplots()[1]
        axes.bxp([{"q1": low, "med": 6, "q3": high, "whislo": 1, "whishi": 32, "fliers": []}])
        axes.set_ylabel("y")
        assert mark(scheme, x=axes)["x"].points == points
