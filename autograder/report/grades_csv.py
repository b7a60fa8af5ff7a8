"""`grades.csv`: one row a student."""

import csv
import io
import re
from collections.abc import Sequence

from ..answers.as_text import points
from ..grading.grade import BONUS
from ..results.graded_class import Graded


def grades_csv(graded: Graded, carried: Sequence[dict[str, str]] = ()) -> bytes:
    """`carried` are rows that an earlier release wrote."""
    rows, buffer = [*_rows(graded), *carried], io.StringIO()
    writer = csv.DictWriter(buffer, list({column: None for row in rows for column in row}), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return buffer.getvalue().encode(errors="replace")


def _rows(graded: Graded) -> list[dict[str, str]]:
    """The columns after `status` are there only for a platform's download, or a bonus. No answer's name has a space."""
    scored = [name for name in graded.scheme.names if graded.scheme.points(name)]
    downloaded = any(result.submission.platform or result.lateness.days for result in graded.results)
    with_bonus = any(result.grade.bonus for result in graded.results)
    rows = []
    for result in graded.results:
        grade, submission, earned = result.grade, result.submission, result.grade.points
        for person in submission.people:
            row = {
                "student": _one_line(person.name),
                **{name: points(earned.get(name)) for name in scored},
                "total": points(grade.total),
                "max": points(graded.possible),
                "status": _one_line(grade.status),
            }
            from_platform = {
                "student id": _one_line("".join(person.ids[:1])),
                "handed in": submission.submitted.isoformat(" ", "minutes") if submission.submitted else "",
                "days late": str(result.lateness) if result.lateness.days else "",
                "late penalty": points(grade.penalty or None),
                "handed in with": _one_line(" & ".join(other.name for other in submission.people if other != person)),
            }
            bonus = {BONUS: points(grade.bonus or None)} if with_bonus else {}
            rows.append(row | (from_platform if downloaded else {}) | bonus)
    return rows


def as_text(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and some start a new cell at each semicolon."""
    return re.sub(r'(^|;)(?=[\s"]*[=+@-])', r"\1'", text.strip())


def _one_line(text: str) -> str:
    """Without control characters, which could steer the terminal that shows the file."""
    return as_text(" ".join(re.sub("[\\x00-\\x1f\\x7f-\\x9f\u202a-\u202e\u2066-\u2069]", " ", text).split()))
