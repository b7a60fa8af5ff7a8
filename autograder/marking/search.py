"""What every strategy works with: one answer's value, and its comparison with the key in any scenario."""

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from types import EllipsisType
from typing import Any

import pandas as pd

from ..answers.forms import Context
from ..answers.values import Figure, Value
from ..key.graph import Change, KeyFault, Node, NotApplicable, Rule, Scenario
from ..key.precision import Precision
from ..key.ready_made.regression import Regression
from .findings import CarriedAnswer, Finding, Mix, mixes
from .match import Hit, best_hit
from .own_fits import OwnFit, OwnFits
from .records import Mark, Outcome, Scheme


class Search:
    def __init__(
        self,
        scheme: Scheme,
        fits: OwnFits,
        node: Node,
        value: Value | EllipsisType,
        earlier: Sequence[Finding],
        case: Scenario = (),
    ) -> None:
        """`value` is `...` if the student gave none. `earlier` holds what was found of the answers before it."""
        assert node.kind
        self.scheme, self.fits, self.evaluator = scheme, fits, fits.evaluator
        self.node, self.kind, self.value = node, node.kind, value
        self.context = Context(scheme.data, {f.mark.name: f.read for f in earlier if f.read is not None})
        inputs = {f.mark.name: f for f in earlier if scheme.key.answers[f.mark.name] in node.lineage}
        self.decisions = (*case, *(change for finding in inputs.values() for change in finding.decision))
        # Another baseline carries over only to answers that depend on the table in which it showed.
        # A mistaken fit carries over to all answers of that fit.
        self.carried = [
            one for f in earlier for one in f.carried if one.source in inputs or self._mistaken(one.changes)
        ]
        self.under_review = {name for name, finding in inputs.items() if finding.mark.review}
        self.held = [finding.held for finding in inputs.values() if finding.held]
        self.charged = {slip: finding.mark.name for finding in earlier for slip in finding.slips}
        # The same mistake in another fit has been paid for.
        paid = {slip.name: source for slip, source in self.charged.items()}
        repeated = [m for one in node.lineage for m in one.mistakes if m.rule.name in paid] if paid else []
        groups: list[Scenario] = [(mistake,) for mistake in repeated]
        if len(repeated) > 1:  # an answer that compares fits may have it in all of them
            groups.append(tuple(mistake for mistake in repeated if isinstance(mistake.node, Regression)))
        self.carried += [CarriedAnswer(paid[group[0].rule.name], group) for group in groups if group]
        self.precision = scheme.precision(node.name)
        self.read: Any = None
        self.condition = 1.0
        self.only_mistakes: Container[str] | None = None
        self._hits: dict[tuple[Scenario, Precision, bool], Hit | None] = {}
        self._mixes: list[Mix] = []

    @property
    def diagnosing(self) -> Precision:
        return replace(self.node.usual_precision, diagnosing=True)

    @property
    def advice(self) -> Rule:
        return self.evaluator.advice(self.node, self.decisions)

    def mixes(self) -> Iterator[Mix]:
        """Most answers are simply right, so the other mixes are made only when they are asked for."""
        yield Mix()
        self._mixes = self._mixes or mixes(self.carried, self.held)
        yield from self._mixes[1:]

    def own_fits(self) -> list[OwnFit]:
        return [] if self.node.signature else self.fits.scenarios(self.node, self.decisions)

    def compare(self, changes: Scenario = (), precision: Precision | None = None, strict: bool = False) -> Hit | None:
        """The closest match with what the key gives under these changes."""
        precision = (precision or self.precision).given_condition(self.condition)
        if (key := (changes, precision, strict or not changes)) not in self._hits:
            self._hits[key] = best_hit(self.node, self.read, self.evaluator, self.decisions, *key)
        return self._hits[key]

    def mark(self, outcome: Outcome, share: float | None, message: str, mistake: str | None = None) -> Mark:
        node, value, picture = self.node, None if self.value is ... else self.value, ""
        if isinstance(value, Figure):
            picture, value = value.picture, Figure(value.panels)
        points = None if share is None else share * node.points
        formula = self.advice.formula if share is not None and share < 1 else ""
        mark = Mark(node.name, outcome, points, node.points, message, value, mistake, formula=formula, picture=picture)
        return replace(mark, hint=message) if outcome in (Outcome.MISTAKE, Outcome.PARTIAL) else mark

    def finding(self, mark: Mark, hit: Hit, credit: float, right: bool = False) -> Finding:
        """`credit` is the share that a later answer earns if it follows from this one."""
        value, coding = hit.interpretation.value, hit.interpretation.changes
        if right and hit.usual:
            return Finding(mark, self.read, held=Change.to(self.node, hit.expected))
        carried = [CarriedAnswer(mark.name, coding, right=True)] if coding else []
        if credit and (right or not self.kind.degenerate(value)):
            own = self.kind.adopt(value, hit.expected)
            carried.append(CarriedAnswer(mark.name, (*hit.changes, Change.to(self.node, own)), credit, right))
            if any(change.node is not self.node for change in self._mistaken(hit.changes)):
                carried += [CarriedAnswer(mark.name, changes, credit, right) for changes in self._by_hand(own, coding)]
        return Finding(mark, self.read, carried=tuple(carried))

    def _by_hand(self, own: Any, coding: Scenario) -> Iterator[Scenario]:
        """A value of a mistaken fit may be carried on by the formulas of the right one, where a missing term is 0."""
        for changes in dict.fromkeys([coding, ()]):
            with suppress(KeyFault, NotApplicable):
                truth = self.evaluator.value(self.node, (*self.decisions, *changes))
                if isinstance(own, pd.Series) and isinstance(truth, pd.Series):
                    own = own.reindex(truth.index, fill_value=0.0)
                yield (*changes, Change.to(self.node, own))
                return

    def _mistaken(self, changes: Scenario) -> list[Change]:
        """Those of the changes that are a mistake, or a student's own fit, in what this answer depends on."""
        declared, lineage = self.node.declared_mistakes, self.node.lineage
        return [c for c in changes if c in declared or (c in self.fits.changes and c.node in lineage)]
