"""The `marks` folder. Every sheet in it counts, and none is ever changed, so one can stay open during a regrade."""

import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import count
from pathlib import Path

from msgspec import Struct, field

from ...files import digest, write_atomically
from ...lms.matching import directory_of
from ...spreadsheets.sheet import SpreadsheetError, read_sheet
from ...submissions.people import Directory, Person, Submission, id_key
from ..changes import Published
from ..notices import list_notice
from ..store import Store
from .log import Marked
from .sheet_rows import Code, Row, read_row, sheet_lines

FOLDER = "marks"
_SUFFIXES = (".xlsx", ".xlsm", ".csv", ".tsv", ".txt", ".xls", ".ods", ".numbers")
"""Those that cannot be read are here so that they are refused, and not passed over."""
_MOST_ERRORS = 50


class SheetIndex(Struct):
    """What is remembered about the sheets from one command to the next."""

    added: dict[str, list[str]] = {}
    """The codes that rows without one were given when they were first read."""
    out_of: dict[str, float] = field(default_factory=dict, name="out of")
    """What those rows' answers were worth then."""
    copies: dict[str, str] = {}
    """For each answer that had a mark, a copy of the sheet that held it."""
    issued: list[str] = []
    """The names of the sheets that were written."""
    asked: list[str] = []
    """Digests of the doubts that arose after a total was accepted, and got a new row."""


class MarksFolder:
    def __init__(
        self,
        store: Store,
        submissions: Sequence[Submission],
        maxima: Mapping[str, float],
        earlier: Mapping[str, Published],
    ) -> None:
        """Reads every sheet, and refuses all their bad rows at once."""
        self.path, self._history, self._store = store.folder / FOLDER, store.folder / FOLDER / "history", store
        self._submissions, self._maxima, self._earlier = submissions, maxima, earlier
        self._directory = directory_of(submissions)
        self._gone = Directory((Person(last.student), key) for key, last in earlier.items())
        self._keys = {Code.of(key, "", "").owner: key for key in [*earlier, *(one.key for one in submissions)]}
        self._present = {one.key for one in submissions}
        self.index = store.get("sheets", SheetIndex, SheetIndex())
        self.marks: list[tuple[str, str, str, Marked]] = []
        """Each row's place, its submission's key, its answer and what it says."""
        self.offered: dict[str, set[Code]] = defaultdict(set)
        """The rows that some sheet has, marked or not, by submission's key."""
        self.sheets = [
            sheet
            for sheet in sorted(self.path.rglob("[!.~]*"))
            if sheet.suffix.lower() in _SUFFIXES and self._history not in sheet.parents
        ]
        self._unused: list[str] = []
        self._scaled: dict[str, None] = {}
        self._copies_before, self.index.copies = self.index.copies, {}
        self._errors: list[str] = []
        for sheet in self.sheets:
            try:
                self._read(sheet)
            except SpreadsheetError as error:
                self._errors.append(str(error))
        if len(errors := self._errors) > 1:
            more = [f"and {len(errors) - _MOST_ERRORS} more"] * (len(errors) > _MOST_ERRORS)
            heading = f"The sheets in {self.path} have {len(errors)} faults:"
            raise SpreadsheetError("\n  ".join([heading, *errors[:_MOST_ERRORS], *more]))
        if errors:
            raise SpreadsheetError(errors[0])

    def _read(self, path: Path) -> None:
        sheet = replace(read_sheet(path), name=path.relative_to(self.path).as_posix())
        copy = self._history / f"{path.stem}.{digest(sheet.content)[:8]}{path.suffix}"
        for line in sheet_lines(sheet):
            try:
                self._take(read_row(line, self._maxima), sheet.name, copy.name)
            except SpreadsheetError as error:
                self._errors.append(str(error))
        if copy.name in self.index.copies.values() and not copy.exists():
            write_atomically(copy, sheet.content)

    def _take(self, row: Row, sheet: str, copy: str) -> None:
        if row.code and row.code.owner in self._keys:
            self.offered[self._keys[row.code.owner]].add(row.code)
        if row.is_blank:
            return
        code = self._code(row)
        self.index.copies[code.owner + code.answer] = copy
        if self.covers(key := self._keys.get(code.owner, ""), row.answer):
            most, comment = self._maxima[row.answer], row.line["comment"]
            marked = Marked(code.fingerprint, self._points(row), most, None, row.accepts, comment, sheet=sheet)
            self.marks.append((row.line.place, key, row.answer, marked))
        else:
            self._unused.append(f"{row.line.place} ({row.line['student']}, {row.answer})")

    def _points(self, row: Row) -> float | None:
        """A mark keeps its share when the answer's points change."""
        most = self._maxima[row.answer]
        if row.code and row.code.is_for(row.answer):
            out_of = row.out_of
        else:  # it may be a copy of another answer's row, and state that one's points
            out_of = most if row.out_of == most else self.index.out_of.get(_identity(row))
        if not out_of or math.isclose(out_of, most, abs_tol=0.006):  # a spreadsheet may have rounded it
            out_of = most
        points = row.share_of(most, out_of)
        if points and out_of != most:
            self._scaled[f"`{row.answer}` from {out_of:g} to {most:g}"] = None
        return points

    def _code(self, row: Row) -> Code:
        line, name = row.line, row.student
        found = [self._submissions[index].key for index in self._directory.find(name)]
        owner = self._keys.get(row.code.owner) if row.code else None
        if owner in self._present and found and owner not in found:
            raise line.refusal(
                f"its code is another student's, not {name}'s. If you copied the row, clear the code. "
                "If you sorted only some of the columns, undo that."
            )
        if row.code and row.code.is_for(row.answer):
            return row.code
        if (identity := _identity(row)) in self.index.added:
            return Code(*self.index.added[identity])
        if row.answer not in self._maxima:
            guess = "".join(f" Is it `{close}`?" for close in get_close_matches(row.answer, self._maxima, 1))
            raise line.refusal(f'this assignment has no answer called "{row.answer}".{guess}')
        keys = [owner] if owner else found or self._gone.find(name)
        if len(keys) != 1:
            cause = "several students are" if keys else "no submission is"
            raise line.refusal(f'{cause} called "{name}". Give the name as grades.csv has it.')
        # What the grader saw is what the last command found. This one may be reading a new attempt.
        seen = self._earlier[keys[0]].fingerprints if keys[0] in self._earlier else {}
        code = Code.of(keys[0], row.answer, seen.get(row.answer, ""))
        if code.fingerprint:
            self.index.added[identity], self.index.out_of[identity] = list(code), self._maxima[row.answer]
        return code

    def covers(self, key: str, answer: str) -> bool:
        """Whether a row for this would be among `marks`."""
        return key in self._present and answer in self._maxima

    def notices(self) -> list[str]:
        notices = []
        if self._unused:
            notices.append(
                list_notice("Marks for a student or answer that is not here are kept, and not used", self._unused)
            )
        if self._scaled:
            notices.append(
                f"The points have changed, so marks by hand are scaled: {', '.join(self._scaled)}. "
                'To count a mark as it is typed, put the new points under "out of".'
            )
        if lost := [copy for answer, copy in self._copies_before.items() if answer not in self.index.copies]:
            notices.append(
                f"Marks that the last command read are in no sheet now ({len(lost)}). To get them back, "
                f"copy {', '.join(sorted(set(lost)))} from {self._history} into {self.path}."
            )
        if locks := [*self.path.glob("~$*"), *self.path.glob(".~lock.*")]:
            notices.append(f"{locks[0].name.strip('.~$#').removeprefix('lock.')} is open. Only what was saved counts.")
        return notices

    def new_sheet(self) -> Path:
        """A name that was never given out, because a marker may yet bring back a sheet of that name."""
        names = ("marks.xlsx" if number == 1 else f"marks-{number}.xlsx" for number in count(1))
        self.index.issued.append(next(n for n in names if n not in self.index.issued and not (self.path / n).exists()))
        return self.path / self.index.issued[-1]

    def save(self) -> None:
        self._store.put(sheets=self.index)


def _identity(row: Row) -> str:
    """Stands in for the code of a row that a grader has added."""
    return digest(json.dumps([id_key(row.student), row.answer, row.points, row.accepts, row.line["comment"]]))[:20]
