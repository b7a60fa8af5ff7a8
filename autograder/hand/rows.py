"""Read the rows of a marks sheet."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, time
from typing import NamedTuple

from ..columns import Line, lines, number
from ..files import digest
from ..marking.grade import TOTAL
from ..spreadsheet import Sheet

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

    def __str__(self) -> str:
        return "-".join([f"v{FORMAT}", *self])


@dataclass(frozen=True)
class Row:
    line: Line
    code: Code | None
    """A row that a grader has added has none."""
    answer: str
    points: float | None
    accepts: bool

    @property
    def is_blank(self) -> bool:
        return not (self.line["mark"] or self.line["comment"])


def read_rows(sheet: Sheet, maxima: Mapping[str, float]) -> Iterator[Row]:
    """`maxima` has each answer's points, and the total's."""
    folded = {name.casefold(): name for name in maxima}
    for line in lines(sheet, ["student", "answer", "mark"], ["comment", "code"]):
        answer = line["answer"].strip("`")
        answer = answer if answer in maxima else folded.get(answer.casefold(), answer)
        accepts = line["mark"].casefold() == ACCEPT and answer == TOTAL
        points = _points(line, answer, maxima.get(answer)) if line["mark"] and not accepts else None
        yield Row(line, _code(line), answer, points, accepts)


def _code(line: Line) -> Code | None:
    if not line["code"]:
        return None
    version, *parts = line["code"].casefold().split("-")
    if re.fullmatch(r"v\d+", version) and version != f"v{FORMAT}":
        raise line.refusal(f"it has format {version[1:]}, from a later release. Upgrade regression-autograder.")
    if version != f"v{FORMAT}" or list(map(len, parts)) != [12, 4, 10]:
        raise line.refusal(f'"{line["code"][:40]}" is not the code that this row came with. Have its cells slipped?')
    return Code(*parts)


def _points(line: Line, answer: str, most: float | None) -> float:
    cell = line.cells["mark"]
    if isinstance(cell, date | time):
        raise line.refusal("the spreadsheet has turned the mark into a date. Type it with your usual decimal sign.")
    points, mark = number(cell), f'the mark "{line["mark"][:40]}" for {line["student"]}'
    if points is None:
        raise line.refusal(f"{mark} is not a number of points" + f" or {ACCEPT}" * (answer == TOTAL) + ".")
    if points < 0:
        raise line.refusal(f"{mark} is below 0.")
    if most is not None and points > most + 5e-5:  # a sheet shows four decimals
        raise line.refusal(f"{mark} is above the maximum of {most:g} for `{answer}`.")
    return points if most is None else min(points, most)
