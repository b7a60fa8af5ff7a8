"""The student's own decisions. Whatever meets the form is right, and later answers are marked on it."""

from collections.abc import Sequence
from typing import Any

from ...answers.forms import Form, ModelForm, RegressorForm
from ...errors import AssignmentError
from ...models.formulas.design import Design
from ..graph import DATA, KEY_FILE, Evaluator, KeyFault, Node, Scenario
from .base import Kind


def model_choice(*, response: str, min_terms: int = 1, points: float = 1) -> Node:
    """The student's own formula for `response` or a transform of it. Other functions receive its text."""
    return Node("", kind=ModelChoice(response, min_terms), points=points)


def regressor_choice(formula: Node, *, points: float = 1) -> Node:
    """A regressor of the student's formula that has a term of its own. Other functions receive a `Variable`."""
    if not (isinstance(formula, Node) and formula.kind and formula.kind.formula_for):
        raise AssignmentError("`regressor_choice` takes the answer that `model_choice` declares.")
    return Node("", kind=RegressorChoice(RegressorForm(), (formula,)), points=points)


class ModelChoice(Kind):
    decision = True

    def __init__(self, response: str, min_terms: int) -> None:
        super().__init__(ModelForm(response, min_terms), (DATA,))
        self.formula_for = response

    def public_form(self, node: Node, evaluator: Evaluator, scenario: Scenario = ()) -> Form:
        if self.formula_for not in evaluator.data:
            raise KeyFault(f"{KEY_FILE}: the response `{self.formula_for}` is no column of the data.")
        return self.form

    def adopt(self, value: Design, like: Any = None) -> str:
        return value.formula.text


class RegressorChoice(Kind):
    decision = True

    def bind(self, node: Node, answers: Sequence[Node]) -> None:
        self.form = RegressorForm(model=self.inputs[0].name)
