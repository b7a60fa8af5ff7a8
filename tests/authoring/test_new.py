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
from autograder.authoring.new.folder import new_assignment
from autograder.bundle.format import read_bundle
from autograder.errors import AutograderError
from autograder.testing import load
from support.helpers import ROOT, autograder, grade, losses, mark, scheme_of, write_files

DATASETS = Path(statsmodels.datasets.__file__).parent
R = json.loads((ROOT / "tests/oracles/new.json").read_text())
NOT_FROM_R = {"p_meaning", "f_conclusion", "identification", "residual_plot", "interpretation", "residual_reading"}


def started(folder, data, formula):
    """A new assignment's key on its data, and the variables of its solution."""
    name = new_assignment(folder, data, formula).files[-1]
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
    assert [(m.points, m.mistake) for m in found] == [(2, None), (0, "intercept_forgotten")]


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
