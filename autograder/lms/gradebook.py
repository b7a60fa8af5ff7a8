"""An exported gradebook: who is in it, which column is this assignment's, and the file to import."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from ..spreadsheets.columns import HEADER_WITHIN, heading, number
from ..spreadsheets.sheet import Cell, Sheet, SpreadsheetError, text
from ..submissions.people import Person, words
from .attempts import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE
from .times import time_if_any

_IDS = ("id", "username", "orgdefinedid", "sis user id", "sis login id", "student id", "id number", "email address")
_NAMES = ("student", "full name", "first name", "firstname", "last name", "lastname")
_PARTICIPANT = re.compile(r"(\D+?) ?(\d+)")
_CANVAS_IDENTIFYING = ("student", "lastname", "firstname", "id", "sis user id", "sis login id", "integration id")
_BRIGHTSPACE_END = "end-of-line indicator"
_STATUS = re.compile(r"stat(?:us|ut|o)?|estado|état|состояние")
_DRAFT = re.compile(r"[^-(（]+[(（][^)）]+[)）]")
"""Moodle's translations of "Draft (not submitted)" keep its brackets, which no other status starts with."""
_EXCUSED = ("ex", "excused", "exempt", "n/a")


@dataclass(frozen=True)
class Enrolled:
    person: Person
    own_id: str
    """The id by which the platform's download knows them."""
    groups: tuple[str, ...] = ()
    """Moodle's group. In a translated worksheet, each cell that may be it: a marker's name stands in the same place."""
    draft: bool = False
    submitted: datetime | None = None
    late: bool | None = None


@dataclass(frozen=True)
class Gradebook:
    sheet: Sheet
    platform: str
    top: int
    """The header's row."""
    students: dict[int, Enrolled]
    """By row."""
    maxima: dict[int, float | None] = field(default_factory=dict)
    """The columns that take grades, and what each is out of."""
    identifying: tuple[int, ...] = ()
    """The columns that an import needs besides the grades."""
    column: int = 0

    @cached_property
    def may_have_groups(self) -> bool:
        return any(any(student.groups) for student in self.students.values())

    def title(self, column: int) -> str:
        return text(self.sheet.rows[self.top][column])

    def points(self, row: int) -> float | None:
        return number(self.sheet.rows[row][self.column])

    def is_excused(self, row: int) -> bool:
        return heading(self.sheet.rows[row][self.column]) in _EXCUSED

    def upload(self, grades: Mapping[int, float]) -> bytes:
        """The file to import, with `grades` by row.

        An import sets whatever it is given, and the export may be old. So other columns and students are left out.
        """
        rows = [row for row in range(len(self.sheet.rows)) if row in grades or row not in self.students]
        cells = {(row, self.column): self._written(grade) for row, grade in grades.items()}
        return self.sheet.extract(rows, sorted({*self.identifying, self.column}), cells)

    def _written(self, grade: float) -> Cell:
        return f"{grade:.10g}".replace(".", self._decimal_sign) if self.sheet.separator else grade

    @cached_property
    def _decimal_sign(self) -> str:
        cells = (text(cell) for row in self.sheet.rows for cell in row[min(self.maxima) :])
        signs = (found[1] for cell in cells if (found := re.fullmatch(r"\d+([.,])\d+", cell)))
        return next(signs, "," if self.sheet.separator == ";" else ".")


def gradebook_of(sheet: Sheet, column: str | None, titles: Sequence[str]) -> Gradebook:
    """Without `column`, it is the only one that has one of the `titles`, or else the only one of all if it is empty."""
    layouts: list[Callable[[Sheet, int, list[str]], Gradebook | None]] = [_canvas, _brightspace, _blackboard, _moodle]
    for tab in sheet.every_tab():
        for top, row in enumerate(tab.rows[:HEADER_WITHIN]):
            for layout in layouts:
                if book := layout(replace(tab, name=sheet.name), top, list(map(heading, row))):
                    return replace(book, column=_column(book, column, titles))
    raise SpreadsheetError(
        f"{sheet.name} is not a gradebook as a platform exports it. Its header needs ID and Student (Canvas), "
        "Username or OrgDefinedId (Blackboard, Brightspace), or Identifier (Moodle's grading worksheet)."
    )


def _column(book: Gradebook, wanted: str | None, titles: Sequence[str]) -> int:
    def short(column: int) -> str:
        return re.sub(r" *(?:\(\d+\)$|\[.*|Points Grade.*|\|\d+$)", "", book.title(column))

    def holds(column: int, title: str) -> bool:
        return f" {' '.join(words(title))} " in f" {' '.join(words(book.title(column)))} "

    columns = list(book.maxima)
    if wanted:
        exact = [column for column in columns if words(wanted) in (words(short(column)), words(book.title(column)))]
        columns = exact or [column for column in columns if holds(column, wanted)]
    elif book.platform != MOODLE and (len(columns) > 1 or any(_has_grades(book, column) for column in columns)):
        columns = [column for column in columns if any(holds(column, title) for title in titles)]
    if len(columns) == 1:
        return columns[0]
    if not book.maxima:
        raise SpreadsheetError(f"{book.sheet.name} has no column for points. Create it on {book.platform}, and export.")
    choices = ", ".join(f'"{book.title(column)}"' for column in columns or book.maxima)
    if len(book.maxima) == 1 and not wanted:
        raise SpreadsheetError(
            f"The only column of {book.sheet.name}, {choices}, has grades in it and is not named for this assignment. "
            f'If it is the right one, add --column "{short(*book.maxima)}".'
        )
    raise SpreadsheetError(f"Say with --column which column of {book.sheet.name} is this assignment's: {choices}.")


def _has_grades(book: Gradebook, column: int) -> bool:
    return any(
        heading(book.sheet.rows[row][column]) not in ("", "-", "needs grading", *_EXCUSED) for row in book.students
    )


def _students(sheet: Sheet, top: int, headings: list[str], own: int) -> dict[int, Enrolled]:
    ids = [own, *(headings.index(name) for name in (*_IDS, "email") if name in headings)]
    names = [headings.index(name) for name in _NAMES if name in headings]
    students = {}
    for index, row in enumerate(sheet.rows[top + 1 :], top + 1):
        found = [re.sub(r"^#|(?<=\d)\.0$", "", text(row[column])) for column in ids]  # pandas writes 101 as 101.0
        if damaged := next((cell for cell in found if re.fullmatch(r"\d[.,]\d+E\+\d+", cell)), None):
            raise SpreadsheetError(
                f"{sheet.name}, row {index + 1}: a spreadsheet has rounded an id to {damaged}. Export the file again."
            )
        if any(found):
            name = " ".join(text(row[column]) for column in names).strip()
            person = Person(name or max(found, key=bool), tuple(dict.fromkeys(filter(None, found))), row=index)
            students[index] = Enrolled(person, found[0])
    return students


def _headed(headings: list[str], *names: str) -> tuple[int, ...]:
    return tuple(column for column, name in enumerate(headings) if name in names)


def _stated(pattern: str, headings: list[str], column: int) -> float | None:
    found = re.search(pattern, headings[column])
    return number(found[1]) if found else None


def _canvas(sheet: Sheet, top: int, headings: list[str]) -> Gradebook | None:
    if "id" not in headings or not {"student", "lastname"} & set(headings):
        return None
    possible = next((row for row in sheet.rows if "points possible" in map(heading, row)), [""] * len(headings))
    known = [column for column, name in enumerate(headings) if re.search(r"\(\d+\)$", name)]
    new = [column for column, cell in enumerate(possible) if number(cell) is not None]
    maxima = {column: number(possible[column]) for column in sorted({*known, *new})}
    identifying = _headed(headings, *_CANVAS_IDENTIFYING, "root account", "section")  # Canvas insists on the last
    return Gradebook(sheet, CANVAS, top, _students(sheet, top, headings, headings.index("id")), maxima, identifying)


def _brightspace(sheet: Sheet, top: int, headings: list[str]) -> Gradebook | None:
    own = [headings.index(name) for name in ("username", "orgdefinedid") if name in headings]
    columns = [column for column, name in enumerate(headings) if re.search(r" points grade(?: <|$)", name)]
    if not own or not (columns or _BRIGHTSPACE_END in headings):
        return None
    maxima = {column: _stated(r"maxpoints: ?([\d.,]+)", headings, column) for column in columns}
    identifying = (*own, *_headed(headings, _BRIGHTSPACE_END))  # its manual says not to import names
    return Gradebook(sheet, BRIGHTSPACE, top, _students(sheet, top, headings, own[0]), maxima, identifying)


def _blackboard(sheet: Sheet, top: int, headings: list[str]) -> Gradebook | None:
    columns = [column for column, name in enumerate(headings) if re.search(r"\[total pts|\|\d+$", name)]
    if not columns or not ("username" in headings or columns[0] > 2):
        return None
    if "username" not in headings:  # they are translated, and their order is fixed
        headings = ["last name", "first name", "username", *headings[3:]]
    entered = [column for column in columns if not re.search(r"up to|\btext\]", headings[column])]  # not calculated
    maxima = {column: _stated(r"\[[^:\]]+: ?([\d.,]+)", headings, column) for column in entered}
    students = _students(sheet, top, headings, headings.index("username"))
    return Gradebook(sheet, BLACKBOARD, top, students, maxima, _headed(headings, *_NAMES, *_IDS))


def _moodle(sheet: Sheet, top: int, headings: list[str]) -> Gradebook | None:
    """Its headings are translated, so the columns are also known by their order and by what they hold.

    The order is: identifier, name and other ids unless marking is anonymous, status, perhaps group, perhaps marker,
    grade, maximum, and further on the time of the submission and that of the grade.
    """
    own = headings.index("identifier") if "identifier" in headings else 0
    if not headings or not all(headings[:4]) or _PARTICIPANT.fullmatch(headings[own]):
        return None
    below = {index: row for index, row in enumerate(sheet.rows) if index > top and any(map(text, row))}
    body = {index: row for index, row in below.items() if _PARTICIPANT.fullmatch(text(row[own]))}
    if not body or (len(body) < len(below) and "identifier" not in headings):
        return None
    if "scale" in headings:
        raise SpreadsheetError(f"{sheet.name} is graded on a scale. Set the assignment's grade type to points.")

    def constant(column: int) -> float | None:
        values = {number(row[column]) for row in body.values()}
        return values.pop() if len(values) == 1 else None

    def holds_times(column: int) -> bool:
        return all(re.search(r"\d:\d\d|^-$", text(row[column])) for row in body.values())

    english = "grade" in headings
    if english:
        grade = headings.index("grade")
        maximum, status, groups = (_headed(headings, name) for name in ("maximum grade", "status", "group"))
        handed_in, graded = (_headed(headings, f"last modified ({what})") for what in ("submission", "grade"))
    elif maximum := tuple(column for column in range(2, len(headings)) if constant(column))[-1:]:
        grade = maximum[0] - 1
        status = tuple(column for column in range(grade) if _STATUS.fullmatch(headings[column]))[-1:]
        groups = tuple(range(status[0] + 1 if status else max(2, grade - 2), grade))
        times = tuple(filter(holds_times, range(grade + 2, len(headings))))
        handed_in, graded = times[:1], times[1:]
        headings = ["identifier", "status" if status == (1,) else "full name", *headings[2:]]
    else:
        return None

    students = {index: one for index, one in _students(sheet, top, headings, own).items() if index in body}
    for index, row in body.items():
        word, identity = re.findall(_PARTICIPANT, text(row[own]))[0]
        person, state = students[index].person, "".join(text(row[column]) for column in status)
        addresses = [cell for cell in map(text, row[:grade]) if re.fullmatch(r"\S+@\S+", cell)]
        time = "".join(text(row[column]) for column in handed_in)
        students[index] = Enrolled(
            replace(person, ids=tuple(dict.fromkeys([identity, *person.ids, *addresses])), aliases=(word,)),
            identity,
            tuple(text(row[column]) for column in groups),
            bool(_DRAFT.match(state)),
            time_if_any(time),
            bool(re.search(r"\blate\b", state)) if english and status and time != "-" else None,
        )
    # The rest is the students' online text and the markers' comments, which an import would overwrite.
    identifying = (own, *range(max((grade, *handed_in)) + 1), *graded) if graded else tuple(range(len(headings)))
    return Gradebook(sheet, MOODLE, top, students, {grade: constant(*maximum) if maximum else None}, identifying)
