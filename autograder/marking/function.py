"""Mark a student's function: each case as an answer of its own, for an equal share of the points."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from types import EllipsisType

from ..answers.forms import Context
from ..answers.forms.function import returned
from ..answers.values import CallOutcome, Value
from ..errors import Malformed
from ..key.graph import Change, Node
from ..key.kinds.function import Case
from .answer import mark_answer
from .findings import Finding
from .own_fits import OwnFits
from .records import Mark, Outcome, Scheme
from .search import Search

_RIGHT = (Outcome.CORRECT, Outcome.FOLLOW_THROUGH)


def mark_function(
    scheme: Scheme, fits: OwnFits, node: Node, value: Value | EllipsisType, earlier: Sequence[Finding]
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

    def mark_case(outcome: CallOutcome, case: Change, mistakes: Container[str] | None) -> Finding:
        try:
            result = returned(outcome)
        except Malformed as error:
            return Finding(Mark(name, Outcome.MALFORMED, 0, node.points, f"`{name}` {error}"))
        search = Search(scheme, fits, node, result, [f.cases[case] for f in earlier if case in f.cases], (case,))
        search.only_mistakes = mistakes
        return mark_answer(search)

    def mark_cases(mistakes: Container[str] | None = None) -> dict[Change, Finding]:
        return {case: mark_case(outcome, case, mistakes) for (_, case), outcome in zip(cases, outcomes, strict=True)}

    # The same code ran in every case. So a mistake that explains only some of the wrong ones met them by chance.
    findings = mark_cases()
    if len(causes := _causes(findings)) > 1:
        tried = (mark_cases([cause]) for cause, _ in causes.most_common() if cause)
        findings = next((one for one in tried if len(_causes(one)) == 1), {}) or mark_cases([])
    mark = _summed(node, [case for case, _ in cases], [finding.mark for finding in findings.values()])
    constant = len(cases) > 1 and all(outcome == outcomes[0] for outcome in outcomes)
    if constant and mark.points and mark.outcome is not Outcome.CORRECT:
        message = f"`{name}` returns the same whatever its arguments are. Does it use them, or a notebook's variable?"
        mark = replace(mark, outcome=Outcome.WRONG, points=0, message=message, mistake=None, hint=message)
    return Finding(replace(mark, value=value), cases=findings)


def _causes(findings: dict[Change, Finding]) -> Counter[str | None]:
    """The mistakes of the wrong cases, with None for a case that no mistake explains."""
    marks = (finding.mark for finding in findings.values())
    return Counter(mark.mistake for mark in marks if mark.outcome in (Outcome.MISTAKE, Outcome.WRONG, Outcome.PARTIAL))


def _summed(node: Node, cases: list[Case], marks: list[Mark]) -> Mark:
    if fault := next((mark for mark in marks if mark.points is None), None):
        return fault
    said: dict[str, list[str]] = defaultdict(list)
    for case, mark in zip(cases, marks, strict=True):
        if mark.outcome is not Outcome.CORRECT:
            named = mark.message.startswith(f"`{node.name}` ")
            said[mark.message.replace(f"`{node.name}` ", "Its result ", named)].append(case.about)
    if not said:
        return Mark(node.name, Outcome.CORRECT, node.points, node.points, f"Correct in all {len(marks)} cases.")
    full = [
        case.about
        for case, mark in zip(cases, marks, strict=True)
        if mark.points == node.points and mark.outcome in _RIGHT
    ]
    wrong = [case.about for case, mark in zip(cases, marks, strict=True) if mark.outcome not in _RIGHT]
    lines = (
        list(said)
        if len(said) == 1
        else [f"{message} (When called {_named_cases(abouts)}.)" for message, abouts in said.items()]
    )
    if 0 < len(full) < len(marks):
        lost = [case.about for case in cases if case.about not in full]
        which = (
            f"It earns its points only when called {_named_cases(full)}"
            if len(full) < len(lost)
            else f"It loses points when called {_named_cases(lost)}"
        )
        lines.append(f"{which}: {min(len(full), len(lost))} of {len(marks)} cases, which count equally.")
    points = node.points if len(full) == len(marks) else sum(mark.points or 0 for mark in marks) / len(marks)
    diagnosed = next((mark for mark in marks if mark.mistake), None)
    outcome = Outcome.MISTAKE if diagnosed else Outcome.PARTIAL if points else Outcome.WRONG
    where = "in every case" if len(wrong) == len(marks) else f"when called {_named_cases(wrong)}"
    return Mark(
        node.name,
        outcome if wrong else Outcome.FOLLOW_THROUGH,
        points,
        node.points,
        "\n".join(lines),
        mistake=diagnosed.mistake if diagnosed else None,
        review=next((mark.review for mark in marks if mark.review), None),
        formula=next((mark.formula for mark in marks if mark.formula), ""),
        hint=diagnosed.hint if diagnosed else f"The function is wrong {where}." if wrong else next(iter(said)),
    )


def _named_cases(abouts: list[str]) -> str:
    return "; ".join(dict.fromkeys(abouts))
