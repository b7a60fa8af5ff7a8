"""What the pages say about one submission's wrong answers, taken while its values and cells are at hand."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import median

import msgspec

from ..answers.as_text import shown
from ..answers.values import Calls, Figure, Frame, Returned, Series
from ..files import digest
from ..grading.grade import Grade
from ..marking.records import Mark, Outcome, Scheme

MOST_LINES = 12
SAME = 1e-3
"""The relative distance within which two wrong values, or two ratios, are taken for one."""


@dataclass(frozen=True)
class Unexplained:
    """A wrong value that no declared mistake gives."""

    answer: str
    text: str
    """A sentence about it."""
    value: float | str
    """A number, or a digest of anything else."""
    ratio: float | None
    """To the right value, which differs with a student's model and data."""


@dataclass(frozen=True)
class Findings:
    unexplained: tuple[Unexplained, ...]
    code: Mapping[str, str]
    """For each answer that is not right, the student's lines that set it."""


def findings(grade: Grade, scheme: Scheme) -> Findings:
    stopped = {name for accident in (grade.run.accidents if grade.run else ()) for name in accident.costs}
    outcomes = (Outcome.WRONG, Outcome.PARTIAL, Outcome.MISTAKE, Outcome.MALFORMED)
    wrong = [mark for mark in grade.marks if mark.outcome in outcomes]
    return Findings(
        tuple(_unexplained(mark) for mark in wrong if not mark.mistake and mark.name not in stopped),
        {mark.name: own_lines(mark, grade) for mark in wrong},
    )


def summary_of(mark: Mark) -> str:
    """What is wrong with it, for a list that names the answer already."""
    return re.sub(rf"^`{re.escape(mark.name)}` ", "It ", mark.hint or mark.message)


def own_lines(mark: Mark, grade: Grade) -> str:
    """The statement that set an answer, with the lines of its cell that lead to it."""
    if not grade.run or not (statement := grade.run.statements.get(mark.name, "").strip("\n")):
        return ""
    cell = next((cell.source for cell in grade.cells if cell.place == grade.run.origins.get(mark.name)), "")
    before, found, after = cell.rpartition(statement)
    if found and isinstance(mark.value, Figure):  # it is drawn by the lines around the one that names it
        lines = (before.rpartition("\n\n")[2] + statement + after.partition("\n\n")[0]).splitlines()
    else:
        lines = _leading_to(statement, before.splitlines()) + statement.splitlines()
    return "\n".join([line[:200] for line in lines[:MOST_LINES]] + ["..."] * (len(lines) > MOST_LINES))


def _leading_to(statement: str, earlier: list[str]) -> list[str]:
    """The last few assignments to the names that the statement uses, directly or through each other."""

    def names_in(code: str) -> set[str]:
        return set(re.findall(r"(?<![\w.])\w+", re.sub("#.*", "", code)))

    wanted, lines = names_in(statement), list[str]()
    for line in reversed(earlier[-200:]):
        assigned = re.match(r"(\w[\w, ]{0,80})(?:=(?!=)|<-)(.*)", line)
        if assigned and (names := wanted & names_in(assigned[1])):
            wanted = wanted - names | names_in(assigned[2])
            lines.insert(0, line + " ..." * (line.count("(") > line.count(")")))
    return lines[-4:]


def _unexplained(mark: Mark) -> Unexplained:
    def with_digest(text: str, alike: object, ratio: float | None = None) -> Unexplained:
        return Unexplained(mark.name, text, digest(msgspec.msgpack.encode(alike))[:12], ratio)

    said = summary_of(mark)
    if isinstance(mark.value, Figure) or mark.outcome is Outcome.MALFORMED:
        return with_digest(said, said)
    if isinstance(mark.value, Calls):
        results = [_rounded(_numbers(outcome)) or outcome for outcome in mark.value.outcomes]
        return with_digest(f"{said} They all return the same.", results)
    own, right = _numbers(mark.value if mark.aligned is None else mark.aligned), _numbers(mark.expected)
    ratios = [a / b for a, b in zip(own, right, strict=True) if b] if len(own) == len(right) else []
    ratio = median(ratios) if ratios and all(math.isclose(r, ratios[0], rel_tol=10 * SAME) for r in ratios) else None
    if len(own) == 1:
        return Unexplained(mark.name, f"It is {shown(own[0])}.", own[0], ratio or None)
    items = mark.value if isinstance(mark.value, list) else [mark.value]  # options may come in any order
    alike = _rounded(own) or sorted(" ".join(shown(item).casefold().split()) for item in items)
    text = " ".join(shown(mark.value).split())
    return with_digest(f"It is {text}." if len(text) <= 100 else "They all have the same values.", alike, ratio or None)


def _rounded(numbers: list[float]) -> list[str]:
    return [f"{number:.3g}" for number in numbers]


def _numbers(value: object) -> list[float]:
    match value:
        case bool():
            return []
        case int() | float():
            return [float(value)] if math.isfinite(value) else []
        case Returned(result):
            return _numbers(result)
        case Series(values=items) | Frame(values=items) | list(items):
            return [number for item in items for number in _numbers(item)]
    return []
