"""One student's result."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from ..answers.values import Value
from ..marking.records import Mark, Outcome
from ..marking.review import ReviewKind, ReviewReason
from ..sandbox.jobs import Cell, Run

TOTAL = "total"
"""Stands for the whole submission, where an answer's name would."""
BONUS = "bonus points"
"""Stands for points that a person adds to the total. No answer's name has a space."""


class RubricLine(NamedTuple):
    points: float
    text: str
    earned: bool


class Override(NamedTuple):
    automatic: float | None
    """The points without the manual mark."""
    who: str


@dataclass(frozen=True)
class Grade:
    student: str
    possible: float
    marks: tuple[Mark, ...] = ()
    file: str = ""
    run: Run | None = None
    reasons: tuple[ReviewReason, ...] = ()
    """Besides those of its marks and its run."""
    failure: str | None = None
    """Why there are no marks."""
    our_fault: bool = False
    typed_id: str = ""
    """Where the assignment has variants, the id that chose this student's data, in lower case and without spaces."""
    manual_points: Mapping[str, float] = field(default_factory=dict)
    """The points that a person gave. Those for answers are in `marks` too."""
    comments: Mapping[str, str] = field(default_factory=dict)
    rubrics: Mapping[str, tuple[RubricLine, ...]] = field(default_factory=dict)
    """For the answers that were marked by their rubric."""
    overrides: Mapping[str, Override] = field(default_factory=dict)
    """For each of `manual_points`."""
    counted: Mapping[str, str] = field(default_factory=dict)
    """By answer, the source of the remedy that a person accepted."""
    accepted: bool = False
    """True if a person lets the marks stand, whatever the reasons for review, apart from those about the hand-in."""
    settled: frozenset[str] = frozenset()
    """The texts of the reasons that a person has dealt with one by one."""
    late_share: float = 0
    cells: tuple[Cell, ...] = ()
    language: str = "python"

    @property
    def points(self) -> dict[str, float | None]:
        return {mark.name: mark.points for mark in self.marks}

    @property
    def earned(self) -> float | None:
        """The points so far. A submission that was not marked has none, which is not zero."""
        earned = self.manual_points.get(TOTAL, None if self.failure else sum(mark.points or 0 for mark in self.marks))
        return None if earned is None else earned + self.bonus

    @property
    def bonus(self) -> float:
        return self.manual_points.get(BONUS, 0)

    @property
    def penalty(self) -> float:
        return min(self.earned or 0, self.late_share * self.possible)

    @property
    def total(self) -> float | None:
        return None if self.earned is None else self.earned - self.penalty

    @cached_property
    def pending(self) -> list[Mark]:
        return [
            mark for mark in self.marks if mark.points is None and mark.possible and TOTAL not in self.manual_points
        ]

    @property
    def all_reasons(self) -> list[ReviewReason]:
        return [*(mark.review for mark in self.marks if mark.review), *self.reasons]

    @cached_property
    def open_reasons(self) -> list[ReviewReason]:
        """What a person has still to look at."""
        found = [reason for reason in self.reasons if reason.kind is ReviewKind.MANUAL_MARK]
        if self.earned is None:
            return [ReviewReason(ReviewKind.WORK, self.failure or ""), *found]
        found += [mark.review for mark in (self.pending if self.accepted else self.marks) if mark.review]
        found += [reason for reason in self.reasons if reason.kind is ReviewKind.HAND_IN or not self.accepted]
        found = [reason for reason in found if reason.kind is ReviewKind.MANUAL_MARK or reason.text not in self.settled]
        return sorted({reason.text: reason for reason in found}.values(), key=lambda reason: reason.kind.value)

    @property
    def reason_texts(self) -> list[str]:
        return [reason.text for reason in self.open_reasons]

    @property
    def final(self) -> bool:
        """True if the total may go to a gradebook. An open reason holds it back, unless it cannot change the total."""
        lost = any(mark.points != mark.possible and mark.name not in self.manual_points for mark in self.marks)
        held = any(lost or reason.kind in (ReviewKind.MANUAL_MARK, ReviewKind.HAND_IN) for reason in self.open_reasons)
        return self.earned is not None and not (self.pending or held)

    @property
    def told_to_student(self) -> list[str]:
        return [reason.text for reason in self.reasons if reason.kind is ReviewKind.WORK or reason.for_student]

    @property
    def disputed(self) -> dict[str | None, str]:
        """By answer, why its manual mark cannot be relied on."""
        return {reason.answer: reason.text for reason in self.reasons if reason.kind is ReviewKind.MANUAL_MARK}

    @property
    def notes(self) -> dict[str, str]:
        """By answer, what a person who marks it should know."""
        about = [reason for reason in self.reasons if reason.answer != TOTAL and reason.text not in self.settled]
        reviews = {mark.name: mark.review.text for mark in self.marks if mark.review}
        return reviews | {reason.answer: reason.text for reason in about if reason.answer}

    @property
    def review_label(self) -> str:
        """What its status starts with, if a person should look."""
        if self.earned is None:
            return "error" if self.our_fault else "unreadable"
        return "key error" if any(m.outcome is Outcome.KEY_ERROR and m.points is None for m in self.marks) else "review"

    @property
    def status(self) -> str:
        review = f"{self.review_label}: {' '.join(self.reason_texts)}" if self.open_reasons else ""
        pending = f"pending: {', '.join(mark.name for mark in self.pending)}" if self.pending else ""
        return "; ".join(filter(None, [review, pending])) or "ok"

    def with_reasons(self, kind: ReviewKind, texts: Iterable[str]) -> "Grade":
        return replace(self, reasons=(*self.reasons, *(ReviewReason(kind, text) for text in texts if text)))

    def in_brief(self) -> "Grade":
        """Small enough to keep for a whole class: without cells, tables, functions and figures."""
        marks = tuple(
            replace(mark, value=_if_small(mark.value), expected=_if_small(mark.expected), aligned=None, picture="")
            for mark in self.marks
        )
        return replace(self, marks=marks, cells=(), run=self.run and Run(accidents=self.run.accidents))


def _if_small(value: Value) -> Value:
    scalars = value if isinstance(value, list) and len(value) <= 10 else [value]
    return value if all(isinstance(scalar, int | float | str) for scalar in scalars) else None
