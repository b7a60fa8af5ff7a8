"""The checks that a build has to pass."""

from typing import Any

from ..answers.forms import Context
from ..errors import AssignmentError
from ..key.graph import Change, World
from ..key.kinds import Decision
from ..marking.records import Outcome, Scheme
from ..marking.submission import mark_submission
from ..report.values import shown
from ..run.records import Run


def verify_solution(scheme: Scheme, run: Run, file: str) -> World:
    """Returns the solution's own decisions, such as its formula."""
    if run.accidents:
        accident = run.accidents[0]
        raise AssignmentError(f"{file} fails at {accident.place}: {accident.cause}\n    {accident.line}")
    marks = mark_submission(scheme, run.final, run.checks)
    if faults := [mark.for_staff for mark in marks if mark.outcome is Outcome.KEY_ERROR]:
        raise AssignmentError(faults[0])
    if lost := [mark for mark in marks if mark.outcome not in (Outcome.CORRECT, Outcome.WRITTEN)]:
        lines = "".join(
            f"\n  {mark.name} ({mark.outcome}): {mark.message}\n    Its value: {shown(mark.value)}" for mark in lost
        )
        raise AssignmentError(f"{file} does not earn every automatic point, so it or the key is wrong:{lines}")
    values = {mark.name: mark.value for mark in marks}
    read: dict[str, Any] = {}
    decisions = []
    for name, node in scheme.key.answers.items():
        if isinstance(node.kind, Decision):
            read[name] = node.kind.form.read(values[name], Context(scheme.data, read))
            decisions.append(Change.to(node, node.kind.adopt(read[name])))
    return tuple(decisions)


def verify_public_checks(scheme: Scheme, run: Run, file: str) -> None:
    for question in scheme.questions:
        if found := scheme.public_problems(question, run.final, run.checks):
            raise AssignmentError(f"{file} fails the public check of {question.name}: {found[0]}")


def verify_handout(scheme: Scheme, run: Run, file: str) -> None:
    for mark in mark_submission(scheme, run.final, run.checks):
        if mark.points != 0:
            raise AssignmentError(f"The untouched {file} earns points for `{mark.name}`. It must earn none.")
