"""Students, their submissions, and how to find one by a name or id as somebody typed it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Generic, TypeVar

from ..marking.review import ReviewReason
from .file_tree import Entry

Item = TypeVar("Item")


@dataclass(frozen=True)
class Person:
    name: str
    ids: tuple[str, ...] = ()
    """Numbers, logins and email addresses. The first is the one to show."""
    aliases: tuple[str, ...] = ()
    row: int | None = None
    """In the gradebook."""

    def __str__(self) -> str:
        return f"{self.name} ({self.ids[0]})" if self.ids and self.ids[0] not in self.name else self.name


@dataclass(frozen=True)
class Submission:
    student: str
    """For a group, all its members."""
    entry: Entry
    people: tuple[Person, ...] = ()
    key: str = ""
    """The same from one download and attempt to the next, whatever the name. Manual marks are filed under it."""
    platform: str = ""
    submitted: datetime | None = None
    late: bool | None = None
    """What the platform says, if it does."""
    replies: tuple[str, ...] = ()
    """The names under which the platform takes feedback back."""
    reasons: tuple[ReviewReason, ...] = ()
    """Why a person should check whose work it is, or which attempt counts."""
    attempt: int = 0
    """The attempt that is marked, as an index into the class's attempts."""
    attempts: tuple[int, ...] = ()
    """All the attempts of its people."""


def id_key(text: str) -> str:
    """Brightspace puts `#` before an id, and a spreadsheet drops the zeros in front of one."""
    key = "".join(unicodedata.normalize("NFKC", text).casefold().split()).lstrip("#'")
    return key.lstrip("0") or "0" if key.isdigit() else key


def words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    letters = (c for c in unicodedata.normalize("NFKD", text).casefold() if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", re.sub("['’]", "", "".join(letters)))


def name_key(text: str) -> str:
    """The same for "Last, First" and "First Last"."""
    return " ".join(sorted(words(text)))


class Directory(Generic[Item]):
    """Every search gives all who fit, so that the caller never takes one of two namesakes for the other."""

    def __init__(self, people: Iterable[tuple[Person, Item]]) -> None:
        self._found: dict[tuple[str, str], dict[Item, None]] = defaultdict(dict)
        for person, item in people:
            self._found["exact", person.name][item] = None
            for key in filter(None, map(id_key, person.ids)):
                self._found["id", key][item] = self._found["login", key.partition("@")[0]][item] = None
            for key in filter(None, map(name_key, (person.name, *person.aliases))):
                self._found["name", key][item] = None

    def by_id(self, text: str) -> list[Item]:
        return list(self._found.get(("id", id_key(text))) or self._found.get(("login", id_key(text)), {}))

    def by_name(self, text: str) -> list[Item]:
        return list(self._found.get(("name", name_key(text)), ()))

    def find(self, text: str) -> list[Item]:
        return list(self._found.get(("exact", text), ())) or self.by_id(text) or self.by_name(text)


def told_apart(submissions: Iterable[Submission]) -> list[Submission]:
    """In order of name, with a name of their own for each: namesakes get their ids."""
    submissions = sorted(submissions, key=lambda submission: submission.key)
    shared = Counter(person.name for submission in submissions for person in submission.people)
    taken: set[str] = set()

    def named(person: Person) -> Person:
        stem = name = f"{person.name} ({person.ids[0]})" if shared[person.name] > 1 and person.ids else person.name
        number = 1
        while name in taken:
            name = f"{stem} ({(number := number + 1)})"
        taken.add(name)
        return person if name == person.name else replace(person, name=name, aliases=(person.name, *person.aliases))

    distinct = []
    for submission in submissions:
        people = tuple(map(named, submission.people))
        distinct.append(replace(submission, student=" & ".join(person.name for person in people), people=people))
    return sorted(distinct, key=lambda submission: (words(submission.student), submission.student))
