"""Functions are called in the sandbox on hidden cases, and their results are marked outside it."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from autograder import mean_of, share_of
from support.helpers import autograder, grade, notebook, write_files

KEY = '''
import numpy as np
from scipy import stats
from autograder import *

@cases
def sample(rng):
    for n in (5, 20, 31, 200):
        x = rng.normal(size=n)
        yield Case(f"with {n} points", x=x, y=1 + 2 * x + rng.normal(size=n))

@regression
def fit(sample):
    return ols("y ~ x", {"x": sample.x, "y": sample.y})

by_hand = function("x", "y", forbid=LIBRARY_FITS)
slope = by_hand(fit.beta("x", points=4))
intercept = by_hand(fit.beta("(Intercept)", points=4))

@cases
def study(rng):
    yield Case("at 90%", n=4, level=0.9, runs=3000)
    yield Case("at 50%", n=4, level=0.5, runs=3000)

@function("n", "level", "runs")
@simulated(points=2)
def coverage(study):
    return share_of(study.level, study.runs)

@coverage.mistake
def z_for_t(study):
    """You used z."""
    return share_of(2 * stats.t.cdf(stats.norm.ppf((1 + study.level) / 2), study.n - 1) - 1, study.runs)
'''
STUBS = 'def slope(x, y):\n    """Cov / Var."""\n    ...\n\n\ndef intercept(x, y):\n    ...\n\n\ncoverage = ...'
SLOPE = "def slope(x, y):\n    return np.cov(x, y)[0, 1] / np.var(x, ddof=1)\n"
RIGHT = f"""\
import numpy as np
from scipy import stats
{SLOPE}
def intercept(x, y):
    return y.mean() - slope(x, y) * x.mean()

def coverage(n, level, runs):
    draws = np.random.default_rng().normal(size=(runs, n))
    return np.mean(abs(draws.mean(1)) <= stats.t.ppf((1 + level) / 2, n - 1) * stats.sem(draws, 1))
"""


def slope_with(line):
    return [RIGHT.replace("def slope(x, y):\n", f"def slope(x, y):\n    {line}\n")]


CHECK = "grader.check('q1')"
CLASS = {  # the cells, the points of slope, intercept and coverage, and words of the feedback
    "right": ([RIGHT], (4, 4, 2), "10 of 10"),
    "changes_its_arguments": (slope_with("x = x.copy(); y[:] = y; print(x)"), (4, 4, 2), "10 of 10"),
    "reuses_a_name": ([RIGHT, CHECK, "slope = 3.2; np = None"], (4, 4, 2), "10 of 10"),
    "mends_it_later": ([RIGHT.replace(", ddof=1", ""), CHECK, SLOPE], (4, 4, 2), "10 of 10"),
    "own_function_named_lstsq": ([RIGHT.replace("slope(", "lstsq(") + "slope = lstsq"], (4, 4, 2), "10 of 10"),
    "ddof": ([RIGHT.replace(", ddof=1", "")], (0, 4, 2), "Your slope is too large by n/(n − 1)"),
    "wrong": (slope_with("return y.mean() / 7"), (0, 2, 2), "right given your slope, so it earns 50%"),
    "raises": (
        slope_with("assert len(x) != 31, '<b>'"),
        (3, 3, 2),
        "Its result is an error: AssertionError: <b>",
    ),
    "hangs": (
        slope_with("while len(x) == 20: pass"),
        (3, 3, 2),
        "It loses points when called with 20 points",
    ),
    "crashes_at_the_check": (
        [*slope_with("len(x) == 5 and __import__('os')._exit(1)"), CHECK],
        (3, 3, 2),
        "exit code 1",
    ),
    "always_crashes": (slope_with("__import__('os').abort()"), (0, 0, 2), "slope Stopped by an error"),
    "no_return": (slope_with("print(x); return"), (0, 0, 2), "Does the function end with return?"),
    "library": (slope_with("from numpy import polyfit as f; return f(x, y, 1)[0]"), (0, 0, 2), "calls numpy.polyfit"),
    "a_number": (
        [RIGHT.replace("def intercept", "def line") + "intercept = 1.0"],
        (4, 0, 2),
        "should be a function of (x, y), but it is 1.0",
    ),
    "replaced_by_its_result": (
        [RIGHT, "slope = slope(np.arange(3), np.arange(3))", CHECK, "coverage = coverage(5, 0.5, slope.astype(int))"],
        (4, 4, 2),
        "The function was marked.",
    ),
    "abbreviated": ([RIGHT.replace("def coverage", "def cover")], (4, 4, 0), "The staff will look"),
    "renamed": ([RIGHT.replace("def coverage", "def simulate")], (4, 4, 0), "The staff will look"),
    "shares_a_local_name": (
        [
            *slope_with("return 7.0"),
            "k = slope(1, 2)",
            "def coverage(n, level, runs):\n    k = 7\n    return level / k",
        ],
        (0, 2, 0),
        "coverage",
    ),
    "one_parameter": ([RIGHT + "intercept = lambda data: 1"], (4, 0, 2), "should take the arguments (x, y)"),
    "constant": ([RIGHT + "coverage = lambda *_: 0.9"], (4, 4, 0), "returns the same whatever its arguments"),
    "z": (
        [RIGHT.replace("t.ppf((1 + level) / 2, n - 1)", "norm.ppf((1 + level) / 2)")],
        (4, 4, 0),
        "You used z.",
    ),
    "answers_above_the_stubs": ([RIGHT, STUBS], (4, 4, 2), "10 of 10"),
    "leaves_the_dots": (slope_with("...\n"), (4, 4, 2), "10 of 10"),
    "misnamed": ([RIGHT.replace("def coverage", "def Coverage")], (4, 4, 0), "coverage No answer"),
    "only_the_stub_is_called": (
        [
            RIGHT.partition("def coverage")[0],
            STUBS.replace("coverage = ...", "def coverage(*_):\n    ..."),
            "coverage(5)",
        ],
        (4, 4, 0),
        "coverage No answer",
    ),
    "built_on_a_wrong_function": (
        [
            *slope_with("return 7.0"),
            "def helper():\n    return slope(1, 2)",
            "k = []\nfor _ in 'a':\n    k.append(helper())",
            "def coverage(n, level, runs):\n    return level / k[0]",
        ],
        (0, 2, 0),
        "coverage",
    ),
    "wrong_on_its_own": (
        [*slope_with("return 7.0"), "def coverage(n, level, runs):\n    slope = 7\n    return level / slope"],
        (0, 2, 0),
        "coverage",
    ),
    "untouched": ([STUBS], (0, 0, 0), "slope No answer"),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("functions")
    handout = f"# Functions\n\n```python\n{STUBS}\n```\n\n```python\n{CHECK}\n```\n"
    files = {"key.py": KEY, "handout.md": handout, "solution.py": RIGHT, "unused.csv": "a,b\n1,2\n3,4\n"}
    autograder("build", write_files(folder / "functions", files), "--out", folder / "build")
    return folder / "build"


@pytest.fixture(scope="module")
def results(built):
    files = {f"{name}.ipynb": notebook(*cells) for name, (cells, _, _) in CLASS.items()}
    return grade(built, write_files(built.parent / "class", files), built.parent / "results", "--cell-timeout", 5)


@pytest.mark.parametrize("student", CLASS)
def test_each_case_counts_on_its_own(results, student):
    _, points, words = CLASS[student]
    assert words in results.feedback(student)
    assert points == tuple(float(results[student][name]) for name in ("slope", "intercept", "coverage"))


def test_a_misnamed_function_is_shown_to_the_staff_and_a_blank_one_is_not(results):
    assert results["misnamed"]["status"] == "review: `coverage` was not given, but `Coverage` was."
    assert results["only_the_stub_is_called"]["status"] == "ok"


def test_a_loss_that_may_come_from_calling_a_wrong_function_is_reviewed(results):
    assert results["built_on_a_wrong_function"]["status"].startswith("review: `coverage` calls `slope`, which is wrong")
    assert results["wrong_on_its_own"]["status"] == results["wrong"]["status"] == "ok"
    assert results["shares_a_local_name"]["status"] == "ok"
    assert results["library"]["status"].startswith("review: `intercept` calls `slope`")


def test_a_stopped_call_is_shown_to_the_staff(results):
    assert results["hangs"]["status"].startswith("review: a call of slope: It ran past the limit of 0.5 seconds")


@pytest.mark.parametrize(
    ("student", "words"),
    [
        ("ddof", "right form"),
        ("library", "`slope` calls `numpy.polyfit`"),
        ("no_return", "`slope` was tried on an example. Its result is `None`"),
    ],
)
def test_the_public_check_tries_an_example(built, student, words):
    code = f"{CLASS[student][0][0]}\nimport otter\nprint(otter.Notebook().check('q1'))"
    said = subprocess.run([sys.executable, "-c", code], cwd=built / "student", capture_output=True, text=True)
    assert words in said.stdout, said.stderr


@settings(max_examples=40)
@given(st.floats(0, 1), st.integers(100, 20_000))
def test_a_right_simulation_all_but_never_misses(chance, draws):
    low, _, high = share_of(chance, draws)
    law = stats.binom(draws, chance)
    assert law.cdf(np.floor(low * draws)) + law.sf(np.floor(high * draws)) <= 2.1e-8
    assert high - low <= 12 * np.sqrt(0.25 / draws)


def test_a_mean_of_skewed_draws_falls_in_its_range():
    low, _, high = mean_of(1, 1, 500)
    law = stats.gamma(500, scale=1 / 500)  # the mean of 500 exponential draws
    assert 0 < law.cdf(low) + law.sf(high) < 1e-8
