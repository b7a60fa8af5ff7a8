"""What the marker is given and what it returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

import pandas as pd

from ..answers.forms import Form
from ..answers.public_checks import problems
from ..answers.values import Value
from ..key.graph import DATA, Evaluator, Known, Node
from ..key.kinds.base import public_forms
from ..key.load import Key
from ..key.precision import Precision
from ..key.ready_made.regression import Regression
from .review import ReviewKind, ReviewReason

Values = Mapping[str, Value]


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
    seed: int = 0
    """Draws the functions' hidden cases."""

    @cached_property
    def forms(self) -> dict[str, Form]:
        return public_forms(self.key.answers, self.evaluator(), self.seed)

    def evaluator(self) -> Evaluator:
        """One for each submission."""
        return Evaluator(self.data, self._shared)

    @cached_property
    def _shared(self) -> Known:
        return {}

    @cached_property
    def related(self) -> dict[Node, list[Node]]:
        """For each answer, the earlier ones that share more than the data with it. All fits can share a mistake."""
        answers = list(self.key.answers.values())
        shares = {
            node: {Regression if isinstance(parent, Regression) else parent for parent in node.lineage} - {DATA}
            for node in answers
        }
        return {
            node: [other for other in answers[:i] if shares[other] & shares[node]] for i, node in enumerate(answers)
        }

    def is_written(self, name: str) -> bool:
        return self.key.answers[name].is_written

    def is_choice(self, name: str) -> bool:
        """True if it has so few options that a second try would be a second guess. A function has its cases."""
        node = self.key.answers[name]
        return bool(node.kind and node.kind.guessable and not node.signature)

    def public_problems(
        self,
        question: Question,
        final: Values,
        checks: Mapping[str, Values],
        marks: Sequence["Mark"] = (),
        language: str = "python",
    ) -> list[str]:
        """What the question's public check says, of the values at the check or at the end, whichever is better.

        A formula on the student's own columns cannot be checked without them. If the `marks` accept it, it passes.
        """

        def found(asked: Sequence[str], values: Values) -> list[str]:
            return problems(self.forms, asked, values, self.data, language=language)

        if not found(question.answers, final):
            return []
        nodes = self.key.answers
        accepted = (nodes[m.name] for m in marks if nodes[m.name].is_decision and m.outcome is Outcome.CORRECT)
        own = {node for node in accepted if found([node.name], final)}
        asked = [name for name in question.answers if name not in final or own.isdisjoint(nodes[name].lineage)]
        return min((found(asked, values) for values in (final, checks.get(question.name, final))), key=len)

    @property
    def names(self) -> list[str]:
        return [name for question in self.questions for name in question.answers]

    def points(self, *names: str) -> float:
        return sum(self.key.answers[name].points for name in names)

    def precision(self, name: str) -> Precision:
        return Precision(self.digits[name]) if name in self.digits else self.key.answers[name].usual_precision


class Outcome(StrEnum):
    MISSING = "missing"
    MALFORMED = "malformed"
    CORRECT = "correct"
    FOLLOW_THROUGH = "follow-through"
    PARTIAL = "partly right"
    MISTAKE = "known mistake"
    WRONG = "wrong"
    KEY_ERROR = "key error"
    WRITTEN = "awaiting a marker"
    NEEDS_PERSON = "needs a person"
    """It should have been marked automatically, and may be right in a way that the key cannot tell."""


@dataclass(frozen=True)
class Mark:
    name: str
    outcome: Outcome
    points: float | None
    """None until a person has marked the answer or mended the key."""
    possible: float
    message: str
    """For the student. Names and code stand between backticks."""
    value: Value = None
    mistake: str | None = None
    review: ReviewReason | None = None
    formula: str = ""
    """The key's own LaTeX for an answer that lost points. No student's text gets into it."""
    expected: Value = None
    """For an answer that was compared and is not correct: the key's value, on the student's own model."""
    aligned: Value = None
    """The student's table in the rows of `expected`."""
    picture: str = ""
    """A figure that a person has to mark, as a PNG file in base 64."""
    hint: str = ""
    """What went wrong, in words that fit every student with the same fault. For the class report."""

    @property
    def points_at_best(self) -> float:
        """All of them while it waits for a person."""
        return self.possible if self.points is None else self.points

    def under_review(self, text: str, place: str = "") -> "Mark":
        return replace(self, review=ReviewReason(ReviewKind.ANSWER, text, self.name, place))
