"""Mark a student's function: each case as an answer of its own, for an equal share of the points."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from types import EllipsisType

from ..answers.forms import Context
from ..answers.made import returned
from ..answers.values import CallOutcome, Value
from ..errors import Malformed
from ..key.functions import Case
from ..key.graph import Change, Evaluator, Node
from .answer import mark_answer
from .records import Mark, Outcome, Scheme
from .search import Finding, Search

_RIGHT = (Outcome.CORRECT, Outcome.FOLLOW_THROUGH)


def mark_function(
    scheme: Scheme, evaluator: Evaluator, node: Node, value: Value | EllipsisType, earlier: Sequence[Finding]
) -> Finding:
    """A function that calls an earlier one follows through from what that one returned in the same case."""
    assert node.signature
    name, form, cases = node.name, scheme.forms[node.name], node.signature.cases(node).draw(scheme.seed)
    if value is ... or form.blank(value):
        return Finding(Mark(name, Outcome.MISSING, 0, node.points, f"`{name}` was not answered."))
    try:
        outcomes = form.read(value, Context(scheme.data))
        if len(outcomes) != len(cases):
            raise Malformed("could not be called on every case.")
    except Malformed as error:
        return Finding(Mark(name, Outcome.MALFORMED, 0, node.points, f"`{name}` {error}", value))

    findings = {
        change: _mark_case(scheme, evaluator, node, outcome, change, earlier)
        for (_, change), outcome in zip(cases, outcomes, strict=True)
    }
    mark = _summed(node, [case for case, _ in cases], [finding.mark for finding in findings.values()])
    if (
        mark.points
        and mark.outcome is not Outcome.CORRECT
        and len(cases) > 1
        and all(o == outcomes[0] for o in outcomes)
    ):
        message = (
            f"`{name}` returns the same whatever its arguments are. Does it use them, or a variable of the notebook?"
        )
        mark = replace(mark, outcome=Outcome.WRONG, points=0, message=message, mistake=None)
    return Finding(replace(mark, value=value), cases=findings)


def _mark_case(
    scheme: Scheme, evaluator: Evaluator, node: Node, outcome: CallOutcome, case: Change, earlier: Sequence[Finding]
) -> Finding:
    try:
        result = returned(outcome)
    except Malformed as error:
        return Finding(Mark(node.name, Outcome.MALFORMED, 0, node.points, f"`{node.name}` {error}"))
    before = [finding.cases[case] for finding in earlier if case in finding.cases]
    return mark_answer(Search(scheme, evaluator, node, result, before, (case,)))


def _summed(node: Node, cases: list[Case], marks: list[Mark]) -> Mark:
    if fault := next((mark for mark in marks if mark.points is None), None):
        return fault
    said: dict[str, list[str]] = defaultdict(list)
    for case, mark in zip(cases, marks, strict=True):
        if mark.outcome is not Outcome.CORRECT:
            said[
                mark.message.replace(f"`{node.name}` ", "Its result ", mark.message.startswith(f"`{node.name}` "))
            ].append(case.about)
    if not said:
        return Mark(node.name, Outcome.CORRECT, node.points, node.points, f"Correct in all {len(marks)} cases.")
    right = sum(mark.outcome in _RIGHT for mark in marks)
    lines = [f"Right in {right} of {len(marks)} cases."]
    for message, abouts in said.items():
        where = "In every case" if len(abouts) == len(marks) else f"Called {'; '.join(dict.fromkeys(abouts))}"
        lines.append(f"{where}: {message}")
    whole = all(mark.points == node.points for mark in marks)
    points = node.points if whole else sum(mark.points or 0 for mark in marks) / len(marks)
    mistake = next((mark.mistake for mark in marks if mark.mistake), None)
    if right == len(marks):
        outcome = Outcome.FOLLOW_THROUGH
    else:
        outcome = Outcome.MISTAKE if mistake else Outcome.PARTIAL if points else Outcome.WRONG
    formula = next((mark.formula for mark in marks if mark.formula), "")
    review = next((mark.review for mark in marks if mark.review), None)
    return Mark(node.name, outcome, points, node.points, "\n".join(lines), None, mistake, review, formula)
