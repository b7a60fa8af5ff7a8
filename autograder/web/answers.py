"""Mark one question, answer by answer."""

import time
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from flask import Blueprint, abort, g, redirect, request
from markupsafe import Markup
from msgspec import structs
from werkzeug import Response

from ..answers.as_text import points, shown, unwrapped
from ..answers.language import in_language
from ..marking.records import Mark
from ..report.markdown import markdown_html
from ..results.manual_marks.log import EVERYONE, Item, Marked, Rubric
from ..results.manual_marks.rubrics import items_now, next_id
from ..results.result import own_numbers
from ..spreadsheets.columns import number
from .board import Board
from .context import BadInput, board, current, key_of, marker, render, save, typed_comment, typed_points
from .likeness import Piece, copied, differences, pieces

views = Blueprint("answers", __name__)

LIKE_ROWS, COPY_CANDIDATES, REUSED_COMMENTS = 6, 5, 30
COMMENT_KEYS = "qwert"
BUSY_SECONDS = 120
"""For so long, an answer that one marker has open is passed over for the others."""


class LikeRow(NamedTuple):
    """Unmarked answers with the same text and the same own numbers."""

    keys: list[str]
    text: list[Piece]
    numbers: str
    same: bool
    """True if both are also those of the answer on the screen."""


def _require_question(answer: str) -> None:
    if answer not in board().questions:
        abort(404, "Nobody's answer to this waits for a person.")


def next_unmarked(answer: str, after: str | None = None) -> str | None:
    """Its address. The search goes on from a submission, and round to the start."""
    likeness, unmarked = board().likeness(answer), board().unmarked[answer] - {after}
    start = likeness.position[after] if after else 0
    recent = (other for other in g.markers if other is not marker() and time.monotonic() - other.seen < BUSY_SECONDS)
    free = (unmarked - {other.at[0] for other in recent if other.at[1] == answer}) or unmarked
    key = min(free, key=lambda key: (likeness.position[key] - start) % len(likeness.order), default=None)
    return key and f"/answers/{answer}/{board().ids[key]}"


@views.get("/answers/<answer>")
def start(answer: str) -> Response:
    _require_question(answer)
    return redirect(next_unmarked(answer) or f"/answers/{answer}/{board().ids[board().likeness(answer).order[0]]}")


@views.get("/answers/<answer>/<id_>")
def show(answer: str, id_: str) -> bytes | Response:
    _require_question(answer)
    if (key := key_of(id_)) not in board().by_person[answer]:
        return redirect(f"/students/{id_}")
    room, marker().at = board().room, (key, answer)
    grade, node = room.grade(key).grade, room.scheme.key.answers[answer]
    marks = {mark.name: mark for mark in grade.marks}
    text = unwrapped(value) if isinstance(value := marks[answer].value, str) else ""
    copies = list(_copies(answer, key, text))
    notes = node.kind.marker_notes if node.kind and node.is_written else ""
    items = items_now(room.log.rubric(answer), node.points)
    return render(
        "answer.html",
        key=key,
        grade=grade,
        mark=marks[answer],
        marked=current(key, answer),
        question=next(question for question in room.scheme.questions if answer in question.answers),
        prompt=_prompt(board(), room.bundle.prompts.get(answer, "")),
        marker_notes=in_language(notes, grade.language),
        items=[structs.replace(item, text=in_language(item.text, grade.language)) for item in items],
        own_numbers=[marks[name] for name in own_numbers(answer, room.scheme) if name in marks],
        text=pieces(text, set().union(*(shared for _, shared in copies))),
        copies=[other for keys, _ in copies for other in keys],
        like=list(islice(_like_rows(answer, key, text), LIKE_ROWS)),
        comments=board().usual_comments(answer, len(COMMENT_KEYS), REUSED_COMMENTS),
        comment_keys=COMMENT_KEYS,
        position=board().likeness(answer).position[key] + 1,
    )


@lru_cache(64)
def _prompt(of: Board, text: str) -> Markup:
    return markdown_html(text, of.room.bundle.other_files)


def _copies(answer: str, key: str, text: str) -> Iterator[tuple[list[str], set[int]]]:
    prompt = board().room.bundle.prompts.get(answer, "")
    for keys, _ in islice(board().likeness(answer).alike(key), COPY_CANDIDATES):
        if shared := copied(text, board().by_person[answer][keys[0]], prompt):
            yield keys, shared


def _like_rows(answer: str, key: str, text: str) -> Iterator[LikeRow]:
    """The same words may be right for one student's numbers and wrong for another's, so such answers stay apart."""
    names, unmarked = own_numbers(answer, board().room.scheme), board().unmarked[answer]

    def numbers(of: str) -> tuple[str, ...]:
        return tuple(board().automatic[of].fingerprints.get(name, "") for name in names)

    for keys, same_text in board().likeness(answer).alike(key):
        rows: dict[tuple[str, ...], list[str]] = {numbers(key): []}
        for other in filter(unmarked.__contains__, keys):
            rows.setdefault(numbers(other), []).append(other)
        for own, members in rows.items():
            if members:
                marks = board().marks(members[0])
                theirs = unwrapped(value) if isinstance(value := marks[answer].value, str) else ""
                differing = [name for name, *pair in zip(names, own, numbers(key), strict=True) if len({*pair}) > 1]
                stated = " · ".join(_stated(marks[name]) for name in differing)
                words = [] if same_text else differences(theirs or shown(value), text)
                yield LikeRow(members, words, stated, same_text and not differing)


def _stated(mark: Mark) -> str:
    if isinstance(mark.value, float):
        return f"{mark.name} = {mark.value:.4g}"
    return f"another {mark.name}" if mark.value is None else shown(mark.value)[:80]


@views.post("/answers/<answer>/<id_>")
def mark(answer: str, id_: str) -> Response:
    _require_question(answer)
    key, form, room = key_of(id_), request.form, board().room
    if key not in board().by_person[answer]:
        abort(404, "This answer no longer waits for a person.")
    command, _, argument = form.get("do", "").partition(":")
    before, most = current(key, answer), room.maxima[answer]
    items = items_now(room.log.rubric(answer), most)
    marked = structs.replace(before, points=typed_points(most), comment=typed_comment())
    if points(marked.points) == points(before.points):  # the field shows four decimals
        marked = structs.replace(marked, points=before.points)
    marked = _after_command(command, argument, marked, items)
    # Moving on must neither save what another marker did meanwhile, nor confirm a mark that is in dispute.
    typed = (form.get("points", "").strip(), typed_comment()) != (
        form.get("points_were"),
        form.get("comment_was", "").replace("\r\n", "\n"),
    )
    if typed or command in ("toggle", "all", "none", "clear", "reuse", "keep"):
        save(answer, [form["state"]], marked, go_on=True)
    if command == "group":
        states = [state for row in form.getlist("like") for state in row.split()]
        if not states or (marked.points is None and marked.items is None):
            raise BadInput("Mark this answer, and tick the similar answers that should get the same mark.")
        own = board().state(key, answer) if typed else form["state"]
        save(answer, [own, *states], marked)
        marker().message = f"Gave the same mark to {len(states)} more."
    if command in ("next", "group"):
        return redirect(next_unmarked(answer, key) or _after_the_last(answer), 303)
    order = board().likeness(answer).order
    step = {"forward": 1, "back": -1}.get(command, 0)
    return redirect(f"/answers/{answer}/{board().ids[order[(order.index(key) + step) % len(order)]]}", 303)


def _after_command(command: str, argument: str, marked: Marked, items: list[Item]) -> Marked:
    most = marked.out_of
    match command:
        case "toggle" if argument.isdecimal():
            return structs.replace(marked, points=None, items=tuple(sorted({*(marked.items or ())} ^ {int(argument)})))
        case "all":
            gains = [item for item in items if item.points > 0]
            exact = points(sum(item.points for item in gains)) == points(most)  # otherwise some are alternatives
            return structs.replace(
                marked, points=None if exact else most, items=tuple(i.id for i in gains) if exact else None
            )
        case "none":
            return structs.replace(marked, points=None if items else 0, items=() if items else None)
        case "clear":
            return Marked()
        case "reuse":
            return structs.replace(marked, comment="" if marked.comment == argument else argument.replace("\r\n", "\n"))
    return marked


def _after_the_last(answer: str) -> str:
    left = len(board().unmarked[answer])
    marker().message = f"`{answer}` has one answer left, which you passed over." if left else f"`{answer}` is marked."
    return "/"


@views.get("/rubrics/<answer>")
def rubric(answer: str) -> bytes:
    _require_question(answer)
    log = board().room.log
    earned = Counter(n for key in board().ids for _, marked in log.marks(key, answer) for n in marked.items or ())
    items = items_now(log.rubric(answer), board().room.maxima[answer])
    return render("rubric.html", answer=answer, items=items, earned=earned, version=log.version(EVERYONE, answer))


@views.post("/rubrics/<answer>")
def change_rubric(answer: str) -> Response:
    """An item without text is deleted."""
    _require_question(answer)
    log, form, most = board().room.log, request.form, board().room.maxima[answer]
    before, items, unused = items_now(log.rubric(answer), most), list[Item](), next_id(log, answer)
    exact = {(item.id, points(item.points)): item.points for item in before}
    for id_, worth, text in zip(form.getlist("id", int), form.getlist("points"), form.getlist("text"), strict=False):
        if text := " ".join(text.split()):
            if (given := exact.get((id_, worth), number(worth.replace("−", "-")))) is None or abs(given) > most:
                raise BadInput(f'Not saved: "{text[:40]}" needs points from -{points(most)} to {points(most)}.')
            items.append(Item(id_ or unused + len(items), given, text))
    if items != before:
        seen = {(EVERYONE, answer): form.get("version", 0, int)}
        marker().actions.append(log.record([(marker().name, EVERYONE, answer, Rubric(tuple(items), most))], seen))
        marker().message = "The rubric has changed, for everyone who was marked by it."
    key, at = marker().at
    return redirect(f"/answers/{answer}" + (f"/{board().ids[key]}" if at == answer and key in board().ids else ""), 303)
