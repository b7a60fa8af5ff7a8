"""From each platform's download to its filled gradebook. All names and files are generated."""

import csv
import io
import re
import zipfile
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import AutograderError
from autograder.files import zip_bytes
from autograder.lms.lateness import read_policy
from autograder.lms.times import read_time
from support.classes import ESSAY, ONE, TWO, WRITTEN, Desk, as_csv, column, encoded, workbook
from support.helpers import Results, autograder, notebook, write_files


@pytest.fixture
def desk(build, tmp_path, tmp_path_factory):
    return Desk(build, tmp_path, tmp_path_factory)


# In each class, Généré Étudiant hands in again and earns 2, two namesakes earn 1 and 2 where they can be told
# apart, Sans Liste is not in the gradebook, and Pas Rendu hands in nothing. <n> marks a cell that is to be filled.
CANVAS = (
    {
        "étudiantgénéré_101_9001_hw.ipynb": ONE,
        "étudiantgénéré_LATE_101_9007_hw-1.ipynb": TWO,
        "nommême_102_9002_hw.ipynb": ONE,
        "nommême_103_9003_my_work_2.ipynb": TWO,
        "listesans_104_9004_hw.ipynb": TWO,
    },
    "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Car prices (8),Current Score\r\n"
    ",,,,,,Manual Posting,\r\n"
    "    Points Possible,,,,,10.00,34.00,(read only)\r\n"
    '"Étudiant, Généré",101,0071,g1,A,9.50,<2>,95.00\r\n'
    '"Nom, Même",103,0073,m3,A,,<2>,\r\n'
    '"Nom, Même",102,0072,m2,A,EX,<1>,\r\n'
    '"Rendu, Pas",105,104,p5,A,1.00,,10.00\r\n',
    "étudiantgénéré_LATE_101_9007_feedback.html",
)
MOODLE = (
    {
        "Généré Étudiant_101_assignsubmission_file/hw.ipynb": TWO,  # Moodle keeps only the last attempt
        "Généré Étudiant_101_assignsubmission_onlinetext/onlinetext.html": "<p>Second attempt</p>",
        "Même Nom_102_assignsubmission_file_/hw.ipynb": ONE,
        "Même Nom_103_assignsubmission_file_hw.ipynb": TWO,
        "Sans Liste_104_assignsubmission_file/hw.ipynb": TWO,
    },
    '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)"\n'
    '"Participant 101","Généré Étudiant",g1@example.org,"Submitted for grading - 2 hours late",<2>,34.00,Yes,'
    '"Monday, 19 May 2025, 1:59 AM",-\n'
    '"Participant 102","Même Nom",m2@example.org,Submitted,<1>,34.00,Yes,"Sunday, 18 May 2025, 11:59 PM",-\n'
    '"Participant 103","Même Nom",m3@example.org,Submitted,<2>,34.00,Yes,"Sunday, 18 May 2025, 9:00 AM",-\n'
    '"Participant 105","Pas Rendu",p5@example.org,"No submission",,34.00,Yes,-,-\n',
    "Généré Étudiant_101_assignsubmission_file/feedback.html",
)
BLACKBOARD = (
    {
        "HW_1_g_1_attempt_2025-05-17-10-00-00_hw.ipynb": ONE,
        "HW_1_g_1_attempt_2025-05-19-01-59-00_hw.ipynb": TWO,
        "HW_1_g_1_attempt_2025-05-19-01-59-00.txt": "Name: Généré Étudiant (g_1)\r\nAssignment: HW_1\r\n",
        "HW_1_m2_attempt_2025-05-18-23-59-59_hw.ipynb": ONE,
        "HW_1_m3_attempt_2025-05-18-09-00-00_hw.ipynb": TWO,
        "HW_1_s4_attempt_2025-05-18-09-00-00_hw.ipynb": TWO,
        "HW_1_s4_attempt_2025-05-18-09-00-00.txt": "Name: Sans Liste (s4)\n",
    },
    '"Last Name","First Name","Username","Student ID","Total [Total Pts: up to 34 Score] |1",'
    '"HW_1 [Total Pts: 34 Score] |2"\n'
    '"Étudiant","Généré","g_1","0071","","<2>"\n'
    '"Nom","Même","m2","0072","","<1>"\n'
    '"Nom","Même","M3","0073","","<2>"\n'
    '"Rendu","Pas","p5","0075","",""\n',
    "HW_1_g_1_attempt_2025-05-19-01-59-00_feedback.html",
)
BRIGHTSPACE = (
    {
        "index.html": "<p>Comments</p>",
        "101-55 - Généré Étudiant - May 9, 2025 1224 PM/hw.ipynb": ONE,
        "101-55 - Généré Étudiant - May 19, 2025 159 AM/hw.ipynb": TWO,
        "102-55 - Même Nom - May 18, 2025 1159 PM/hw.ipynb": ONE,
        "103-55 - Même Nom - 18 May 2025 900 AM - hw.ipynb": TWO,
        "104-55 - Sans Liste - May 18, 2025 900 AM/hw.ipynb": TWO,
    },
    "OrgDefinedId,Username,Last Name,First Name,HW Points Grade <Numeric MaxPoints:34 Weight:5>,End-of-Line Indicator\n"
    "#0071,#g1,Étudiant,Généré,<2>,#\n"
    "#0072,#m2,Nom,Même,<1>,#\n"
    "#0073,#m3,Nom,Même,<2>,#\n"
    "#0075,#p5,Rendu,Pas,,#\n",
    "101-55 - Généré Étudiant - May 19, 2025 159 AM/feedback.html",
)
NAMESAKES = "student,group\nm2,102\n0073,103\n"
PLATFORMS = {"Canvas": CANVAS, "Moodle": MOODLE, "Blackboard": BLACKBOARD, "Brightspace": BRIGHTSPACE}
LEFT_OUT = {"Canvas": (5, 7), "Moodle": (), "Blackboard": (4,), "Brightspace": (2, 3)}


def exported(book):
    return re.sub(r"<([\d.,]+)>", "", book)


def filled(book, *left_out):
    """The rows that are to be filled, and the headings above the students, without the columns at these places."""
    lines = book.splitlines(keepends=True)
    lines = [line for line in lines if line == lines[0] or re.search(r"<[\d.,]+>|Posting|Points Possible", line)]
    rows = [re.findall(r',("[^"]*"|[^,\r\n]*)', "," + re.sub(r"<([\d.,]+)>", r"\1", line)) for line in lines]
    end = "\r\n" if "\r" in book else "\n"
    return "".join(",".join(cell for place, cell in enumerate(row) if place not in left_out) + end for row in rows)


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_download_goes_to_its_gradebook(desk, platform):
    files, book, reply = PLATFORMS[platform]
    roster = NAMESAKES if platform == "Brightspace" else None
    results = desk.grade(files, gradebook=exported(book), roster=roster, policy=read_policy("2025-05-18", 0))
    assert desk.filled == filled(book, *LEFT_OUT[platform])
    assert sorted(column(results, "total").values()) == ["1", "2", "2", "2"]
    assert set(column(results, "status").values()) == {"ok"}
    late = {row["days late"][:1]: "Généré" in name for name, row in results.rows.items()}
    assert late == {"1": True, "": False}
    course = desk.summary.graded.course
    assert ["liste" in p.name.lower() for p in course.unlisted] == ["Rendu" in p.name for p in course.absent] == [True]
    with zipfile.ZipFile(desk.summary.packed) as archive:
        assert "2 of 34 points" in (page := archive.read(reply).decode()) and "Généré" in page


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("form", ["semicolons", "xlsx"])
def test_a_gradebook_that_a_spreadsheet_has_saved(desk, platform, form):
    """It is sorted, has a title and an empty row, and its numbers have lost their zeros. Half a point is lost."""
    files, book, _ = PLATFORMS[platform]

    def saved(text):
        header, *rows = csv.reader(io.StringIO(text.lstrip("\ufeff")))
        rows = [["Grades"] + [""] * (len(header) - 1), [], header, *sorted(rows, reverse=True), []]
        if form == "xlsx":
            return workbook([[float(c) if re.fullmatch(r"[\d.]+", c) else c or None for c in row] for row in rows])
        return as_csv([[re.sub(r"^0*(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows], ";").encode()

    roster = {"Brightspace": NAMESAKES, "Canvas": "student,days late\ng1,1\n"}.get(platform)
    desk.grade(files, gradebook=saved(exported(book)), roster=roster, policy=read_policy("2025-05-18", 100 / 68))
    got, wanted = (
        desk.summary.filled.content,
        saved(filled(book.replace("<2>", "<1.5>", 1), *LEFT_OUT[platform])),
    )
    if form == "xlsx":
        got, wanted = (list(openpyxl.load_workbook(io.BytesIO(content)).active.values) for content in (got, wanted))
    assert got == wanted


def test_the_command_says_what_it_did(build, tmp_path):
    files = CANVAS[0] | {"rendupas_105_9005_hw.ipynb": ESSAY}
    # Like many programs, write the names in UTF-8 without the flag that says so.
    download = re.sub(rb"(PK\x03\x04..|PK\x01\x02....)\x00\x08", lambda m: m[1] + b"\0\0", zip_bytes(encoded(files)))
    book = exported(CANVAS[1]) + '"Absent, Tout",106,0076,t6,A,,,\r\n'
    write_files(tmp_path, {"submissions.zip": download, "book.csv": book})
    options = ["--out", "r", "--gradebook", "book.csv", "--late-penalty", "5"]
    said = autograder("grade", build / "autograder.zip", "submissions.zip", *options, cwd=tmp_path)
    assert "Graded 5 submissions from Canvas" in said and "Étudiant, Généré: 1 or more" in said
    assert "no row of the gradebook (1):\n  listesans (104)" in said and "submission (1):\n  Absent, Tout (106)" in said
    assert 'in "Car prices (8)" of r/upload/book.csv: 2.' in said
    assert "late, which cost 1.7 of the 2 points" in Results(tmp_path / "r").feedback("Étudiant, Généré")
    assert CANVAS[2] in zipfile.ZipFile(tmp_path / "r/upload/feedback.zip").namelist()


GRADESCOPE = (
    """\
submission_1:
  :submitters:
  - {:name: Généré Étudiant, :sid: '0071', :email: g1@example.org}
  :created_at: 2025-05-10 10:00:00.000000000 Z
submission_2:
  :submitters:
  - {:name: Généré Étudiant, :sid: 0071, :email: g1@example.org}
  - {:name: Même Nom, :sid: , :email: m3@example.org}
  :created_at: 2025-05-19 03:59:10.123456000 Z
submission_3:
  :submitters:
  - {:name: Même Nom, :sid: '72', :email: other@example.org}
  :created_at: 2025-05-19 00:00:00.000000000 -04:00
submission_4:
  :submitters:
  - {:name: Pas Rendu, :sid: '105', :email: namesake@example.org}
  :created_at: 2025-05-10 10:00:00.000000000 Z
""".replace("{:name", ":name")
    .replace(", :", "\n    :")
    .replace("}", "")
)


def test_gradescopes_export_with_a_group_goes_to_another_platforms_gradebook(desk):
    files = {f"assignment_9_export/submission_{n}/hw.ipynb": work for n, work in enumerate([ONE, TWO, ONE, TWO], 1)}
    files["assignment_9_export/submission_metadata.yml"] = GRADESCOPE
    book = CANVAS[1].replace(",m3,", ",m3@example.org,")
    with pytest.raises(AutograderError, match="--due needs one too"):
        desk.grade(files, policy=read_policy("2025-05-18 23:59", 10))
    results = desk.grade(gradebook=exported(book), policy=read_policy("2025-05-18 23:59 -04:00", 0))
    assert desk.filled == filled(book, 5, 7)
    assert {name: (row["total"], row["days late"], row["handed in with"]) for name, row in results.rows.items()} == {
        "Étudiant, Généré": ("2", "", "Nom, Même (103)"),
        "Nom, Même (103)": ("2", "", "Étudiant, Généré"),
        "Nom, Même (102)": ("1", "1", ""),
        "Pas Rendu": ("2", "", ""),
    }
    assert "2 of 34" in results.feedback("Nom, Même (103)")


def test_namesakes_on_brightspace_are_listed_and_never_guessed(desk):
    results = desk.grade(BRIGHTSPACE[0], gradebook=exported(BRIGHTSPACE[1]))
    assert desk.filled == filled(BRIGHTSPACE[1].replace("Même,<1>", "Même,").replace("Même,<2>", "Même,"), 2, 3)
    assert (results["Même Nom (102)"]["total"], results["Même Nom (103)"]["total"]) == ("1", "2")
    assert len(desk.summary.graded.course.absent) == len(desk.summary.graded.course.unlisted) == 3


@pytest.mark.parametrize(
    "folders", [["Team A_3"], ["Team A-Généré Étudiant_1", "Team A-Même Nom_2"]], ids=["one folder", "one a member"]
)
def test_moodles_groups_in_a_translated_worksheet(desk, folders):
    book = (
        "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet\n"
        'Teilnehmer/in1,Généré Étudiant,Abgegeben,Team A,<2>,"34,00",Ja,-,-\n'
        'Teilnehmer/in2,Même Nom,Abgegeben,Team A,<2>,"34,00",Ja,-,-\n'
        'Teilnehmer/in3,Pas Rendu,Keine Abgabe,Team B,,"34,00",Ja,-,-\n'
    )
    desk.grade({f"{folder}_assignsubmission_file/hw.ipynb": TWO for folder in folders}, gradebook=exported(book))
    assert desk.filled == filled(book) and len(desk.summary.graded.results) == 1
    assert zipfile.ZipFile(desk.summary.packed).namelist() == [
        f"{f}_assignsubmission_file/feedback.html" for f in folders
    ]


@pytest.mark.parametrize(
    ("files", "book"),
    [
        ({"teama_101_9001_hw.ipynb": TWO, "nommême_102_9002_hw.ipynb": ONE}, CANVAS[1]),
        ({"g1.ipynb": TWO, "72.ipynb": ONE}, CANVAS[1]),
        (
            {"HW_Team A_attempt_2025-05-18-09-00-00_a.ipynb": TWO, "HW_m2_attempt_2025-05-18-09-00-00_a.ipynb": ONE},
            BLACKBOARD[1],
        ),
    ],
)
def test_a_roster_gives_a_group_its_members(desk, files, book):
    roster = "Student;Group\nGénéré Étudiant;Team A\n73;team a\n"
    assert len(desk.grade(files, gradebook=exported(book), roster=roster).rows) == 3
    assert desk.filled == filled(book, *LEFT_OUT["Canvas" if book == CANVAS[1] else "Blackboard"])


def test_work_from_outside_moodle_gets_no_name_that_moodle_would_read_as_a_groups(desk):
    book = "Identifier,Full name,Status,Group,Grade\nParticipant 1,Anna,-,Team A,\nParticipant 2,Ben,-,Team B,\n"
    desk.grade({"Team B_1_assignsubmission_file/hw.ipynb": TWO}, gradebook=book)
    desk.add({"Anna.ipynb": ONE, "Other.ipynb": ONE})
    assert zipfile.ZipFile(desk.summary.packed).namelist() == ["Team B_1_assignsubmission_file/feedback.html"]
    assert "attach by hand the feedback for Anna" in desk.summary.filled.notices[-1]


def test_marks_and_a_roster_come_in_excels_own_encoding_and_beside_other_tabs(desk):
    roster = "student;days late\nZoë;2\n".encode("cp1252")
    desk.grade({"Zoë.ipynb": ESSAY, "b.ipynb": ESSAY}, roster=roster)
    book = openpyxl.load_workbook(io.BytesIO(workbook([["student", "answer", "mark"], ["b", WRITTEN, 1]])))
    book.create_sheet("Notes", 0).append(["Be generous"])
    book.save(desk.out / "marks/tabs.xlsx")
    (desk.out / "marks/mine.csv").write_text(f"student;answer;mark;comment\nZoë;{WRITTEN};2,5;Schön", "cp1252")
    results = desk.command()
    assert column(results, "total") == {"Zoë": "3.5", "b": "2"}
    assert "Schön" in results.feedback("Zoë") and "2 days late" in results.feedback("Zoë")


def test_nothing_unfinished_or_excused_reaches_the_gradebook(desk):
    work = {
        "a": ESSAY,
        "b": "%PDF",
        "c": notebook("import not_installed_here as m\nn_cols = m.count", "n_rows = 174"),
        "d": TWO,
        "e": TWO,
    }
    book = "Student,ID,SIS Login ID,HW (1)\nPoints Possible,,,100\nA,1,a,\nB,2,b,7\nC,3,c,\nD,4,d,EX\nE,5,e,<5.88>\n"
    desk.grade({f"{name}.ipynb": content for name, content in work.items()}, gradebook=exported(book), column="HW")
    assert desk.filled == filled(book)
    assert [result.student for result in desk.summary.filled.held] == ["a", "b", "c"]
    assert "scaled from 34" in desk.summary.filled.notices[0]
    marks = {"a": 3, "b": 17, "c": "OK"}
    desk.save("marks.xlsx", [row | {"mark": marks[row["student"]]} for row in desk.rows()])
    assert set(column(desk.grade(gradebook=exported(book), column="HW"), "status").values()) == {"ok"}
    assert desk.filled.splitlines()[2:5] == ["A,1,a,11.76", "B,2,b,50", "C,3,c,2.94"]


def test_what_is_under_review_reaches_the_gradebook_once_a_person_lets_it_stand(desk):
    refused = notebook("n_rows = 174\nformula = 'price ~ horsepower + stroke + my_transform(citympg)'\nrse = 5.5")
    files = {"a.ipynb": refused, "b/one.ipynb": ONE, "b/two.ipynb": ONE.replace("174", "170"), "c.ipynb": TWO}
    book = "Student,ID,SIS Login ID,HW (1)\nA,1,a,\nB,2,b,\nC,3,c,\n"
    desk.grade(files, gradebook=book)
    assert desk.filled == "Student,ID,SIS Login ID,HW (1)\nC,3,c,2\n"
    assert [(row["student"], row["answer"]) for row in desk.rows()] == [("a", "formula"), ("b", "total")]
    assert "have 0 unless you add a row for each: rse." in desk.rows()[0]["rubric"]
    desk.save("marks.xlsx", [row | {"mark": "ok"} for row in desk.rows()])
    assert set(column(desk.grade(gradebook=book), "status").values()) == {"ok"}
    assert desk.summary.filled.count == 3


def test_a_penalty_waits_if_the_platform_does_not_call_it_late(desk):
    results = desk.grade(MOODLE[0], gradebook=exported(MOODLE[1]), policy=read_policy("2025-05-18 12:00", 1))
    assert "Moodle does not call it late" in results["Même Nom (102)"]["status"]
    assert desk.filled == filled(MOODLE[1].replace("<2>", "<1.66>", 1).replace("<1>", ""))


def test_a_deadline_without_effect_and_replaced_grades_are_named(desk):
    book = exported(CANVAS[1].replace("<1>", "7").replace("<2>", "2.00"))
    desk.grade(CANVAS[0], gradebook=book, policy=read_policy("2025-05-18", 0))
    assert "--due has no effect" in desk.summary.notices[0]
    assert desk.summary.filled.notices == ["Grades that the column already had are replaced (1): Nom, Même 7 → 1"]


def test_rows_added_to_a_worksheet_are_left_alone_and_an_unknown_maximum_is_named(desk):
    header, rest = MOODLE[1].replace("34.00", "", 1).split("\n", 1)
    book = f"{header}\nid,name,mail,state,points,points,,,\n{rest}Mean,,,,1.7,,,,\n"
    desk.grade(MOODLE[0], gradebook=exported(book))
    assert desk.filled == re.sub(".*Rendu.*\n|[<>]", "", book) and len(desk.summary.graded.course.absent) == 1
    assert "states no maximum" in desk.summary.filled.notices[0]


def test_the_late_policy_is_worked_out_afresh(desk):
    def total(due, percent, extension=None):
        roster = extension and f"student,extension\ng_1,{extension}\n"
        return desk.grade(BLACKBOARD[0], policy=read_policy(due, percent), roster=roster)["Généré Étudiant"]["total"]

    assert [total("2025-05-18 23:59", 1), total("2025-05-17", 1), total("2025-05-17", 50)] == ["1.66", "1.32", "0"]
    assert [total("2025-05-17", 1, grant) for grant in ("1", "2 days", "19 May 2025")] == ["1.66", "2", "2"]
    assert total(None, 0) == "2"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"gradebook": "a,b\n1,2"}, "is not a gradebook as a platform exports it"),
        ({"gradebook": "Student,ID,A (1),B (2)\nX,1,,"}, r'Say with --column .*"A \(1\)", "B \(2\)"'),
        ({"gradebook": "Student,ID,Midterm (1)\nX,1,71"}, 'has grades in it .* add --column "Midterm"'),
        ({"roster": "student,days late\nm2,a week"}, 'row 2: "a week" is not a number of days'),
        ({"gradebook": "Student,ID,A (1)\nX,1,", "column": "B"}, "Say with --column"),
        ({"gradebook": "Student,ID,A (1)\nX,1.23E+11,"}, "row 2: a spreadsheet has rounded an id"),
        ({"gradebook": CANVAS[1], "roster": "student,extension\nNobody,2"}, 'row 2: "Nobody" is neither'),
        ({"gradebook": CANVAS[1], "roster": "student,group\nMême Nom,A"}, "row 2: several students"),
        ({"roster": "student,extension\nm2,05/06/2025"}, "row 2: .* more than one date"),
        ({"roster": "student,days\nm2,2"}, "needs a column headed group, extension, days late or id"),
        ({"policy": read_policy(None, 10)}, "needs --due"),
    ],
)
def test_what_is_unclear_is_refused_before_anything_is_written(desk, options, cause):
    with pytest.raises(AutograderError, match=cause):
        desk.grade(BLACKBOARD[0], **options)
    assert not (desk.out / "grades.csv").exists()


def test_a_last_attempt_without_code_does_not_hide_the_work(desk):
    head = "1-55 - Généré Étudiant - May 18, 2025 "
    row = desk.grade({f"{head}900 AM/hw.ipynb": TWO, f"{head}905 AM/hw.pdf": "%PDF"})["Généré Étudiant"]
    assert row["total"] == "2" and row["status"].startswith("review: The last attempt has no notebook")


def test_a_late_grade_on_canvas_waits_for_its_days(desk):
    def graded(roster=None):
        options = {"gradebook": exported(CANVAS[1]), "policy": read_policy(None, 0.5), "roster": roster}
        return desk.grade(CANVAS[0], **options)["Étudiant, Généré"]

    for roster in (None, "student,extension\ng1,2\n"):
        assert graded(roster)["status"].startswith("review: Canvas calls it late, and does not say by how much.")
        assert "Généré" not in desk.filled
    row = graded("student,days late\ng1,6.2\n")
    assert (row["total"], row["days late"], row["status"]) == ("0.81", "7", "ok") and "g1,A,0.81" in desk.filled
    assert graded("student,days late,extension\ng1,7,5\n")["total"] == "1.66"
    assert graded("student,days late\ng1,0\n")["total"] == "2"


def test_a_list_of_days_late_serves_for_plain_files(desk):
    results = desk.grade(
        {"a.ipynb": TWO, "b.ipynb": TWO}, roster="student,days late\na,2\n", policy=read_policy(None, 1)
    )
    assert column(results, "total") == {"a": "1.32", "b": "2"} and set(column(results, "status").values()) == {"ok"}


@given(
    st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1)),
    st.sampled_from(["%Y-%m-%d %H:%M", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%d.%m.%y %H:%M", "%A, %d %B %Y, %H:%M"]),
)
def test_a_time_is_read_rightly_or_refused(time, spelling):
    try:
        assert read_time(time.strftime(spelling)) == time.replace(second=0, microsecond=0)
    except ValueError as error:
        assert "more than one date" in str(error) and spelling[:2] in ("%d", "%m")
