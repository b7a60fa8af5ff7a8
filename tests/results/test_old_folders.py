"""Results folders of release 0.2.0 open with every mark and comment. The files in `formats/results-1` are frozen."""

import json
import shutil
from dataclasses import replace

import pytest

from autograder.doors import batch_marking
from autograder.errors import AutograderError
from support.classes import LINE, RIGHT, Desk, column
from support.helpers import ROOT

FROZEN = ROOT / "tests/formats/results-1"
GRADES = (FROZEN / "results/grades.csv").read_text()
COMMENTS = {
    "drawn": "Bars, not points.",
    "wrote": "That is the median.",
    "both": "Too short.",
    "printed": "Marked from the PDF.",
}


@pytest.fixture
def desk(tmp_path, tmp_path_factory):
    desk = Desk(LINE, tmp_path, tmp_path_factory)
    shutil.copytree(FROZEN / "results", desk.out, dirs_exist_ok=True)
    return desk


def test_the_same_submissions_give_the_same_grades_whatever_renders_the_figures(desk, monkeypatch):
    def with_other_pictures(*arguments, graded=batch_marking.grade_submission):
        grade = graded(*arguments)
        return replace(grade, marks=tuple(replace(m, picture=m.picture and m.picture + "AAAA") for m in grade.marks))

    monkeypatch.setattr(batch_marking, "grade_submission", with_other_pictures)
    for submissions in ([FROZEN / "class"], []):
        results = desk.command(*submissions)
        assert (desk.out / "grades.csv").read_text() == GRADES and not desk.summary.changes
        assert all(comment in results.feedback(student) for student, comment in COMMENTS.items())
    assert not list(desk.out.rglob("*.json")) and not list(desk.out.rglob("*edited*"))


def test_one_late_file_keeps_the_old_rows_and_pages_until_their_work_is_named(desk):
    with pytest.raises(AutograderError, match="earlier release wrote it, and kept no submissions"):
        desk.command()
    results = desk.add({"late.ipynb": RIGHT, "later.ipynb": RIGHT})
    totals = {"late": "2", "later": "2", "both": "5", "drawn": "6.5", "printed": "4", "wrote": "5"}
    assert column(results, "total") == totals and "Too short." in results.feedback("both")
    assert any("From before the upgrade" in notice for notice in desk.summary.notices)
    assert "printed" not in desk.command(remove=["printed"]).rows
    assert column(desk.command(FROZEN / "class"), "total") == totals and not desk.summary.notices[1:]


def test_an_old_total_of_zero_stays_a_zero_when_the_old_sheet_is_gone(desk):
    last = json.loads((desk.out / ".last.json").read_text())
    last["submissions"]["both"]["total"] = 0
    (desk.out / ".last.json").write_text(json.dumps(last))
    (desk.out / "grades.csv").unlink()
    results = desk.add({"late.ipynb": RIGHT, "later.ipynb": RIGHT})
    assert (results["both"]["total"], results["drawn"]["total"]) == ("0", "6.5")


def test_late_penalties_are_not_lifted_because_the_old_release_kept_no_settings(desk):
    last = json.loads((desk.out / ".last.json").read_text())
    last["submissions"]["both"]["penalty"] = 0.7
    (desk.out / ".last.json").write_text(json.dumps(last))
    with pytest.raises(AutograderError, match="Give --late-penalty and your other options once more"):
        desk.command(FROZEN / "class")
    assert (desk.out / "grades.csv").read_text() == GRADES and (desk.out / ".last.json").exists()
    assert desk.command(FROZEN / "class", late_penalty=0)["both"]["total"] == "5"


def test_another_assignment_is_refused(desk, build):
    with pytest.raises(AutograderError, match="holds the class of line"):
        desk.command(FROZEN / "class", bundle=build / "autograder.zip")
