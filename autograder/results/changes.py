"""What the last command published for each student, so that the next can say whose grade changed."""

from collections.abc import Mapping
from dataclasses import dataclass

from msgspec import Struct

from ..answers.as_text import points
from ..grading.grade import BONUS
from ..marking.review import ReviewKind
from .result import Result
from .store import Store


class Published(Struct):
    student: str
    pages: list[str]
    total: float | None
    penalty: float
    points: dict[str, float | None]
    fingerprints: dict[str, str]
    doubts: list[str] | None = None
    """About the hand-in, and still open. Release 0.2.0 did not keep them."""

    @classmethod
    def of(cls, result: Result) -> "Published":
        grade = result.grade
        earned = grade.points | ({BONUS: grade.bonus} if grade.bonus else {})
        doubts = [reason.text for reason in grade.reasons if reason.kind is ReviewKind.HAND_IN]
        return cls(result.student, [*result.pages], grade.total, grade.penalty, earned, {**result.fingerprints}, doubts)


def last_published(store: Store) -> dict[str, Published]:
    """By submission's key. Students who have been removed are remembered too."""
    return store.get("published", dict[str, Published], {})


@dataclass(frozen=True)
class GradeChange:
    result: Result
    text: str


def changes(results: list[Result], earlier: Mapping[str, Published]) -> list[GradeChange]:
    found = []
    for result in results:
        if (last := earlier.get(result.submission.key)) and last != (new := Published.of(result)):
            before, now = (one.points | {"late penalty": one.penalty} for one in (last, new))
            moved = [
                f"{name} {_moved(before.get(name), now.get(name))}"
                for name in now | before
                if points(before.get(name)) != points(now.get(name))
            ]
            if moved or points(last.total) != points(new.total):
                details = f" ({', '.join(moved[:4] + ['...'] * (len(moved) > 4))})" * bool(moved)
                found.append(GradeChange(result, _moved(last.total, new.total) + details))
    return found


def _moved(before: float | None, now: float | None) -> str:
    return f"{points(before) or 'unmarked'} → {points(now) or 'unmarked'}"
