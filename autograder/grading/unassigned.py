"""Look for an answer among the values that the code near it printed, drew or kept under a name of its own."""

from collections.abc import Iterator, Mapping, Sequence

from ..answers.public_checks import problems
from ..answers.values import Figure, SeenValue, Series, Value
from ..marking.records import Mark, Outcome
from ..marking.review import Remedy, ReviewKind, ReviewReason
from ..sandbox.jobs import Run
from .attempts import Attempt

MAX_TRIES = 16
MAX_PARTS = 8
"""Of a value such as `(F, p, q)` or a dictionary of results, each of which may be an answer."""
MAX_CODE = 60


def unassigned_answers(
    attempt: Attempt, places: Mapping[str, Sequence[str]], run: Run, others: Mapping[str, Value]
) -> dict[str, ReviewReason]:
    """`places` has the cells in which each answer is sought, which `run` watched. `others` are the other remedies.

    Each round of marking tries one more value for every answer that is still sought.
    """
    waiting = {name: _candidates(attempt, name, cells, run, others) for name, cells in places.items()}
    found: dict[str, SeenValue] = {}
    while trying := {name: values.pop() for name, values in waiting.items() if values and name not in found}:
        values = {name: seen.value for name, seen in (found | trying).items()}
        marks = attempt.marks_with({**others, **values}, run.fits)
        found |= {mark.name: trying[mark.name] for mark in marks if mark.name in trying and _is_the_answer(mark)}
    return {name: _reason(name, seen) for name, seen in found.items()}


def _candidates(
    attempt: Attempt, name: str, places: Sequence[str], run: Run, others: Mapping[str, Value]
) -> list[SeenValue]:
    """The last ones that have the answer's form. A choice gets one try, or any list of its options would do."""
    scheme, taken = attempt.scheme, set(attempt.scheme.names) - {name}
    seen = [one for one in run.seen if one.place in places and one.code not in taken]
    choice = scheme.is_choice(name)
    fitting = [
        one
        for one in (seen if choice else [*(part for whole in seen for part in _parts(whole)), *seen])
        if not problems(scheme.forms, [name], {**attempt.run.final, **others, name: one.value}, scheme.data)
    ]
    return fitting[-(1 if choice else MAX_TRIES) :]


def _parts(seen: SeenValue) -> Iterator[SeenValue]:
    match seen.value:
        case Series(values=items) | list(items) if len(items) <= MAX_PARTS:
            yield from (SeenValue(seen.place, seen.code, item) for item in items)


def _is_the_answer(mark: Mark) -> bool:
    """Among so many values, one that earns a few points has met them by chance. A plot may just lack a label."""
    if isinstance(mark.value, Figure):
        return mark.points is None or mark.points > mark.possible / 2
    return mark.outcome in (Outcome.CORRECT, Outcome.FOLLOW_THROUGH)


def _reason(name: str, seen: SeenValue) -> ReviewReason:
    code = " ".join(seen.code.replace("`", "").split())
    what = f"`{code[:MAX_CODE]}{'…' * (len(code) > MAX_CODE)}`" if code else "the plot"
    text = f"`{name}` has no usable value, but {what} in {seen.place} seems to hold the answer."
    if code == name:
        text = f"`{name}` has no usable value, but what it holds in {seen.place} seems to include the answer."
    return ReviewReason(ReviewKind.ANSWER, text, name, seen.place, Remedy(seen.value, f"{what} in {seen.place}"))
