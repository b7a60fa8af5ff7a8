"""What goes back to the platform: the gradebook with its grades, and the feedback under the platform's names."""

import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from ..answers.as_text import points
from ..files import replacing, write_atomically
from ..lms.downloads import MOODLE
from ..results.graded_class import Graded, Result


@dataclass
class Filled:
    path: Path
    column: str
    count: int = 0
    held: list[Result] = field(default_factory=list)
    """Their cells are as they were, because their totals are not final."""
    notices: list[str] = field(default_factory=list)


def fill_gradebook(graded: Graded, folder: Path) -> Filled | None:
    if not (book := graded.course.book):
        return None
    filled = Filled(folder / book.sheet.name, book.title(book.column))
    most = book.maxima[book.column]
    scale = most / graded.possible if most and graded.possible and round(most, 2) != round(graded.possible, 2) else 1
    grades: dict[int, float] = {}
    excused = []
    for result in graded.results:
        rows = {person.row: person.name for person in result.submission.people if person.row is not None}
        excused += [rows.pop(row) for row in list(rows) if book.is_excused(row)]
        if result.record.final and result.record.total is not None:
            grades |= dict.fromkeys(rows, round(result.record.total * scale, 4 if scale == 1 else 2))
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
        listed = "; ".join(replaced[:5] + ["..."] * (len(replaced) > 5))
        filled.notices.append(f"Grades that the column already had are replaced ({len(replaced)}): {listed}")
    if excused:
        filled.notices.append(f"Excused in the gradebook, and left so: {', '.join(excused)}.")
    write_atomically(filled.path, book.filled(grades))
    return filled


def pack_feedback(graded: Graded, pages: Path, path: Path) -> Path | None:
    book, names = graded.course.book, {}
    for result in graded.results:
        submission = result.submission
        if book and book.platform == MOODLE and (submission.platform != MOODLE or _is_group(result, graded)):
            for person, page in zip(submission.people, result.pages, strict=True):
                if person.row is not None:
                    name = re.sub(r'[_/\\:*?"<>|]|^\W+', " ", person.name).strip() or "Participant"
                    names[f"{name}_{book.students[person.row].own_id}_assignsubmission_file_/feedback.html"] = page
        elif submission.reply:
            names[submission.reply] = result.pages[0]
    if not names:
        return None
    with replacing(path) as partial, zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, page in names.items():
            archive.write(pages / page, name)
    return path


def _is_group(result: Result, graded: Graded) -> bool:
    """Moodle takes feedback for participants only, and would read a group's id as one of theirs."""
    book, (first, *others) = graded.course.book, result.submission.people
    assert book
    return bool(others) or first.row is None or result.submission.key != f"{MOODLE}:{book.students[first.row].own_id}"
