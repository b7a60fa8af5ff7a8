"""Check that each declared mistake can be told from the truth, and settle how many digits that takes."""

from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ...answers.capture import capture
from ...answers.forms import Context
from ...errors import AssignmentError, Malformed
from ...key.graph import Change, Evaluator, KeyFault, Node, NotApplicable, Scenario
from ...key.precision import DIGITS, Precision
from ...marking.match import best_hit
from ...marking.records import Scheme

MAX_DIGITS = 6
"""Beyond this, rounding is within the tolerance of an exact answer."""


@dataclass
class Survey:
    digits: dict[str, int] = field(default_factory=dict)
    told: set[Change] = field(default_factory=set)
    notices: list[str] = field(default_factory=list)


def survey_mistakes(scheme: Scheme, decisions: Scenario) -> Survey:
    """A mistake is tried on its own answer. One of a given, such as a rival model, on those that depend on it."""
    survey, evaluator = Survey(), Evaluator(scheme.data)
    alike: dict[Change, Node] = {}
    for name, node in scheme.key.answers.items():
        if node.is_decision or node.is_written:
            continue
        cases = [(case,) for _, case in node.signature.cases(node).draw(scheme.seed)] if node.signature else [()]
        distinct, own = [], shown_by(node)
        to_try = own | (node.declared_mistakes - survey.told)
        for trial, mistake, value in _trials(scheme, evaluator, node, [decisions + case for case in cases], to_try):
            same = trial.passes(value, Precision(MAX_DIGITS))
            if not same:
                survey.told.add(mistake)
            if mistake in own:  # for any other, coming close here is chance
                if same:
                    alike.setdefault(mistake, node)
                else:
                    distinct.append((mistake, value))
        # Nobody rounds what a function returns, and a key's own tolerance stands.
        rounds = node.kind and node.kind.rounds and not (node.signature or node.kind.tolerance)
        culprit = rounds and next((m for m, value in distinct if trial.passes(value, node.usual_precision)), None)
        if culprit:
            enough = (
                d for d in range(DIGITS, MAX_DIGITS + 1) if not any(trial.passes(v, Precision(d)) for _, v in distinct)
            )
            survey.digits[name] = next(enough)
            survey.notices.append(
                f"The handout asks for `{name}` to {survey.digits[name]} significant digits, "
                f"because with fewer the mistake `{culprit.rule.name}` rounds to the truth."
            )
    for mistake, node in alike.items():
        if mistake not in survey.told:
            chosen = any(parent.is_decision for parent in node.lineage)
            where = (
                "with the solution's model, and is dropped wherever it does"
                if chosen
                else "on this data, and is dropped"
            )
            survey.notices.append(f"The mistake `{mistake.rule.name}` gives the true `{node.name}` {where}.")
    return survey


def shown_by(node: Node) -> set[Change]:
    """The mistakes that this answer has to show. A ready-made one further up shows in its own answer."""
    return {
        mistake
        for mistake in node.declared_mistakes
        if mistake.node in (node, node.whole) or not mistake.rule.ready_made
    }


def _trials(
    scheme: Scheme, evaluator: Evaluator, node: Node, scenarios: list[Scenario], among: set[Change]
) -> Iterator[tuple["Trial", Change, Any]]:
    for scenario in scenarios:
        trial = Trial(scheme, evaluator, node, scenario)
        trial.try_conventions()
        yield from ((trial, mistake, value) for mistake, value in trial.mistaken_values(among))


class Trial:
    def __init__(self, scheme: Scheme, evaluator: Evaluator, node: Node, decisions: Scenario) -> None:
        assert node.kind
        self.context, self.evaluator, self.node, self.kind = Context(scheme.data), evaluator, node, node.kind
        self.decisions = decisions

    def try_conventions(self) -> None:
        """The solution needs only one of them, so a fault in another would first show in a student's marks."""
        for convention in (change for parent in self.node.lineage for change in parent.conventions):
            with suppress(NotApplicable):
                self.evaluator.values(convention.node, (*self.decisions, convention))

    def mistaken_values(self, among: Container[Change]) -> Iterator[tuple[Change, Any]]:
        givens = [parent for parent in self.node.lineage if not parent.kind] if self.kind.rounds else []
        for owner in [self.node, *givens]:
            for mistake in (mistake for mistake in owner.mistakes if mistake in among):
                try:
                    for value in self.evaluator.values(self.node, (*self.decisions, mistake)):
                        if self._read(value, None, mistake if owner is self.node else None) is not None:
                            yield mistake, value
                except NotApplicable:
                    continue
                except KeyFault:
                    if owner is self.node:
                        raise
                    self._raise_own_fault(mistake)

    def passes(self, value: Any, precision: Precision) -> bool:
        """Whether a student who computed this value, and rounded it as far as allowed, is marked correct."""
        hit = best_hit(self.node, self._read(value, precision), self.evaluator, self.decisions, (), precision)
        return hit is not None and hit.accepted

    def _raise_own_fault(self, mistake: Change) -> None:
        """An answer may well fail under a rival model. The rival model itself may not."""
        self.evaluator.value(mistake.node, (*self.decisions, mistake))

    def _read(self, value: Any, precision: Precision | None, mistake: Change | None = None) -> Any:
        try:
            answer = self.kind.as_answer(value, precision)
            return None if answer is None else self.kind.form.read(capture(answer), self.context)
        except (Malformed, TypeError, AttributeError) as error:
            if mistake and not (isinstance(value, float) and value != value):
                cause = f"it {error}" if isinstance(error, Malformed) else str(error)
                raise AssignmentError(
                    f"{mistake.rule.place}: the mistake `{mistake.rule.name}` is no possible "
                    f"`{self.node.name}`: {cause}"
                ) from error
            return None
