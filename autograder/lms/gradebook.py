"""An exported gradebook: who is in it, which column is this assignment's, and the same file with grades in it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from ..spreadsheets.columns import HEADER_WITHIN, heading, number
from ..spreadsheets.sheet import Sheet, SpreadsheetError, read_sheet, text
from ..submissions.people import Person, words
from .downloads import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE
from .times import time_if_any

_IDS = ("id", "username", "orgdefinedid", "sis user id", "sis login id", "student id", "id number", "email address")
_NAMES = ("student", "full name", "first name", "firstname", "last name", "lastname")
_PARTICIPANT = re.compile(r"(\D+?) ?(\d+)")
_EXCUSED = ("ex", "excused", "exempt", "n/a")


@dataclass(frozen=True)
class Enrolled:
    person: Person
    own_id: str
    """The id by which the platform's download knows them."""
    group: str = ""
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
    column: int = 0

    def title(self, column: int) -> str:
        return text(self.sheet.rows[self.top][column])

    def points(self, row: int) -> float | None:
        return number(self.sheet.rows[row][self.column])

    def is_excused(self, row: int) -> bool:
        return heading(self.sheet.rows[row][self.column]) in _EXCUSED

    def filled(self, grades: Mapping[int, float]) -> bytes:
        """`grades` are by row. They get the decimal sign that the file already uses."""
        if not self.sheet.separator:
            return self.sheet.changed({(row, self.column): grade for row, grade in grades.items()})
        cells = (text(cell) for row in self.sheet.rows for cell in row[min(self.maxima) :])
        signs = (found[1] for cell in cells if (found := re.fullmatch(r"\d+([.,])\d+", cell)))
        sign = next(signs, "," if self.sheet.separator == ";" else ".")
        return self.sheet.changed({(row, self.column): f"{g:.10g}".replace(".", sign) for row, g in grades.items()})


def read_gradebook(path: Path, column: str | None, titles: Sequence[str]) -> Gradebook:
    """Without `column`, it is the only one that takes grades, or the only one that has one of the `titles`."""
    sheet = read_sheet(path)
    layouts: list[Callable[[Sheet, int, list[str]], Gradebook | None]] = [_canvas, _brightspace, _blackboard, _moodle]
    for top, row in enumerate(sheet.rows[:HEADER_WITHIN]):
        for layout in layouts:
            if book := layout(sheet, top, list(map(heading, row))):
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
    elif len(columns) > 1:
        columns = [column for column in columns if any(holds(column, title) for title in titles)]
    if len(columns) == 1:
        return columns[0]
    if not book.maxima:
        raise SpreadsheetError(f"{book.sheet.name} has no column for points. Create it on {book.platform}, and export.")
    choices = ", ".join(f'"{book.title(column)}"' for column in columns or book.maxima)
    raise SpreadsheetError(f"Say with --column which column of {book.sheet.name} is this assignment's: {choices}.")


def _students(sheet: Sheet, top: int, headings: list[str], own: int) -> dict[int, Enrolled]:
    ids = [own, *(headings.index(name) for name in (*_IDS, "email") if name in headings)]
    names = [headings.index(name) for name in _NAMES if name in headings]
    students = {}
    for index, row in enumerate(sheet.rows[top + 1 :], top + 1):
        found = [text(row[column]).lstrip("#") for column in ids]
        if damaged := next((cell for cell in found if re.fullmatch(r"\d[.,]\d+E\+\d+", cell)), None):
            raise SpreadsheetError(
                f"{sheet.name}, row {index + 1}: a spreadsheet has rounded an id to {damaged}. Export the file again."
            )
        if any(found):
            name = " ".join(text(row[column]) for column in names).strip()
            person = Person(name or max(found, key=bool), tuple(dict.fromkeys(filter(None, found))), row=index)
            students[index] = Enrolled(person, found[0])
    return students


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
    return Gradebook(sheet, CANVAS, top, _students(sheet, top, headings, headings.index("id")), maxima)


def _brightspace(sheet: Sheet, top: int, headings: list[str]) -> Gradebook | None:
    own = [headings.index(name) for name in ("username", "orgdefinedid") if name in headings]
    columns = [column for column, name in enumerate(headings) if re.search(r" points grade(?: <|$)", name)]
    if not own or not (columns or "end-of-line indicator" in headings):
        return None
    maxima = {column: _stated(r"maxpoints: ?([\d.,]+)", headings, column) for column in columns}
    return Gradebook(sheet, BRIGHTSPACE, top, _students(sheet, top, headings, own[0]), maxima)


def _blackboard(sheet: Sheet, top: int, headings: list[str]) -> Gradebook | None:
    columns = [column for column, name in enumerate(headings) if re.search(r"\[total pts|\|\d+$", name)]
    if not columns or not ("username" in headings or columns[0] > 2):
        return None
    if "username" not in headings:  # they are translated, and their order is fixed
        headings = ["last name", "first name", "username", *headings[3:]]
    entered = [column for column in columns if not re.search(r"up to|\btext\]", headings[column])]  # not calculated
    maxima = {column: _stated(r"\[[^:\]]+: ?([\d.,]+)", headings, column) for column in entered}
    return Gradebook(sheet, BLACKBOARD, top, _students(sheet, top, headings, headings.index("username")), maxima)


def _moodle(sheet: Sheet, top: int, headings: list[str]) -> Gradebook | None:
    """Its headings are translated, so the columns are also known by their order and by what they hold."""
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

    last = [column for column in range(2, len(headings)) if constant(column)][-1:]  # the maximum follows the grade
    grade = headings.index("grade") if "grade" in headings else last[0] - 1 if last else None
    if grade is None:
        return None
    translated = "grade" not in headings
    if translated:
        headings = ["identifier", "full name", *headings[2:]]
    students = {index: one for index, one in _students(sheet, top, headings, own).items() if index in body}
    for index, row in body.items():
        cells = dict(zip(headings, map(text, row), strict=True))
        word, identity = re.findall(_PARTICIPANT, text(row[own]))[0]
        person = students[index].person
        addresses = [cell for cell in cells.values() if re.fullmatch(r"\S+@\S+", cell)]
        ids = tuple(dict.fromkeys([identity, *person.ids, *addresses]))
        times = [text(cell) for cell in row[grade + 2 :] if re.search(r"\d\d:\d\d|^-$", text(cell))]
        students[index] = Enrolled(
            replace(person, ids=ids, aliases=(word,)),
            identity,
            text(row[grade - 1]) if translated else cells.get("group", ""),
            time_if_any(times[0] if translated and times else cells.get("last modified (submission)", "")),
            bool(re.search(r"\blate\b", cells["status"])) if "status" in cells and not translated else None,
        )
    stated = headings.index("maximum grade") if "maximum grade" in headings else grade + 1 if translated else None
    return Gradebook(sheet, MOODLE, top, students, {grade: constant(stated) if stated else None})
