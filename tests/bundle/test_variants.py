"""A data set for each student: the build, the handout, and the marks through every door."""

import json
import re
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from autograder.answers.data_file import parse_data
from autograder.authoring.build import build
from autograder.bundle.format import read_bundle
from autograder.bundle.my_data import number_of, plain_id
from autograder.errors import AssignmentError
from support.doors import by_name, gradescope, otter_run
from support.helpers import ROOT, Results, autograder, grade, mark, notebook, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

COUNT = 12
FILES = {
    # The slope's p-value is near 0.05 in about a third of the draws, and the median is the mean in another third.
    "simulate.py": """\
import numpy as np, pandas as pd
FILE = "points.csv"
def simulate(rng):
    x = np.arange(40) - 19.5
    noise = rng.normal(0, rng.uniform(5, 50), 40)
    noise -= noise.mean() + x * (x @ noise) / (x @ x)
    t = rng.choice([1, 2.0244, 3]) + rng.normal(0, 0.005)
    y = rng.uniform(100, 900) + t * x * np.sqrt(noise @ noise / 38 / (x @ x)) + noise
    return pd.DataFrame({"x": x, "y": y, "z": np.arange(40) ** rng.choice([1, 2, 3])})
""",
    "key.py": '''\
from autograder import *

@regression
def fit(data):
    return ols("y ~ x", data)

rse = fit.rse(points=2)

@number(points=3.75)
def mean(data):
    return data.y.mean()

@number(points=0.25)
def double(mean):
    return 2 * mean

@choice(options=["yes", "no"], points=0.5)
def significant(fit):
    return fit.p["x"] < 0.05

@number(points=0)
def middle(data):
    return data.z.median()

@middle.mistake
def took_the_mean(data):
    """That is the mean."""
    return data.z.mean()
''',
    "handout.md": "# A line\n\n```python\nrse = ...\nmean = ...\ndouble = ...\nsignificant = ...\nmiddle = ...\n"
    '```\n\n```python\ngrader.check("q1")\n```\n',
    "solution.py": """\
import pandas as pd, statsmodels.formula.api as smf
data = pd.read_csv("points.csv")
fit = smf.ols("y ~ x", data).fit()
rse, mean, significant, middle = fit.scale**0.5, data.y.mean(), fit.pvalues["x"] < 0.05, data.z.median()
double = 2 * mean
""",
}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("source") / "line", FILES)


@pytest.fixture(scope="module")
def out(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("variants")
    said = autograder("build", source, "--out", folder, "--variants", COUNT)
    assert f"Verified on each of {COUNT} data sets" in said and "had to be drawn again" in said
    return folder


def data_of(out, student_id):
    with zipfile.ZipFile(out / "student/tests/data_sets.bin") as archive:
        return archive.read(f"{number_of(student_id, COUNT)}/points.csv")


def typed(out, student_id, digits=12):
    """What the student with this id would type in, worked out without the package."""
    data = parse_data("points.csv", data_of(out, student_id))
    rse = np.sqrt(np.polyfit(data.x, data.y, 1, full=True)[1][0] / 38)
    return f"rse = {rse:.{digits}g}\nmean = {data.y.mean():.{digits}g}\ndouble = 2 * mean"


def id_cell(out, value):
    cells = json.loads((out / "student/line.ipynb").read_text())["cells"]
    (cell,) = (source for cell in cells if "choose_data(" in (source := "".join(cell["source"])))
    return cell.replace("student_id = ...", f"student_id = {value}")


def first_draw(seed):
    simulator = {}
    exec(FILES["simulate.py"], simulator)
    return simulator["simulate"](np.random.default_rng(seed))


def is_fair(data):
    return not 0.046 < stats.linregress(data.x, data.y).pvalue < 0.054 and data.z.median() != data.z.mean()


def test_every_data_set_is_fair_and_different(out):
    data_sets = read_bundle(out / "autograder.zip").data_sets()
    assert len(set(data_sets)) == COUNT and all(is_fair(parse_data("a.csv", content)) for content in data_sets)


def test_a_plain_build_redraws_too_and_a_mended_key_keeps_what_was_drawn(source, tmp_path):
    seed = next(seed for seed in range(99) if not is_fair(first_draw(seed)))
    assert is_fair(build(str(source), tmp_path / "fresh", seed=seed).scheme.data)

    lax = FILES["key.py"].replace('fit.p["x"] < 0.05', "True").replace("data.z.mean()", "-1")
    solution = FILES["solution.py"].replace('fit.pvalues["x"] < 0.05', "True")
    folder = write_files(tmp_path / "line", FILES | {"key.py": lax, "solution.py": solution})
    first, mended = build(str(folder), tmp_path / "out", seed=seed), build(str(source), tmp_path / "out", seed=seed)
    assert mended.bundle.data == first.bundle.data and any("In this draw" in notice for notice in mended.notices)
    assert "Students need the new student.zip" in build(str(source), tmp_path / "out", seed=seed + 1).notices[-1]


def test_the_same_seed_gives_the_same_build(source, out, tmp_path):
    build(str(source), tmp_path, variants=COUNT)
    assert all(
        (tmp_path / name).read_bytes() == (out / name).read_bytes() for name in ("student.zip", "autograder.zip")
    )


def test_a_solution_with_a_typed_answer_is_refused(tmp_path):
    folder = write_files(tmp_path / "line", FILES)
    mean = first_draw(2).y.mean()
    write_files(folder, {"solution.py": FILES["solution.py"] + f"mean = {mean}"})
    with pytest.raises(AssignmentError, match=r"(?s)In data set 1: .*compute every number and choice from the data"):
        build(str(folder), tmp_path / "out", seed=2, variants=2)


def test_subsamples_of_a_real_file_keep_its_levels_and_one_number_of_digits_serves_all(cars, tmp_path):
    built = build("car_prices", tmp_path, variants=6)
    for number in range(1, 7):
        scheme = built.bundle.scheme_of(number, built.scheme)
        data = scheme.data
        assert len(data) < len(cars) and set(data.fuelsystem) == set(cars.fuelsystem)
        x = pd.get_dummies(data[["enginesize", "horsepower", "wheelbase", "carbody"]], dtype=float)
        rss = np.sum((data.price - x @ np.linalg.lstsq(x, data.price)[0]) ** 2)
        digits, formula = scheme.digits.get("rse", 3), "price ~ enginesize + horsepower + wheelbase + carbody"
        rounded = [float(f"{np.sqrt(rss / (len(data) - k)):.{digits}g}") for k in (8, 7, 0)]
        assert [mark(scheme, formula=formula, rse=value)["rse"].points for value in rounded] == [2, 0, 0]


@given(st.text("abcXYZ019-éÉ", min_size=1).filter(lambda text: text.strip("-")), st.randoms())
def test_case_and_spaces_do_not_matter(student_id, random):
    retyped = "".join(random.choice([c.upper(), c.lower()]) + random.choice(["", " ", "\xa0"]) for c in student_id)
    assert plain_id(retyped) == plain_id(student_id) != ""


STUDENT = """
import json, os, sys
sys.modules["autograder"] = None
import otter
grader, seen = otter.Notebook(), []
rse, mean, double, significant, middle = 1, 2, 4, "yes", 3
for cell in json.loads(sys.argv[1]):
    try:
        exec(cell)
    except ValueError as error:
        print(error)
    seen.append([os.path.exists("points.csv") and open("points.csv").read(), str(grader.check("q1"))])
print(json.dumps(seen))
"""


def test_the_handout_without_this_package_never_leaves_the_wrong_data_in_place(out, tmp_path):
    zipfile.ZipFile(out / "student.zip").extractall(tmp_path)
    cells = ["", id_cell(out, "' S 1'"), "student_id = 's2'", id_cell(out, "'s2'"), id_cell(out, "...")]
    command = [sys.executable, "-c", STUDENT, json.dumps(cells)]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    files, checks = zip(*json.loads(said.splitlines()[-1]), strict=True)
    first, second = data_of(out, "s1").decode(), data_of(out, "s2").decode()
    assert files == (False, first, first, second, False) and first != second
    expected = ["Run the cell with your", "All test cases passed", "Run the cell with your", "Your id has changed"]
    assert all(words in check for words, check in zip(expected, checks, strict=False))
    assert "Type your student id in quotes" in said


def test_each_student_is_marked_on_the_data_that_their_notebook_used(out, tmp_path):
    ids = list({number_of(f"s{n}", COUNT): f"s{n}" for n in range(60) if number_of(f"s{n}", COUNT) != 1}.values())
    a, b, c, d, e, f, g, h, i, j = ids[:10]
    code = FILES["solution.py"]
    work = {  # the cells, the total, and what the staff are told
        "computed": ([id_cell(out, repr(" " + a.upper())), code], 6.5, "ok"),
        "typed": ([id_cell(out, repr(b)), typed(out, b, 5)], 6, "ok"),
        "lender": ([id_cell(out, "'pair'"), code], 6.5, "also used by sharer"),
        "sharer": ([id_cell(out, "'PAIR '"), typed(out, "pair")], 6, "also used by lender"),
        "slipped": ([id_cell(out, "'own'"), "mean = 1234.5\ndouble = 2469"], 0.125, "ok"),
        "id_by_code": (["student_id = 'decoy'", id_cell(out, f"'s' + '{c[1:]}'"), typed(out, c)], 6, "ok"),
        "name_reused": ([id_cell(out, repr(d)), typed(out, d), "student_id = 7"], 6, "ok"),
        "above_the_stub": ([f"student_id = {e!r}", id_cell(out, "..."), typed(out, e)], 6, "ok"),
        "two_ids": ([id_cell(out, repr(f)), typed(out, f), id_cell(out, repr(g))], 6, "several ids"),
        "copied": ([id_cell(out, repr(h)), typed(out, a)], 0, f"right for data set {number_of(a, COUNT)}"),
        "blank": ([id_cell(out, "..."), code], 6.5, "gives no `student_id`"),
        "old_handout": ([id_cell(out, repr(i)).replace('edition="', 'edition="0'), code], 6.5, "another build"),
    }
    files = {f"{name}.ipynb": notebook(*cells) for name, (cells, _, _) in work.items()}
    files |= {
        "script.py": f"student_id = {j!r}\n{typed(out, j)}",
        "solution.ipynb": (out / "solution.ipynb").read_bytes(),
    }
    write_files(tmp_path / "class", files)
    with zipfile.ZipFile(tmp_path / "class/erased.zip", "w") as archive:  # the whole folder, without the id
        for path in (out / "student").rglob("*"):
            archive.write(path, path.relative_to(out / "student")) if path.suffix != ".ipynb" else None
        archive.writestr("line.ipynb", notebook(id_cell(out, "''"), typed(out, a)))
        archive.writestr("points.csv", data_of(out, a))
    work |= {"script": (0, 6, "ok"), "solution": (0, 6.5, "ok"), "erased": (0, 6, "gives no `student_id`")}
    results = grade(out, tmp_path / "class", tmp_path / "results")
    assert {name: float(results[name]["total"]) for name in work} == {name: w[1] for name, w in work.items()}
    assert not {name: results[name]["status"] for name, w in work.items() if w[2] not in results[name]["status"]}
    assert "When your code ran" not in results.feedback("computed")

    said = autograder("grade", out / "autograder.zip", tmp_path / "class", "--out", tmp_path / "results")
    assert int(re.search(r"(\d+) from stored runs", said)[1]) >= len(work)
    assert Results(tmp_path / "results").rows == results.rows


def test_full_marks_on_a_friends_data_stay_out_of_the_gradebook(out, tmp_path):
    friend = number_of("s1", COUNT)
    searched = next(text for n in range(500) if number_of(text := "s2" + "." * n + "x", COUNT) == friend)
    ids = {"a_101_9001": "s1", "b_102_9002": searched, "c_103_9003": ""}
    work = {f"class/{n}_hw.ipynb": notebook(id_cell(out, repr(own)), FILES["solution.py"]) for n, own in ids.items()}
    write_files(tmp_path, work | {"book.csv": "Student,ID,SIS Login ID,HW (1)\nA,101,s1,\nB,102,s2,\nC,103,s3,\n"})
    results = grade(out, tmp_path / "class", tmp_path / "results", "--gradebook", tmp_path / "book.csv")
    assert {row["total"] for row in results.rows.values()} == {"6.5"}
    assert "but the submitter's id is s2" in results["B"]["status"] and "no student_id" in results.feedback("C")
    assert (tmp_path / "results/upload/book.csv").read_text().splitlines()[1:] == ["A,101,s1,6.5"]


def test_the_other_doors_agree_and_gradescope_flags_a_borrowed_id(out, tmp_path):
    work = notebook(id_cell(out, "'S1'"), typed(out, "s1"), typed(out, "s2").partition("\n")[0])

    def served(*sids):
        users = [{"id": n, "sid": sid, "email": f"generated{n}@example.org"} for n, sid in enumerate(sids)]
        return gradescope(out, tmp_path / "_".join(map(str, sids)), {"work.ipynb": work}, json.dumps({"users": users}))

    own, borrowed = served("s9", "s 1"), served("s9")
    run = otter_run(out, write_files(tmp_path, {"work.ipynb": work}) / "work.ipynb")
    assert own["score"] == borrowed["score"] == run["score"] == 4 and own["tests"] == run["tests"]
    assert 'the id "s1", but the submitter\'s id is s9' in by_name(borrowed)["For the staff"]["output"]
    assert [test["visibility"] for test in own["tests"] if "right for data set" in test["output"]] == ["hidden"]


def test_the_format_with_variants_stays_readable_and_is_used_only_for_them():
    bundle = read_bundle(ROOT / "tests/formats/bundle-2")
    assert (bundle.variants.number_of("ab1234"), bundle.variants.edition) == (2, "486658e6")
    scheme = bundle.scheme()
    assert [mark(bundle.scheme_of(n, scheme), mean=4)["mean"].points for n in (1, 2, 3)] == [0, 1, 0]
    manifests = [
        b.files()["files/_autograder/assignment/manifest.json"] for b in (bundle, replace(bundle, variants=None))
    ]
    assert [json.loads(manifest)["format"] for manifest in manifests] == [2, 1]
