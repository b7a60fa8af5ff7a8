"""What every view has at hand: the class, the marker at this browser, and the way to save and to render."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from flask import abort, g, request
from jinja2 import ChoiceLoader, Environment, PackageLoader
from msgspec import structs

from ..answers.as_text import points
from ..errors import AutograderError
from ..report.feedback_options import chosen_options
from ..report.pages import environment
from ..results.manual_marks.log import Decision, Marked, Overtaken
from ..spreadsheets.columns import number
from .board import Board

MAX_COMMENT = 5_000


@dataclass
class Marker:
    """One browser."""

    name: str
    show_names: bool = False
    actions: list[int] = field(default_factory=list)
    """What it has done in the log and can undo, oldest first."""
    message: str = ""
    """For its next page."""
    warning: str = ""
    at: tuple[str, str] = ("", "")
    """The key and the answer that it has open."""
    seen: float = field(default_factory=time.monotonic)


class BadInput(AutograderError):
    """What a marker typed cannot be saved."""


def board() -> Board:
    return g.board


def marker() -> Marker:
    return g.marker


@contextmanager
def out_of_turn() -> Iterator[None]:
    """Let other requests go on during long work that does not touch the board."""
    g.turn.release()
    try:
        yield
    finally:
        g.turn.acquire()
        board().refresh()


def key_of(id_: str) -> str:
    return board().keys.get(id_) or abort(404, "This submission is not in the class any more.")


def label(key: str) -> str:
    if key not in board().ids:
        return key if marker().show_names else "A removed student"
    return board().room.submissions[key].student if marker().show_names else f"Student {board().ids[key][:5].upper()}"


def render(template: str, **fields: Any) -> bytes:
    own = marker()
    message, warning, own.message, own.warning = own.message, own.warning, "", ""
    shared = {"board": board(), "marker": own, "label": label, "message": message, "warning": warning}
    return templates().get_template(template).render(shared, request=request, **fields).encode(errors="replace")


@cache
def templates() -> Environment:
    """The feedback page's filters and macros, with the screen's own templates."""
    shared = environment()
    assert shared.loader
    own = shared.overlay(loader=ChoiceLoader([PackageLoader("autograder.web"), shared.loader]))
    own.globals = shared.globals | {"chosen_options": chosen_options}
    return own


def current(key: str, answer: str) -> Marked:
    """The mark in force as the start of a new one: for the answer as it is now, in its present points."""
    room, marks = board().room, [marked for _, marked in board().room.log.marks(key, answer)]
    most, grade = room.maxima.get(answer, 0), board().grades[key]
    last = next((marked for marked in reversed(marks) if marked.points is not None or marked.items is not None), None)
    fresh = [marked for marked in marks if marked.fingerprint in ("", board().fingerprint(key, answer))]
    return Marked(
        board().fingerprint(key, answer),
        grade.manual_points.get(answer) if last and last.points is not None else None,
        most,
        last.items if last and answer in grade.manual_points else None,
        any(marked.accepts for marked in fresh),
        grade.comments.get(answer, ""),
        tuple(text for marked in fresh for text in marked.reasons),
    )


def typed_points(most: float) -> float | None:
    if not (text := request.form.get("points", "").strip()):
        return None
    if (given := number(text)) is None or not 0 <= given <= most + 5e-5:
        raise BadInput(f'Not saved: "{text[:20]}" is not a number from 0 to {points(most)}.')
    return min(given, most)


def typed_comment() -> str:
    if len(text := request.form.get("comment", "").replace("\r\n", "\n").strip()) > MAX_COMMENT:
        raise BadInput(f"Not saved: a comment may have {MAX_COMMENT:,} characters.")
    return text


def save(answer: str, states: Sequence[str], decision: Decision, go_on: bool = False) -> None:
    """Log one decision for each submission, unless one has changed since its state went out with the form.

    With `go_on`, it joins the marker's last action if that was about the same answer, so that one undo takes back both.
    """
    log, own, seen, decisions = board().room.log, marker(), {}, []
    for state in states:
        id_, version, fingerprint = [*state.split("."), "", ""][:3]
        key = key_of(id_)
        if fingerprint != board().fingerprint(key, answer) or not version.isdecimal():
            raise Overtaken("The student's work changed while you had it open, so your change was not saved.")
        seen[key, answer] = int(version)
        exact = structs.replace(decision, fingerprint=fingerprint) if isinstance(decision, Marked) else decision
        decisions.append((own.name, key, answer, exact))
    (first, *others), last = seen, own.actions[-1] if own.actions else None
    joins = go_on and not others and last and [c.action for c in log.history(*first)[-1:]] == [last]
    joins = joins and all((c.key, c.answer) == first for c in log.actions[last or 0])
    action = log.record(decisions, seen, last if joins else None)
    own.actions += [] if joins else [action]
    board().refresh()
