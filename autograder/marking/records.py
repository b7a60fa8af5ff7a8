"""What the marker is given and what it returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

import pandas as pd

from ..answers.plain import Plain
from ..key.load import Key
from ..key.precision import Precision


@dataclass(frozen=True)
class Question:
    name: str
    """The argument of its `grader.check`."""
    title: str
    answers: tuple[str, ...]


@dataclass(frozen=True)
class Scheme:
    """Everything that marking an assignment takes."""

    key: Key
    data: pd.DataFrame
    questions: tuple[Question, ...]
    digits: Mapping[str, int] = field(default_factory=dict)
    """The answers for which the handout asks for a number of significant digits."""

    @property
    def names(self) -> list[str]:
        return [name for question in self.questions for name in question.answers]

    def points(self, name: str) -> float:
        return self.key.answers[name].points

    def precision(self, name: str) -> Precision:
        return Precision(self.digits[name]) if name in self.digits else self.key.answers[name].usual_precision


class Outcome(StrEnum):
    MISSING = "missing"
    MALFORMED = "malformed"
    CORRECT = "correct"
    FOLLOW_THROUGH = "follow-through"
    MISTAKE = "known mistake"
    WRONG = "wrong"
    KEY_ERROR = "key error"
    WRITTEN = "awaiting a marker"


@dataclass(frozen=True)
class Mark:
    name: str
    outcome: Outcome
    points: float | None
    """None until a person has marked the answer or mended the key."""
    possible: float
    message: str
    """For the student. Names and code stand between backticks."""
    value: Plain = None
    mistake: str | None = None
    for_staff: str | None = None
