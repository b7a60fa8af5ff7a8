"""Marks that people give: they merge, survive, and are flagged when their answer changes."""

import shutil
import zipfile
from contextlib import nullcontext
from datetime import datetime

import openpyxl
import pytest

from autograder.answers.values import Figure
from autograder.errors import AutograderError
from autograder.grading.grade import Grade
from autograder.marking.records import Mark, Outcome
from autograder.results.manual_marks.fingerprints import fingerprints
from autograder.submissions.file_tree import Entry
from support.classes import ESSAY, ONE, TWO, WRITTEN, Desk, column
from support.helpers import ROOT, notebook

CLASS = {"007.ipynb": ESSAY, "Généré.ipynb": ESSAY, "blank.ipynb": TWO}
REWRITTEN = ESSAY.replace("never varies", "is constant")


@pytest.fixture
def desk(build, tmp_path, tmp_path_factory):
    desk = Desk(build, tmp_path, tmp_path_factory)
    desk.first = desk.grade(CLASS)
    desk.first_rows = desk.rows()
    return desk


def marked(rows, *marks):
    return [row | {"mark": mark} for row, mark in zip(rows, marks, strict=True)]


def test_the_sheet_offers_what_was_written_with_the_rubric_and_the_students_numbers(desk):
    assert column(desk.first, WRITTEN) == {"007": "", "Généré": "", "blank": "0"}
    assert desk.first["007"]["status"] == f"pending: {WRITTEN}" and "1 of 34 points so far" in desk.first.feedback(
        "007"
    )
    work = notebook(
        "formula = 'np.log(price) ~ horsepower + carbody + stroke'\nregressor = 'stroke'\nregressor_effect = 12.5",
        "regressor_reading = '=1+1 is generated text, with <b> and \\x07 in it.'",
        f"{WRITTEN} = 'Generated text. ' * 3000",
    )
    desk.grade(CLASS | {"=new.ipynb": work})
    reading, explanation = desk.rows("marks-2.xlsx")
    assert (reading["student"], reading["answer"], reading["out of"]) == ("'=new", "regressor_reading", 3)
    assert reading["their answer"] == "'=1+1 is generated text, with <b> and  in it."
    assert "\n1 point: says that the other regressors are held constant." in reading["rubric"]
    assert (
        "np.log(price)" in reading["their numbers"]
        and "regressor_effect = 12.5 (wrong; the" in reading["their numbers"]
    )
    assert explanation["their answer"].endswith("[The rest is on their page.]")
    tab = openpyxl.load_workbook(desk.out / "marks/marks-2.xlsx").active
    assert not any(cell.data_type == "f" for row in tab for cell in row)
    assert tab["I2"].hyperlink.target == "../feedback/%3Dnew.html#regressor_reading"


@pytest.mark.parametrize(
    ("name", "separator", "mark"), [("marks.xlsx", "", 2.5), ("a.csv", ";", "2,5"), ("a.txt", "\t", " 2.50 ")]
)
def test_a_sheet_reads_the_same_however_it_was_saved(desk, name, separator, mark):
    first, second = marked(desk.rows(), mark, 0)
    override = {"student": "BLANK", "answer": "N_rows", "mark": 0, "comment": "Typed in.\nNot <b>computed</b>."}
    rows = [override, {}, second | {"comment": "See `beta`."}, first | {"student": 7}]
    desk.save(name, [{key.upper(): value for key, value in reversed(row.items())} for row in rows], separator)
    results = desk.grade()
    assert column(results, "total") == {"007": "3.5", "Généré": "1", "blank": "1"}
    assert set(column(results, "status").values()) == {"ok"} and desk.summary.new_sheet is None
    assert "Your marker: Typed in. Not <b>computed</b>." in results.feedback("blank")
    assert "A person will mark" not in results.feedback("007")
    assert f"1 → 3.5 ({WRITTEN} unmarked → 2.5)" in [change.text for change in desk.summary.changes]


def test_markers_sheets_merge_and_conflicts_are_named(desk):
    desk.save("one.xlsx", marked(desk.rows(), 3, 1))
    desk.save("two.csv", marked(desk.rows(), 3, 2))
    results = desk.grade()
    assert column(results, WRITTEN) == {"007": "3", "Généré": "", "blank": "0"}
    assert "conflict: 1 (one.xlsx, row 3) and 2 (two.csv, row 3)" in results["Généré"]["status"]
    desk.save("two.csv", marked(desk.rows(), 3, None))
    assert desk.grade()["Généré"]["total"] == "2"


def test_a_mark_whose_answer_has_changed_is_kept_and_flagged(desk):
    desk.save("marks.xlsx", [*marked(desk.rows(), 2, 2), {"student": "blank", "answer": "n_cols", "mark": 0.5}])
    for _ in range(2):
        results = desk.grade(CLASS | {"007.ipynb": REWRITTEN, "blank.ipynb": ONE})
        assert column(results, "total") == {"007": "3", "Généré": "3", "blank": "1.5"}
        assert f"review: `{WRITTEN}` has changed since it was given 2 (marks.xlsx, row 2)" in results["007"]["status"]
        assert [result.grade.final for result in desk.summary.graded.results] == [False, False, True]
    desk.save("marks-2.xlsx", marked(desk.rows("marks-2.xlsx"), 0, 3))
    results = desk.grade()
    assert column(results, "total") == {"007": "4", "Généré": "3", "blank": "1"}
    assert set(column(results, "status").values()) == {"ok"}


def test_a_total_is_flagged_when_the_work_that_only_a_person_can_read_changes(desk):
    desk.grade({"a.pdf": "%PDF first", "blank.ipynb": TWO})
    desk.save("marks-2.xlsx", marked(desk.rows("marks-2.xlsx"), 20))
    assert desk.grade()["a"]["status"] == "ok"
    row = desk.grade({"a.pdf": "%PDF second", "blank.ipynb": TWO})["a"]
    assert row["total"] == "20" and "The submission has changed since it was given 20" in row["status"]


def test_a_figures_mark_outlasts_another_rendering_but_not_other_work():
    def found(picture, work, earlier):
        grade = Grade("a", 1, (Mark("plot", Outcome.NEEDS_PERSON, None, 1, "", Figure([]), picture=picture),))
        return fingerprints(grade, Entry("a.ipynb"), work, earlier)

    first = found("matplotlib 3.9", "the same files", {})
    assert found("matplotlib 3.11", "the same files", first) == first
    assert found("with an arrow", "other files", first)["plot"] != first["plot"]


def test_a_total_never_hides_an_answers_mark_in_silence(desk):
    total = {"student": "007", "answer": "total", "mark": 26}
    desk.save("marks.xlsx", [total])
    assert (
        desk.grade()["007"]["status"] == "ok"
        and "for the sum of the answers (1): 007 26 for 1" in desk.summary.notices[0]
    )
    desk.save("marks.xlsx", [*marked(desk.first_rows, 3, 3), total])
    status = desk.grade()["007"]["status"]
    assert f"review: The total of 26 (marks.xlsx, row 4) would hide the marks for `{WRITTEN}`" in status
    assert "sum to 4" in status and not desk.summary.graded.results[0].grade.final
    desk.save("marks.xlsx", [*marked(desk.first_rows, 3, 3), {"student": "007", "answer": "bonus points", "mark": 2}])
    row = desk.grade()["007"]
    assert (row["total"], row["bonus points"], row["status"]) == ("6", "2", "ok")


def test_all_bad_rows_are_named_at_once(desk):
    desk.save("marks.xlsx", marked(desk.first_rows, 9, "many"))
    desk.save("more.csv", [{"student": "Nobody", "answer": "n_rows", "mark": 1}])
    with pytest.raises(
        AutograderError, match=r"(?s)3 faults.*row 2: .*maximum.*row 3: .*not a number.*more.csv, row 2"
    ):
        desk.grade()


def test_text_that_looks_like_an_error_or_steers_a_terminal_stays_plain_text(desk):
    desk.grade({"#NUM!.ipynb": ESSAY, "a\x1b[2Jb.pdf": "%PDF"})
    assert "\x1b" not in (desk.out / "grades.csv").read_text()
    tab = openpyxl.load_workbook(desk.out / "marks/marks-2.xlsx").active
    assert (tab["A2"].value, tab["A2"].data_type) == ("#NUM!", "s")


def test_a_workbook_may_have_a_tab_of_notes(desk):
    desk.save("marks.xlsx", marked(desk.first_rows, 2, 3))
    book = openpyxl.load_workbook(desk.out / "marks/marks.xlsx")
    book.create_sheet("Notes", 0).append(["Ask about the third item."])
    book.save(desk.out / "marks/marks.xlsx")
    assert column(desk.grade(), WRITTEN) == {"007": "2", "Généré": "3", "blank": "0"}


def test_marks_outlast_an_edit_during_a_regrade_an_absence_and_a_lost_sheet(desk):
    rows, sheet, saved = desk.rows(), desk.out / "marks/marks.xlsx", []

    def save_meanwhile(done, total):
        desk.save("marks.xlsx", [*marked(rows, 2, 3), {"student": "007", "answer": "n_cols", "mark": 1}])
        saved.append(sheet.read_bytes())

    desk.grade(CLASS | {"late.ipynb": ESSAY}, progress_bar=lambda: nullcontext(save_meanwhile))
    assert desk.grade({"Généré.ipynb": ESSAY, "blank.ipynb": TWO})["Généré"]["total"] == "4"
    assert "kept, and not used (2): marks.xlsx, row 2 (007" in desk.summary.notices[0]
    assert desk.grade(CLASS)["007"]["total"] == "4" and sheet.read_bytes() == saved[-1]
    desk.save("marks.xlsx", rows)
    assert desk.grade()["007"]["total"] == "1"
    (copy,) = (desk.out / "marks/history").glob("*.xlsx")
    assert f"in no sheet now (3). To get them back, copy {copy.name}" in desk.summary.notices[0]
    shutil.copy(copy, sheet.parent)
    assert desk.grade()["007"]["total"] == "4"


def test_marks_follow_the_id_when_a_namesake_arrives(desk):
    desk.grade({"nom_2_12_hw.ipynb": ESSAY})
    desk.save(
        "marks-2.xlsx", [*marked(desk.rows("marks-2.xlsx"), 2), {"student": "nom", "answer": "n_cols", "mark": 1}]
    )
    assert desk.grade()["nom"]["total"] == "4"
    results = desk.grade({"nom_1_11_hw.ipynb": ESSAY, "nom_2_13_hw-1.ipynb": ESSAY})
    assert column(results, "total") == {"nom (1)": "1", "nom (2)": "4"}
    assert not (desk.out / "feedback/nom.html").exists()


def rebuilt(desk, *replacements):
    """As if the key had been edited and built again."""
    with zipfile.ZipFile(desk.bundle) as old, zipfile.ZipFile(desk.folder / "edited.zip", "w") as new:
        for name in old.namelist():
            content = old.read(name)
            for before, after in replacements:
                content = content.replace(before.encode(), after.encode())
            new.writestr(name, content)
    desk.bundle = desk.folder / "edited.zip"


def test_a_new_key_runs_nothing_and_tells_whose_grade_changed(desk, monkeypatch):
    desk.save("marks.xlsx", marked(desk.rows(), 2, 3))
    desk.grade()
    monkeypatch.delattr("autograder.sandbox.runner.Runner.run")
    rebuilt(desk, ("points=1, above=0)\ndef n_cols", "points=4, above=0)\ndef n_cols"))
    assert column(desk.grade(), "total") == {"007": "3", "Généré": "4", "blank": "5"}
    assert [(c.result.student, c.text) for c in desk.summary.changes] == [("blank", "2 → 5 (n_cols 1 → 4)")]


def test_marks_keep_their_share_when_the_points_change(desk):
    desk.save("marks.xlsx", [*marked(desk.rows(), 1.5, 3), {"student": "blank", "answer": WRITTEN, "mark": 0.6}])
    desk.grade()
    rebuilt(desk, (f"points=3)\ndef {WRITTEN}", f"points=5)\ndef {WRITTEN}"))
    assert column(desk.grade(), WRITTEN) == {"007": "2.5", "Généré": "5", "blank": "1"}
    assert f"scaled: `{WRITTEN}` from 3 to 5" in desk.summary.notices[0]
    desk.save("marks.xlsx", [row | {"out of": 5} for row in desk.rows()])
    assert column(desk.grade(), WRITTEN) == {"007": "1.5", "Généré": "3", "blank": "0.6"}


def test_another_assignment_cannot_take_over_the_class(desk):
    desk.save("marks.xlsx", marked(desk.rows(), 2, 3))
    before = (desk.out / "grades.csv").read_bytes()
    rebuilt(desk, ('"name": "car_prices"', '"name": "copy"'))
    with pytest.raises(AutograderError, match=r"class of car_prices .* another assignment's: copy"):
        desk.command()
    assert (desk.out / "grades.csv").read_bytes() == before
    assert desk.command(same_assignment=True)["007"]["total"] == "3"


def test_ok_is_no_mark_for_an_answer_that_has_none(desk):
    desk.save("marks.xlsx", marked(desk.rows(), "ok", 3))
    row = desk.grade()["007"]
    assert row[WRITTEN] == "" and "marks.xlsx, row 2 needs points" in row["status"]


def test_the_marks_of_a_renamed_answer_are_kept(desk):
    desk.save("marks.xlsx", marked(desk.rows(), 2, 3))
    rebuilt(desk, (WRITTEN, "why"))
    desk.grade({name: work.replace(WRITTEN, "why") for name, work in CLASS.items()})
    assert "kept, and not used (2)" in desk.summary.notices[0]
    desk.save("marks.xlsx", [row | {"answer": "why"} for row in desk.rows()])
    assert column(desk.grade(), "why") == {"007": "2", "Généré": "3", "blank": "0"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"mark": 3.5}, 'the mark "3.5" for Généré is above the maximum of 3'),
        ({"mark": -1}, "below 0"),
        ({"mark": "2/3"}, "not a number of points"),
        ({"mark": "nan"}, "not a number of points"),
        ({"mark": datetime(2025, 5, 1)}, "turned the mark into a date"),
        ({"student": "007"}, "its code is another student's"),
        ({"student": "Nobody", "code": None}, 'no submission is called "Nobody"'),
        ({"answer": "n_row", "code": None}, "Is it `n_rows`"),
        ({"code": "v2-x"}, "format 2, from a later release"),
        ({"code": "Good."}, "not the code that this row came with"),
    ],
)
def test_a_bad_row_is_refused_by_its_number(desk, change, cause):
    first, second = marked(desk.rows(), 1, 1)
    desk.save("marks.xlsx", [first, second | change])
    before = (desk.out / "grades.csv").read_bytes()
    with pytest.raises(AutograderError, match=f"marks.xlsx, row 3: .*{cause}"):
        desk.grade()
    assert (desk.out / "grades.csv").read_bytes() == before


def test_marks_of_format_1_still_count(desk):
    """These files are frozen. A later release must read them as they are."""
    shutil.rmtree(desk.out / "marks")
    shutil.copytree(ROOT / "tests/formats/marks-1", desk.out / "marks")
    results = desk.grade(CLASS | {"blank.ipynb": ONE})
    assert column(results, "total") == {"007": "3.5", "Généré": "4", "blank": "1.5"}
    assert [row["status"][:28] for row in results.rows.values()] == ["ok", "review: `n_cols` has changed", "ok"]
