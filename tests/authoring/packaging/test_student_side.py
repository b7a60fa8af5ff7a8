"""The handout under stock Otter, in a Python that cannot import this package."""

import io
import json
import os
import subprocess
import sys
import zipfile

import pytest

from benchmarks.generate import Model, answers, fill_in
from support.helpers import ROOT, grade, write_files
from support.leaks import secrets_in

START = """
import sys
sys.modules["autograder"] = None
import json, otter, pyreadr, statsmodels.formula.api as smf
grader = otter.Notebook()
formula = "price ~ horsepower + stroke + carbody"
fit = smf.ols(formula, pyreadr.read_r("car_prices.rds")[None]).fit()
data = pyreadr.read_r("car_prices.rds")[None].eval("per_pound = horsepower / curbweight")
own_formula = "price ~ per_pound + stroke + carbody"
own = smf.ols(own_formula, data).fit()
right = dict(formula=formula, beta=fit.params, rse=1.5, r_squared=0.5, conf_int=fit.conf_int(), f_statistic=2.5)
"""
CHECKS = {  # the question, its values, and what the check says
    "unanswered": ("q1", "dict(n_rows=...)", "`n_rows` is not answered yet."),
    "shape": ("q1", "dict(n_rows=(174, 22), n_cols=22)", "should be one number, but it is a collection of 2 values"),
    "uncalled": ("q3", "right | dict(conf_int=fit.conf_int)", "a function or method that was not called"),
    "percent": ("q3", "right | dict(r_squared=84)", "`r_squared` is 84, but it cannot be above 1. Is it a percentage"),
    "interval": ("q3", "right | dict(conf_int=fit.conf_int() + 1e6)", "excludes its estimate in `beta`"),
    "printed_zero": ("q3", "right | dict(conf_int=fit.conf_int().clip(lower=0))", "Where `summary()` prints 0.000"),
    "no_intercept": ("q3", "right | dict(beta=fit.params[1:])", "`beta` has no row for the intercept"),
    "no_column": ("q3", "right | dict(formula='price ~ weight')", "no column `weight`. Did you mean `curbweight`?"),
    "own_column": ("q3", "right | dict(formula='log_price ~ stroke')", "write its transform in the formula"),
    "own_frame": (
        "q3",
        "right | dict(formula=own_formula, beta=own.params, conf_int=own.conf_int(), data=data)",
        "passed!",
    ),
    "near_name": ("q1", "dict(n_rows=174, n_colls=22)", "You have `n_colls`"),
    "refused": ("q3", "right | dict(formula='price ~ bs(stroke, 3)')", "is not allowed in a formula"),
    "too_small": ("q3", "right | dict(formula='price ~ carbody')", "has 1 regressor, and the task asks for 3"),
    "stranger": ("q2", "dict(numeric_columns=['prize'])", "holds the text 'prize', which is no column"),
    "option": ("q5", "dict(seat_heating_reason='e')", 'should be one of "a", "b", "c", "d"'),
    "blank_text": ("q5", "dict(seat_heating_explanation='\\n...\\n')", "`seat_heating_explanation` is not answered"),
    "regressor": ("q4", "right | dict(regressor='citympg')", "should be a regressor with a term of its own"),
    "wrong_but_well_formed": (
        "q3",
        "right",
        "All test cases passed!\nq3 message: Your answers have the right form. This does not show",
    ),
}


@pytest.fixture
def folder(build, tmp_path):
    zipfile.ZipFile(build / "student.zip").extractall(tmp_path / "student")
    return tmp_path / "student"


@pytest.fixture(scope="module")
def said(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("student")
    zipfile.ZipFile(build / "student.zip").extractall(folder)
    calls = ", ".join(
        f"{name!r}: str(grader.check({question!r}, {values}))" for name, (question, values, _) in CHECKS.items()
    )
    code = f"{START}\nprint(json.dumps({{{calls}}}))"
    return json.loads(subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, check=True).stdout)


@pytest.mark.parametrize("case", CHECKS)
def test_a_public_check_answers_in_plain_words(said, case):
    assert CHECKS[case][2] in said[case]


def worked(folder):
    handout = folder / "car_prices.ipynb"
    cells = answers(Model(("carbody", "horsepower", "curbweight")), "formula", "adjusted")
    handout.write_text(fill_in(handout.read_text(), cells))
    return handout


def test_stock_otter_check(folder):
    def otter_check():
        arguments = [sys.executable, "-m", "otter", "check", "car_prices.ipynb"]
        return subprocess.run(arguments, cwd=folder, capture_output=True, text=True, check=True).stdout

    assert "`beta` is not answered yet." in otter_check()
    worked(folder)
    assert "All tests passed" in otter_check()


def test_the_export_the_notebook_and_a_script_get_the_same_marks(build, folder, tmp_path):
    notebook = worked(folder)
    (folder / "an earlier copy.ipynb").write_bytes(notebook.read_bytes())

    def jupyter(*arguments):
        environment = os.environ | {"JPY_SESSION_NAME": str(notebook)}
        subprocess.run([sys.executable, "-m", *arguments], cwd=folder, env=environment, check=True, capture_output=True)

    (tmp_path / "class").mkdir()
    jupyter("nbconvert", "--to", "notebook", "--execute", notebook.name, "--output", tmp_path / "executed")
    jupyter("nbconvert", "--to", "python", notebook.name, "--output", tmp_path / "class/converted")
    jupyter("jupytext", "--to", "py:percent", notebook.name, "--output", tmp_path / "class/percent.py")
    files = {
        "exported.zip": (folder / "submission.zip").read_bytes(),
        "bare.ipynb": (tmp_path / "executed.ipynb").read_bytes(),
    }
    results = grade(build, write_files(tmp_path / "class", files), tmp_path / "results")
    shown = files["bare.ipynb"].decode()
    assert shown.count(" is ready.</strong> Your answers have the right form.") == 5
    assert [(row["total"], row["r_squared"]) for row in results.rows.values()] == [("26", "0")] * 4
    assert not any("When your code ran" in results.feedback(student) for student in results.rows)


def unpacked(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            yield from unpacked(archive.read(name)) if name.endswith(".zip") else [archive.read(name)]


def test_nothing_that_students_receive_holds_an_answer_or_the_key(build, solved):
    results, values = solved
    received = [content.decode(errors="ignore") for content in unpacked((build / "student.zip").read_bytes())]
    assert len(received) > 15 and not secrets_in("\n".join(received), values)
    # The search does find what is there.
    assert len(secrets_in(results.feedback("solution"), values)) > 20
    assert secrets_in((ROOT / "assignments/car_prices/key.py").read_text(), values)
