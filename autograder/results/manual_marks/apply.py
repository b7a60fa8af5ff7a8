"""Lay people's marks over an automatic grade."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ...answers.as_text import listed, points
from ...answers.language import in_language
from ...grading.grade import BONUS, TOTAL, Grade, Override, RubricLine
from ...marking.review import ReviewKind, ReviewReason
from .log import Change, Log, Marked
from .rubrics import items_now


@dataclass(frozen=True)
class ManualMark:
    """A mark in force, in the points that its answer is worth now."""

    answer: str
    points: float | None
    accepts: bool
    """True if the marks stand as they are."""
    comment: str
    fingerprint: str
    who: str
    """A marker's name, or a sheet's row."""
    rubric: tuple[RubricLine, ...] = ()
    reasons: tuple[str, ...] = ()


def marks_in_force(log: Log, key: str, maxima: Mapping[str, float]) -> list[ManualMark]:
    return [
        _resolved(change, marked, log, maxima[answer])
        for answer in log.answers(key)
        if answer in maxima
        for change, marked in log.marks(key, answer)
        if marked.points is not None or marked.items is not None or marked.accepts or marked.comment or marked.reasons
    ]


def _resolved(change: Change, marked: Marked, log: Log, most: float) -> ManualMark:
    """A mark keeps its share when the answer's points change. A bonus stays as it is."""
    given = marked.points
    if given is not None and marked.out_of not in (0, most) and change.answer != BONUS:
        given *= most / marked.out_of
    lines: tuple[RubricLine, ...] = ()
    if marked.items is not None:
        items = items_now(log.rubric(change.answer), most)
        lines = tuple(RubricLine(item.points, item.text, item.id in marked.items) for item in items)
        if given is None:
            given = min(max(sum(line.points for line in lines if line.earned), 0), most)
    return ManualMark(
        change.answer, given, marked.accepts, marked.comment, marked.fingerprint, change.who, lines, marked.reasons
    )


@dataclass(frozen=True)
class _Verdict:
    """What all the marks for one answer come to."""

    counting: list[ManualMark]
    """One mark for each distinct number of points. More than one is a conflict."""
    comment: str
    dispute: str
    settled: bool
    """True if a person has marked or accepted the answer as it is now."""


def _verdict(answer: str, marks: Sequence[ManualMark], present: str, has_points: bool) -> _Verdict:
    """If the answer has changed, its mark counts, flagged, until there is a new one."""
    fresh = [mark for mark in marks if mark.fingerprint in ("", present)]
    settled = any(mark.points is not None or (mark.accepts and has_points) for mark in fresh)
    stale = (
        []
        if settled
        else [
            mark
            for mark in marks
            if mark not in fresh and (mark.points is not None or (mark.comment and not mark.accepts))
        ]
    )
    comment = "\n".join(dict.fromkeys(mark.comment for mark in (*fresh, *stale) if mark.comment))
    counting = list({points(mark.points): mark for mark in (*fresh, *stale) if mark.points is not None}.values())
    given = " and ".join(f"{points(mark.points)} ({mark.who})" for mark in counting)
    dispute = ""
    if stale:
        what = "The submission" if answer == TOTAL else f"`{answer}`"
        dispute = f"{what} has changed since it was given {given or f'a comment ({stale[0].who})'}. Mark it again."
    elif len(counting) > 1:
        dispute = f"The marks for `{answer}` conflict: {given}. Clear the wrong one."
    elif not settled and (who := next((mark.who for mark in fresh if mark.accepts), "")):
        dispute = f"`{answer}` has no automatic mark to let stand, so {who} needs points."
    return _Verdict(counting, comment, dispute, settled)


def with_manual_marks(grade: Grade, given: Sequence[ManualMark], fingerprints: Mapping[str, str]) -> Grade:
    present, by_answer = {**fingerprints, BONUS: ""}, defaultdict(list)
    for mark in given:
        if mark.answer in present:
            by_answer[mark.answer].append(mark)
    if not by_answer:
        return grade
    automatic = grade.points | {TOTAL: grade.earned, BONUS: 0}
    verdicts = {
        answer: _verdict(answer, marks, present[answer], automatic[answer] is not None)
        for answer, marks in by_answer.items()
    }
    seen = {answer for answer, verdict in verdicts.items() if verdict.settled or verdict.counting}
    agreed = {answer: verdict.counting[0] for answer, verdict in verdicts.items() if len(verdict.counting) == 1}
    manual_points = {answer: mark.points or 0 for answer, mark in agreed.items()}
    now = automatic | {answer: manual_points.get(answer) for answer, verdict in verdicts.items() if verdict.counting}
    marks = tuple(
        replace(mark, points=now[mark.name], review=None) if mark.name in seen else mark for mark in grade.marks
    )
    disputes = {answer: verdict.dispute for answer, verdict in verdicts.items() if verdict.dispute}
    if TOTAL in agreed and (hiding := _dispute_over_total(agreed, sum(mark.points or 0 for mark in marks))):
        disputes.setdefault(TOTAL, hiding)

    accepted = TOTAL in seen and TOTAL not in disputes
    settled = {text for mark in by_answer[TOTAL] if mark.fingerprint == present[TOTAL] for text in mark.reasons}
    settled |= {reason.text for reason in grade.reasons if reason.answer in seen}
    return replace(
        grade,
        marks=marks,
        manual_points=manual_points,
        comments={answer: verdict.comment for answer, verdict in verdicts.items() if verdict.comment},
        rubrics={
            answer: tuple(line._replace(text=in_language(line.text, grade.language)) for line in mark.rubric)
            for answer, mark in agreed.items()
            if mark.rubric
        },
        overrides={answer: Override(automatic[answer], mark.who) for answer, mark in agreed.items()},
        reasons=(
            *grade.reasons,
            *(ReviewReason(ReviewKind.MANUAL_MARK, text, name) for name, text in disputes.items()),
        ),
        accepted=accepted,
        settled=frozenset(settled),
    )


def _dispute_over_total(agreed: Mapping[str, ManualMark], answers_sum: float) -> str:
    """A total stands in for all the answers, so it must not cancel what a person gave to one of them."""
    total, hidden = agreed[TOTAL], [answer for answer in agreed if answer not in (TOTAL, BONUS)]
    if not hidden or points(total.points) == points(answers_sum):
        return ""
    return (
        f"The total of {points(total.points)} ({total.who}) would hide the marks for {listed(hidden)}, with which "
        f"the answers sum to {points(answers_sum)}. Clear the total, or those marks."
    )
