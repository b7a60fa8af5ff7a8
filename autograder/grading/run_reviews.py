"""Find the losses that the student's own work may not explain."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ..answers.values import TOO_LARGE, Calls, Other, Raised
from ..marking.records import Mark
from ..marking.review import ReviewKind, ReviewReason
from .attempts import Attempt, is_lost

MAX_ACCIDENTS = 3
_REFUSALS = ("ModuleNotFoundError", "ImportError", "PermissionError", "OSError", "MemoryError", "URLError")
_SHOWN_NUMBER = re.compile(r"(?:\[1\] |np\.float64\()?(-?\d+\.\d+(?:e[-+]\d{1,3})?)\)?")


def run_reviews(attempt: Attempt, marks: Sequence[Mark]) -> Iterator[ReviewReason]:
    lost = {mark.name: mark for mark in marks if is_lost(mark)}
    costly = [
        accident
        for accident in attempt.run.accidents
        if attempt.may_be_ours(accident)
        and (lost.keys() & {*accident.costs} or attempt.losses_from(accident.place, marks))
    ]
    for accident in costly[:MAX_ACCIDENTS]:
        cell = attempt.cells.get(accident.place)
        ran = cell and cell.saved.count and not cell.saved.error
        evidence = " The saved notebook shows no error there." if ran else ""
        text = f"{accident.place}: {accident.cause.rstrip('.')}.{evidence}"
        yield ReviewReason(ReviewKind.RUN, text, place=accident.place)
    for name, mark in lost.items():
        if text := _past_a_limit(attempt, name) or _right_when_saved(attempt, mark):
            yield ReviewReason(ReviewKind.RUN, text, name, attempt.run.origins.get(name, ""))


def _past_a_limit(attempt: Attempt, name: str) -> str:
    match attempt.run.final.get(name):
        case Other(description) if description == TOO_LARGE:
            return f"`{name}` is past the grader's limits on the size of an answer."
        case Calls(outcomes):
            errors = (one.error for one in outcomes if isinstance(one, Raised) and one.error.startswith(_REFUSALS))
            return next((f"`{name}` failed here in a way that this machine may have caused: {e}" for e in errors), "")
    return ""


def _right_when_saved(attempt: Attempt, mark: Mark) -> str:
    """A cell that ends by showing the answer is evidence of its value on the student's computer."""
    if not isinstance(mark.expected, float) or not isinstance(mark.value, float):
        return ""
    for cell in attempt.cells.values():
        last_line, output = (text.strip().rpartition("\n")[2].strip() for text in (cell.source, cell.saved.output))
        if last_line in (mark.name, f"print({mark.name})") and (shown := _SHOWN_NUMBER.fullmatch(output)):
            margin = max(10.0 ** int(Decimal(shown[1]).as_tuple().exponent), 1e-9 * abs(mark.expected))
            if abs(float(shown[1]) - mark.expected) <= margin < abs(float(shown[1]) - mark.value):
                return (
                    f"The saved output of {cell.place} shows the right `{mark.name}`, but here the code gives another."
                )
    return ""
