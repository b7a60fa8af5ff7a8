"""Mark a submission: for each question, the better of its values at the check and at the end."""

from collections.abc import Mapping
from dataclasses import replace

import msgspec

from ..answers.language import in_language
from ..answers.values import Value
from ..key.graph import Node
from .answer import mark_answer
from .function import mark_function
from .records import Mark, Outcome, Question, Scheme, Values
from .search import Finding, Search

_INFORMATIVE = {Outcome.MISSING: 0, Outcome.MALFORMED: 1, Outcome.WRONG: 2}


def mark_submission(
    scheme: Scheme, final: Values, checks: Mapping[str, Values], language: str = "python"
) -> list[Mark]:
    """`checks` has the values of all answers at each question's last `grader.check`."""
    marker = _Marker(scheme)
    same: dict[bytes, Value] = {}  # equal values become one object. Unlike `==`, this tells 1 from True
    final, *snapshots = (
        {name: same.setdefault(msgspec.msgpack.encode(value), value) for name, value in values.items()}
        for values in (final, *checks.values())
    )
    checks = dict(zip(checks, snapshots, strict=True))
    counted: dict[str, Value] = {}
    marks: list[Mark] = []
    decisions = {name for name, node in scheme.key.answers.items() if node.is_decision}
    for question in scheme.questions:
        marked, views = {mark.name for mark in marks}, []
        for snapshot in [checks[question.name], final] if question.name in checks else [final]:
            values = _with_final_values(scheme, snapshot, final)
            # This question can rest on the decisions that counted or, if the student has changed their mind and
            # redone the work, on those of the time. Other earlier answers are the ones that were charged for.
            view = {name: value for name, value in values.items() if name not in marked} | counted
            views += [view, view | {name: value for name, value in values.items() if name in decisions}]
        views = list({tuple(id(view.get(name, ...)) for name in scheme.key.answers): view for view in views}.values())
        view, best = max(((view, marker.question(question, view)) for view in views), key=lambda v: _merit(v[1]))
        counted |= {name: view[name] for name in question.answers if name in view}
        marks += best
    return [replace(mark, message=in_language(mark.message, language)) for mark in marks]


def _with_final_values(scheme: Scheme, snapshot: Values, final: Values) -> dict[str, Value]:
    """A choice has only its final value, or two could be tried. A written answer's last draft counts."""
    values = dict(snapshot)
    for name, node in scheme.key.answers.items():
        chosen = node.kind and node.kind.guessable and not node.signature
        if chosen:
            values.pop(name, None)
        rewritten = (
            node.kind
            and node.kind.by_person
            and isinstance(final.get(name), str)
            and not node.kind.form.blank(final[name])
        )
        if name in final and (chosen or rewritten):
            values[name] = final[name]
    return values


def _merit(marks: list[Mark]) -> tuple[float, ...]:
    """Points first, with the benefit of the doubt for unmarked ones; then the more helpful feedback."""
    return (
        sum(mark.possible if mark.points is None else mark.points for mark in marks),
        sum(mark.points or 0 for mark in marks),
        sum(_INFORMATIVE.get(mark.outcome, 3) for mark in marks),
    )


class _Marker:
    """Marks an answer once for each distinct set of values that bear on it."""

    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self.evaluator = scheme.evaluator()
        self.findings: dict[tuple[object, ...], Finding] = {}

    def question(self, question: Question, values: Values) -> list[Mark]:
        found: dict[Node, Finding] = {}
        return [self.find(self.scheme.key.answers[name], values, found).mark for name in question.answers]

    def find(self, node: Node, values: Values, found: dict[Node, Finding]) -> Finding:
        if node not in found:
            earlier = [self.find(other, values, found) for other in self.scheme.related[node]]
            value = values.get(node.name, ...)
            key = (node, id(value), *map(id, earlier))
            if key not in self.findings:
                asked = self.scheme, self.evaluator, node, value, earlier
                self.findings[key] = mark_function(*asked) if node.signature else mark_answer(Search(*asked))
            found[node] = self.findings[key]
        return found[node]
