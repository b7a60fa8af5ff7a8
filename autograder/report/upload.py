"""What goes back to the platform: the gradebook with its grades, and the feedback under the platform's names."""

import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..answers.as_text import points
from ..lms.attempts import MOODLE
from ..lms.gradebook import Gradebook
from ..results.graded_class import Graded
from ..results.notices import first_few, list_notice
from ..results.result import Result


@dataclass
class Filled:
    name: str
    """The gradebook's own file name."""
    column: str
    content: bytes = b""
    count: int = 0
    held: list[Result] = field(default_factory=list)
    """They are left out, because their totals are not final."""
    notices: list[str] = field(default_factory=list)


def filled_gradebook(graded: Graded) -> Filled | None:
    if not (book := graded.course.book):
        return None
    filled = Filled(book.sheet.name, book.title(book.column))
    most = book.maxima[book.column]
    scale = most / graded.possible if most and graded.possible and round(most, 2) != round(graded.possible, 2) else 1
    grades: dict[int, float] = {}
    excused = []
    for result in graded.results:
        rows = {person.row: person.name for person in result.submission.people if person.row is not None}
        excused += [rows.pop(row) for row in list(rows) if book.is_excused(row)]
        if result.grade.final and result.grade.total is not None:
            grades |= dict.fromkeys(rows, round(result.grade.total * scale, 4 if scale == 1 else 2))
        elif rows:
            filled.held.append(result)
    filled.count = len(grades)
    if scale != 1:
        filled.notices.append(
            f"That column is out of {points(most)}, so totals are scaled from {points(graded.possible)}."
        )
    if not most:
        filled.notices.append(f"That column states no maximum. Check that it is out of {points(graded.possible)}.")
    if replaced := [
        f"{book.students[row].person.name} {points(before)} → {points(grade)}"
        for row, grade in grades.items()
        if (before := book.points(row)) is not None and abs(before - grade) > 0.0051  # exports have two decimals
    ]:
        filled.notices.append(list_notice("Grades that the column already had are replaced", replaced))
    if excused:
        filled.notices.append(f"Excused in the gradebook, and left out: {', '.join(excused)}.")
    if book.may_have_groups and (nameless := [r.student for r in graded.results if not _reply_names(r, book)]):
        filled.notices.append(
            f"Only Moodle's download has groups' ids, so attach by hand the feedback for {first_few(nameless)}"
        )
    filled.content = book.upload(grades)
    return filled


def feedback_zip(graded: Graded, pages: Path) -> bytes | None:
    names = {name: result.pages[0] for result in graded.results for name in _reply_names(result, graded.course.book)}
    if not names:
        return None
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, page in names.items():
            archive.writestr(zipfile.ZipInfo(name), (pages / page).read_bytes(), archive.compression, 1)
    return buffer.getvalue()


def _reply_names(result: Result, book: Gradebook | None) -> Sequence[str]:
    """Moodle reads the number in a name as a group's if the assignment is for groups, and else as a participant's."""
    submission = result.submission
    if not book or book.platform != MOODLE:
        return submission.replies
    rows = [person.row for person in submission.people if person.row is not None]
    own_folder = len(rows) == 1 and submission.key == f"{MOODLE}:{book.students[rows[0]].own_id}"
    if book.may_have_groups or own_folder:
        return submission.replies if submission.platform == MOODLE else ()
    names = ((re.sub(r'[_/\\:*?"<>|]|^\W+', " ", book.students[row].person.name).strip(), row) for row in rows)
    return [
        f"{name or 'Participant'}_{book.students[row].own_id}_assignsubmission_file_/feedback.html"
        for name, row in names
    ]
