"""`autograder new` and `list`, on real data and against R."""

import contextlib
import json
import os
import re
import subprocess
import sys
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.datasets

from autograder.answers.data_file import read_data
from autograder.authoring.build import build
from autograder.authoring.new.derived_columns import tied_columns
from autograder.authoring.new.folder import new_assignment
from autograder.authoring.new.topics import TOPICS
from autograder.bundle.format import read_bundle
from autograder.errors import AutograderError
from autograder.testing import load
from support.helpers import ROOT, autograder, grade, losses, mark, program, scheme_of, write_files

DATASETS = Path(statsmodels.datasets.__file__).parent
R = json.loads((ROOT / "tests/oracles/new.json").read_text())
NOT_FROM_R = {"p_meaning", "f_conclusion", "identification", "residual_plot", "interpretation", "residual_reading"}


def started(folder, data, formula, **options):
    """A new assignment's key on its data, and the variables of its solution."""
    name = new_assignment(folder, data, formula, **options).files[-1]
    scheme = scheme_of((folder / "key.py").read_text(), read_data(folder / name))
    with contextlib.chdir(folder), plt.ioff(), warnings.catch_warnings(action="ignore"):
        exec(re.sub(r".*(otter|grader).*", "", (folder / "solution.py").read_text()), solved := {})
    plt.close("all")
    return scheme, {name: solved[name] for name in scheme.names}


@pytest.mark.parametrize("case", R, ids=lambda case: case["file"].partition("/")[0])
def test_on_real_data_the_key_agrees_with_r_and_with_the_solution(case, tmp_path):
    scheme, solved = started(tmp_path, DATASETS / case["file"], case["formula"])
    assert set(re.findall(r"(?m)^(\w+) = (?:\.\.\.|\"{3})", (tmp_path / "handout.md").read_text())) == set(solved)
    assert not losses(mark(scheme, **solved))
    assert set(scheme.names) - NOT_FROM_R == set(case["answers"])
    answers = case["answers"] | {"conf_int": pd.DataFrame(case["answers"]["conf_int"]).T}
    marks = mark(scheme, **answers)
    assert {name: marks[name].outcome for name in answers} == dict.fromkeys(answers, "correct")


@pytest.mark.parametrize("rounded", ["{:.4f}", "{:.3g}"])
def test_sums_of_rounded_coefficients_are_right(tmp_path, rounded):
    scheme, solved = started(tmp_path, DATASETS / "grunfeld/grunfeld.csv", "invest ~ value * firm + capital")
    b = solved["beta"].map(lambda value: float(rounded.format(value)))
    slopes = {"slope_american_steel": b["value"], "slope_westinghouse": b["value"] + b["value:firm[T.Westinghouse]"]}
    assert not losses(mark(scheme, beta=solved["beta"], effect=200 * b["capital"], **slopes))
    assert losses(mark(scheme, effect=b["capital"], slope_westinghouse=b["value:firm[T.Westinghouse]"])) == {
        "effect": "one_unit",
        "slope_westinghouse": "interaction_alone",
    }


def test_a_question_can_be_added_by_following_the_authoring_page(tmp_path):
    page = (ROOT / "docs/authoring.md").read_text().partition("## The folder")[0]
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for before, _, language, block in re.findall(r"(?ms)([^\n]*)\n\n(`{3,})(\w+)\n(.*?)^\2$", page):
        if language == "sh":
            subprocess.run(["sh", "-ec", block], cwd=tmp_path, env=environment, check=True)
        else:
            file = tmp_path / re.findall(r"`([\w/]+\.(?:py|md))`", before)[-1]
            file.write_text(f"{file.read_text() if file.exists() else ''}\n{block}")
            assert file.name != "key.py" or len(block.splitlines()) <= 10
    scheme = read_bundle(tmp_path / "homework/build/autograder.zip").scheme()
    assert (tmp_path / "homework/build/student/firms.csv").exists()
    b = np.linalg.lstsq(scheme.data[["value", "capital"]].assign(one=1), scheme.data.invest)[0]
    found = [mark(scheme, prediction=b @ [1000, 300, one])["prediction"] for one in (1, 0)]
    assert [(m.points, m.outcome) for m in found] == [(2, "correct"), (0, "known mistake")]


def workers():
    rng = np.random.default_rng(0)
    near, exper, sector = rng.integers(0, 2, 200), rng.integers(0, 40, 200), rng.choice(["a", "b", "c"], 200)
    educ = 11 + 2 * near + rng.integers(-3, 4, 200)
    lwage = 0.08 * educ + 0.04 * exper - 0.0007 * exper**2 + rng.normal(0, 0.3, 200)
    columns = {"lwage": lwage.round(3), "educ": educ, "exper": exper, "expersq": exper**2, "sector": sector}
    more = {
        "near": near,
        "firm": np.arange(200) % 25,
        "hours": rng.integers(10, 50, 200),
        "age": rng.integers(18, 65, 200),
    }
    return pd.DataFrame(columns | more | {"union": (rng.uniform(size=200) < educ / 25).astype(int)})


@pytest.mark.parametrize(
    ("formula", "options", "absent"),
    [
        (
            "lwage ~ educ + exper + expersq + sector | near + exper + expersq + sector",
            {"topics": ["all"], "cluster": "firm", "weights": "hours"},
            {"interaction", "aliased", "logit"},
        ),
        ("union ~ educ + age * sector", {"topics": ["logit", "interaction"]}, set(TOPICS) - {"logit", "interaction"}),
    ],
    ids=["wages", "union"],
)
def test_each_topic_agrees_with_statsmodels_and_with_r(tmp_path, formula, options, absent):
    program("Rscript")
    workers().to_csv(tmp_path / "workers.csv", index=False)
    made = new_assignment(tmp_path / "a", tmp_path / "workers.csv", formula, language="both", **options)
    assert set(TOPICS) - set(made.topics) == absent
    build(str(tmp_path / "a"), tmp_path / "out", language="both")  # it fails unless both solutions earn every point
    assert "lm(formula, data)" in (tmp_path / "out/student-r/a.Rmd").read_text()
    assert "lm(formula" not in (tmp_path / "out/student/a.ipynb").read_text()
    page = (tmp_path / "out/solution-r.html").read_text()
    assert "Residual standard error" in page and page.count("<img") == (5 if "plots" in made.topics else 0)


@pytest.mark.parametrize(
    ("topic", "cause"),
    [("logit", "needs a response of 0s and 1s"), ("cluster", "needs --cluster"), ("robsut", "robust +Robust standard")],
)
def test_a_topic_that_cannot_be_asked_is_refused_with_its_cause(tmp_path, topic, cause):
    with pytest.raises(AutograderError, match=cause):
        new_assignment(tmp_path, DATASETS / "engel/engel.csv", "foodexp ~ income", topics=[topic])


def test_a_stored_square_changes_along_with_its_column(tmp_path):
    (data := workers()).to_csv(tmp_path / "workers.csv", index=False)
    scheme, solved = started(tmp_path / "a", tmp_path / "workers.csv", "lwage ~ exper + expersq")
    text = " ".join((tmp_path / "a/handout.md").read_text().split())
    assert "effect" not in solved and "the same" not in text
    high, low = map(float, re.search(r"where `exper` is (\d+) than where it is (\d+)", text).groups())
    curve = np.polynomial.Polynomial.fit(data.exper, data.lwage, 2)
    assert not losses(mark(scheme, curve_change=curve(high) - curve(low), turning_point=curve.deriv().roots()[0]))


@pytest.mark.parametrize("made", ["x**2", "(x - 5)**3", "log(x)", "sqrt(x)", "1 / x", "x > 6", "x * z", "k % 3 == 0"])
def test_a_column_that_is_computed_from_others_is_found(made):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.uniform(1, 10, 80), "z": rng.normal(size=80), "k": rng.integers(0, 9, 80)})
    frame = frame.assign(close=frame.x + rng.normal(0, 0.3, 80), made=frame.eval(made).astype(float).round(4))
    ties = tied_columns(frame)
    assert ties["made"] == set(re.findall(r"\b[xzk]\b", made)) and not ties["close"]


def plants():
    rng = np.random.default_rng(0)
    soil, light = rng.choice(["sand", "Loam", "None"], 60), rng.uniform(1000, 3000, 60).round(1)
    height = (light * np.where(soil == "sand", 0.02, 0.03) + rng.normal(0, 5, 60)).round(2)
    frame = pd.DataFrame({"Höhe (cm)": height, "light.hours": light, "soil type": soil, "remark": "x"})
    frame.loc[3, "light.hours"] = frame.loc[[5, 6], "remark"] = None
    return frame


@pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")
def test_from_a_spreadsheets_export_to_grades_outside_the_checkout(tmp_path):
    write_files(tmp_path, {"My plants.csv": "Greenhouse 2;;;\n\n" + plants().to_csv(sep=";", decimal=",", index=False)})
    formula = "Höhe (cm) ~ light.hours * soil type"
    said = autograder("new", "course/week 1", "--data", "My plants.csv", "--formula", formula, cwd=tmp_path)
    assert re.search(r"light.hours +numbers from 1104 to 29\d\d.\d; 1 missing\n  soil type +3 levels", said)
    assert "autograder build 'course/week 1' --out 'course/week 1/build'" in said
    said = autograder("build", "course/week 1", "--out", "course/week 1/build", cwd=tmp_path)
    assert re.search(r"Built week 1: \d+ points.*q2 +9  beta, rse.*Verified on 60 rows", said, re.DOTALL)

    by_hand = """
import matplotlib.pyplot as plt
import numpy as np, pandas as pd, pyreadr
rows = pyreadr.read_r("My_plants.rds")[None].dropna(subset={})
n_rows, baseline = len(rows), "loam"
slope_loam, slope_sand = (
    np.polyfit(group["light.hours"], group["Höhe (cm)"], 1)[0]
    for group in (rows[rows["soil type"] == level] for level in ("Loam", "sand"))
)
"""
    out = tmp_path / "course/week 1/build"
    files = {"right.py": by_hand.format(["light.hours"]), "too_strict.py": by_hand.format(None)}
    write_files(tmp_path / "class", files | {"solution.ipynb": (out / "solution.ipynb").read_bytes()})
    results = grade(out, tmp_path / "class", tmp_path / "results")
    assert (results["right"]["total"], results["solution"]["total"]) == ("5", "20")
    assert "Give dropna a subset" in results.feedback("too_strict")


@pytest.mark.parametrize(
    ("formula", "spelled"),
    [
        ("log(h) ~ x*g + I(x^2)", "np.log(h) ~ x*g + I(x ** 2)"),
        ("h ~ (x + g)^2", "h ~ x + g + x:g"),
        ("h ~ relevel(g, ref = 'sand') + pmax(x, 2000)", "h ~ C(g, Treatment('sand')) + np.maximum(x, 2000)"),
        ("h ~ poly(x, 2) + g", "h ~ (x + I(x ** 2)) + g"),
        ("h ~ x + ifelse(x > 1500 & !(g == 'sand'), 1, 0)", "h ~ x + np.where((x > 1500) & ~(g == 'sand'), 1, 0)"),
        ("h ~ scale(x) - 1 + `class`", "h ~ 0 + I(center(x) / x.std()) + Q('class')"),
    ],
)
def test_rs_spelling_becomes_one_that_statsmodels_reads(tmp_path, formula, spelled):
    plants().set_axis(["h", "x", "g", "class"], axis=1).assign(**{"class": range(60)}).to_csv(tmp_path / "a.csv")
    new_assignment(tmp_path / "homework", tmp_path / "a.csv", formula)
    assert f'formula = "{spelled}"' in (tmp_path / "homework/handout.md").read_text()


@pytest.mark.parametrize(
    ("formula", "change", "cause"),
    [
        ("h ~ z", {}, "no column `z`.\nThe columns of a.csv are h, x, g"),
        ("g ~ x", {}, "The response `g` is not numeric"),
        ("h ~ 1", {}, "no regressor that varies"),
        ("h ~ log(x - 1500)", {}, r"has no value in \d+ rows"),
        ("h ~ x", {"x": lambda d: 2 * d.h}, "fits the data exactly"),
        ("h ~ g", {"g": [f"plant {n}" for n in range(60)]}, "Is one regressor a name or an id"),
        ("h ~ x", {"x": [*range(59), "broken"]}, "`x` holds numbers, but `broken` in row 61 is not one"),
        ("h ~ x", {"x": "2024-03-01"}, "`x` holds dates"),
        ("h ~ C(g)", {"C": 1}, "Rename the column `C`"),
    ],
)
def test_a_model_that_makes_no_assignment_is_refused_and_nothing_is_written(tmp_path, formula, change, cause):
    plants().set_axis(["h", "x", "g", "r"], axis=1).assign(**change).to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(AutograderError, match=cause):
        new_assignment(tmp_path / "homework", tmp_path / "a.csv", formula)
    assert not (tmp_path / "homework").exists()


@pytest.mark.parametrize("theirs", ["key.py", "handout.ipynb", "engel.csv", "other.rds", "simulate.py"])
def test_nothing_is_overwritten(tmp_path, theirs):
    write_files(tmp_path, {theirs: "mine"})
    with pytest.raises(AutograderError, match=f"already holds {theirs}"):
        new_assignment(tmp_path, DATASETS / "engel/engel.csv", "foodexp ~ income")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {theirs: "mine"}


def test_clean_data_may_already_lie_in_the_folder(tmp_path):
    content = (DATASETS / "engel/engel.csv").read_bytes()
    new_assignment(write_files(tmp_path, {"engel.csv": content}), tmp_path / "engel.csv", "foodexp ~ income")
    assert (tmp_path / "key.py").exists() and (tmp_path / "engel.csv").read_bytes() == content


def test_a_shipped_assignment_is_listed_and_can_be_copied(tmp_path):
    assert re.search(r"car_prices +5 questions, +34 points  What makes a car expensive\?", autograder("list"))
    autograder("new", tmp_path / "mine", "--from", "car_prices")
    assert not losses(load(tmp_path / "mine").mark(n_rows=174, n_cols=22))
    assert "or --from alone" in autograder("new", tmp_path / "other", "--formula", "y ~ x", ok=False)
