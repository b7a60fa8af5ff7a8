"""The log of all that people have decided. It only grows: to undo a change is to add another."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple, TypeAlias

import msgspec
from msgspec import Struct

from ...errors import AutograderError
from ..store import Store

EVERYONE = ""
"""Stands for the submission's key in a change to a rubric."""
DAYS_LATE = "days late"
"""Stands for the answer in a mark whose points are days."""


class Marked(Struct, frozen=True, tag=True, omit_defaults=True):
    """All that one person says about one answer. With no points, items or acceptance, it withdraws the mark."""

    fingerprint: str = ""
    """Of the answer that they saw."""
    points: float | None = None
    out_of: float = 0
    """What the answer was worth then."""
    items: tuple[int, ...] | None = None
    """The ids of the rubric items that it earned. They give the points, unless `points` does."""
    accepts: bool = False
    comment: str = ""
    reasons: tuple[str, ...] = ()
    """For the total: the texts of the reasons for review that they saw and accepted."""
    sheet: str = ""
    """The marks sheet that it was read from."""


class Counted(Struct, frozen=True, tag=True):
    """The remedy from this source is the student's answer."""

    source: str


class Item(Struct, frozen=True):
    id: int
    points: float
    text: str


class Rubric(Struct, frozen=True, tag=True):
    items: tuple[Item, ...]
    out_of: float
    declared: tuple[Item, ...] | None = None
    """If the change came from the key: the items as the key has them."""


class Undone(Struct, frozen=True, tag=True):
    change: int
    by_sheet: bool = False
    """True if the row has gone from its sheet."""


Decision: TypeAlias = Marked | Counted | Rubric | Undone
_decode = msgspec.json.Decoder(Decision).decode


class Change(NamedTuple):
    id: int
    action: int
    """Changes that were made together share it, and are undone together."""
    time: str
    who: str
    key: str
    answer: str
    what: Decision


class Overtaken(AutograderError):
    """Something has changed since the marker saw it."""


class Log:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.changes: list[Change] = []
        self.undone: dict[int, Undone] = {}
        self._about: dict[str, dict[str, list[Change]]] = defaultdict(dict)
        self.actions: dict[int, list[Change]] = defaultdict(list)
        self.refresh()

    def refresh(self) -> None:
        """Read what has been added since, by anyone."""
        for *fields, what in self.store.rows("SELECT * FROM log WHERE id > ? ORDER BY id", len(self.changes)):
            self.changes.append(change := Change._make([*fields, _decode(what)]))
            self._about[change.key].setdefault(change.answer, []).append(change)
            self.actions[change.action].append(change)
            if isinstance(change.what, Undone):
                self.undone[change.what.change] = change.what

    def record(
        self,
        decisions: Sequence[tuple[str, str, str, Decision]],
        seen: Mapping[tuple[str, str], int] | None = None,
        action: int | None = None,
        together: bool = True,
    ) -> int:
        """Add each (who, key, answer, decision), unless a version in `seen` is no longer the latest.

        They make one action, or go on with the one that is given. Returns its number, which is its first change's id.
        """
        with self.store.writing() as database:
            self.refresh()
            for (key, answer), version in (seen or {}).items():
                if self.version(key, answer) != version:
                    other = self.history(key, answer)[-1].who
                    raise Overtaken(f"{other} changed this while you had it open, so your change was not saved.")
            action, now = action or len(self.changes) + 1, datetime.now(UTC).isoformat(timespec="seconds")
            rows = [
                (action + (0 if together else number), now, *subject, msgspec.json.encode(what))
                for number, (*subject, what) in enumerate(decisions)
            ]
            database.executemany("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?, ?)", rows)
        self.refresh()
        return action

    def moved(self, places: Mapping[int, str]) -> None:
        """Say where the rows behind these changes are now, after their sheets were sorted or renamed."""
        if places:
            with self.store.writing() as database:
                database.executemany("UPDATE log SET who = ? WHERE id = ?", [(who, n) for n, who in places.items()])
            self.changes, self._about, self.actions = [], defaultdict(dict), defaultdict(list)
            self.refresh()

    def undo(self, action: int, who: str) -> list[Change]:
        changes = list(filter(self.can_undo, self.actions.get(action, ())))
        self.record([(who, change.key, change.answer, Undone(change.id)) for change in changes])
        return changes

    def can_undo(self, change: Change) -> bool:
        from_key = isinstance(change.what, Rubric) and change.what.declared is not None
        return not (from_key or isinstance(change.what, Undone) or change.id in self.undone)

    def answers(self, key: str) -> list[str]:
        return list(self._about.get(key, ()))

    def subjects(self) -> Iterator[tuple[str, str]]:
        return ((key, answer) for key, answers in self._about.items() if key != EVERYONE for answer in answers)

    def history(self, key: str, answer: str) -> list[Change]:
        return self._about.get(key, {}).get(answer, [])

    def version(self, key: str, answer: str) -> int:
        return next((change.id for change in reversed(self.history(key, answer))), 0)

    def standing(self, key: str, answer: str) -> list[Change]:
        return [change for change in self.history(key, answer) if change.id not in self.undone]

    def marks(self, key: str, answer: str) -> list[tuple[Change, Marked]]:
        """Those in force. A marker at the screen sees the marks so far, and replaces them. A sheet's row only adds."""
        found: list[tuple[Change, Marked]] = []
        for change in self.standing(key, answer):
            if isinstance(change.what, Marked):
                found = [*(found if change.what.sheet else ()), (change, change.what)]
        return found

    def counted(self, key: str) -> dict[str, str]:
        """By answer, the source of the remedy that was accepted."""
        changes = (change for answer in self.answers(key) for change in self.standing(key, answer))
        return {change.answer: change.what.source for change in changes if isinstance(change.what, Counted)}

    def rubric(self, answer: str) -> Rubric:
        rubrics = (change.what for change in reversed(self.standing(EVERYONE, answer)))
        return next((rubric for rubric in rubrics if isinstance(rubric, Rubric)), Rubric((), 0))
