"""Lay a person's marks over a grade."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from ...errors import SubmissionError
from ...files import digest
from ...grading.grade import TOTAL, Grade
from ...marking.review import ReviewKind, ReviewReason
from ...submissions.file_tree import Entry, walk


@dataclass(frozen=True)
class ManualMark:
    answer: str
    points: float | None
    accepts: bool
    """Whether it says `ok`: the marks stand as they are."""
    comment: str
    fingerprint: str
    """Of the answer that the person saw. Empty if that can only have been the present one."""
    place: str


def fingerprints(grade: Grade, work: Entry) -> dict[str, str]:
    """They are part of the sheets' format: the same answer must give the same one in every release."""
    found = {}
    for mark in grade.marks:
        value = " ".join(mark.value.split()) if isinstance(mark.value, str) else mark.value
        rounded = json.loads(
            json.dumps(msgspec.to_builtins(value)),
            object_hook=_as_hashed,
            parse_float=lambda digits: f"{float(digits):.8g}",
        )
        found[mark.name] = digest(json.dumps(rounded) + mark.picture)[:10]
    sizes = []
    with suppress(SubmissionError):  # a person who grades the whole also reads what gave no value, such as a PDF
        sizes = sorted(file.size for file in walk(work).values())
    return found | {TOTAL: digest(json.dumps([sorted(found.values()), sizes]))[:10]}


def _as_hashed(fields: dict[str, Any]) -> dict[str, Any]:
    """A captured value's fields, under the names that a fingerprint uses for them."""
    names = {"description": "other", "panels": "figure", "outcomes": "calls", "value": "returns"}
    names |= {"error": "raises", "function": "uses", "cause": "stopped"}
    return {names.get(name, name): value for name, value in fields.items() if name not in ("type", "picture")}


def with_manual_marks(grade: Grade, given: Sequence[ManualMark], present: Mapping[str, str]) -> Grade:
    """`present` has the fingerprints. If an answer has changed, its mark counts, flagged, until there is a new one."""
    by_answer = defaultdict(list)
    for mark in given:
        if mark.answer in present:
            by_answer[mark.answer].append(mark)
    points, comments, disputes, conflicts, seen = {}, {}, {}, set(), set()
    unmarked = {mark.name for mark in grade.marks if mark.points is None} | ({TOTAL} if grade.failure else set())
    for answer, marks in by_answer.items():
        fresh = [mark for mark in marks if mark.fingerprint in ("", present[answer])]
        settled = any(mark.points is not None or (mark.accepts and answer not in unmarked) for mark in fresh)
        stale = [] if settled else [mark for mark in marks if mark not in fresh and not mark.accepts]
        if comment := "\n".join(dict.fromkeys(mark.comment for mark in (*fresh, *stale) if mark.comment)):
            comments[answer] = comment
        distinct = {mark.points: mark.place for mark in (*fresh, *stale) if mark.points is not None}
        listed = " and ".join(f"{value:g} ({place})" for value, place in distinct.items())
        if stale:
            what = "The submission" if answer == TOTAL else f"`{answer}`"
            listed = listed or f"a comment ({stale[0].place})"
            disputes[answer] = f"{what} has changed since it was given {listed}. Mark it again in its new row."
        elif len(distinct) > 1:
            disputes[answer] = f"The marks for `{answer}` conflict: {listed}. Clear the wrong one."
        elif not settled and (place := next((mark.place for mark in fresh if mark.accepts), "")):
            disputes[answer] = f"`{answer}` has no automatic mark to let stand, so {place} needs points."
        if len(distinct) > 1:
            conflicts.add(answer)
        elif distinct:
            (points[answer],) = distinct
        if settled or distinct:
            seen.add(answer)
    given_now = dict.fromkeys(conflicts) | points
    marks_now = tuple(
        replace(mark, points=given_now.get(mark.name, mark.points), review=None) if mark.name in seen else mark
        for mark in grade.marks
    )
    accepted = TOTAL in seen and TOTAL not in disputes
    reasons = (*grade.reasons, *(ReviewReason(ReviewKind.MANUAL_MARK, text, name) for name, text in disputes.items()))
    return replace(grade, marks=marks_now, manual_points=points, comments=comments, reasons=reasons, accepted=accepted)
