"""An instructor's own material: what is handed out, what is refused, and what is never overwritten."""

import base64
import io
import json
import re
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

from autograder.authoring.build import build
from autograder.authoring.handout import read_handout
from autograder.authoring.material import used_files
from autograder.authoring.output import write_build
from autograder.authoring.sources import find_sources
from autograder.bundle.format import read_bundle
from autograder.errors import AssignmentError
from autograder.files import zip_bytes
from support.helpers import ROOT, grade, write_files
from support.line_assignment import HANDOUT, KEY, SOLUTION

PICTURE = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)
RNG = np.random.default_rng(0)
POINTS = pd.DataFrame({"x": np.arange(30), "y": (np.arange(30) + RNG.normal(0, 5, 30)).round(2)})
LINE = {"key.py": KEY, "handout.md": HANDOUT, "solution.py": SOLUTION, "points.csv": POINTS.to_csv(index=False)}
STUBS = [("code", "rse = ...\nmean = ..."), ("code", 'grader.check("q1")')]


def notebook(*cells):
    """Each cell is its type, its source and, optionally, further fields."""
    blank = {"code": {"outputs": [], "execution_count": None}}
    cells = [
        {"cell_type": kind, "source": source, "metadata": {}, **blank.get(kind, {}), **(more[0] if more else {})}
        for kind, source, *more in cells
    ]
    return json.dumps({"cells": cells, "metadata": {"otter": {"tests": "SECRET"}}, "nbformat": 4, "nbformat_minor": 4})


@pytest.mark.parametrize(
    "cell",
    [
        ("code", "fit = smf.ols('y ~ x', data).fit() # SOLUTION"),
        ("code", "def f(x):\n    # BEGIN SOLUTION NO PROMPT\n    return x\n    # END SOLUTION"),
        ("code", "# HIDDEN\nround(rse, 2) == 4.5"),
        ("code", "## Hidden Test ##\nrse"),
        ("code", '""" # BEGIN TEST CONFIG\nhidden: true\n""" # END TEST CONFIG'),
        ("raw", "# BEGIN TESTS"),
        ("raw", "# begin solution"),
        ("markdown", "**SOLUTION:** The slope is positive."),
        ("code", "### BEGIN HIDDEN TESTS\nassert rse < 5\n### END HIDDEN TESTS"),
        ("markdown", "=== BEGIN MARK SCHEME ===\nOne point\n=== END MARK SCHEME ==="),
        ("markdown", "The slope is positive.", {"metadata": {"nbgrader": {"solution": True, "grade": True}}}),
        ("code", "assert rse == 4.5", {"metadata": {"nbgrader": {"solution": False, "grade": True}}}),
    ],
    ids=lambda cell: cell[1][:30],
)
def test_a_master_notebook_is_refused(tmp_path, cell):
    write_files(tmp_path, {"handout.ipynb": notebook(("markdown", "# A line"), cell, *STUBS)})
    with pytest.raises(AssignmentError, match=r"handout.ipynb, cell 2\b.*Students would get all of it"):
        read_handout(tmp_path / "handout.ipynb", "line")


def test_ordinary_talk_of_solutions_and_tests_is_no_marker(tmp_path):
    prose = "# Solution\n\n## TEST\n\n## Begin test of the slope\n\nSee the [hints](#solution).\n\n"
    prose += "```python\nx = 1  # solution\n```\n"
    write_files(tmp_path, {"handout.md": prose + HANDOUT})
    assert read_handout(tmp_path / "handout.md", "line").questions[0].answers == ("rse", "mean")


def test_each_answer_has_the_text_that_leads_up_to_it(tmp_path):
    fence = "```python\n{}\n```".format
    parts = [
        "# Title",
        "An introduction.",
        "## One",
        "Fit it.",
        fence("# the model\nformula = 'y ~ x'"),
        fence("a = ..."),
    ]
    parts += [fence("b = ..."), "Now predict.<!-- 42 -->", fence("c = ..."), fence('grader.check("q1")')]
    write_files(tmp_path, {"handout.md": "\n\n".join(parts)})
    first = "\n\n".join(parts[2:5])
    assert read_handout(tmp_path / "handout.md", "x").prompts == {"a": first, "b": first, "c": "Now predict."}


def handed_out(folder, text, files):
    sources = find_sources(str(write_files(folder, LINE | {"handout.md": text + "\n\n" + HANDOUT} | files)))
    return set(used_files(sources, read_handout(sources.handout, "line")))


def test_a_file_that_the_solution_saves_is_not_handed_out(tmp_path):
    files = LINE | {"handout.md": "Read `notes.txt`, and save yours as `answers.csv`.\n\n" + HANDOUT}
    files |= {"solution.py": SOLUTION + "data.to_csv('answers.csv')", "answers.csv": "rse\n4.5", "notes.txt": "Notes"}
    sources = find_sources(str(write_files(tmp_path / "line", files)))
    assert set(used_files(sources, read_handout(sources.handout, "line"))) == {"notes.txt"}


def test_r_code_stays_in_a_handout_that_is_for_python_alone(tmp_path):
    write_files(tmp_path, {"handout.md": "In R it is:\n\n```r\nsigma(fit)\n```\n\n" + HANDOUT})
    shown = [str(read_handout(tmp_path / "handout.md", "line", with_r=with_r).cells) for with_r in (False, True)]
    assert ["sigma(fit)" in cells for cells in shown] == [True, False]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("![A plot](img/my%20plot.png)", {"img/my plot.png"}),
        ('<img src="./img/my plot.png" width=200>', {"img/my plot.png"}),
        ("Read notes.pdf.", {"notes.pdf"}),
        ('```python\npd.read_csv(Path("more") / "cars.csv")\n```', {"more/cars.csv"}),
        ("```python\nfrom tools.plots import draw\n```", {"tools/__init__.py", "tools/plots.py", "more/cars.csv"}),
        ("<!-- notes.pdf --> See old_notes.pdf, `![a](b.png)` and ![logo](https://example.org/logo.png)", set()),
        ("Your key.py is like solution.py or solution.pdf. Hand in hw.ipynb or build/student/notes.pdf", set()),
    ],
)
def test_only_what_the_handout_uses_is_handed_out(tmp_path, text, expected):
    names = "img/my plot.png,notes.pdf,solution.pdf,hw.ipynb,more/cars.csv,tools/__init__.py,build/student/notes.pdf"
    files = dict.fromkeys([*names.split(","), "build/autograder.zip"], "")
    assert handed_out(tmp_path, text, files | {"tools/plots.py": 'open("more/cars.csv")  # notes.pdf'}) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("![A plot](../plot.png)", r"handout.md, line 1: the picture ../plot.png is not in"),
        ("```python\nimport tools\n```", r"tools.py, line 1: `# SOLUTION` marks a solution"),
        ("Hand in hw.py.", r"hw.py, line 3: this sets the answer `rse`"),
    ],
)
def test_a_missing_picture_and_a_helper_with_solutions_are_refused(tmp_path, text, cause):
    with pytest.raises(AssignmentError, match=cause):
        handed_out(
            tmp_path / "line", text, {"../plot.png": PICTURE, "hw.py": SOLUTION, "tools.py": "x = 1  # SOLUTION"}
        )


@pytest.fixture(scope="module")
def rich(tmp_path_factory):
    """A notebook with outputs, two pictures, a helper module and two data files."""
    folder = tmp_path_factory.mktemp("course") / "rich"
    pasted = {"attachments": {"pasted.png": {"image/png": base64.b64encode(PICTURE).decode()}}}
    ran = {"outputs": [{"output_type": "stream", "name": "stdout", "text": "SECRET"}], "metadata": {"a": "SECRET"}}
    handout = notebook(
        ("markdown", "# Two files\n\nFind $\\hat\\sigma$. ![](attachment:pasted.png) ![](img/line.png)", pasted),
        ("code", "import pandas as pd, tools\nmore, data = pd.read_csv('more.csv'), pd.read_csv('points.csv')", ran),
        *STUBS,
    )
    key = KEY.replace("@number", 'more = data_file("more.csv")\n\n@number').replace("mean(data)", "mean(more)")
    solution = SOLUTION.replace("mean = data.y.mean()", "import tools\nmean = tools.average(pd.read_csv('more.csv').y)")
    files = {
        "handout.ipynb": handout,
        "key.py": key.replace("return data.y.mean()", '"""SECRET hint."""\n    return more.y.mean()'),
        "solution.py": solution + "print('rows:', len(data))\ndata.plot('x', 'y')\ndata.head(2)\n",
        "points.csv": LINE["points.csv"],
        "more.csv": "x,y\n1,10\n2,15\n",
        "answers.csv": "name,value\nSECRET,1\n",
        "tools.py": "def average(values):\n    return sum(values) / len(values)\n",
        "img/line.png": PICTURE,
    }
    build(str(write_files(folder, files)), folder / "build")
    return folder / "build"


def test_students_get_all_that_the_handout_uses_and_nothing_secret(rich):
    with zipfile.ZipFile(rich / "student.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert {"points.csv", "more.csv", "tools.py", "img/line.png"} < set(files)
    assert not [name for name, content in files.items() if b"SECRET" in content]
    assert "pasted.png" in json.loads(files["rich.ipynb"])["cells"][0]["attachments"]


def test_a_notebook_handed_in_alone_is_graded_with_the_other_files(rich, tmp_path):
    assert grade(rich, rich / "solution.ipynb", tmp_path)["solution"]["total"] == "3"
    assert read_bundle(rich / "autograder.zip").prompts["mean"].startswith("# Two files\n\nFind")


def test_the_solutions_page_has_the_questions_outputs_and_answers_and_stands_alone(rich):
    page = (rich / "solution.html").read_text()
    parts = ["<h1>Two files", "<math", "mean = tools.average(", "rows: 30", 'class="dataframe"', "<code>mean", "12.5"]
    assert re.search(".*".join(map(re.escape, parts)), page, re.DOTALL)
    assert re.findall(r'src="([^,"]*)', page) == ["data:image/png;base64"] * 3
    assert "SECRET" not in page


def test_a_raw_file_is_handed_out_as_it_is_and_its_clean_copy_is_not(tmp_path):
    raw = "Survey of 2020\n\n" + POINTS.to_csv(sep=";", decimal=",", index=False) + "30;-999\n"
    solution = SOLUTION.replace('"points.csv")', '"survey.csv", sep=";", decimal=",", skiprows=2).query("y != -999")')
    files = {"handout.md": "Clean `survey.csv`.\n\n" + HANDOUT, "key.py": KEY + 'raw_file = "survey.csv"\n'}
    folder = write_files(tmp_path / "raw", LINE | files | {"survey.csv": raw, "solution.py": solution})
    built = build(str(folder), out := tmp_path / "out")
    assert [path.name for path in (out / "student").glob("*.csv")] == ["survey.csv"]
    assert (out / "student/survey.csv").read_text() == raw
    assert list(built.bundle.job(()).files) == ["survey.csv"]
    assert pd.read_csv(out / "student/tests/outline.csv").merge(POINTS.astype(float)).empty
    check = solution + "import otter\nassert otter.Notebook().check('q1', global_env=globals()).passed_all"
    subprocess.run([sys.executable, "-c", check], cwd=out / "student", check=True, capture_output=True)


def test_a_file_that_no_build_wrote_is_never_overwritten(tmp_path):
    write_files(tmp_path, {"solution.ipynb": "mine"})
    with pytest.raises(FileExistsError, match=r"would overwrite .*solution.ipynb"):
        write_build(tmp_path, {"student.zip": b"new", "solution.ipynb": b"new"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"solution.ipynb": "mine"}


def test_a_build_of_the_first_release_is_replaced_and_only_edited_files_are_kept(tmp_path):
    student = dict.fromkeys(["line.ipynb", "tests/checks.zip", "tests/q9.py"], b"old")
    released = ROOT / "tests/formats/bundle-1"
    bundle = {path.relative_to(released).as_posix(): path.read_bytes() for path in released.rglob("*.*")}
    old = {"autograder.zip": zip_bytes(bundle), "student.zip": zip_bytes(student), "solution.ipynb": b"new"}
    write_files(tmp_path, old | {f"student/{name}": content for name, content in student.items()})
    write_files(tmp_path, {"student/line.ipynb": "tried out", "student/notes.txt": "mine"})
    new = dict.fromkeys([*old, "student/line.ipynb", "student/tests/checks.zip"], b"new")
    (notice,) = write_build(tmp_path, new)
    found = {path.relative_to(tmp_path).as_posix(): path.read_bytes() for path in tmp_path.rglob("[!.]*.*")}
    assert found == new | {"student/line-edited-1.ipynb": b"tried out", "student/notes.txt": b"mine"}
    assert "kept as line-edited-1.ipynb" in notice


def test_variants_of_a_panel_hold_whole_units(tmp_path):
    panel = pd.DataFrame([(city, year) for city in range(30) for year in (1982, 1987)], columns=["city", "year"])
    panel = panel.assign(x=RNG.normal(size=60), y=lambda rows: rows.x + rows.city / 9 + RNG.normal(size=60))
    files = {
        "key.py": KEY.replace("y ~ x", "y ~ x + C(city)"),
        "solution.py": SOLUTION.replace("y ~ x", "y ~ x + C(city)"),
        "points.csv": panel.to_csv(index=False),
    }
    built = build(str(write_files(tmp_path / "panel", LINE | files)), tmp_path / "out", variants=3)
    drawn = [pd.read_csv(io.BytesIO(content)).city.value_counts() for content in built.bundle.data_sets()]
    assert all(set(rows) == {2} and len(rows) == 21 for rows in drawn)
    assert len({frozenset(rows.index) for rows in drawn}) == 3
