"""Mark one answer by searching for the simplest scenario in which the key gives the student's value."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, combinations, product
from types import EllipsisType
from typing import Any

from ..answers.forms import Context
from ..answers.values import Figure, Value
from ..errors import Malformed
from ..key.copying import copied_inputs
from ..key.graph import Change, Evaluator, KeyFault, Node, Scenario
from ..key.precision import ILL_CONDITIONED, Match, Precision
from ..key.ready_made.regression import Regression
from .match import Hit, best_hit
from .records import Mark, Outcome, Scheme

_BADLY_SCALED = "The model's columns differ so much in scale that a library's rounding may have cost points."


@dataclass(frozen=True)
class Lead:
    """What a later answer may have been built on."""

    source: str
    changes: Scenario
    credit: float = 1
    right: bool = False
    """Whether it is only another way of being right, such as another baseline."""


@dataclass(frozen=True)
class Finding:
    mark: Mark
    read: Any = None
    """The value in its form, if it had one."""
    decision: Change | None = None
    leads: tuple[Lead, ...] = ()
    cases: Mapping[Change, "Finding"] = field(default_factory=dict)
    """Of a function."""


def mark_answer(
    scheme: Scheme,
    evaluator: Evaluator,
    node: Node,
    value: Value | EllipsisType,
    earlier: Sequence[Finding],
    case: Scenario = (),
) -> Finding:
    """`value` is `...` if the student gave none. `earlier` holds what was found of the answers before it."""
    search = _Search(scheme, evaluator, node, value, earlier, case)
    try:
        return search.run()
    except KeyFault as fault:
        message = "The marking of this answer failed on our side. It is not a zero: the staff will mark it."
        return Finding(search.mark(Outcome.KEY_ERROR, None, message).under_review(str(fault)), search.read)


class _Search:
    def __init__(
        self,
        scheme: Scheme,
        evaluator: Evaluator,
        node: Node,
        value: Value | EllipsisType,
        earlier: Sequence[Finding],
        case: Scenario,
    ) -> None:
        assert node.kind
        self.scheme, self.evaluator, self.node, self.kind, self.value = (scheme, evaluator, node, node.kind, value)
        self.context = Context(scheme.data, {f.mark.name: f.read for f in earlier if f.read is not None})
        self.base = (*case, *(finding.decision for finding in earlier if finding.decision))
        # Another baseline carries over only to answers that depend on the table in which it showed.
        # A mistaken fit carries over to all answers of that fit.
        self.leads = [
            lead
            for finding in earlier
            for lead in finding.leads
            if scheme.key.answers[lead.source] in node.lineage or not node.declared_mistakes.isdisjoint(lead.changes)
        ]
        self.precision = scheme.precision(node.name)
        self.read: Any = None
        self.condition = 1.0
        self.hits: dict[tuple[Scenario, Precision], Hit | None] = {}

    def run(self) -> Finding:
        name, form = self.node.name, self.kind.form
        if self.value is ... or form.blank(self.value):
            return Finding(self.mark(Outcome.MISSING, 0, f"`{name}` was not answered."))
        try:
            self.read = form.read(self.value, self.context)
        except Malformed as error:
            mark = self.mark(Outcome.MALFORMED, 0, f"`{name}` {error}")
            refused = self.kind.decision and not self.kind.inputs[0].kind
            return Finding(mark.under_review(f"`{name}` {error}") if refused else mark)
        if self.kind.by_person:
            return Finding(self.mark(Outcome.WRITTEN, None, "A person will mark this answer."), self.read)
        if self.kind.decision:
            return self.decision()
        for parent in self.node.lineage:
            if parent.is_decision and parent.name not in self.context.earlier:
                message = f"`{name}` is marked on your `{parent.name}`, which is missing or cannot be used."
                return Finding(self.mark(Outcome.MALFORMED, 0, message), self.read)
        fits = (self.evaluator.value(n, self.base) for n in self.node.lineage if isinstance(n, Regression))
        self.condition = max((fit.condition for fit in fits), default=1)
        return self.correct() or self.beside_the_truth(
            self.follow_through() or self.known_mistake() or (self.in_part() if self.kind.partial else self.wrong())
        )

    def beside_the_truth(self, finding: Finding) -> Finding:
        if not (hit := self.best((), self.precision)):
            return finding
        aligned, expected = self.kind.side_by_side(hit.interpretation.value, hit.expected)
        return replace(finding, mark=replace(finding.mark, aligned=aligned, expected=expected))

    def mark(self, outcome: Outcome, share: float | None, message: str, mistake: str | None = None) -> Mark:
        points = None if share is None else share * self.node.points
        value = None if self.value is ... else self.value
        picture = ""
        if isinstance(value, Figure):
            picture, value = value.picture, Figure(value.panels)
        formula = self.node.rule.formula if self.node.rule and share is not None and share < 1 else ""
        return Mark(
            self.node.name, outcome, points, self.node.points, message, value, mistake, formula=formula, picture=picture
        )

    def decision(self) -> Finding:
        flaw = self.kind.form.flaw(self.read, self.context)
        mark = self.mark(Outcome.CORRECT, 1, "This meets the task.")
        if flaw:
            message = f"`{self.node.name}` {flaw} Your later answers are still marked on it."
            mark = self.mark(Outcome.MISTAKE, 0, message, "outside_the_task")
        return Finding(mark, self.read, Change.to(self.node, self.kind.adopt(self.read)))

    def correct(self) -> Finding | None:
        right = tuple(lead for lead in self.leads if lead.right)
        for leads in dict.fromkeys([(), *combinations(right, 1), right]):
            hit = self.best(_joined(leads), self.precision, strict=not leads)
            if hit and hit.accepted:
                return self.found(self.matched(Outcome.CORRECT, 1, "Correct.", hit), hit, 1, hit.match is Match.EXACT)
        return None

    def follow_through(self) -> Finding | None:
        groups = chain(combinations(self.leads, 1), combinations(self.leads, 2), [tuple(self.leads)])
        slips = (group for group in dict.fromkeys(groups) if not all(lead.right for lead in group))
        for leads in sorted(slips, key=lambda group: -min(lead.credit for lead in group)):
            hit = self.best(_joined(leads), self.precision)
            if hit and hit.accepted:
                credit = min(lead.credit for lead in leads)
                sources = " and ".join(dict.fromkeys(f"`{lead.source}`" for lead in leads if not lead.right))
                earns = "all its points" if credit == 1 else f"{credit:.0%} of its points"
                message = f"This is right given your {sources}, so it earns {earns}."
                return self.found(self.matched(Outcome.FOLLOW_THROUGH, credit, message, hit), hit, credit)
        return None

    def matched(self, outcome: Outcome, credit: float, message: str, hit: Hit) -> Mark:
        """A figure that draws all it should can still lack its labels."""
        if not self.kind.partial or (share := self.kind.share(hit.interpretation.value, hit.expected)) == 1:
            return self.mark(outcome, credit, message)
        fault = self.kind.explain(hit.interpretation.value, hit.expected, self.precision)
        return self.mark(Outcome.PARTIAL, credit * share, f"`{self.node.name}` {fault}")

    def known_mistake(self) -> Finding | None:
        """An exact match is the best evidence, then copied inputs, the truth rounded too far, a rounded mistake."""
        rounded, diagnosing = None, replace(self.node.usual_precision, diagnosing=True)
        for leads in [(), *((lead,) for lead in self.leads if lead.credit == 1)]:
            for mistake in self.mistakes():
                strict = not leads and mistake.node is self.node
                hit = self.best((*_joined(leads), mistake), diagnosing, strict)
                if hit and hit.accepted:
                    finding = self.diagnosed(mistake.rule.name, self.hint(mistake), hit)
                    if hit.match is Match.EXACT:
                        return finding
                    rounded = rounded or finding
        if copied := self.from_copied_numbers():
            return copied
        hit = self.best((), self.precision)
        if hit and hit.interpretation.slip and hit.match >= Match.ROUNDED:
            return self.diagnosed(*hit.interpretation.slip, hit)
        if hit and hit.match is Match.COARSE:
            hint = (
                f"This is rounded too far. Keep at least {self.precision.digits} significant digits, "
                "or assign the computed value without rounding it. Where `summary()` prints 0.000, it hides them."
            )
            return self.diagnosed("rounded_too_far", hint, hit)
        return rounded

    def from_copied_numbers(self) -> Finding | None:
        """An earlier answer may have been assigned exactly, and then typed in as the screen showed it."""
        if not self.kind.rounds or self.node.signature:
            return None
        sound = _joined([lead for lead in self.leads if lead.credit == 1])
        for earlier, copies in product(dict.fromkeys([(), sound]), copied_inputs(self.node)):
            hit = self.best((*earlier, *copies), replace(self.precision, diagnosing=True))
            if hit and hit.accepted:
                sources = " and ".join(f"`{copy.node.name}`" for copy in copies)
                message = f"This is right given your {sources} rounded, so it earns all its points. Round last."
                mark = self.mark(Outcome.FOLLOW_THROUGH, 1, message)
                return self.found(mark, hit._replace(changes=(*earlier, *hit.interpretation.changes)), 1)
        return None

    def mistakes(self) -> Iterator[Change]:
        yield from self.node.mistakes
        # A choice or a 0 agrees with some earlier slip by chance. A computed number does not.
        if self.kind.telling and not (isinstance(self.read, float) and self.kind.degenerate(self.read)):
            for parent in reversed(self.node.lineage):
                yield from parent.mistakes if parent is not self.node else ()

    def hint(self, mistake: Change) -> str:
        if mistake.node is self.node or not mistake.node.kind:
            return mistake.rule.words
        return f"The slip is in the `{mistake.node.name}` that you computed this from. {mistake.rule.words}"

    def diagnosed(self, name: str, hint: str, hit: Hit) -> Finding:
        share = self.most_right()[0] if self.kind.partial else 0
        return self.found(self.mark(Outcome.MISTAKE, share, hint, name), hit, 1)

    def most_right(self) -> tuple[float, Any]:
        """The largest share that the answer earns, as it is or given earlier ones, and against which value."""
        shares = []
        for leads in dict.fromkeys([(), *combinations(self.leads, 1), tuple(self.leads)]):
            if hit := self.best(_joined(leads), self.precision):
                credit = min((lead.credit for lead in leads), default=1)
                shares.append((credit * self.kind.share(self.read, hit.expected), hit.expected))
        return max(shares, key=lambda pair: pair[0])

    def in_part(self) -> Finding:
        share, expected = self.most_right()
        if self.kind.unclear(self.read, expected, share):
            return Finding(
                self.mark(Outcome.NEEDS_PERSON, None, "This could not be marked automatically. A person will.")
            )
        shown = [
            mistake
            for mistake in self.node.mistakes
            if (hit := self.best((mistake,), self.precision)) and self.kind.shows(self.read, expected, hit.expected)
        ]
        hints = [mistake.rule.words for mistake in shown] or [self.node.rule.words if self.node.rule else ""]
        fault = self.kind.explain(self.read, expected, self.precision)
        message = "\n".join([f"`{self.node.name}` {fault}", *hints]).strip()
        outcome = Outcome.MISTAKE if shown else Outcome.PARTIAL if share else Outcome.WRONG
        return Finding(self.mark(outcome, share, message, shown[0].rule.name if shown else None), self.read)

    def wrong(self) -> Finding:
        name, advice = self.node.name, self.node.rule.words if self.node.rule else ""
        hit = self.best((), self.precision)
        form = self.kind.form if self.node.signature else self.scheme.forms[name]
        flaw = form.flaw(self.read, self.context)
        if hit is None:
            flaw = self.kind.misfit(self.read, self.evaluator, self.base)
        if flaw or hit is None:
            return Finding(self.mark(Outcome.MALFORMED, 0, f"`{name}` {flaw}"), self.read)
        fault = self.kind.explain(hit.interpretation.value, hit.expected, self.precision)
        mark = self.mark(Outcome.WRONG, 0, f"`{name}` {fault} {advice}".strip())
        if self.kind.rounds and self.condition > ILL_CONDITIONED:
            mark = mark.under_review(_BADLY_SCALED)
        elif self.kind.review:
            mark = mark.under_review(f"`{name}` got no points. {self.kind.review}")
        return self.found(mark, hit._replace(changes=hit.interpretation.changes), self.scheme.key.follow_through)

    def found(self, mark: Mark, hit: Hit, credit: float, right: bool = False) -> Finding:
        leads = []
        if hit.interpretation.changes:
            leads.append(Lead(mark.name, hit.interpretation.changes, right=True))
        if credit and not (right and hit.usual) and (right or not self.kind.degenerate(hit.interpretation.value)):
            own = Change.to(self.node, self.kind.adopt(hit.interpretation.value, hit.expected))
            leads.append(Lead(mark.name, (*hit.changes, own), credit, right))
            # A value that a mistaken fit explains may have been carried on by hand, on the right data.
            if mark.outcome is Outcome.MISTAKE and any(change.node is not self.node for change in hit.changes):
                leads.append(Lead(mark.name, (*hit.interpretation.changes, own), credit))
        return Finding(mark, self.read, leads=tuple(leads))

    def best(self, changes: Scenario, precision: Precision, strict: bool = False) -> Hit | None:
        precision = precision.given_condition(self.condition)
        if strict or (changes, precision) not in self.hits:
            hit = best_hit(self.node, self.read, self.evaluator, self.base, changes, precision, strict)
            self.hits[changes, precision] = hit
        return self.hits[changes, precision]


def _joined(leads: Sequence[Lead]) -> Scenario:
    return tuple(dict.fromkeys(change for lead in leads for change in lead.changes))
