"""What a build verifies, and what it writes."""

import re
import zipfile

import nbformat
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from autograder.authoring import build as steps
from autograder.bundle.format import read_bundle
from autograder.errors import AssignmentError, AutograderError
from autograder.key.load import load_key
from support.helpers import ROOT, autograder, mark, write_files
from support.line_assignment import HANDOUT, KEY, SOLUTION


def assignment(folder, rows=30, **changes):
    rng = np.random.default_rng(1)
    data = pd.DataFrame({"x": np.arange(rows), "y": np.arange(rows) + rng.normal(0, 30, rows)})
    files = {"key.py": KEY, "handout.md": HANDOUT, "solution.py": SOLUTION, "points.csv": data.to_csv(index=False)}
    for name, (old, new) in changes.items():
        (file,) = (file for file in files if file.startswith(name))
        files[file] = files[file].replace(old, new) if old else files[file] + new
    return write_files(folder / "line", files)


def mistake(value):
    return f'\n@mean.mistake\ndef slip(data):\n    """A hint."""\n    return {value}\n'


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (
            {"solution": ("** 0.5", "")},
            r"does not earn every automatic point.*\n  rse \(known mistake\): That is the residual",
        ),
        ({"solution": ("data.y", "data.z")}, r"solution.py, line 4: AttributeError"),
        (
            {"handout": ("", "\n```python\n" + SOLUTION + "```")},
            r"handout.md, line 15: the untouched handout earns points for `rse`",
        ),
        ({"handout": ("mean = ...", "")}, r"line 10: the key declares `mean`, but the handout has no `mean = ...`"),
        ({"handout": ("mean = ...", "mean = ...\nmode = ...")}, r"asks for `mode`, which the key does not declare"),
        ({"handout": ('grader.check("q1")', "")}, r"no `grader.check.*` comes after `rse = ...`"),
        (
            {"key": ("data.y.mean", "data.z.mean")},
            r"key.py, line 11: `mean` raised AttributeError.*\n.*`data` are x, y",
        ),
        ({"key": ("(data):\n    return data.y.mean()", "(fit):\n    return fit.ssr")}, r"line 11: .*\n.*mean `rss`"),
        ({"handout": ("mean = ...", 'mean = ...\nprint(grader.check("q0"))')}, r"line 6: .* has to start its line"),
        (
            {"key": ("@number()", "@number(above=1000)")},
            r"fails the public check of q1: `mean` is .* cannot be below 1000",
        ),
        ({"key": ("", mistake("data.z"))}, r"key.py, line 16: `slip` raised AttributeError"),
        ({"key": ("", mistake("[1, 2]"))}, r"key.py, line 13: the mistake `slip` is no possible `mean`"),
        ({"key": ("", "@mean.also\ndef other(data):\n    return data.z")}, r"`other` raised AttributeError"),
        ({"key": ('ols("y ~ x", data)', "data")}, r"should return `ols\(formula, data\)`, not a DataFrame"),
        ({"points": (",", " ")}, r"points.csv reads as 30 rows and 1 columns.*commas, semicolons or tabs"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_a_faulty_assignment_fails_with_its_cause_and_writes_nothing(tmp_path, changes, cause):
    with pytest.raises(AutograderError, match=cause):
        steps.build(str(assignment(tmp_path, **changes)), tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("addition", "cause"),
    [
        ("def broken(:", "key.py, line 12: SyntaxError"),
        ("@number()\ndef a(b): pass", "`a` takes `b`, which is neither `data` nor"),
        ("@number()\ndef a(b): pass\n@given\ndef b(a): pass", "in a circle"),
        ("@mean.mistake\ndef a(): pass", "key.py, line 12: The mistake `a` needs a docstring"),
        ("@number(points=-1)\ndef a(): pass", "the points of `a`"),
        ("@number()\ndef total(): pass", "the name `total` is taken"),
        ("@maen.mistake\ndef a(): pass", "line 12: NameError: name 'maen' is not defined. Did you mean `mean`?"),
        ("@number\ndef a(): pass", "Write the brackets"),
        ("a = fit.aic", "`a` is a method that was not called"),
        ("a = regressor_choice('y ~ x')", "takes the answer that `model_choice` declares"),
        ("follow_through = 50", "a share between 0 and 1"),
        ("ci = fit.conf_int(level=95)", "a probability, such as 0.95"),
    ],
)
def test_a_faulty_key_is_refused_with_its_cause(addition, cause):
    with pytest.raises(AssignmentError, match=re.escape(cause)):
        load_key(KEY + addition)


def test_a_mistake_that_equals_the_truth_is_dropped_with_a_notice(tmp_path):
    said = autograder("build", assignment(tmp_path, key=("", mistake("data.y.sum() / 30"))), "--out", tmp_path / "out")
    assert "The mistake `slip` gives the true `mean` on this data, and is dropped." in said


def test_a_mistake_that_rounds_to_the_truth_makes_everyone_ask_for_more_digits(tmp_path):
    folder, out = assignment(tmp_path, rows=1338), tmp_path / "out"
    plain = ("rse = fit.rse(points=2)", "@number(points=2)\ndef rse(fit):\n    return fit.rse")
    steps.build(str(assignment(tmp_path / "earlier", rows=1338, key=plain)), out)
    said = autograder("build", folder, "--out", out)
    assert "asks for `rse` to 4 significant digits" in said and "more digits than the last build" in said
    assert "Give `rse` to at least 4 significant digits." in (out / "student/line.ipynb").read_text()
    scheme = read_bundle(out / "autograder.zip").scheme()
    rss = np.polyfit(scheme.data.x, scheme.data.y, 1, full=True)[1][0]
    truth, wrong = np.sqrt(rss / 1336), np.sqrt(rss / 1338)
    assert round(truth, 1) == round(wrong, 1)
    found = [mark(scheme, rse=value)["rse"] for value in (round(truth, 2), round(truth, 1), round(wrong, 2))]
    assert [(m.points, m.mistake) for m in found] == [(2, None), (0, "rounded_too_far"), (0, "divided_by_n")]


def test_only_a_choice_near_its_threshold_is_said_to_sit_on_an_edge(tmp_path):
    data = pd.read_csv(assignment(tmp_path) / "points.csv")
    p = stats.linregress(data.x, data.y).pvalue
    levels = {"near": 1.003 * p, "clear": 1.05 * p}
    key = 'p = fit.partial_p("x")\n' + "".join(
        f'@choice(options=["yes", "no"])\ndef {name}(p):\n    return p < {level}\n' for name, level in levels.items()
    )
    stubs, solved = "p = ...\nnear = ...\nclear = ...\nmean =", f"p, near, clear = {p}, True, True"
    folder = assignment(tmp_path, key=("", key), handout=("mean =", stubs), solution=("", solved))
    notices = " ".join(steps.build(str(folder), tmp_path / "out").notices)
    assert re.findall(r"`(\w+)` sits on an edge", notices) == ["near"]


def test_the_outputs_are_whole_and_the_same_every_time(build, tmp_path):
    autograder("build", ROOT / "assignments/car_prices", "--out", tmp_path)
    for name in ("student.zip", "autograder.zip", "solution.ipynb"):
        assert (tmp_path / name).read_bytes() == (build / name).read_bytes()
    with zipfile.ZipFile(build / "student.zip") as archive:
        assert all(archive.read(name) == (build / "student" / name).read_bytes() for name in archive.namelist())
    assert not [name for name in zipfile.ZipFile(build / "autograder.zip").namelist() if "solution" in name]
    handout = nbformat.read(build / "student/car_prices.ipynb", 4)
    nbformat.validate(handout)
    terms = [
        before.source
        for before, cell in zip(handout.cells, handout.cells[1:], strict=False)
        if cell.source.startswith("grader.check")
    ]
    assert [text.split(":")[0] for text in terms] == [f"**{points} points" for points in (2, 3, 12, 11, 6)]


def test_other_data_is_handed_out_under_the_same_name(shared, course_build):
    assert (course_build / "student/car_prices.rds").read_bytes() == (shared / "data/car_prices.rds").read_bytes()


def test_the_shipped_data_is_as_documented(cars):
    assert cars.shape == (174, 22) and cars.notna().all(axis=None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["no_such_assignment"], "neither a folder nor a shipped assignment (car_prices"),
        (["car_prices", "--data", "missing.rds"], "No such file or directory (missing.rds)"),
        (["car_prices", "--data", "text.csv"], "text.csv has no column `carbody` or"),
        (["car_prices", "--data", "text.rds"], "cannot be read as one table"),
    ],
)
def test_a_wrong_argument_is_named(tmp_path, arguments, cause):
    write_files(tmp_path, dict.fromkeys(["text.csv", "text.rds"], "a,price\n1,2\n"))
    assert cause in autograder("build", *arguments, "--out", "out", ok=False, cwd=tmp_path)
