"""A results folder keeps its class and its settings, and no command destroys what another made."""

import random
import shutil
import signal
import sqlite3
import subprocess
import sys

import pytest

from autograder.errors import AutograderError
from autograder.sandbox.confinement import Confinement
from support.classes import LINE, READING, RIGHT, WRONG, Desk, column
from support.helpers import Results, autograder, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

CANVAS = {"one_1_11_hw.ipynb": RIGHT, "two_LATE_2_12_hw.ipynb": READING, "three_3_13_hw.ipynb": WRONG}
BOOK = "Student,ID,SIS Login ID,HW (9)\nPoints Possible,,,7\n" + "".join(f"S{n},{n},s{n},\n" for n in range(1, 5))


@pytest.fixture
def desk(tmp_path, tmp_path_factory):
    return Desk(LINE, tmp_path, tmp_path_factory)


def snapshot(folder):
    return {
        path.name: path.read_bytes()
        for path in [folder / "grades.csv", *folder.glob("*/*.html"), *folder.glob("upload/*")]
    }


def test_a_late_file_is_added_and_the_settings_stay_until_they_are_unset(desk):
    desk.add(CANVAS, gradebook=BOOK, late_penalty=100 / 7, roster="student,days late\nS2,1\n")
    untouched = (desk.out / "feedback/S1.html").stat().st_mtime_ns
    for path in desk.folder.glob("*.*"):
        path.unlink()
    results = desk.add({"four_4_14_hw.ipynb": RIGHT})
    assert column(results, "total") == {"S1": "2", "S2": "1", "S3": "0", "S4": "2"}
    assert desk.summary.arrivals == {"New in the class": ["S4"]} and "S4,4,s4,2" in desk.filled
    assert (desk.out / "feedback/S1.html").stat().st_mtime_ns == untouched
    assert str(desk.summary.settings).startswith('--gradebook gradebook.csv --column "HW (9)" --roster roster.csv')
    assert desk.command(bundle=None, unset=["late-penalty"])["S2"]["total"] == "2"
    with pytest.raises(AutograderError, match="--unset takes one of gradebook, column"):
        desk.command(unset=["penalty"])


def test_the_command_says_what_it_keeps_and_needs_no_bundle_for_a_late_file(desk):
    desk.add(CANVAS, show_expected=True, cell_timeout=30.0)
    late = write_files(desk.folder, {"four.ipynb": RIGHT}) / "four.ipynb"
    said = autograder(
        "grade", late, "--out", desk.out, "--remove", "one", "--days-late", "two=2", "--late-penalty", "5"
    )
    assert "Settings in force: --late-penalty 5 --show-expected" in said and "New in the class (1):\n  four" in said
    assert column(Results(desk.out), "total") == {"four": "2", "three": "0", "two": "1.3"}


def test_the_grader_gives_the_days_and_a_newer_attempt_needs_them_again(desk):
    late = {"two_LATE_2_12_hw.ipynb": RIGHT}
    assert desk.add(late, late_penalty=100 / 14)["two"]["status"].startswith("review: Canvas calls it late")
    desk.command(days_late={"two": 3})
    assert [desk.command()["two"][name] for name in ("total", "days late", "status")] == ["0.5", "3", "ok"]
    assert desk.add({"two_LATE_2_15_hw.ipynb": READING})["two"]["status"].startswith("review: Canvas calls it late")


def test_a_moodle_resubmission_is_held_until_a_worksheet_has_its_time(desk):
    name, heading = (
        "S One_1_assignsubmission_file/hw.ipynb",
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)",
    )
    on_time, late = (
        f'{heading}\nParticipant 1,S One,Submitted for grading{note},,7,"{day} May 2025, 9:00 AM"\n'
        for day, note in ((17, ""), (19, " - 9 hours late"))
    )
    assert desk.add({name: WRONG}, gradebook=on_time, due="2025-05-18", late_penalty=100 / 7)["S One"]["status"] == "ok"
    assert desk.add({name: RIGHT})["S One"]["status"].startswith("review")
    assert [desk.command(gradebook=late)["S One"][name] for name in ("total", "status")] == ["1", "ok"]


def test_accepting_a_review_does_not_accept_a_doubt_that_arises_later(desk):
    desk.add({"two_LATE_2_12_hw.pdf": "%PDF"})
    desk.save("marks.xlsx", [row | {"mark": 5} for row in desk.rows()])
    assert desk.command()["two"]["status"] == "ok"
    assert desk.command(late_penalty=10)["two"]["status"].startswith("review: Canvas calls it late")
    desk.save("marks-2.xlsx", [row | {"mark": "ok"} for row in desk.rows("marks-2.xlsx")])
    assert desk.command()["two"]["status"] == "ok"


def test_repeating_the_first_command_does_not_undo_a_later_hand_in(desk):
    first = desk.download({"a.ipynb": WRONG, "b.ipynb": WRONG})
    desk.command(first)
    assert desk.add({"a.ipynb": RIGHT, "c.ipynb": RIGHT})["a"]["total"] == "2"
    assert desk.command(first)["a"]["total"] == "2"
    assert desk.summary.arrivals == {"Not taken, since the class has a newer attempt": ["a"]}


def test_a_file_that_is_put_back_counts_again(desk):
    totals = [
        desk.command(write_files(desk.folder, {"a.ipynb": work}) / "a.ipynb")["a"]["total"]
        for work in (RIGHT, WRONG, RIGHT)
    ]
    assert totals == ["2", "0", "2"]


def test_a_student_is_removed_and_comes_back_with_their_marks(desk):
    desk.add(CANVAS)
    desk.save("marks.xlsx", [row | {"mark": 3} for row in desk.rows()])
    assert set(desk.command(remove=["two"]).rows) == {"one", "three"} and not (desk.out / "feedback/two.html").exists()
    with pytest.raises(AutograderError, match='nobody in the class is called "two"'):
        desk.command(remove=["two"])
    assert desk.add(CANVAS)["two"]["total"] == "5"


def test_a_new_bundle_regrades_the_class_without_its_downloads(desk):
    desk.add(CANVAS)
    (desk.folder / "submissions-1.zip").unlink()
    key = shutil.copytree(LINE, desk.folder / "mended") / "files/_autograder/assignment/key.py"
    key.write_text(key.read_text().replace("number(points=2)", "number(points=5)"))
    assert column(desk.command(bundle=desk.folder / "mended"), "mean") == {"one": "5", "three": "0", "two": "5"}
    assert desk.summary.reused == 3 and desk.command(bundle=None)["one"]["max"] == "10"


def test_no_sandbox_covers_only_what_its_command_names(desk):
    trace = desk.folder / "escaped"
    desk.add({"a.py": f"mean = 42.2 / 6\nopen({str(trace)!r}, 'w')", "b.ipynb": RIGHT})
    trusted = write_files(desk.folder, {"c.ipynb": RIGHT}) / "c.ipynb"
    assert set(desk.command(trusted, confinement=Confinement()).rows) == {"a", "b", "c"}
    assert not trace.exists() and "sandbox" not in str(desk.summary.settings)


@pytest.mark.parametrize(
    "name", ["report.html", "grades.csv", "feedback/one.html", "upload/feedback.zip", "class.sqlite3"]
)
def test_a_file_that_the_command_did_not_write_is_never_overwritten(desk, name):
    write_files(desk.out, {name: "The grader's own, and long enough to be no database."})
    with pytest.raises(OSError) as refusal:
        desk.add(CANVAS)
    assert name in str(refusal.value) and (desk.out / name).read_text().startswith("The grader's own")


def test_a_store_from_a_later_release_says_so(desk):
    desk.add(CANVAS)
    sqlite3.connect(desk.out / "class.sqlite3").execute("PRAGMA user_version = 2").connection.close()
    with pytest.raises(AutograderError, match="format 2, from a later release"):
        desk.command()


def test_the_submissions_folder_cannot_be_the_results_folder(tmp_path):
    files = sorted(write_files(tmp_path, {"a.ipynb": RIGHT, "b.ipynb": RIGHT}).iterdir())
    assert "holds the submissions" in autograder("grade", LINE, *files, "--out", tmp_path, ok=False)


@pytest.mark.parametrize("seed", range(5))
def test_any_order_and_batching_of_the_same_hand_ins_gives_the_same_results(tmp_path, tmp_path_factory, seed):
    rng = random.Random(seed)
    names = [
        lambda student, n: f"s{student}{'_LATE' * (n > 5)}_{student}_{100 + n}_hw",
        lambda student, n: f"HW_s{student}_attempt_2025-05-{12 + n}-12-00-00_hw",
    ][seed % 2]
    endings = {".ipynb": [RIGHT, WRONG, READING], ".pdf": ["%PDF"]}
    hand_ins = [
        (names(rng.randint(1, 4), n) + ending, rng.choice(endings[ending]))
        for n, ending in enumerate(rng.choices(list(endings), [4, 1], k=9))
    ]
    options = {"gradebook": BOOK, "due": "2025-05-17", "late_penalty": 10}
    at_once, in_batches = (Desk(LINE, tmp_path / name, tmp_path_factory) for name in ("once", "batches"))
    for number, hand_in in enumerate(hand_ins):
        at_once.download(dict([hand_in]), f"submissions-{number}.zip")
    at_once.command(*sorted(at_once.folder.glob("*.zip")), **options)
    left = rng.sample(range(9), 9) + rng.sample(range(9), 3)
    while left:
        size = rng.randint(1, 5)
        batch, left = left[:size], left[size:]
        in_batches.command(*(at_once.folder / f"submissions-{n}.zip" for n in batch), **options)
        options = {}
    assert snapshot(in_batches.out) == snapshot(at_once.out)


KILLED = """
import os, signal, sqlite3, sys
from pathlib import Path
from autograder.cli import app
import autograder.doors.batch

def writes(event, arguments):
    global left
    if event in ("sqlite3.connect", "os.rename", "os.remove") and (left := left - 1) < 0:
        os.kill(os.getpid(), signal.SIGKILL)

for point in sys.argv[1].split():
    if not (child := os.fork()):
        left = int(point)
        sys.addaudithook(writes)
        app(sys.argv[2:])
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), file=sys.stderr)
"""


def test_kills_at_random_points_lose_nothing(desk, tmp_path_factory):
    """Each command is killed just before one of its steps on the disk, and a later one each time."""
    late = {"four_4_14_hw.ipynb": READING, "three_3_15_hw.ipynb": RIGHT}
    desk.add(CANVAS, gradebook=BOOK)
    desk.save("marks.xlsx", [row | {"mark": 2.5, "comment": "Kept."} for row in desk.rows()])
    killed = shutil.copytree(desk.out, desk.folder / "killed")
    desk.add(late, late_penalty=10)
    points = " ".join(map(str, [*sorted(random.Random(1).sample(range(70), 14)), 10**6]))
    arguments = [
        "grade",
        LINE,
        desk.folder / "submissions-2.zip",
        "--out",
        killed,
        "--late-penalty",
        "10",
        "--jobs",
        "1",
    ]
    done = subprocess.run([sys.executable, "-c", KILLED, points, *arguments], capture_output=True, text=True)
    endings = [int(line) for line in done.stderr.splitlines() if line.lstrip("-").isdigit()]
    assert endings.count(-signal.SIGKILL) >= 8 and set(endings) == {-signal.SIGKILL, 0}, done.stderr
    assert snapshot(killed) == snapshot(desk.out) and "Kept." in Results(killed).feedback("S2")
    assert not list(killed.rglob("*edited*"))
