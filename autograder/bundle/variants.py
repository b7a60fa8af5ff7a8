"""An assignment's pre-drawn data sets, and which of them a submission worked on."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ..answers.scalars import as_number
from ..answers.values import Figure
from ..key.precision import Match, Precision
from ..marking.records import Mark, Outcome
from ..marking.review import ReviewKind, ReviewReason
from ..sandbox.jobs import Cell, Job, Run
from . import my_data

MODULE = Path(my_data.__file__).name
ID = "student_id"
MAX_IDS = 3
"""Of a notebook that chooses data for more ids than this, the last ones are tried."""

_USED = "_ids_that_chose_data"
_STAND_IN = f"""\
import __main__

def choose_data(student_id=None, *args, **kwargs):
    vars(__main__).setdefault("{_USED}", []).append(student_id)
"""
"""While grading, one data set stays in place for the whole run, so the code and the marker cannot disagree."""
_TYPED = re.compile(rf"""(?m)^[ \t]*{ID} *(?:=|<-) *(?:["']([^"'\n]*)["']|(\d+))""")
_EDITION = re.compile(r"""choose_data\([^\n]{0,200}edition *= *["'](\w+)["']""")


@dataclass(frozen=True)
class Variants:
    archive: bytes
    """The file that students get too."""
    telltales: Sequence[Mapping[str, float]]
    """For each data set, the solution's numbers. They tell where a wrong number came from, and earn nothing."""

    @property
    def count(self) -> int:
        return len(self.telltales)

    @cached_property
    def _zip(self) -> zipfile.ZipFile:
        return zipfile.ZipFile(io.BytesIO(self.archive))

    @property
    def edition(self) -> str:
        return my_data.edition_of(self._zip)

    @cached_property
    def _entries(self) -> dict[int, zipfile.ZipInfo]:
        return {int(entry.filename.partition("/")[0]): entry for entry in self._zip.infolist()}

    def data(self, number: int) -> bytes:
        return self._zip.read(self._entries[number])

    def number_of(self, typed_id: str, copy: bytes | None = None) -> int:
        """Without an id, the `copy` of the data that was handed in decides, and failing that it is the first."""
        if typed_id:
            return my_data.number_of(typed_id, self.count)
        checksum = None if copy is None else zlib.crc32(copy)
        return next((number for number, entry in self._entries.items() if checksum == entry.CRC), 1)

    def id_reasons(self, cells: Sequence[Cell], ids: Sequence[str], typed_id: str, number: int) -> list[ReviewReason]:
        """The doubts about its data that the notebook itself shows. Even full marks wait: they may be a friend's."""
        doubts = []
        if not typed_id:
            doubts.append(f"It gives no `{ID}`, so it was marked on data set {number}. Typed numbers may not fit that.")
        elif not (typed_id[0].isalnum() and typed_id[-1].isalnum()):
            doubts.append(f'Its id, "{typed_id}", starts or ends with a sign, which chooses other data.')
        if len(ids) > 1:
            doubts.append(f"It chooses data for several ids ({', '.join(ids)}). The best of them counts.")
        if {edition for cell in cells for edition in _EDITION.findall(cell.source)} - {self.edition}:
            doubts.append("Its handout comes from another build, with other data. Typed numbers may not fit these.")
        return [ReviewReason(ReviewKind.HAND_IN, text, for_student=True) for text in doubts]

    def with_origin_noted(self, marks: tuple[Mark, ...], number: int) -> tuple[Mark, ...]:
        """Tell the staff of wrong numbers that are right for another data set. The student must not learn it early.

        Such numbers follow from one another, so where chance cannot explain them they earn no follow-through.
        """
        lost = [
            mark for mark in marks if mark.outcome not in (Outcome.CORRECT, Outcome.MISSING) and mark.points is not None
        ]
        values = {mark.name: value for mark in lost if (value := as_number(mark.value)) is not None}
        found = []
        for other, theirs in enumerate(self.telltales, 1):
            matches = {name: Precision().compare(values[name], theirs[name]) for name in values if name in theirs}
            names = [name for name, match in matches.items() if match >= Match.ROUNDED]
            exact = Match.EXACT in matches.values()
            if other != number and (exact or len(names) > max(1, len(matches) / 2 - 1)):
                found.append((len(names), exact, other, names))
        if not found:
            return marks
        _, exact, other, names = max(found)
        if exact or len(names) > 2:
            own = values.keys() - names
            marks = tuple(mark if mark.name in own else _without_follow_through(mark) for mark in marks)
        note = (
            f"Its {', '.join(f'`{name}`' for name in names)} would be right for data set {other}, but it was marked on "
            f"{number}. Was the id changed after the work was done, or were numbers copied?"
        )
        return tuple(m.under_review(note) if m.name == names[0] and not m.review else m for m in marks)


def foreign_id(typed_id: str, own_ids: Iterable[str]) -> ReviewReason | None:
    """A reason to hold the grade, if the id that chose the data is none of the submitters' own.

    Any other spelling chooses other data, so a student could search for one that gives a friend's. Hence no sign or
    zero may be added. An email address may lose its domain, and a number its leading zeros.
    """
    own = list(dict.fromkeys(filter(None, map(my_data.plain_id, own_ids))))
    spellings = {spelling for one in own for spelling in (one, one.partition("@")[0], one.lstrip("0"))}
    if not typed_id or not own or typed_id in spellings:
        return None
    text = f'Its data was chosen with the id "{typed_id}", but the submitter\'s id is {" or ".join(own[:4])}.'
    return ReviewReason(ReviewKind.HAND_IN, text, for_student=True)


def _without_follow_through(mark: Mark) -> Mark:
    if isinstance(mark.value, Figure) or mark.outcome is not Outcome.FOLLOW_THROUGH:
        return mark
    return replace(mark, outcome=Outcome.WRONG, points=0, message=f"`{mark.name}` is not right for your data.")


def telltales(solved: Run) -> dict[str, float]:
    return {name: value for name, value in solved.final.items() if isinstance(value, float) and value % 1 > 0}


def watching_ids(job: Job) -> Job:
    return replace(job, names=(*job.names, ID, _USED), files={**job.files, MODULE: _STAND_IN.encode()})


def guess_id(cells: Sequence[Cell]) -> str:
    typed = (my_data.plain_id("".join(found)) for cell in cells for found in _TYPED.findall(cell.source))
    return next(filter(None, typed), "")


def ids_used(run: Run) -> list[str]:
    """Those that data was chosen for or, in a script that leaves that call out, the one that it sets."""
    used = run.final.get(_USED)
    ids = list(dict.fromkeys(filter(None, map(my_data.plain_id, used if isinstance(used, list) else []))))
    return ids[-MAX_IDS:] or list(filter(None, [my_data.plain_id(run.final.get(ID))]))
