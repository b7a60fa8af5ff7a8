"""`grades.csv`: one row a student."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from ..answers.as_text import points
from ..files import digest, write_atomically
from ..results.graded_class import Graded


def sheet_rows(graded: Graded) -> list[dict[str, str]]:
    """The columns after `status` are there only for a platform's download. No answer's name has a space."""
    scored = [name for name in graded.scheme.names if graded.scheme.points(name)]
    downloaded = any(result.submission.platform for result in graded.results)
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
            rows.append(row | from_platform if downloaded else row)
    return rows


def as_text(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and some start a new cell at each semicolon."""
    return re.sub(r'(^|;)(?=[\s"]*[=+@-])', r"\1'", text.strip())


def _one_line(text: str) -> str:
    return as_text(" ".join(text.split()))


def write_sheet(path: Path, rows: Sequence[dict[str, str]]) -> Path | None:
    """If someone has typed into the last sheet, it is kept under a new name, which is returned."""
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    content = buffer.getvalue().encode(errors="replace")

    record, kept = path.with_name(".written"), None
    ours = record.read_text().split() if record.exists() else []
    if path.exists() and digest(path.read_bytes()) not in ours:
        names = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
    if digest(content) not in ours:
        write_atomically(record, "\n".join([*ours, digest(content)]).encode())
    write_atomically(path, content)
    return kept
