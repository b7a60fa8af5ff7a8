"""Nothing is lost: interruptions, a full disk, a second command, and marks typed into the sheet."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from unittest.mock import Mock

import psutil
import pytest

from autograder.errors import SubmissionError
from autograder.results.run_cache import RunCache
from autograder.sandbox.jobs import Cell, Job
from support.classes import LINE
from support.helpers import Results, autograder, command, notebook, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

CLASS = {
    f"s{i:02}.ipynb": notebook(f"import time\ntime.sleep(0.1)\nn_rows = {174 + i % 2}\nn_cols = 22  # {i}")
    for i in range(24)
}
TOTALS = {f"s{i:02}": str(2 - i % 2) for i in range(24)}


def totals(results):
    return {name: row["total"] for name, row in results.rows.items()}


def wait_for(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    raise AssertionError("it never happened")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_command_resumes(build, tmp_path, stop):
    arguments = ["grade", build / "autograder.zip", write_files(tmp_path / "class", CLASS), "--out", tmp_path / "r"]
    (tmp_path / "tmp").mkdir()
    with subprocess.Popen(
        command(*arguments, "--jobs", "1"),
        env=os.environ | {"TMPDIR": str(tmp_path / "tmp")},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_for(lambda: len(list(tmp_path.glob("r/runs/*.run"))) >= 3)
        family = psutil.Process(process.pid).children(recursive=True)
        os.killpg(process.pid, stop)
        said = process.stderr.read()
    assert stop == signal.SIGKILL or "the same command goes on from there" in said
    wait_for(lambda: not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in family))
    assert not list((tmp_path / "tmp").iterdir())
    stored = len(list(tmp_path.glob("r/runs/*.run")))
    assert f"{stored} from stored runs" in autograder(*arguments)
    assert totals(Results(tmp_path / "r")) == TOTALS


def test_only_changed_runs_are_repeated_and_typed_marks_are_kept(build, tmp_path):
    folder = write_files(tmp_path / "class", dict(list(CLASS.items())[:4]))
    arguments = ["grade", build / "autograder.zip", folder, "--out", folder / "results"]
    assert "100%" in autograder(*arguments)
    sheet = folder / "results/grades.csv"
    typed = sheet.read_text() + "a mark typed by hand\n"
    sheet.write_text(typed)
    write_files(folder, {"s01.ipynb": notebook("n_rows, n_cols = 174, 22")})
    said = autograder(*arguments)
    assert "3 from stored runs" in said and "grades-edited-1.csv" in said
    assert (folder / "results/grades-edited-1.csv").read_text() == typed
    assert totals(Results(folder / "results")) == {"s00": "2", "s01": "2", "s02": "2", "s03": "1"}


def test_a_second_command_on_one_results_folder_is_refused(build, tmp_path):
    slow = write_files(tmp_path / "class", {"slow.py": "import time\ntime.sleep(25)"})
    arguments = ["grade", build / "autograder.zip", slow, "--out", tmp_path / "r"]
    with subprocess.Popen(command(*arguments)) as first:
        wait_for(lambda: psutil.Process(first.pid).children())
        said = autograder(*arguments, ok=False)
        first.kill()
    assert "Another `autograder grade` is writing" in said


@pytest.mark.parametrize("full", ["results", "scratch"])
def test_after_a_full_disk_the_same_command_finishes(build, tmp_path, full):
    (tmp_path / "disk").mkdir()
    if not shutil.which("unshare") or subprocess.run(["unshare", "-Urm", "true"]).returncode:
        pytest.skip("needs a mount namespace for a small disk")
    saving = {"s00.ipynb": notebook("open('plot', 'wb').write(bytes(10**6))\nn_rows, n_cols = 174, 22")}
    folder = write_files(tmp_path / "class", CLASS | saving)
    out, scratch = ("disk/r", tmp_path) if full == "results" else ("r", tmp_path / "disk")
    script = 'mount -t tmpfs -o size=160k none disk && ! "$@" && mount -o remount,size=50m disk && "$@"'
    arguments = command("grade", build / "autograder.zip", folder, "--out", out)
    result = subprocess.run(
        ["unshare", "-Urm", "sh", "-c", f"{script} && cp -r {out} kept", "sh", *arguments],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(scratch)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0 and "No space left on device" in result.stderr, result.stderr
    assert totals(Results(tmp_path / "kept")) == TOTALS


def test_an_error_in_the_key_leaves_its_cell_empty_and_tells_the_staff(tmp_path):
    key = shutil.copytree(LINE, tmp_path / "bundle") / "files/_autograder/assignment/key.py"
    key.write_text(key.read_text().replace("data.y.mean()", "len(5)"))
    autograder(
        "grade", tmp_path / "bundle", write_files(tmp_path / "class", {"a.py": "mean = 7.03"}), "--out", tmp_path / "r"
    )
    results = Results(tmp_path / "r")
    assert (results["a"]["mean"], results["a"]["scatter"]) == ("", "0")
    assert results["a"]["status"].startswith("key error: key.py, line ")
    assert "It is not a zero" in results.feedback("a") and "key.py" not in results.feedback("a")


def test_a_hopeless_run_is_not_repeated_and_a_damaged_one_is(tmp_path):
    runner = Mock(run=Mock(side_effect=SubmissionError("It never ends.")))
    cache = RunCache(tmp_path, "")
    cache.add(job := Job((Cell("cell 1", "x = 1"),), ("x",), ("q",), "d.csv", {"d.csv": b"1"}), runner)
    with pytest.raises(SubmissionError, match="It never ends"):
        cache.find(job)
    next(tmp_path.iterdir()).write_bytes(b"{}")
    assert cache.find(job) is None


@pytest.mark.parametrize(
    ("bundle", "submission", "cause"),
    [
        ("student.zip", "solution.ipynb", "is not an autograder.zip"),
        ("nothing.zip", "solution.ipynb", "nothing.zip does not exist"),
        ("autograder.zip", "nobody.ipynb", "nobody.ipynb does not exist"),
    ],
)
def test_a_wrong_argument_is_named(build, tmp_path, bundle, submission, cause):
    assert cause in autograder("grade", build / bundle, build / submission, "--out", tmp_path, ok=False)


def test_a_bundle_from_a_later_release_says_so(build, tmp_path):
    write_files(tmp_path, {"files/_autograder/assignment/manifest.json": json.dumps({"format": 99})})
    assert "format 99" in autograder("grade", tmp_path, build / "solution.ipynb", "--out", tmp_path / "r", ok=False)
