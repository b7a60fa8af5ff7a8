"""Bring the log into line with the marks sheets: a new row is a new mark, and a row that has gone is withdrawn."""

from collections.abc import Callable, Hashable, Iterator

from msgspec import structs

from ...grading.grade import TOTAL
from .log import Decision, Log, Marked, Undone
from .sheets_folder import MarksFolder


def take_in_sheets(
    folder: MarksFolder, log: Log, fingerprint: Callable[[str, str], str], doubts_shown: Callable[[str], list[str]]
) -> None:
    """`fingerprint` gives an answer's present one, and `doubts_shown` the doubts that a total's row showed."""
    logged = {
        _identity(change.key, change.answer, change.what): change
        for change in log.changes
        if isinstance(change.what, Marked) and change.what.sheet
        if not (change.id in log.undone and log.undone[change.id].by_sheet)
    }
    rows = {}
    for place, key, answer, marked in folder.marks:
        marked = structs.replace(marked, fingerprint=marked.fingerprint or fingerprint(key, answer))
        rows[_identity(key, answer, marked)] = place, key, answer, marked
    decisions: list[tuple[str, str, str, Decision]] = [
        (change.who, change.key, change.answer, Undone(change.id, by_sheet=True))
        for identity, change in logged.items()
        if identity not in rows and folder.covers(change.key, change.answer)
    ]
    for identity, (place, key, answer, marked) in rows.items():
        if identity not in logged:
            reasons = (
                tuple(doubts_shown(key)) if answer == TOTAL and (marked.accepts or marked.points is not None) else ()
            )
            decisions.append((place, key, answer, structs.replace(marked, reasons=reasons)))
    log.moved({logged[one].id: row[0] for one, row in rows.items() if one in logged and logged[one].who != row[0]})
    if decisions:
        log.record(decisions, together=False)


def _identity(key: str, answer: str, marked: Marked) -> Hashable:
    """The same wherever the row stands. Only an acceptance is new in a new sheet, where it answers new doubts."""
    share = None if marked.points is None else round(marked.points / (marked.out_of or 1), 6)
    return key, answer, marked.fingerprint, share, marked.comment, marked.accepts and marked.sheet


def overruled_rows(log: Log) -> Iterator[str]:
    """The places of rows that are still in their sheets, and were replaced or undone on the marking screen."""
    for key, answer in log.subjects():
        counting = {change.id for change, _ in log.marks(key, answer)}
        withdrawn = {
            one.what.change for one in log.history(key, answer) if isinstance(one.what, Undone) and one.what.by_sheet
        }
        for change in log.history(key, answer):
            if isinstance(change.what, Marked) and change.what.sheet and change.id not in counting | withdrawn:
                yield change.who
