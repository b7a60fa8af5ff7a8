"""Compare a value with what the key gives in one scenario, under every convention."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

from ..key.graph import KEY_FILE, Evaluator, KeyFault, Node, NotApplicable, Scenario
from ..key.kinds.base import Interpretation
from ..key.precision import Match, Precision


class Hit(NamedTuple):
    match: Match
    interpretation: Interpretation
    expected: Any
    changes: Scenario
    """Beyond the student's decisions."""
    usual: bool
    """Whether this is the key's first value, with nothing changed."""
    faults: int

    @property
    def accepted(self) -> bool:
        return self.at_least(Match.ROUNDED)

    def at_least(self, match: Match) -> bool:
        return self.match >= match and not self.interpretation.slip

    @property
    def rank(self) -> float:
        if self.interpretation.slip:
            return Match.COARSE + 0.5 if self.match >= Match.NEAR else -1
        return self.match


def best_hit(
    node: Node,
    value: Any,
    evaluator: Evaluator,
    decisions: Scenario,
    changes: Scenario,
    precision: Precision,
    strict: bool = False,
) -> Hit | None:
    """The closest match, or None if there is nothing to compare with.

    The key's functions may fail on a student's odd value. Where they are given none, `strict` makes a
    failure the key's error, unless the value matches all the same.
    """
    best, fault = None, None
    replaced = any(change.node is node for change in changes)  # a convention would undo the mistake
    singles = [c for parent in node.lineage for c in parent.conventions if not (replaced and parent is node)]
    sizes = range(2 if precision.diagnosing else 4)
    for convention in (group for size in sizes for group in combinations(singles, size)):
        try:
            for hit in _hits(node, value, evaluator, decisions, changes + convention, precision, strict):
                if hit.accepted and hit.match is Match.EXACT:
                    return hit
                if best is None or (hit.rank, -hit.faults) > (best.rank, -best.faults):
                    best = hit
        except NotApplicable:
            if not convention:  # the mistake itself cannot arise here
                break
            if len(convention) == 1 and convention[0].rule.ready_made:  # it is of no use beside others either
                singles.remove(convention[0])
        except Exception as error:
            fault = fault or error
    if fault and strict and not (best and best.accepted):
        if isinstance(fault, KeyFault):
            raise fault
        cause = f"{type(fault).__name__}: {fault}"
        raise KeyFault(f"{KEY_FILE}: `{node.name}` gives a value that cannot be compared ({cause}).") from fault
    return best


def _hits(
    node: Node,
    value: Any,
    evaluator: Evaluator,
    decisions: Scenario,
    changes: Scenario,
    precision: Precision,
    count_faults: bool,
) -> Iterator[Hit]:
    assert node.kind
    for interpretation in node.kind.interpretations(value, node, evaluator, decisions + changes):
        every = changes + interpretation.changes
        for index, expected in enumerate(evaluator.values(node, decisions + every)):
            match = node.kind.compare(interpretation.value, expected, precision)
            faults = node.kind.faults(interpretation.value, expected, precision) if count_faults and not match else 0
            yield Hit(match, interpretation, expected, every, not every and not index, faults)
