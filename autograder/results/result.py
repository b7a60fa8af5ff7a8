"""One submission in its class: the little that the sheets and the report need, so that memory stays flat."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..answers.as_text import points, shown, unwrapped
from ..grading.grade import Grade
from ..lms.lateness import Lateness
from ..marking.records import Mark, Outcome, Scheme
from ..submissions.people import Submission
from .findings import Findings
from .manual_marks.sheet_rows import ACCEPT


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
    """In brief."""
    fingerprints: Mapping[str, str]
    findings: Findings
    offers: tuple[Offer, ...]

    @property
    def student(self) -> str:
        return self.submission.student


def offers(grade: Grade, scheme: Scheme) -> tuple[Offer, ...]:
    marks = {mark.name: mark for mark in grade.marks}
    notes = {name: text for name, text in grade.notes.items() if text in grade.reason_texts}
    pending = {mark.name for mark in grade.pending}
    wanted = [name for name in marks if name in notes or name in pending]
    return tuple(_offer(marks[name], marks, scheme, notes.get(name, "")) for name in wanted)


def own_numbers(answer: str, scheme: Scheme) -> list[str]:
    """The student's other answers that a person needs in order to mark this one."""
    node = scheme.key.answers[answer]
    decisions = [parent for parent in node.lineage if parent.is_decision and parent is not node]
    return [
        parent.name for parent in dict.fromkeys([*decisions, *(node.rule.inputs if node.rule else ())]) if parent.kind
    ]


def _offer(mark: Mark, marks: Mapping[str, Mark], scheme: Scheme, note: str) -> Offer:
    node = scheme.key.answers[mark.name]
    lines = [_stated(marks[name]) for name in own_numbers(mark.name, scheme) if name in marks]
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
