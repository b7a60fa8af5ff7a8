"""Mark a submission: for each question, the better of its values at the check and at the end."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from types import EllipsisType

import msgspec

from ..answers.language import in_language
from ..answers.values import SeenFit, Value
from ..key.graph import Node
from ..key.ready_made.regression import Regression
from . import wording
from .answer import mark_answer
from .findings import Finding
from .function import mark_function
from .own_fits import OwnFits
from .records import Mark, Outcome, Question, Scheme, Values
from .search import Search
from .seen_model import SeenModel, mark_seen_model, with_doubts

View = dict[str, Value | SeenModel]
"""One value for each answer that was given."""

MANY_UNEXPLAINED = 3
_INFORMATIVE = {Outcome.MISSING: 0, Outcome.MALFORMED: 1, Outcome.WRONG: 2}
_UNEXPLAINED = (Outcome.WRONG, Outcome.MALFORMED, Outcome.PARTIAL, Outcome.NEEDS_PERSON)


def needs_fits(scheme: Scheme, marks: Iterable[Mark]) -> bool:
    """True if seeing the student's own fits could explain a loss that the key could not."""
    unexplained = (scheme.key.answers[mark.name] for mark in marks if mark.outcome in _UNEXPLAINED)
    return any(
        node.kind.formula_for or (node.kind.diagnostic and any(isinstance(one, Regression) for one in node.lineage))
        for node in unexplained
        if node.kind and not node.signature
    )


def mark_submission(
    scheme: Scheme, final: Values, checks: Mapping[str, Values], fits: Sequence[SeenFit] = (), language: str = "python"
) -> list[Mark]:
    """`checks` has the values of all answers at each question's last `grader.check`."""
    marker = _Marker(scheme, OwnFits(fits, scheme.evaluator()))
    same: dict[bytes, Value] = {}  # equal values become one object. Unlike `==`, this tells 1 from True
    final, *snapshots = (
        {name: same.setdefault(msgspec.msgpack.encode(value), value) for name, value in values.items()}
        for values in (final, *checks.values())
    )
    checks = dict(zip(checks, snapshots, strict=True))
    counted: View = {}
    findings: dict[str, Finding] = {}
    decisions = {name for name, node in scheme.key.answers.items() if node.is_decision}
    for question in scheme.questions:
        views = []
        for snapshot in [checks[question.name], final] if question.name in checks else [final]:
            values = _with_final_values(scheme, snapshot, final)
            # This question can rest on the decisions that counted or, if the student has changed their mind and
            # redone the work, on those of the time. Other earlier answers are the ones that were charged for.
            view = {name: value for name, value in values.items() if name not in findings} | counted
            views += [view, view | {name: value for name, value in values.items() if name in decisions}]
        views += [other for view in views for other in marker.on_seen_models(question, view)]
        views = list({tuple(id(view.get(name, ...)) for name in scheme.key.answers): view for view in views}.values())
        view, best = max(((view, marker.question(question, view)) for view in views), key=lambda v: _merit(v[1]))
        counted |= {name: view[name] for name in question.answers if name in view}
        findings |= dict(zip(question.answers, best, strict=True))
    marks = with_doubts(scheme, [marker.in_hindsight(finding, findings.values()) for finding in findings.values()])
    return [_in_language(mark, language) for mark in _with_common_causes(scheme, list(marks))]


def _with_common_causes(scheme: Scheme, marks: list[Mark]) -> list[Mark]:
    """Several unexplained numbers of one model may have one cause that no fit shows, such as other units."""
    by_model: dict[Node, list[str]] = defaultdict(list)
    for mark in marks:
        node = scheme.key.answers[mark.name]
        if mark.outcome is Outcome.WRONG and node.kind and node.kind.rounds and not node.signature:
            for model in (parent for parent in node.lineage if isinstance(parent, Regression)):
                by_model[model].append(mark.name)
    doubts = {names[0]: wording.common_cause(names) for names in by_model.values() if len(names) >= MANY_UNEXPLAINED}
    return [mark.under_review(doubts[mark.name]) if mark.name in doubts and not mark.review else mark for mark in marks]


def _in_language(mark: Mark, language: str) -> Mark:
    message, hint = (in_language(text, language).strip() for text in (mark.message, mark.hint))
    return mark if (message, hint) == (mark.message, mark.hint) else replace(mark, message=message, hint=hint)


def _with_final_values(scheme: Scheme, snapshot: Values, final: Values) -> View:
    """A choice has only its final value, or two could be tried. A written answer's last draft counts."""
    values: View = dict(snapshot)
    for name, node in scheme.key.answers.items():
        assert node.kind
        chosen = scheme.is_choice(name)
        if chosen:
            values.pop(name, None)
        rewritten = node.is_written and isinstance(final.get(name), str) and not node.kind.form.blank(final[name])
        if name in final and (chosen or rewritten):
            values[name] = final[name]
    return values


def _merit(findings: list[Finding]) -> tuple[float, ...]:
    """Points first, with the benefit of the doubt for unmarked ones; then the more helpful feedback."""
    marks = [finding.mark for finding in findings]
    return (
        sum(mark.points_at_best for mark in marks),
        sum(mark.points or 0 for mark in marks),
        sum(_INFORMATIVE.get(mark.outcome, 3) for mark in marks),
    )


class _Marker:
    """Marks an answer once for each distinct set of values that bear on it."""

    def __init__(self, scheme: Scheme, fits: OwnFits) -> None:
        self.scheme, self.fits = scheme, fits
        # A slip in the data shows in every answer. Otherwise only answers that share more than the data matter.
        answers = list(scheme.key.answers.values())
        self.related = {node: answers[:index] for index, node in enumerate(answers)} if fits.fits else scheme.related
        self.findings: dict[tuple[object, ...], Finding] = {}
        self.models: dict[tuple[Node, int], list[SeenModel]] = {}

    def question(self, question: Question, values: View) -> list[Finding]:
        found: dict[Node, Finding] = {}
        return [self.find(self.scheme.key.answers[name], values, found) for name in question.answers]

    def find(self, node: Node, values: View, found: dict[Node, Finding]) -> Finding:
        if node not in found:
            earlier = [self.find(other, values, found) for other in self.related[node]]
            value = values.get(node.name, ...)
            if (key := (node, id(value), *map(id, earlier))) not in self.findings:
                self.findings[key] = self._mark(node, value, earlier)
            found[node] = self.findings[key]
        return found[node]

    def on_seen_models(self, question: Question, view: View) -> Iterator[View]:
        """If the student's formula is missing or cannot be used, each model that they fitted may stand in for it."""
        asked = [self.scheme.key.answers[name] for name in question.answers] if self.fits.fits else []
        for node in dict.fromkeys(parent for answer in asked for parent in answer.lineage):
            value = view.get(node.name, ...)
            if not (node.kind and node.kind.formula_for) or isinstance(value, SeenModel):
                continue
            if not self.find(node, view, {}).decision:
                if (key := (node, id(value))) not in self.models:
                    self.models[key] = [
                        SeenModel(value, *model) for model in self.fits.models_of(node.kind.formula_for)
                    ]
                yield from (view | {node.name: model} for model in self.models[key])

    def in_hindsight(self, finding: Finding, findings: Iterable[Finding]) -> Finding:
        """A choice cannot show a rival model, so it is charged to a later number. The choice then follows from that."""
        mark, node = finding.mark, self.scheme.key.answers[finding.mark.name]
        if mark.points in (None, mark.possible) or not node.kind or node.kind.diagnostic or node.signature:
            return finding
        others = [other for other in findings if node not in self.scheme.key.answers[other.mark.name].lineage]
        if finding.read is None or not any(other.mark.mistake for other in others):
            return finding
        again = self._mark(node, mark.value, others)
        return again if (again.mark.points or 0) > (mark.points or 0) else finding

    def _mark(self, node: Node, value: Value | SeenModel | EllipsisType, earlier: Sequence[Finding]) -> Finding:
        if isinstance(value, SeenModel):
            return mark_seen_model(self.scheme, self.fits, node, value)
        if node.signature:
            return mark_function(self.scheme, self.fits, node, value, earlier)
        return mark_answer(Search(self.scheme, self.fits, node, value, earlier))
