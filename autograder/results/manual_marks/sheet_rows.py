"""Read the rows of a marks sheet."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date, time
from typing import NamedTuple

from ...files import digest
from ...spreadsheets.columns import Line, lines, number
from ...spreadsheets.sheet import Sheet

FORMAT = 1
ACCEPT = "ok"


class Code(NamedTuple):
    """Ties a row to its submission and to the answer as it was, however the sheet is sorted, cut up or saved."""

    owner: str
    answer: str
    fingerprint: str

    @classmethod
    def of(cls, key: str, answer: str, fingerprint: str) -> "Code":
        return cls(digest(key)[:12], digest(answer)[:4], fingerprint)

    def is_for(self, answer: str) -> bool:
        return self.answer == self.of("", answer, "").answer

    def __str__(self) -> str:
        return "-".join([f"v{FORMAT}", *self])


@dataclass(frozen=True)
class Row:
    line: Line
    code: Code | None
    """A row that a grader has added has none."""
    answer: str
    points: float | None
    """As typed."""
    accepts: bool
    out_of: float | None

    @property
    def student(self) -> str:
        return self.line["student"].removeprefix("'")

    @property
    def is_blank(self) -> bool:
        return not (self.line["mark"] or self.line["comment"])

    def share_of(self, most: float, out_of: float) -> float | None:
        """Its points, if it was marked `out_of` and the answer is now worth `most`."""
        if self.points is None:
            return None
        if self.points > out_of + 5e-5:  # a sheet shows four decimals
            raise self.line.refusal(f"{_quoted(self.line)} is above the maximum of {out_of:g} for `{self.answer}`.")
        return min(self.points if out_of == most else self.points * most / out_of, most)


def sheet_lines(sheet: Sheet) -> Iterator[Line]:
    return lines(sheet, ["student", "answer", "mark"], ["comment", "code", "out of"])


def read_row(line: Line, answers: Collection[str]) -> Row:
    answer = line["answer"].strip("`")
    if answer not in answers:
        answer = next((name for name in answers if name.casefold() == answer.casefold()), answer)
    accepts = line["mark"].casefold() == ACCEPT
    points = _points(line) if line["mark"] and not accepts else None
    return Row(line, _code(line), answer, points, accepts, number(line.cells.get("out of", "")))


def _code(line: Line) -> Code | None:
    if not line["code"]:
        return None
    version, *parts = line["code"].casefold().split("-")
    if re.fullmatch(r"v\d+", version) and version != f"v{FORMAT}":
        raise line.refusal(f"it has format {version[1:]}, from a later release. Upgrade regression-autograder.")
    if version != f"v{FORMAT}" or list(map(len, parts)) != [12, 4, 10]:
        raise line.refusal(f'"{line["code"][:40]}" is not the code that this row came with. Have its cells slipped?')
    return Code(*parts)


def _points(line: Line) -> float:
    cell = line.cells["mark"]
    if isinstance(cell, date | time):
        raise line.refusal("the spreadsheet has turned the mark into a date. Type it with your usual decimal sign.")
    if (points := number(cell)) is None:
        raise line.refusal(f"{_quoted(line)} is not a number of points.")
    if points < 0:
        raise line.refusal(f"{_quoted(line)} is below 0.")
    return points


def _quoted(line: Line) -> str:
    return f'the mark "{line["mark"][:40]}" for {line["student"]}'
