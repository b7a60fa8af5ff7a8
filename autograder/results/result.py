"""One submission in its class: the little that the sheets and the report need, so that memory stays flat."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import median
from types import SimpleNamespace
from typing import Any

import msgspec

from ..answers.as_text import is_made, points, shown, unwrapped
from ..answers.values import Calls, Frame, Returned, Series
from ..files import digest
from ..grading.grade import Grade
from ..lms.lateness import Lateness
from ..marking.records import Mark, Outcome, Scheme
from ..submissions.people import Submission
from .manual_marks.sheet_rows import ACCEPT

SAME = 1e-3
"""The relative distance within which two wrong values, or two ratios, are taken for one."""


@dataclass(frozen=True)
class Unexplained:
    """A wrong value that no declared mistake gives."""

    answer: str
    text: str
    value: float | str
    """A number, or a digest of anything else."""
    ratio: float | None
    """To the right value, which differs with a student's model and data."""


@dataclass(frozen=True)
class Offer:
    """An answer that needs a row in a marks sheet."""

    answer: str
    text: str
    numbers: str = ""
    note: str = ""


@dataclass(frozen=True)
class Result:
    submission: Submission
    lateness: Lateness
    pages: tuple[str, ...]
    """The file names of its people's feedback."""
    grade: Grade
    """Without its values and cells."""
    fingerprints: Mapping[str, str]
    unexplained: tuple[Unexplained, ...]
    offers: tuple[Offer, ...]

    @property
    def student(self) -> str:
        return self.submission.student

    @property
    def record(self) -> Any:
        shown = {name: getattr(self.grade, name) for name in ("final", "total", "review_label", "pending")}
        return SimpleNamespace(**shown, reasons=self.grade.reason_texts)


def unexplained(grade: Grade) -> tuple[Unexplained, ...]:
    return tuple(_unexplained(mark) for mark in grade.marks if mark.outcome in (Outcome.WRONG, Outcome.PARTIAL))


def offers(grade: Grade, scheme: Scheme) -> tuple[Offer, ...]:
    marks = {mark.name: mark for mark in grade.marks}
    notes = {name: text for name, text in grade.notes.items() if text in grade.reason_texts}
    pending = {mark.name for mark in grade.pending}
    wanted = [name for name in marks if name in notes or name in pending]
    return tuple(_offer(marks[name], marks, scheme, notes.get(name, "")) for name in wanted)


def _offer(mark: Mark, marks: Mapping[str, Mark], scheme: Scheme, note: str) -> Offer:
    node = scheme.key.answers[mark.name]
    decisions = [parent for parent in node.lineage if parent.is_decision and parent is not node]
    lines = []
    for parent in dict.fromkeys([*decisions, *(node.rule.inputs if node.rule else ())]):
        if parent.kind and (own := marks.get(parent.name)):
            lines.append(_stated(own))
    text = "A figure: follow the link to see it." if mark.picture else "" if mark.value is None else shown(mark.value)
    text = unwrapped(text) if isinstance(mark.value, str) else text
    now = "" if mark.points is None else f" It has {points(mark.points)} now."
    if mark.points is not None and mark.review and note == mark.review.text:
        now += f" Type {ACCEPT} to let that stand."
    if node.is_decision:
        resting = [name for name, other in scheme.key.answers.items() if other is not node and node in other.lineage]
        if lost := [name for name in resting if marks[name].outcome is Outcome.MALFORMED]:
            now += f" These rest on it, and have 0 unless you add a row for each: {', '.join(lost)}."
    return Offer(mark.name, text.strip("\n"), "\n".join(lines), f"{note}{now}".strip())


def _stated(mark: Mark) -> str:
    right = f"; the key has {shown(mark.expected)}" if isinstance(mark.expected, int | float | str) else ""
    verdict = "" if mark.outcome is Outcome.CORRECT else f" ({mark.outcome.value}{right})"
    value = "" if mark.value is None else f" = {shown(mark.value)[:2000]}"
    return mark.name + (verdict + value if "\n" in value else value + verdict)


def _unexplained(mark: Mark) -> Unexplained:
    if is_made(mark.value):
        results = mark.value.outcomes if isinstance(mark.value, Calls) else []
        alike: object = [[f"{number:.3g}" for number in _numbers(result)] or result for result in results] or mark.value
        text = "Functions with the same results" if results else "Figures that draw the same"
        return Unexplained(mark.name, text, digest(msgspec.msgpack.encode(alike))[:12], None)
    own, right = _numbers(mark.value if mark.aligned is None else mark.aligned), _numbers(mark.expected)
    ratios = [a / b for a, b in zip(own, right, strict=True) if b] if len(own) == len(right) else []
    ratio = median(ratios) if ratios and all(math.isclose(r, ratios[0], rel_tol=10 * SAME) for r in ratios) else None
    if len(own) == 1:
        return Unexplained(mark.name, shown(own[0]), own[0], ratio or None)
    items = mark.value if isinstance(mark.value, list) else [mark.value]  # options may come in any order
    alike = [f"{number:.3g}" for number in own] or sorted(" ".join(shown(item).casefold().split()) for item in items)
    text = re.sub(r"\s+", " ", shown(mark.value)).strip()[:100]
    return Unexplained(mark.name, text, digest(msgspec.msgpack.encode(alike))[:12], ratio or None)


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
