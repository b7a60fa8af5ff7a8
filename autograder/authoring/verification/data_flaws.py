"""What makes one draw of the data unfit to hand out, as far as the key alone can tell."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ...answers.capture import capture
from ...answers.tables import split
from ...key.graph import Change, Evaluator, KeyFault, Node, NotApplicable, Rule, Scenario
from ...key.precision import Precision
from ...marking.records import Scheme
from ...models.fit import Fit
from ...models.model import Model
from .mistakes import Trial, shown_by

WOBBLE = 0.02
"""Residuals that much larger or smaller move a p-value of 0.05 as far as rounding it to two decimals can."""


def fits(scheme: Scheme, decisions: Scenario, evaluator: Evaluator) -> dict[str, Model]:
    nodes = dict.fromkeys(parent for node in scheme.key.answers.values() for parent in node.lineage)
    givens = _values([node for node in nodes if node.rule and not node.kind], decisions, evaluator)
    return {node.name: value for node, value in givens if isinstance(value, Model)}


def shapes(scheme: Scheme, decisions: Scenario, evaluator: Evaluator, cluster: str) -> dict[str, Any]:
    """Each model's coefficients, and whether each is aliased. A lost level or an empty cell changes them.

    The dummies of a `cluster` column come and go with their clusters, and are left out.
    """
    return {
        model: [
            (name, name in fit.aliased)
            for name, column in zip(fit.design.names, fit.design.columns, strict=True)
            if not any(part.level and cluster in part.variable.columns for part in column)
        ]
        for model, fit in fits(scheme, decisions, evaluator).items()
    }


def edges(node: Node, decisions: Scenario, evaluator: Evaluator) -> Iterator[str]:
    """Whether it is a choice that a rounded number, such as a p-value, could tip the other way."""
    is_choice = node.kind and node.kind.discrete and not node.signature
    for _, truth in _values([node] if is_choice else [], decisions, evaluator):
        for scenario in _nudges(node, decisions, evaluator):
            with suppress(NotApplicable, KeyFault):
                if _members(evaluator.value(node, decisions + scenario)) != _members(truth):
                    yield f"the answer to `{node.name}` sits on an edge, where rounding a number could tip it"
                    break


def confusions(trial: Trial, precision: Precision) -> Iterator[str]:
    """The mistakes in one answer that would be marked correct at this precision."""
    node = trial.node
    if node.rule and not node.signature:
        trial.try_conventions()
        for mistake, value in trial.mistaken_values(shown_by(node)):
            if trial.passes(value, precision):
                yield f"the mistake `{mistake.rule.name}` cannot be told from the true `{node.name}`"


def _values(nodes: list[Node], scenario: Scenario, evaluator: Evaluator) -> Iterator[tuple[Node, Any]]:
    for node in nodes:
        with suppress(NotApplicable, KeyFault):  # such as what needs a function's arguments
            yield node, evaluator.value(node, scenario)


def _nudges(node: Node, decisions: Scenario, evaluator: Evaluator) -> Iterator[Scenario]:
    inputs = list(
        _values([parent for parent in node.lineage if parent.rule and parent is not node], decisions, evaluator)
    )
    models = [parent for parent, value in inputs if isinstance(value, Fit)]
    # A fit that is made from another, such as the smaller one of a partial F test, inherits its noise.
    first = [model for model in models if not any(other in model.lineage for other in models if other is not model)]
    for sign in (-1, 1):
        yield tuple(_noisier(model, 1 + sign * WOBBLE) for model in first)
        for parent, value in inputs:
            if isinstance(value, float) and value and abs(value) < float("inf"):
                yield (Change.to(parent, value + sign * parent.usual_precision.unit(value) / 2),)


@lru_cache(64)  # the same change again finds its fits known
def _noisier(node: Node, factor: float) -> Change:
    def noisier(fit: Fit) -> Fit:
        response = fit.design.response + (factor - 1) * fit.solution.residuals
        return replace(fit, design=replace(fit.design, response=response))

    return Change(node, Rule(noisier, {"fit": node}))


def _members(value: Any) -> set[str]:
    """Its members, apart from numbers with decimals, which are compared within a tolerance and have no edge."""
    _, items = split(capture(value))
    return {str(item) for item in items if not isinstance(item, float) or item.is_integer()}
