"""What every strategy works with: one answer's value, and its comparison with the key in any scenario."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import EllipsisType
from typing import Any

from ..answers.forms import Context
from ..answers.values import Figure, Value
from ..key.graph import Change, Evaluator, Node, Scenario
from ..key.precision import Precision
from .match import Hit, best_hit
from .records import Mark, Outcome, Scheme


@dataclass(frozen=True)
class CarriedAnswer:
    """An earlier answer of the student's, which a later one may have been built on."""

    source: str
    changes: Scenario
    credit: float = 1
    right: bool = False
    """True if it is only another way of being right, such as another baseline."""


@dataclass(frozen=True)
class Finding:
    """A mark, and what later answers need to know about its answer."""

    mark: Mark
    read: Any = None
    """The value in its form, if it had one."""
    decision: Change | None = None
    carried: tuple[CarriedAnswer, ...] = ()
    cases: Mapping[Change, "Finding"] = field(default_factory=dict)
    """For a function, the finding in each hidden case."""


class Search:
    def __init__(
        self,
        scheme: Scheme,
        evaluator: Evaluator,
        node: Node,
        value: Value | EllipsisType,
        earlier: Sequence[Finding],
        case: Scenario = (),
    ) -> None:
        """`value` is `...` if the student gave none. `earlier` holds what was found of the answers before it."""
        assert node.kind
        self.scheme, self.evaluator, self.node, self.kind, self.value = scheme, evaluator, node, node.kind, value
        self.context = Context(scheme.data, {f.mark.name: f.read for f in earlier if f.read is not None})
        self.decisions = (*case, *(finding.decision for finding in earlier if finding.decision))
        # Another baseline carries over only to answers that depend on the table in which it showed.
        # A mistaken fit carries over to all answers of that fit.
        self.carried = [
            one
            for finding in earlier
            for one in finding.carried
            if scheme.key.answers[one.source] in node.lineage or not node.declared_mistakes.isdisjoint(one.changes)
        ]
        self.precision = scheme.precision(node.name)
        self.read: Any = None
        self.condition = 1.0
        self._hits: dict[tuple[Scenario, Precision], Hit | None] = {}

    def compare(self, changes: Scenario = (), precision: Precision | None = None, strict: bool = False) -> Hit | None:
        """The closest match with what the key gives under these changes."""
        precision = (precision or self.precision).given_condition(self.condition)
        if strict or (changes, precision) not in self._hits:
            hit = best_hit(self.node, self.read, self.evaluator, self.decisions, changes, precision, strict)
            self._hits[changes, precision] = hit
        return self._hits[changes, precision]

    def mark(self, outcome: Outcome, share: float | None, message: str, mistake: str | None = None) -> Mark:
        node, value, picture = self.node, None if self.value is ... else self.value, ""
        if isinstance(value, Figure):
            picture, value = value.picture, Figure(value.panels)
        points = None if share is None else share * node.points
        formula = node.rule.formula if node.rule and share is not None and share < 1 else ""
        return Mark(node.name, outcome, points, node.points, message, value, mistake, formula=formula, picture=picture)

    def finding(self, mark: Mark, hit: Hit, credit: float, right: bool = False) -> Finding:
        """`credit` is the share that a later answer earns if it follows from this one."""
        value, coding = hit.interpretation.value, hit.interpretation.changes
        carried = [CarriedAnswer(mark.name, coding, right=True)] if coding else []
        if credit and not (right and hit.usual) and (right or not self.kind.degenerate(value)):
            own = Change.to(self.node, self.kind.adopt(value, hit.expected))
            carried.append(CarriedAnswer(mark.name, (*hit.changes, own), credit, right))
            # A value that a mistaken fit explains may have been carried on by hand, on the right data.
            if mark.outcome is Outcome.MISTAKE and any(change.node is not self.node for change in hit.changes):
                carried.append(CarriedAnswer(mark.name, (*coding, own), credit))
        return Finding(mark, self.read, carried=tuple(carried))


def joined(carried: Iterable[CarriedAnswer]) -> Scenario:
    return tuple(dict.fromkeys(change for one in carried for change in one.changes))
