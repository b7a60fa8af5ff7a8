"""What every kind of answer can do: compare a value that its form has read with the key's."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from msgspec import structs

from ...answers.capture import capture
from ...answers.forms import Form
from ...answers.values import Value
from ..graph import KEY_FILE, Change, Evaluator, KeyFault, Node, NotApplicable, Rule, Scenario
from ..precision import Match, Precision, Tolerance, read_tolerance

Decorator = Callable[[Callable[..., Any]], Node]


class Slip(NamedTuple):
    name: str
    hint: str


class RubricItem(NamedTuple):
    points: float
    text: str


@dataclass(frozen=True)
class Interpretation:
    """One way to take a student's value, and the changes to the scenario that go with it."""

    value: Any
    changes: Scenario = ()
    slip: Slip | None = None
    """Where matching only in this way is itself a mistake."""


class Kind:
    printed: int | None = None
    """The decimals that are always enough."""
    tolerance: Tolerance | None = None
    review: str | None = None
    """What the staff are told about a value that nothing explains."""
    rubric: tuple[RubricItem, ...] = ()
    marker_notes = ""
    """What a marker should know besides the rubric's items."""
    rounds = False
    """Whether a rounded value is accepted, so that the build has to settle the digits."""
    diagnostic = False
    """True if matching a mistake in an earlier step is evidence of that mistake. A choice matches by chance."""
    partial = False
    """True if a value that does not match is marked part by part, and one that matches can still lose a share."""
    large = False
    """True if it holds a number for each row. Nobody types it in, and only its own question's check captures it."""
    slow = False
    """True if a function that returns it gets a whole cell's time for each call."""
    formula_for = ""
    """The response, if the answer is the student's own formula."""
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

    @property
    def precision(self) -> Precision:
        return Precision(printed=self.printed, tolerance=self.tolerance)

    def bind(self, node: Node, answers: Sequence[Node]) -> None:
        """Learn what only the whole key can tell, such as the names of the other answers."""

    def public_form(self, node: Node, evaluator: Evaluator, scenario: Scenario = ()) -> Form:
        """Its form, with what only the key's value can tell, such as its size. Students can read all of it."""
        return self.form

    def interpretations(
        self, value: Any, node: Node, evaluator: Evaluator, scenario: Scenario
    ) -> Iterator[Interpretation]:
        yield Interpretation(value)

    def misfit(self, value: Any, evaluator: Evaluator, scenario: Scenario) -> str:
        """Why the value has no interpretation."""
        raise KeyFault(f"{KEY_FILE}: an answer has no value to compare with.")

    def compare(self, value: Any, expected: Any, precision: Precision) -> Match:
        raise NotImplementedError

    def near_copy(self, value: Any, expected: Any, copied: Any, precision: Precision) -> bool:
        """True if the value is near what rounded inputs give, `copied`, or lies between that and the truth."""
        return self.compare(value, copied, precision) >= Match.NEAR

    def faults(self, value: Any, expected: Any, precision: Precision) -> int:
        """Of several right values, feedback speaks of the one from which the student's differs least."""
        return 0

    def share(self, value: Any, expected: Any, precision: Precision) -> float:
        """The share of the points that the right parts of the value earn."""
        return 0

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


def given(function: Callable[..., Any]) -> Node:
    """A value that answers share and that no student hands in."""
    return Node(function.__name__, Rule.of(function))


def answer(kind: Kind, points: float, tolerance: float | str | None = None) -> Decorator:
    kind.tolerance = read_tolerance(tolerance)
    return lambda function: Node(function.__name__, Rule.of(function), kind, points)


def right_values(node: Node, evaluator: Evaluator, scenario: Scenario) -> list[Any]:
    """The key's values, under each convention too. Empty if they rest on a student's decision, or the key fails."""
    found: list[Any] = []
    for changes in [(), *((change,) for parent in node.lineage for change in parent.conventions)]:
        with suppress(NotApplicable, KeyFault):
            found += evaluator.values(node, scenario + changes)
    return found


def simplest_model(node: Node) -> Scenario:
    """Stands in for the student's own formula, with `response ~ 1`."""
    formulas = ((parent, parent.kind.formula_for) for parent in node.lineage if parent.kind)
    return tuple(Change.to(parent, f"`{response}` ~ 1") for parent, response in formulas if response)


def public_forms(answers: Mapping[str, Node], evaluator: Evaluator, seed: int) -> dict[str, Form]:
    """`seed` draws the hidden cases of functions."""
    forms = {}
    for name, node in answers.items():
        assert node.kind
        form = (
            node.signature.public_form(node, evaluator, seed)
            if node.signature
            else node.kind.public_form(node, evaluator)
        )
        decisions = [parent.name for parent in node.lineage if parent.is_decision and parent is not node]
        forms[name] = structs.replace(form, marked_on=() if node.is_written else decisions)
    return forms
