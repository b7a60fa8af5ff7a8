"""The class as the screen shows it: every grade in brief, kept up with the store one change at a time."""

from collections import Counter, defaultdict
from dataclasses import replace

from ..answers.as_text import shown
from ..files import digest
from ..grading.grade import Grade
from ..marking.records import Mark
from ..results.automatic import Automatic
from ..results.classroom import adjusted, course_of, open_classroom
from ..results.manual_marks.log import DAYS_LATE, EVERYONE, Counted, Undone
from ..results.store import Store
from .likeness import Likeness


class Board:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._load()

    def _load(self) -> None:
        generation = self.store.get("generation", str, "") if self.store.is_ready() else ""
        self.room = open_classroom(self.store)
        self._read = len(self.room.log.changes)
        self.ids = {key: digest(key)[:12] for key in self.room.submissions}
        """What stands for each submission in addresses. It tells no name."""
        self.keys = {id_: key for key, id_ in sorted(self.ids.items(), key=lambda pair: pair[1])}
        self.automatic: dict[str, Automatic] = {}
        self.grades: dict[str, Grade] = {}
        self.by_person: dict[str, dict[str, str]] = defaultdict(dict)
        """For each answer, the submissions in which a person marks it, with its text."""
        self.unmarked: dict[str, set[str]] = defaultdict(set)
        self.comments: dict[str, dict[str, str]] = defaultdict(dict)
        self._first_used: dict[str, int] = {}
        self.under_review: set[str] = set()
        self.final: set[str] = set()
        self._likeness: dict[str, Likeness] = {}
        for key in self.keys.values():
            self._read_automatic(key)
            self._update(key)
        for answer in self.questions:
            self.likeness(answer)
        self._generation = generation

    def refresh(self) -> None:
        """Take in what any marker or `grade` has done since."""
        if self.store.get("generation", str, "") != self._generation:
            return self._load()
        room, keys = self.room, set()
        room.log.refresh()
        for change in room.log.changes[self._read :]:
            what = room.log.changes[change.what.change - 1].what if isinstance(change.what, Undone) else change.what
            if change.key == EVERYONE:
                keys |= {key for key in self.ids if room.log.history(key, change.answer)}
            elif change.answer == DAYS_LATE:
                course = course_of(room.store, room.log, room.bundle, room.settings, room.attempts)
                self.room, keys = replace(room, course=course), keys | set(self.ids)
            elif change.key in self.ids:
                keys.add(change.key)
                if isinstance(what, Counted):
                    self._read_automatic(change.key)
        for key in keys:
            self._update(key)
        self._read = len(room.log.changes)
        return None

    def _read_automatic(self, key: str) -> None:
        self.automatic[key] = automatic = self.room.automatic(key, self.room.log.counted(key), brief=True)
        for mark in automatic.grade.marks:
            text = _text(mark, automatic) if mark.points is None and mark.possible else None
            if text != self.by_person[mark.name].get(key):
                self._likeness.pop(mark.name, None)
                self.by_person[mark.name].pop(key, None)
                self.by_person[mark.name] |= {} if text is None else {key: text}

    def _update(self, key: str) -> None:
        self.grades[key] = grade = adjusted(self.automatic[key], self.room.adjustments(key)).grade
        waiting = {mark.name for mark in grade.pending} | set(grade.disputed)
        for answer, texts in self.by_person.items():
            _set(self.unmarked[answer], key, key in texts and answer in waiting)
            self.comments[answer].pop(key, None)
            if answer in grade.comments:
                self.comments[answer][key] = grade.comments[answer]
                self._first_used.setdefault(grade.comments[answer], len(self._first_used))
        _set(self.under_review, key, bool(grade.open_reasons))
        _set(self.final, key, grade.final)

    @property
    def questions(self) -> list[str]:
        """The answers that a person marks in some submission, in the handout's order."""
        return [name for name in self.room.scheme.names if self.by_person[name]]

    def likeness(self, answer: str) -> Likeness:
        if answer not in self._likeness:
            self._likeness[answer] = Likeness(self.by_person[answer])
        return self._likeness[answer]

    def usual_comments(self, answer: str, on_keys: int, most: int) -> list[str]:
        """The commonest first. Those on keys stay in the order of their first use, so that fingers can learn them."""
        texts = [text for text, _ in Counter(self.comments[answer].values()).most_common(most)]
        return sorted(texts[:on_keys], key=self._first_used.__getitem__) + texts[on_keys:]

    def marks(self, key: str) -> dict[str, Mark]:
        return {mark.name: mark for mark in self.grades[key].marks}

    def fingerprint(self, key: str, answer: str) -> str:
        """Of what a mark for this would be given on."""
        return self.room.work(key) if answer == DAYS_LATE else self.automatic[key].fingerprints.get(answer, "")

    def state(self, key: str, answer: str) -> str:
        """Goes out with a form and comes back with it, to tell whether the marker saw the latest."""
        return f"{self.ids[key]}.{self.room.log.version(key, answer)}.{self.fingerprint(key, answer)}"


def _text(mark: Mark, automatic: Automatic) -> str:
    """Figures and tables are alike only if they are the same."""
    return f"x{automatic.fingerprints[mark.name]}" if mark.value is None else shown(mark.value)


def _set(members: set[str], key: str, is_in: bool) -> None:
    (members.add if is_in else members.discard)(key)
