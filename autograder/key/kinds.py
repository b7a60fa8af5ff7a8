"""The kinds of answer: how a value that has been read is compared with the key's."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from ..answers.capture import capture
from ..answers.forms import ChoiceForm, ChoicesForm, Form, ModelForm, RegressorForm, member
from ..answers.scalars import unwrap
from ..answers.term_labels import term_key
from ..answers.values import Value
from ..models.formulas.design import Design
from ..models.formulas.variables import level_name
from .graph import KEY_FILE, Evaluator, KeyFault, Node, Scenario
from .precision import Match, Precision
from .simulation_ranges import Range

ZERO = 1e-9


class Slip(NamedTuple):
    name: str
    hint: str


@dataclass(frozen=True)
class Interpretation:
    """One way to take a student's value, and the changes to the scenario that go with it."""

    value: Any
    changes: Scenario = ()
    slip: Slip | None = None
    """Where matching only in this way is itself a mistake."""


class Kind:
    printed: int | None = None
    review: str | None = None
    rounds = False
    """Whether a rounded value is accepted, so that the build has to settle the digits."""
    telling = False
    """Whether agreeing with a slip further up is evidence of that slip, and not chance."""
    partial = False
    """Whether it can be partly right."""
    bulky = False
    by_person = False
    """True if a person marks it."""
    decision = False
    """True if it is the student's own decision, on which later answers are marked."""
    guessable = False
    """True if it has so few options that only its final value may count."""
    discrete = False
    """True if it is an option or a set, which a rounded input can tip."""

    def __init__(self, form: Form, inputs: tuple[Node, ...] = ()) -> None:
        self.form = form
        self.inputs = inputs

    def bind(self, node: Node, answers: Sequence[Node]) -> None:
        """Learn what only the whole key can tell, such as the names of the other answers."""

    def form_on(self, answers: Mapping[str, Node], evaluator: Evaluator) -> Form:
        """Its form, with what shows only when the key is evaluated on the data."""
        return self.form

    def interpretations(
        self, value: Any, node: Node, evaluator: Evaluator, scenario: Scenario
    ) -> Iterator[Interpretation]:
        yield Interpretation(value)

    def misfit(self, value: Any, evaluator: Evaluator, scenario: Scenario) -> str:
        """Why there was nothing to attempt."""
        raise KeyFault(f"{KEY_FILE}: an answer has no value to compare with.")

    def compare(self, value: Any, expected: Any, precision: Precision) -> Match:
        raise NotImplementedError

    def faults(self, value: Any, expected: Any, precision: Precision) -> int:
        """Of several right values, feedback speaks of the one from which the student's differs least."""
        return 0

    def share(self, value: Any, expected: Any) -> float:
        """How much of an answer that can be partly right is right."""
        raise NotImplementedError

    def shows(self, value: Any, expected: Any, mistaken: Any) -> bool:
        """Whether a value that is not the mistaken one has that mistake in it, among others."""
        return False

    def unclear(self, value: Any, expected: Any, share: float) -> bool:
        """Whether a value that did not match may be right all the same."""
        return False

    def adopt(self, value: Any, like: Any = None) -> Any:
        """The student's value in the shape of the key's own, `like`, for later answers to be computed from."""
        return value

    def degenerate(self, value: Any) -> bool:
        return False

    def explain(self, value: Any, expected: Any, precision: Precision) -> str:
        """What is wrong, completing a sentence that starts with the answer's name. Never the right value."""
        return "is not right."

    def as_answer(self, expected: Any, precision: Precision | None) -> Any:
        """What a student would hand in who had computed `expected`, and rounded it if there is a precision."""
        return expected

    def side_by_side(self, value: Any, expected: Any) -> tuple[Value, Value]:
        """For feedback: the student's value, if it had to be rearranged, and the key's."""
        return None, capture(self.as_answer(expected, None))


class Number(Kind):
    rounds = telling = True

    def __init__(self, form: Form, printed: int | None, zero: float = ZERO, slack: float = 0) -> None:
        super().__init__(form)
        self.printed, self.zero, self.slack = printed, zero, slack

    def compare(self, value: float, expected: Any, precision: Precision) -> Match:
        expected = unwrap(capture(expected))
        if abs(expected) <= self.zero and abs(value) <= self.zero:
            return Match.EXACT
        if isinstance(expected, int):  # a count is never rounded
            return Match.EXACT if abs(value - expected) < 1e-6 else Match.NONE
        return precision.compare(value, expected, 0 if precision.diagnosing else self.slack)

    def degenerate(self, value: float) -> bool:
        return value in (0, 1) or not math.isfinite(value)

    def as_answer(self, expected: Any, precision: Precision | None) -> Any:
        expected = unwrap(capture(expected))
        return precision.round(expected) if precision and not isinstance(expected, int) else expected


class Simulated(Kind):
    def compare(self, value: float, expected: Range, precision: Precision) -> Match:
        return Match.EXACT if expected.low <= value <= expected.high else Match.NONE

    def adopt(self, value: float, like: Any = None) -> Any:
        return like

    def explain(self, value: float, expected: Any, precision: Precision) -> str:
        return "is further from the truth than chance allows."

    def as_answer(self, expected: Range, precision: Precision | None) -> Any:
        return expected.centre


class Names(Kind):
    discrete = True

    def compare(self, value: list[str | float], expected: Any, precision: Precision) -> Match:
        extra, absent = _differences(value, expected, precision)
        return Match.NONE if extra or absent else Match.EXACT

    def adopt(self, value: list[str | float], like: Any = None) -> Any:
        spelled = {_key(item): item for item in _members(like)}
        items = [spelled.get(_key(item), item) for item in value]
        return pd.Index(items) if isinstance(like, pd.Index) else set(items) if isinstance(like, set) else items

    def degenerate(self, value: list[str | float]) -> bool:
        return not value

    def explain(self, value: list[str | float], expected: Any, precision: Precision) -> str:
        extra, absent = _differences(value, expected, precision)
        faults = [f"should not hold {', '.join(f'`{level_name(name)[:40]}`' for name in extra[:5])}"] * bool(extra)
        faults += [f"lacks {absent} that belong{'s' * (absent == 1)} in it"] * bool(absent)
        return " and ".join(faults) + "."

    def as_answer(self, expected: Any, precision: Precision | None) -> Any:
        return _members(expected)


def _members(expected: Any) -> list[Any]:
    return [expected] if isinstance(expected, str) else list(expected)


def _key(item: Any) -> str | float:
    plain = member(item)
    return term_key(plain) if isinstance(plain, str) else plain


def _differences(value: list[str | float], expected: Any, precision: Precision) -> tuple[list[str | float], int]:
    wanted, given = {_key(item) for item in _members(expected)}, {_key(item): item for item in value}
    extra, absent = [key for key in given if key not in wanted], wanted - set(given)
    for key in extra[:100]:
        # A whole number in a set is a year or an id, and is never rounded.
        near = (
            x
            for x in absent
            if isinstance(x, float)
            and not x.is_integer()
            and isinstance(key, float)
            and precision.compare(key, x) >= Match.ROUNDED
        )
        if (found := next(near, None)) is not None:
            extra.remove(key)
            absent.remove(found)
    return [given[key] for key in extra], len(absent)


class Choice(Kind):
    form: ChoiceForm
    guessable = discrete = True

    def compare(self, value: str, expected: Any, precision: Precision) -> Match:
        return Match.EXACT if value == self.form.option(capture(expected)) else Match.NONE

    def adopt(self, value: str, like: Any = None) -> Any:
        if isinstance(capture(like), bool):
            return value == self.form.option(True)
        return value if isinstance(like, str) else member(value)

    def as_answer(self, expected: Any, precision: Precision | None) -> Any:
        return self.form.option(capture(expected))


class Choices(Kind):
    """Each right option adds a share and each wrong one takes a share away, so ticking all earns nothing."""

    form: ChoicesForm
    partial = guessable = discrete = True

    def options(self, expected: Any) -> frozenset[str]:
        return self.form.read(capture(expected if isinstance(expected, str) else list(expected)), None)

    def compare(self, value: frozenset[str], expected: Any, precision: Precision) -> Match:
        return Match.EXACT if value == self.options(expected) else Match.NONE

    def share(self, value: frozenset[str], expected: Any) -> float:
        right = self.options(expected)
        found = len(value & right) / len(right) if right else 1
        return max(found - len(value - right) / max(len(self.form.options) - len(right), 1), 0)

    def shows(self, value: frozenset[str], expected: Any, mistaken: Any) -> bool:
        right = self.options(expected)
        return frozenset() < self.options(mistaken) ^ right <= value ^ right

    def adopt(self, value: frozenset[str], like: Any = None) -> Any:
        return set(value)

    def explain(self, value: frozenset[str], expected: Any, precision: Precision) -> str:
        extra, absent = len(value - self.options(expected)), len(self.options(expected) - value)
        faults = [f"has {extra} wrong option{'s' * (extra != 1)}"] * bool(extra)
        return " and ".join(faults + [f"lacks {absent} right option{'s' * (absent != 1)}"] * bool(absent)) + "."

    def as_answer(self, expected: Any, precision: Precision | None) -> Any:
        return sorted(self.options(expected))


class Written(Kind):
    """A person marks it. The docstring of its function is their rubric."""

    by_person = True


class Decision(Kind):
    """The student's own decision. Whatever meets the form is right, and later answers are marked on it."""

    decision = True


class ModelChoice(Decision):
    form: ModelForm

    def form_on(self, answers: Mapping[str, Node], evaluator: Evaluator) -> Form:
        if self.form.response not in evaluator.data:
            raise KeyFault(f"{KEY_FILE}: the response `{self.form.response}` is no column of the data.")
        return self.form

    def adopt(self, value: Design, like: Any = None) -> str:
        return value.formula.text


class RegressorChoice(Decision):
    def bind(self, node: Node, answers: Sequence[Node]) -> None:
        self.form = RegressorForm(model=self.inputs[0].name)
