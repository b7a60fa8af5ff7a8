"""The `marks` folder. Every sheet in it counts, and none is ever changed, so one can stay open during a regrade."""

import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import count
from pathlib import Path
from typing import Any

from ...errors import AutograderError
from ...files import digest, write_atomically
from ...lms.matching import directory_of
from ...spreadsheets.sheet import read_sheet
from ...submissions.people import Directory, Person, Submission, id_key
from .apply import ManualMark
from .sheet_rows import FORMAT, Code, Row, read_rows

_SUFFIXES = (".xlsx", ".xlsm", ".csv", ".tsv", ".txt", ".xls", ".ods", ".numbers")
"""Those that cannot be read are here so that they are refused, and not passed over."""

Earlier = Mapping[str, tuple[str, Mapping[str, str]]]
"""By submission's key, the name and fingerprints that the last command to grade it found."""


class MarksFolder:
    def __init__(
        self,
        path: Path,
        assignment: str,
        submissions: Sequence[Submission],
        maxima: Mapping[str, float],
        earlier: Earlier,
    ) -> None:
        self.path, self._history = path, path / "history"
        self._assignment, self._submissions, self._maxima, self._earlier = assignment, submissions, maxima, earlier
        self._directory = directory_of(submissions)
        self._gone = Directory((Person(name), key) for key, (name, _) in earlier.items())
        self._keys = {Code.of(key, "", "").owner: key for key in [*earlier, *(one.key for one in submissions)]}
        self._read_index()
        self.marks: dict[str, list[ManualMark]] = {one.key: [] for one in submissions}
        """By submission's key."""
        self.offered: dict[str, set[Code]] = defaultdict(set)
        """The rows that some sheet has, marked or not, by submission's key."""
        self.sheets = [
            sheet
            for sheet in sorted(path.rglob("[!.~]*"))
            if sheet.suffix.lower() in _SUFFIXES and self._history not in sheet.parents
        ]
        self._unused: list[str] = []
        self._scaled: dict[str, None] = {}
        self._copies: dict[str, str] = {}
        for sheet in self.sheets:
            self._read(sheet)

    def _read_index(self) -> None:
        path = self._history / "index.json"
        try:
            index: Any = json.loads(path.read_bytes()) if path.exists() else {"format": FORMAT}
            if index["format"] != FORMAT:
                raise AutograderError(f"{path} has format {index['format']}. Upgrade regression-autograder.")
        except (ValueError, KeyError, TypeError) as error:
            raise AutograderError(f"{path} is damaged. It holds no marks, so you can delete it.") from error
        self._added: dict[str, list[str]] = index.get("added", {})
        """The codes that rows without one were given when they were first read."""
        self._copies_before: dict[str, str] = index.get("copies", {})
        """For each answer that had a mark, a copy of the sheet that held it."""
        self._issued: list[str] = index.get("issued", [])
        self._maxima_then: dict[str, float] = index.get("out of", {})
        """What those rows' answers were worth then."""
        name, answers = index.get("assignment", (self._assignment, ()))
        self._other = name if name != self._assignment and set(answers) != set(self._maxima) else ""
        """The last command's assignment, unless this is the same one, or a copy of it under another name."""

    def _read(self, path: Path) -> None:
        sheet = replace(read_sheet(path), name=path.relative_to(self.path).as_posix())
        copy = self._history / f"{path.stem}.{digest(sheet.content)[:8]}{path.suffix}"
        for row in read_rows(sheet, self._maxima):
            if row.code and row.code.owner in self._keys:
                self.offered[self._keys[row.code.owner]].add(row.code)
            if row.is_blank:
                continue
            if self._other:
                raise AutograderError(
                    f"{path} has marks for {self._other}, and this is {self._assignment}. Give --out another folder."
                )
            code = self._code(row)
            self._copies[code.owner + code.answer] = copy.name
            if (key := self._keys.get(code.owner, "")) in self.marks and row.answer in self._maxima:
                points, comment = self._points(row), row.line["comment"]
                self.marks[key].append(ManualMark(row.answer, points, row.accepts, comment, code[2], row.line.place))
            else:
                self._unused.append(f"{row.line.place} ({row.line['student']}, {row.answer})")
        if copy.name in self._copies.values() and not copy.exists():
            write_atomically(copy, sheet.content)

    def _points(self, row: Row) -> float | None:
        """A mark keeps its share when the answer's points change."""
        most = self._maxima[row.answer]
        if row.code and row.code.is_for(row.answer):
            out_of = row.out_of
        else:  # it may be a copy of another answer's row, and state that one's points
            out_of = most if row.out_of == most else self._maxima_then.get(_identity(row))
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
        if owner in self.marks and found and owner not in found:
            raise line.refusal(
                f"its code is another student's, not {name}'s. If you copied the row, clear the code. "
                "If you sorted only some of the columns, undo that."
            )
        if row.code and row.code.is_for(row.answer):
            return row.code
        if (identity := _identity(row)) in self._added:
            return Code(*self._added[identity])
        if row.answer not in self._maxima:
            guess = "".join(f" Is it `{close}`?" for close in get_close_matches(row.answer, self._maxima, 1))
            raise line.refusal(f'this assignment has no answer called "{row.answer}".{guess}')
        keys = [owner] if owner else found or self._gone.find(name)
        if len(keys) != 1:
            cause = "several students are" if keys else "no submission is"
            raise line.refusal(f'{cause} called "{name}". Give the name as grades.csv has it.')
        # What the grader saw is what the last command found. This one may be reading a new attempt.
        code = Code.of(keys[0], row.answer, self._earlier.get(keys[0], ("", {}))[1].get(row.answer, ""))
        if code.fingerprint:
            self._added[identity], self._maxima_then[identity] = list(code), self._maxima[row.answer]
        return code

    def notices(self) -> list[str]:
        notices = []
        if self._unused:
            notices.append(
                f"Marks for a student or answer that is not here are kept, and not used ({len(self._unused)}): "
                + "; ".join(self._unused[:5] + ["..."] * (len(self._unused) > 5))
            )
        if self._scaled:
            notices.append(
                f"The points have changed, so marks by hand are scaled: {', '.join(self._scaled)}. "
                'To count a mark as it is typed, put the new points under "out of".'
            )
        if lost := [copy for answer, copy in self._copies_before.items() if answer not in self._copies]:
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
        self._issued.append(next(n for n in names if n not in self._issued and not (self.path / n).exists()))
        return self.path / self._issued[-1]

    def save(self) -> None:
        index = {"format": FORMAT, "added": self._added, "copies": self._copies, "issued": self._issued}
        index |= {"out of": self._maxima_then, "assignment": [self._assignment, list(self._maxima)]}
        write_atomically(self._history / "index.json", json.dumps(index).encode())


def _identity(row: Row) -> str:
    """Stands in for the code of a row that a grader has added."""
    return digest(json.dumps([id_key(row.student), row.answer, row.points, row.accepts, row.line["comment"]]))[:20]
