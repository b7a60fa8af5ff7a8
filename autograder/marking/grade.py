"""One student's result."""

from dataclasses import dataclass

from ..run.records import Run
from .records import Mark, Outcome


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

    @property
    def total(self) -> float | None:
        """The points so far. A submission that was not marked has none, which is not zero."""
        return None if self.failure else sum(mark.points or 0 for mark in self.marks)

    @property
    def pending(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.points is None and mark.possible]

    @property
    def concerns(self) -> list[str]:
        """What a member of staff should look at before this grade is final."""
        if self.failure:
            return [self.failure]
        accidents = [f"{a.place}: {a.cause}" for a in self.run.accidents if a.for_staff] if self.run else []
        return list(dict.fromkeys([*(m.for_staff for m in self.marks if m.for_staff), *self.doubts, *accidents[:3]]))

    @property
    def status(self) -> str:
        if self.failure:
            return f"{'error' if self.our_fault else 'unreadable'}: {self.failure}"
        parts = []
        if self.concerns:
            broken = any(mark.outcome is Outcome.KEY_ERROR for mark in self.marks)
            parts.append(f"{'key error' if broken else 'review'}: {' '.join(self.concerns)}")
        if self.pending:
            parts.append(f"pending: {', '.join(mark.name for mark in self.pending)}")
        return "; ".join(parts) or "ok"
