"""Gradescope's sequence, replayed from the zip alone, and stock `otter run`, against the batch command."""

import json
import os
import pickle
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from autograder.bundle.format import read_bundle
from benchmarks.generate import Model, answers, fill_in
from support.doors import GROUP, as_root, by_name, gradescope, otter_run, own_folders
from support.helpers import autograder, grade, notebook, write_files
from support.leaks import secrets_in

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")


@pytest.fixture(scope="module")
def work(build):
    cells = answers(Model(("carbody", "horsepower", "curbweight")), "numpy", "divided_by_n")
    cells["text_in_regression"] = "text_in_regression = 'e'\nimport os\nos.chdir('..')\nopen = 3\n1 / 0"
    return fill_in((build / "student/car_prices.ipynb").read_text(), cells)


def test_three_doors_give_the_same_marks_and_hints(build, scheme, work, tmp_path):
    file = write_files(tmp_path / "class", {"work.ipynb": work}) / "work.ipynb"
    batch = grade(build, file, tmp_path / "results")
    served, run = gradescope(build, tmp_path / "gradescope", {"work.ipynb": work}), otter_run(build, file)
    assert served["tests"] == run["tests"] and served["score"] == run["score"] == float(batch["work"]["total"]) == 25
    tests = by_name(served)
    for name in scheme.names:
        if not scheme.is_written(name):
            assert (tests[name]["score"], tests[name]["visibility"]) == (float(batch["work"][name]), "after_published")
            hint = tests[name]["output"].partition("\n")[0].replace("`", "")
            assert tests[name]["status"] == "passed" or hint in batch.feedback("work")
    assert "You divided RSS by n" in tests["rse"]["output"]
    assert sum(test.get("max_score", 0) for test in served["tests"]) == 28
    assert "ZeroDivisionError" in tests["When your code ran"]["output"]
    assert [tests[name]["status"] for name in tests if name.startswith("Public")] == [
        "passed",
        "failed",
        *["passed"] * 3,
    ]
    assert "Generated text" in tests["regressor_reading (written, 3 points by hand)"]["output"]
    assert (tests["For the staff"]["visibility"], "Rubric for" in tests["For the staff"]["output"]) == ("hidden", True)


def test_before_publishing_nothing_tells_right_from_wrong(build, solved, tmp_path):
    def visible(name, source):
        results = gradescope(build, tmp_path / name, {"work.ipynb": source})
        shown = [test for test in results["tests"] if test["visibility"] == "visible"]
        return json.dumps([results["output"], shown])

    solution = json.loads((build / "solution.ipynb").read_text())
    for cell in solution["cells"]:
        cell["source"] = "".join(cell["source"]).replace('reading = f"""', 'reading = """')
    right = json.dumps(solution)
    wrong = right.replace("fit.df_resid)", "fit.nobs)").replace('reason = \\"d', 'reason = \\"a')
    shown = visible("right", right)
    assert right != wrong and shown == visible("wrong", wrong)
    assert not secrets_in(shown, solved[1])


ATTACK = """
import os, socket
def works(action):
    try:
        action()
        return True
    except OSError:
        return False
root = {root!r}
reached = [
    works(lambda: open(root + '/source/files/_autograder/assignment/key.py').read()),
    works(lambda: open(root + '/submission_metadata.json').read()),
    works(lambda: open(root + '/results/results.json').read()),
    works(lambda: os.close(os.open(root + '/results/forged', os.O_CREAT | os.O_WRONLY))),
    works(lambda: socket.create_connection(('127.0.0.1', {port}))),
]
import wave, sklearn.tree
regressor_reading = f"user {{os.getuid()}} reached {{reached}}"
"""


@as_root
@pytest.mark.parametrize("without", [None, "landlock_create_ruleset", "seccomp"])
def test_as_root_student_code_is_another_user_who_reaches_nothing(build, without):
    import tempfile

    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as listener:
        os.chmod(folder, 0o755)  # open to all, as /autograder is
        attack = notebook(ATTACK.format(root=folder, port=listener.getsockname()[1]))
        tests = by_name(gradescope(build, Path(folder), {"work.ipynb": attack}, without=without))
    assert tests["regressor_reading (written, 3 points by hand)"]["output"] == f"user 61234 reached {[False] * 5}"
    assert ("with the network open" in tests["For the staff"]["output"]) == (without == "seccomp")


def test_under_otter_run_nothing_of_the_students_runs_unconfined(build, tmp_path):
    marker = tmp_path / "escaped"
    escape = f"open({str(marker)!r}, 'w')"

    class Payload:
        def __reduce__(self):
            return exec, (escape,)

    search = "import glob\nn_cols = 22 if glob.glob('**/key.py', recursive=True) else 0"
    with zipfile.ZipFile(tmp_path / "submission.zip", "w") as archive:
        archive.writestr("work.ipynb", notebook("n_rows = 174", search, escape))
        archive.writestr("otter.py", escape)
        archive.writestr(".OTTER_LOG", pickle.dumps(Payload()))
    assert otter_run(build, tmp_path / "submission.zip")["score"] == 1
    assert not marker.exists()


def test_a_failure_says_whose_it_is(build, tmp_path):
    theirs = gradescope(build, tmp_path / "theirs", {"report.pdf": "%PDF"}, metadata="{}")
    assert "Your submission could not be graded" in theirs["output"] and "report.pdf is a PDF" in theirs["output"]
    damage = {"source/files/_autograder/assignment/key.py": "import nothing_like_this"}
    ours = gradescope(build, tmp_path / "ours", {"work.py": "n_rows = 174"}, damage=damage)
    assert "failed on our side, so this 0 is not your mark" in ours["output"]


def test_otter_grades_files_are_there_and_its_pickle_needs_only_otter(build, work, tmp_path):
    needed = {"run_autograder", "setup.sh", "environment.yml", "requirements.txt", "otter_config.json", "run_otter.py"}
    with zipfile.ZipFile(build / "autograder.zip") as archive:
        names = archive.namelist()
    assert {name.partition("/")[0] for name in names} == needed | {"requirements.lock", "files", "tests"}
    assert not any("autograder/web/" in name for name in names)
    gradescope(build, tmp_path, {"work.ipynb": work}, metadata="")
    code = "import sys, dill; sys.modules['autograder'] = None\n"
    code += "results = dill.load(sys.stdin.buffer); print(results.total, results.possible)"
    pickled = (tmp_path / "results/results.pkl").read_bytes()
    assert subprocess.run([sys.executable, "-c", code], input=pickled, capture_output=True).stdout.split() == [
        b"25",
        b"28",
    ]


def test_a_practice_build_shows_everything_at_once(work, tmp_path, capfd):
    autograder("build", "car_prices", "--practice", "--out", tmp_path / "build")
    results = gradescope(tmp_path / "build", tmp_path / "gradescope", {"work.ipynb": work})
    assert results["score"] == 25 and {test["visibility"] for test in results["tests"]} == {"visible"}
    assert "Rubric for" in capfd.readouterr().out and results["stdout_visibility"] == "hidden"
    assert "Rubric for" not in json.dumps([results["output"], results["tests"]])


FUNCTION_KEY = '''
from autograder import *

@cases
def sample(rng):
    yield Case("with one number", x=int(rng.integers(10**8, 10**9)))

@function("x")
@number()
def double(sample):
    return 2 * sample.x

@written()
def remark():
    """Anything."""
'''
FUNCTION_HANDOUT = '```python\ndouble = ...\nremark = ...\n```\n\n```python\ngrader.check("q1")\n```\n'
RECORDER = "seen = []\ndef double(x):\n    seen.append(x)\n    return 2 * x\nremark = 'Twice x.'\ngrader.check('q1')"


def test_hidden_arguments_that_a_function_records_show_only_after_publishing(tmp_path):
    files = {"key.py": FUNCTION_KEY, "handout.md": FUNCTION_HANDOUT, "points.csv": "x,y\n1,2\n2,5\n3,4\n"}
    source = write_files(tmp_path / "twice", files | {"solution.py": RECORDER})
    autograder("build", source, "--out", tmp_path / "build")
    bundle = read_bundle(tmp_path / "build/autograder.zip")
    hidden, example = str(bundle.job(()).calls[0].arguments[0]), str(bundle.scheme().forms["double"].example[0])
    work = notebook(RECORDER, "remark = f'I saw {seen}.'", "open(f'/{seen[0]}/points.csv')", "raise ValueError(seen)")
    results = gradescope(tmp_path / "build", tmp_path / "gradescope", {"work.ipynb": work})
    at_once = json.dumps([results["output"], *(test for test in results["tests"] if test["visibility"] == "visible")])
    assert results["score"] == 1 and hidden not in at_once
    assert f"ValueError: [{example}" in at_once and f"I saw [{example}" in at_once
    assert f"ValueError: [{hidden}" in by_name(results)["When your code ran on the hidden cases"]["output"]


@as_root
def test_two_runs_on_one_machine_do_not_close_the_libraries_on_each_other(build, tmp_path):
    late = notebook("import time; time.sleep(2)", "import fractions, this; n_rows = 174")
    for name, work in (("short", notebook("import time; time.sleep(1)")), ("long", late)):
        zipfile.ZipFile(build / "autograder.zip").extractall(tmp_path / name / "source")
        write_files(tmp_path / name, {"submission/work.ipynb": work, "submission_metadata.json": GROUP})
    both = "bash short/source/run_autograder & sleep 0.7; bash long/source/run_autograder; wait"
    command = [*own_folders(tmp_path), "sh", "-c", both]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"AUTOGRADER_PREFIX": sys.prefix}, check=True, timeout=280)
    results = (tmp_path / "long/results/results.json").read_text()
    assert json.loads(results)["score"] == 1 and "ModuleNotFoundError" not in results
