"""Mark one answer: read it, then look for the simplest scenario in which the key gives the student's value."""

from dataclasses import replace

from ..errors import Malformed
from ..key.graph import Change, KeyFault
from ..key.ready_made.regression import Regression
from . import wording
from .findings import Finding
from .records import Mark, Outcome
from .review import ReviewKind, ReviewReason
from .search import Search
from .strategies import STRATEGIES


def mark_answer(search: Search) -> Finding:
    try:
        return _without_comparing(search) or _by_comparing(search)
    except KeyFault as fault:
        return Finding(search.mark(Outcome.KEY_ERROR, None, wording.KEY_ERROR).under_review(str(fault)), search.read)


def _without_comparing(search: Search) -> Finding | None:
    """Reads the value. That alone settles a missing, malformed or written answer, and the student's own decision."""
    name, kind = search.node.name, search.kind
    if search.value is ... or kind.form.blank(search.value):
        return Finding(search.mark(Outcome.MISSING, 0, f"`{name}` was not answered."))
    try:
        search.read = kind.form.read(search.value, search.context)
    except Malformed as error:
        mark = search.mark(Outcome.MALFORMED, 0, f"`{name}` {error}")
        return Finding(mark.under_review(mark.message) if kind.decision and not kind.inputs[0].kind else mark)
    if kind.by_person:
        return Finding(search.mark(Outcome.WRITTEN, None, wording.WRITTEN), search.read)
    if kind.decision:
        mark = search.mark(Outcome.CORRECT, 1, wording.MEETS_THE_TASK)
        if flaw := kind.form.flaw(search.read, search.context):
            message = f"`{name}` {flaw} Your later answers are still marked on it."
            mark = search.mark(Outcome.MISTAKE, 0, message, "outside_the_task")
        return Finding(mark, search.read, (Change.to(search.node, kind.adopt(search.read)),))
    for parent in search.node.lineage:
        if parent.is_decision and parent.name not in search.context.earlier:
            message = f"`{name}` is marked on your `{parent.name}`, which is missing or cannot be used."
            mark = search.mark(Outcome.MALFORMED, 0, message)
            return Finding(mark if parent.name in search.under_review else _rests_on(mark, parent.name), search.read)
    return None


def _rests_on(mark: Mark, decision: str) -> Mark:
    """The answer may be right for the model or the regressor that the student meant."""
    text = f"`{decision}` is missing or cannot be used, so the answers that rest on it have no points."
    return replace(mark, review=ReviewReason(ReviewKind.ANSWER, text, decision))


def _by_comparing(search: Search) -> Finding:
    fits = (search.evaluator.value(n, search.decisions) for n in search.node.lineage if isinstance(n, Regression))
    search.condition = max((fit.condition for fit in fits), default=1)
    finding = next(found for strategy in STRATEGIES if (found := strategy(search)))
    if finding.mark.outcome is Outcome.CORRECT or not (hit := search.compare()):
        return finding
    aligned, expected = search.kind.side_by_side(hit.interpretation.value, hit.expected)
    return replace(finding, mark=replace(finding.mark, aligned=aligned, expected=expected))
