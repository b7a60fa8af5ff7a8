"""The pages about the whole class: its progress, the log, and finishing."""

from datetime import datetime
from textwrap import shorten
from typing import NamedTuple

from flask import Blueprint, abort, redirect, request, send_file
from werkzeug import Response

from ..answers.as_text import points
from ..doors.batch import publish_stored
from ..doors.batch_output import FEEDBACK_ZIP, GRADES, REPORT, UPLOAD
from ..results.manual_marks.log import DAYS_LATE, EVERYONE, Change, Counted, Log, Marked, Rubric, Undone
from .context import BadInput, board, marker, out_of_turn, render

views = Blueprint("overview", __name__)

LISTED = 100


class Action(NamedTuple):
    change: Change
    """Its last."""
    when: str
    students: int
    text: str
    can_undo: bool
    undone: bool


@views.get("/")
def overview() -> bytes:
    first = next((f"/answers/{answer}" for answer in board().questions if board().unmarked[answer]), "/finish")
    titles = {answer: question.title for question in board().room.scheme.questions for answer in question.answers}
    # Reviews come first, since a remedy can add an answer to mark.
    return render(
        "overview.html", start="/reviews" if board().under_review else first, titles=titles, unwritten=_unwritten()
    )


def _unwritten() -> int:
    published = board().store.get("published_changes", int, 0)
    return len({change.action for change in board().room.log.changes[published:]})


@views.get("/log")
def history() -> bytes:
    log, actions = board().room.log, board().room.log.actions
    start = max(0, request.args.get("start", 0, int))
    newest = sorted(actions.values(), key=lambda changes: -changes[-1].id)[start : start + LISTED]
    return render(
        "log.html", actions=[_action(one, log) for one in newest], start=start, count=len(actions), step=LISTED
    )


def _action(changes: list[Change], log: Log) -> Action:
    last = changes[-1]
    return Action(
        last,
        f"{datetime.fromisoformat(last.time).astimezone():%d %b %H:%M}",
        len({change.key for change in changes}),
        _described(last, log),
        any(map(log.can_undo, changes)),
        all(change.id in log.undone for change in changes),
    )


def _described(change: Change, log: Log) -> str:
    match change.what:
        case Undone(undone, by_sheet):
            return f"{'Gone from its sheet' if by_sheet else 'Undid'}: {_described(log.changes[undone - 1], log)}"
        case Counted(source):
            return f"Counted {source}"
        case Rubric(items):
            return "Rubric: " + "; ".join(
                f"{points(item.points)} for {shorten(item.text, 45, placeholder='…')}" for item in items
            )
        case Marked() as marked:
            numbers = {item.id: str(n) for n, item in enumerate(log.rubric(change.answer).items, 1)}
            earned = ", ".join(numbers.get(item, "a deleted one") for item in marked.items or ())
            unit = "days" if change.answer == DAYS_LATE else f"of {points(marked.out_of)}"
            parts = [
                marked.points is not None and f"{points(marked.points)} {unit}",
                marked.items is not None and (f"Rubric items {earned}" if earned else "No rubric item"),
                (marked.accepts or marked.reasons) and "Accepted the marks",
                marked.comment and f"“{marked.comment}”",
            ]
            return " · ".join(part for part in parts if isinstance(part, str) and part) or "Withdrew the mark"


@views.post("/undo")
def undo() -> Response:
    """An action from the log's page, or else this marker's last, whose answer is then shown."""
    own, log = marker(), board().room.log
    chosen = request.form.get("action", 0, int)
    own.actions = [action for action in own.actions if any(map(log.can_undo, log.actions[action]))]
    if not (chosen or own.actions) or not (undone := log.undo(chosen or own.actions[-1], own.name)):
        raise BadInput("There is nothing to undo here. Earlier changes are in the log.")
    own.message, (key, answer) = f"Undid: {_described(undone[-1], log)}", (undone[0].key, undone[0].answer)
    board().refresh()
    if chosen or key not in board().ids:
        return redirect(f"/answers/{answer}" if key == EVERYONE and not chosen else "/log", 303)
    if key in board().by_person[answer]:
        return redirect(f"/answers/{answer}/{board().ids[key]}", 303)
    page = "reviews" if key in board().under_review else "students"
    return redirect(f"/{page}/{board().ids[key]}", 303)


@views.post("/marker")
def set_marker() -> Response:
    if "names" in request.form:
        marker().show_names = not marker().show_names
    elif name := " ".join(request.form.get("name", "").split())[:60]:
        marker().name, marker().message = name, f"Your changes are logged as {name}."
    return redirect("/" + request.form.get("back", "").lstrip("/\\"), 303)


@views.get("/finish")
def before_finishing() -> bytes:
    return render("finish.html", summary=None, unwritten=_unwritten())


@views.post("/finish")
def finish() -> bytes:
    with out_of_turn():
        summary = publish_stored(board().store)
    files = {GRADES: "Every mark, total and status", REPORT: "The class report, for staff"}
    files = ({FEEDBACK_ZIP: "The feedback, to upload to the platform"} if summary.packed else {}) | files
    files = ({f"{UPLOAD}/{summary.filled.name}": "The gradebook, to import"} if summary.filled else {}) | files
    return render("finish.html", summary=summary, files=files)


@views.get("/files/<path:name>")
def download(name: str) -> Response:
    if name not in board().store.output().written:
        abort(404, "No such file has been written.")
    return send_file((board().store.folder / name).resolve(), "application/octet-stream", as_attachment=True)
