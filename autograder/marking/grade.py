"""One student's result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..run.records import Run
from .records import Mark, Outcome

TOTAL = "total"
"""Stands for the whole submission, where an answer's name would."""


@dataclass(frozen=True)
class Grade:
    student: str
    possible: float
    marks: tuple[Mark, ...] = ()
    file: str = ""
    run: Run | None = None
    doubts: tuple[str, ...] = ()
    failure: str | None = None
    """Why there are no marks."""
    our_fault: bool = False
    typed_id: str = ""
    """Where the assignment has variants, the id that chose this student's data, in lower case and without spaces."""
    by_hand: Mapping[str, float] = field(default_factory=dict)
    """The points that a person gave. Those for answers are in `marks` too."""
    comments: Mapping[str, str] = field(default_factory=dict)
    disputes: Mapping[str, str] = field(default_factory=dict)
    """Why a mark by hand cannot be relied on, by answer."""
    flags: tuple[str, ...] = ()
    """Doubts that only the staff see."""
    accepted: bool = False
    """Whether a person has looked at the doubts, and lets the marks stand."""
    late_share: float = 0

    @property
    def earned(self) -> float | None:
        """The points so far. A submission that was not marked has none, which is not zero."""
        return self.by_hand.get(TOTAL, None if self.failure else sum(mark.points or 0 for mark in self.marks))

    @property
    def penalty(self) -> float:
        return min(self.earned or 0, self.late_share * self.possible)

    @property
    def total(self) -> float | None:
        return None if self.earned is None else self.earned - self.penalty

    @property
    def pending(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.points is None and mark.possible and TOTAL not in self.by_hand]

    @property
    def concerns(self) -> list[str]:
        """What a member of staff should look at before this grade is final."""
        if self.earned is None:
            return [self.failure or "", *self.disputes.values()]
        marks = self.pending if self.accepted else self.marks
        found = [*self.disputes.values(), *(mark.for_staff for mark in marks if mark.for_staff)]
        if not self.accepted:
            found += [*self.doubts, *self.flags, *self._mishaps[:3]]
        return list(dict.fromkeys(found))

    @property
    def final(self) -> bool:
        """Whether the total may go to a gradebook. A concern holds it back, unless it cannot change the total."""
        lost = any(mark.points != mark.possible and mark.name not in self.by_hand for mark in self.marks)
        unsure = self.concerns and (lost or self.flags)
        return self.earned is not None and not (self.pending or self.disputes or unsure)

    @property
    def _mishaps(self) -> list[str]:
        return [f"{a.place}: {a.cause}" for a in self.run.accidents if a.for_staff] if self.run else []

    @property
    def trouble(self) -> str:
        """What its concerns are called, if it has any."""
        if self.earned is None:
            return "error" if self.our_fault else "unreadable"
        return "key error" if any(m.outcome is Outcome.KEY_ERROR and m.points is None for m in self.marks) else "review"

    @property
    def status(self) -> str:
        return status(self.trouble, self.concerns, [mark.name for mark in self.pending])


def status(trouble: str, concerns: Sequence[str], pending: Sequence[str]) -> str:
    parts = [f"{trouble}: {' '.join(concerns)}"] * bool(concerns) + [f"pending: {', '.join(pending)}"] * bool(pending)
    return "; ".join(parts) or "ok"
