"""Who gets which row of a gradebook, and whose id is whose. Nothing is run, and all names are generated."""

from datetime import datetime

import pytest

from autograder.lms.attempts import latest
from autograder.lms.downloads import read_download
from autograder.lms.gradebook import gradebook_of
from autograder.lms.lateness import Policy
from autograder.lms.roster import assemble
from autograder.marking.review import ReviewKind
from autograder.spreadsheets.sheet import parse_sheet
from autograder.submissions.file_tree import Entry
from autograder.submissions.people import Person, Submission


def book_of(text, encoding="utf-8", column=None):
    return gradebook_of(parse_sheet("book.csv", text.encode(encoding)), column, ["car_prices"])


def course_of(names, book=None, roster=None):
    entries = [Entry(name, load=bytes) for name in names]
    if download := read_download(entries, alone=True):
        submissions = latest(download.attempts)
    else:
        submissions = [Submission(entry.stem, entry, (Person(entry.stem),), entry.stem) for entry in entries]
    return assemble(
        submissions, book and book_of(book), roster and parse_sheet("roster.csv", roster.encode()), Policy()
    )


def moodle(*folders):
    return [f"{folder}_assignsubmission_file_hw.py" for folder in folders]


def rows(course):
    return {one.key: [person.row for person in one.people] for one in course.submissions}


def test_canvas_gets_its_identifying_columns_and_no_stale_cell():
    book = book_of(
        "Student,ID,SIS User ID,SIS Login ID,Integration ID,Root Account,Section,"
        "Notes,Quiz (7),Car prices (8),Override Score\n"
        "    Points Possible,,,,,,,,10,34,\n"
        "A,1,71,a,i1,example.org,S,a note,9,,80\n"
        "B,2,72,b,i2,example.org,S,,9,,\n"
    )
    assert book.upload({2: 30.5}).decode() == (
        "Student,ID,SIS User ID,SIS Login ID,Integration ID,Root Account,Section,Car prices (8)\n"
        "    Points Possible,,,,,,,34\n"
        "A,1,71,a,i1,example.org,S,30.5\n"
    )


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_blackboards_download_goes_back_as_it_came(encoding):
    header = '"Last Name"\t"First Name"\t"Username"\t{}"Car prices [Total Pts: 34 Score] |2"\r\n'
    text = (
        header.format('"Last Access"\t"Quiz [Total Pts: 9] |1"\t') + '"Müller"\t"Zoë"\t"z1"\t"2025-05-18"\t"9"\t""\r\n'
    )
    book = book_of(text, encoding)
    assert book.students[1].person.name == "Zoë Müller"
    assert book.upload({1: 2.5}) == (header.format("") + '"Müller"\t"Zoë"\t"z1"\t"2.5"\r\n').encode(encoding)


@pytest.mark.parametrize(
    "header",
    [
        "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission),{}Last modified (grade){}",
        "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),{}Zuletzt geändert (Bewertung){}",
    ],
)
def test_moodles_upload_cannot_overwrite_a_comment(header):
    book = book_of(header.format("Text,", ",Feedback") + "\nParticipant 1,A,Submitted,,34,-,=1+1,-,An old comment\n")
    assert book.upload({1: 2}).decode() == header.format("", "") + "\nParticipant 1,A,Submitted,2,34,-,-\n"


@pytest.mark.parametrize(
    ("heading", "cell", "column"),
    [("HW (1)", "", None), ("HW (1)", "EX", None), ("Car prices (1)", "7", None), ("HW (1)", "7", "hw")],
)
def test_a_lone_column_is_taken_if_it_is_empty_or_named(heading, cell, column):
    assert book_of(f"Student,ID,{heading}\nA,1,{cell}\n", column=column).column == 2


def test_an_id_that_was_saved_as_a_decimal_still_matches():
    assert rows(course_of(["a_101_9001_hw.py"], "Student,ID,HW (1)\nA,101.0,\n")) == {"Canvas:101": [1]}


GERMAN = "ID,{}Bewertung,Bestwertung,Status des Bewertungsworkflows,Änderbar,Abgabe,Bewertet\n"
END = ',,"34,00",Nicht bewertet,Ja,-,-\n'


def test_an_anonymous_german_worksheet():
    book = GERMAN.format("Status,") + "".join(f"Teilnehmer/in{n},Zur Bewertung abgegeben{END}" for n in (501, 502))
    course = course_of(moodle("Teilnehmerin_501", "Teilnehmerin_502"), book)
    assert rows(course) == {"Moodle:501": [1], "Moodle:502": [2]}
    assert [one.student for one in course.submissions] == ["Teilnehmerin (501)", "Teilnehmerin (502)"]


@pytest.mark.parametrize("status", ["Status", "Unknown word"])
def test_groups_with_marker_allocation_and_ids_that_equal_participants(status):
    members = [(1, "Anna A", "Team Anna"), (2, "Ben B", "Team Anna"), (3, "Cem C", "Team/B"), (4, "Dan D", "Team C")]
    book = GERMAN.format(f"Name,{status},Gruppe,Bewerter/in,")
    book += "".join(f"Teilnehmer/in{n},{name},Abgegeben,{group},Marker M{END}" for n, name, group in members)
    course = course_of(moodle("Team Anna_3", "TeamB_1", "Team Dan_4"), book)
    assert rows(course) == {"Moodle:3": [1, 2], "Moodle:1": [3], "Moodle:4": [None]}


def test_a_marker_with_a_students_name_makes_no_group():
    book = GERMAN.format("Name,Status,Bewerter/in,")
    book += "".join(f"Teilnehmer/in{n},Student {n},Abgegeben,Student 1{END}" for n in (1, 2, 3))
    course = course_of(moodle("Student 1_1", "Student 2_2", "Student 3_3"), book)
    assert rows(course) == {"Moodle:1": [1], "Moodle:2": [2], "Moodle:3": [3]}


def test_a_group_that_imitates_anothers_name_keeps_to_its_members():
    book = "Identifier,Full name,Status,Group,Grade\nParticipant 1,A,-,Team A,\nParticipant 2,B,-,team-a,\n"
    assert rows(course_of(moodle("team-a_8"), book)) == {"Moodle:8": [2]}


@pytest.mark.parametrize(
    ("header", "draft", "other"),
    [
        (
            "Identifier,Full name,Status,Grade,Maximum grade",
            "Draft (not submitted) - 2 days late",
            "Submitted for grading",
        ),
        ("ID,Name,Status,Bewertung,Bestwertung", "Entwurf (nicht abgegeben)", "Zur Bewertung abgegeben - Frist (neu)"),
        ("Identificador,Nombre,Estado,Calificación,Máxima", "Borrador (no enviado)", "Enviado para calificar"),
    ],
)
def test_a_draft_is_held(header, draft, other):
    course = course_of(moodle("A_1", "B_2"), f"{header}\nParticipant 1,A,{draft},,34\nParticipant 2,B,{other},,34\n")
    assert [[(r.kind, "draft" in r.text) for r in one.reasons] for one in course.submissions] == [
        [(ReviewKind.HAND_IN, True)],
        [],
    ]
    assert not course.notices and "includes drafts" in course_of(moodle("A_1", "B_2")).notices[0]


def test_a_worksheet_from_before_a_second_attempt_does_not_say_when_that_came_in():
    header = "Identifier,Full name,Status,Grade,Last modified (submission)\n"
    book = book_of(header + "".join(f"Participant {n},{n},Submitted,,2025-05-18 09:00\n" for n in (1, 2)))
    first = read_download([Entry(name, load=bytes) for name in moodle("1_1", "2_2")], alone=True).attempts
    course = assemble(latest([*first, first[0]]), book, None, Policy(datetime(2025, 5, 19), 10), newer_than_book=[1, 2])
    assert [bool(one.reason) for one in course.lateness] == [True, False]


CANVAS = [f"s{n}_10{n}_900{n}_hw.py" for n in range(6)]
LISTED = "Student,ID,SIS User ID,SIS Login ID,HW (1)\n" + "".join(f"S{n},10{n},7{n},ab{n},\n" for n in range(7))
HONEST = [f"ab{n}" for n in range(6)]


@pytest.mark.parametrize(
    ("typed", "finding"),
    [
        ("70", None),
        ("ab0.", "the submitter's id is 70 or ab0"),
        ("ab0x", "the submitter's id is 70 or ab0"),
        ("00070", "the submitter's id is 70 or ab0"),
        ("100", "the submitter's id is 70 or ab0"),
        ("ab6", "belongs to S6"),
    ],
)
def test_an_id_that_is_not_the_submitters_holds_the_grade(typed, finding):
    reasons = course_of(CANVAS, LISTED).id_reasons([typed, *HONEST[1:]])
    assert [(n, r.kind, finding in r.text) for n, r in reasons.items()] == [(0, ReviewKind.HAND_IN, True)] * bool(
        finding
    )


def test_an_id_that_is_shared_holds_both_grades():
    assert {n: reason.text for n, reason in course_of(CANVAS).id_reasons(["x", "x", "y", "", "", "z"]).items()} == {
        0: "The id that chose its data, x, was also used by s1.",
        1: "The id that chose its data, x, was also used by s0.",
    }


def test_zeros_that_a_spreadsheet_dropped_hold_nobody():
    assert list(course_of(CANVAS, LISTED).id_reasons(["000070", *(f"007{n}" for n in range(1, 6))])) == [0]


def test_a_class_with_another_kind_of_id_is_not_held_until_the_roster_lists_them():
    typed = ["a.b0", *(f"m{n}" for n in range(1, 6))]
    course = course_of(CANVAS, LISTED)
    assert (
        list(course.id_reasons(typed)) == [0]
        and "could not be checked against who handed in: 5" in course.id_notices(typed)[0]
    )
    course = course_of(CANVAS, LISTED, "student,id\n" + "".join(f"ab{n},m{n}\n" for n in range(6)))
    assert list(course.id_reasons(["m0", "m1x", *typed[2:]])) == [1] and not course.id_notices(typed)


def test_plain_files_that_are_named_by_id_are_checked_by_their_names():
    course = course_of(["ab1.py", "ab2.py", "ab3.py"])
    assert list(course.id_reasons(["ab1", "ab2", "ab3x"])) == [2]
    assert list(course.id_reasons(["m1", "m2", "ab-3"])) == [2]
