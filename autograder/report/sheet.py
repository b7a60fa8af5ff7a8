"""`grades.csv`: one row a student."""

import csv
import hashlib
import io
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from ..files import write_atomically
from ..marking.grade import Grade
from ..marking.records import Scheme
from .values import points


def sheet_row(grade: Grade, scheme: Scheme) -> dict[str, str]:
    earned = {mark.name: mark.points for mark in grade.marks}
    return {
        "student": _as_text(grade.student),
        **{name: points(earned.get(name)) for name in scheme.names if scheme.points(name)},
        "total": points(grade.total),
        "max": points(grade.possible),
        "status": _as_text(grade.status),
    }


def _as_text(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and some start a new cell at each semicolon."""
    return re.sub(r'(^|;)(?=[ "]*[=+@-])', r"\1'", " ".join(text.split()))


def write_sheet(path: Path, rows: Sequence[dict[str, str]]) -> Path | None:
    """If someone has typed into the last sheet, it is kept under a new name, which is returned."""
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    content = buffer.getvalue().encode(errors="replace")

    record, kept = path.with_name(".written"), None
    ours = record.read_text().split() if record.exists() else []
    if path.exists() and _digest(path.read_bytes()) not in ours:
        names = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
    if _digest(content) not in ours:
        write_atomically(record, "\n".join([*ours, _digest(content)]).encode())
    write_atomically(path, content)
    return kept


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
