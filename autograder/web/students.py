"""One student's notebook beside their marks, and the queue of those under review."""

import io
import math
from typing import NamedTuple

from flask import Blueprint, abort, redirect, request, send_file
from msgspec import structs
from werkzeug import Response

from ..grading.grade import BONUS, TOTAL, Grade
from ..marking.review import ReviewKind, ReviewReason
from ..results.findings import SAME
from ..results.manual_marks.log import DAYS_LATE, Counted, Marked, Overtaken
from ..submissions.people import name_key
from .context import BadInput, board, current, key_of, label, marker, render, save, typed_comment, typed_points
from .notebook import shown_cells

views = Blueprint("students", __name__)

LISTED = 200
MOST_DAYS = 999


class Review(NamedTuple):
    reason: ReviewReason
    subject: str
    """The answer, or the total, whose mark settles it."""
    can_accept: bool
    override: str
    """The row whose points to change."""


@views.get("/students")
def listing() -> bytes:
    """A search finds names and ids even while they are hidden, since whoever types one knows it."""
    keys = list(board().room.submissions if marker().show_names else board().keys.values())
    if wanted := name_key(request.args.get("find", "")).split():
        keys = [key for key in keys if _is_found_by(key, wanted)]
    start = max(0, request.args.get("start", 0, int))
    return render("students.html", keys=keys[start : start + LISTED], start=start, count=len(keys), step=LISTED)


def _is_found_by(key: str, words: list[str]) -> bool:
    people = (f"{one.name} {' '.join(one.ids)}" for one in board().room.submissions[key].people)
    text = name_key(" ".join([board().ids[key][:5], *people]))
    return all(word in f"student {text}" for word in words)


@views.get("/reviews")
def next_review() -> Response:
    ids, after = sorted(board().ids[key] for key in board().under_review), request.args.get("after", "")
    if not ids:
        marker().message = marker().message or "No review is left."
        return redirect("/")
    return redirect(f"/reviews/{next((id_ for id_ in ids if id_ > after), ids[0])}")


@views.get("/students/<id_>")
@views.get("/reviews/<id_>")
def show(id_: str) -> bytes:
    room, key = board().room, key_of(id_)
    grade = room.grade(key).grade
    reviews = [_review(key, reason, grade) for reason in grade.open_reasons]
    origins = grade.run.origins if grade.run else {}
    evidence = [review.reason.place or origins.get(review.subject, "") for review in reviews[:1]]
    return render(
        "student.html",
        key=key,
        grade=grade,
        in_queue=request.path.startswith("/reviews"),
        reviews=reviews,
        cells=shown_cells(grade, evidence),
        files=room.attempts[room.submissions[key].attempt].files,
        lateness=room.adjustments(key).lateness,
        same_value={mark.name: _same_value(key, mark.name) for mark in grade.marks},
        current=current,
        BONUS=BONUS,
        TOTAL=TOTAL,
        DAYS_LATE=DAYS_LATE,
    )


def _review(key: str, reason: ReviewReason, grade: Grade) -> Review:
    subject = reason.answer if reason.answer in grade.points or reason.answer == BONUS else TOTAL
    assert subject
    if reason.kind is ReviewKind.MANUAL_MARK:  # one whose answer has changed can be confirmed
        marks = board().room.log.marks(key, subject)
        stale = any(marked.fingerprint != board().fingerprint(key, subject) for _, marked in marks)
        return Review(reason, subject, stale and subject in grade.manual_points, subject)
    if subject != TOTAL:
        return Review(reason, subject, grade.points[subject] is not None, subject)
    lost = (mark.name for mark in grade.marks if mark.points is not None and mark.points < mark.possible)
    if reason == (lateness := board().room.adjustments(key).lateness).reason:
        # Without the exact days, the penalty is only the least that it can be, and cannot be accepted.
        return Review(reason, TOTAL, lateness.exact, DAYS_LATE)
    return Review(reason, TOTAL, grade.earned is not None, next(lost, BONUS if grade.marks else TOTAL))


def _same_value(key: str, answer: str) -> list[str]:
    """The others who lost points with the same value, and have no manual mark for it."""
    index = board().room.scheme.names.index(answer)
    own = board().automatic[key].grade.marks[index]
    if own.points is None or own.points >= own.possible or own.outcome.name == "MISSING":
        return []
    found, fingerprint = [], board().fingerprint(key, answer)
    for other, (grade, fingerprints) in board().automatic.items():
        if other != key and grade.marks and answer not in board().grades[other].manual_points:
            mark = grade.marks[index]
            if mark.points is not None and mark.points < mark.possible:
                numbers = isinstance(own.value, float) and isinstance(mark.value, float)
                near = numbers and math.isclose(own.value, mark.value, rel_tol=SAME)  # type: ignore[arg-type]
                found += [other] * (near or fingerprints[answer] == fingerprint)
    return found


@views.post("/students/<id_>")
@views.post("/reviews/<id_>")
def decide(id_: str) -> Response:
    key, form, room = key_of(id_), request.form, board().room
    answer, command, states = form["answer"], form.get("do", "save"), [form["state"]]
    if answer not in (*board().grades[key].points, BONUS, TOTAL, DAYS_LATE):
        abort(404, "This submission has no such answer.")
    before = current(key, answer)
    if command == "count":
        if not any(
            r.remedy and (r.answer, r.remedy.source) == (answer, form["source"])
            for r in board().grades[key].open_reasons
        ):
            raise Overtaken("This review was settled while you had it open, so your change was not saved.")
        room.automatic(key, room.log.counted(key) | {answer: form["source"]})  # if this fails, nothing is logged
        save(answer, states, Counted(form["source"]))
        marker().message = f"Counted {form['source']} as `{answer}`."
    elif command == "accept" and answer == TOTAL:
        save(
            answer, states, structs.replace(before, reasons=(*before.reasons, *_matching_reasons(key, form["reason"])))
        )
    elif command == "accept":
        save(answer, states, structs.replace(before, accepts=before.points is None and before.items is None))
    elif command == "withdraw":
        save(answer, states, Marked(reasons=before.reasons))
    elif answer == DAYS_LATE:
        if (days := typed_points(MOST_DAYS)) is not None and not days.is_integer():
            raise BadInput("Not saved: give whole days. Part of a day counts as a day.")
        save(answer, states, Marked(points=days))
    else:
        given = typed_points(room.maxima[answer])
        marked = structs.replace(before, points=given, comment=typed_comment())
        others = form.get("others", "").split() if given is not None else []
        save(answer, states + others, marked)
        marker().message = f"Saved for {label(key)}" + f" and {len(others)} more" * bool(others) + "."
    settled = request.path.startswith("/reviews") and key not in board().under_review
    return redirect(f"/reviews?after={id_}" if settled else request.path, 303)


def _matching_reasons(key: str, text: str) -> list[str]:
    """The open reasons with this text, whose line endings the form may have changed."""
    return [own for own in board().grades[key].reason_texts if own.split() == text.split()]


@views.get("/students/<id_>/files/<int:index>")
def download(id_: str, index: int) -> Response:
    """Always as a download, so that the browser never shows a student's file as a page of the screen."""
    room = board().room
    files = room.attempts[room.submissions[key_of(id_)].attempt].files
    if index >= len(files) or files[index].error:
        abort(404, "This file could not be read.")
    name = "".join(filter(str.isprintable, files[index].path.rpartition("/")[2]))
    name = name if marker().show_names else f"{id_[:5]}-{index + 1}.{name.rpartition('.')[2][:10]}"
    return send_file(io.BytesIO(room.store.file(files[index].digest)), "application/octet-stream", True, name)
