"""Why a person should look at a grade before it is final."""

from dataclasses import dataclass
from enum import Enum, auto

from ..answers.values import Value


class ReviewKind(Enum):
    """In the order in which a grade's status lists them."""

    MANUAL_MARK = auto()
    """Manual marks conflict, or their answer has changed. Only a new manual mark settles it."""
    ANSWER = auto()
    """One answer's automatic mark may be unfair, or the key failed on it."""
    WORK = auto()
    """It is unclear which file or data should be marked. The student is told too."""
    HAND_IN = auto()
    """It is unclear whose work this is, which attempt counts or how late it is. Even full marks are held."""
    RUN = auto()
    """The code failed or was stopped, and our machine or its limits may be to blame."""


@dataclass(frozen=True)
class Remedy:
    """What the student seems to have meant as an answer. It counts only once a person accepts it."""

    value: Value
    source: str
    """Where it was found, as in "the variable `Formula`" or "the Markdown in cell 12"."""


@dataclass(frozen=True)
class ReviewReason:
    kind: ReviewKind
    text: str
    answer: str | None = None
    """The answer that it concerns, if it is only one."""
    place: str = ""
    """The cell that holds the evidence, as `Cell.place` names it."""
    remedy: Remedy | None = None
    for_student: bool = False
    """True if the student is told too, whatever its kind."""
