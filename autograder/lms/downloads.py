"""The layouts of the platforms' bulk downloads: who handed in what, and when."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from ..errors import AutograderError, SubmissionError
from ..runtimes.python.cells import is_code
from ..submissions.file_tree import Entry, folder_of, walk
from ..submissions.people import Person, Submission
from .times import time_if_any

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE, GRADESCOPE = "Canvas", "Moodle", "Blackboard", "Brightspace", "Gradescope"

_CANVAS = re.compile(
    r"(?P<head>(?:LATE_)?anon_(?P<anon>[A-Za-z0-9]{5})|"
    r"(?P<name>(?:(?!_\d+_)[^\s.])*?)(?:_?LATE|_late)?_"  # Canvas keeps numbers between underscores out of a name
    r"(?!20\d\d_(?:0\d|1[012])_\d\d(?:\D|$))(?P<id>\d+))_"  # a date is not its two numbers
    r"(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
_MOODLE = re.compile(r"(?P<head>(?P<name>.+?)_(?P<id>\d*)_?assignsubmission_)(?P<plugin>[a-z]+)_?(?P<file>.*)")
_BLACKBOARD = re.compile(
    r"(?P<head>(?P<who>.+?_.+?)_(?P<word>[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5}))(?:_(?P<file>.+)|\.txt)"
)
_BRIGHTSPACE = re.compile(
    r"(?P<head>(?P<id>\d+)-(?P<other>\d+) - (?P<name>.+?) ?- (?P<day>[^-]*\d{4},?|\d{4}-\d\d-\d\d) "
    r"(?P<hour>\d\d?)[:_]?(?P<minute>\d\d)(?P<half> ?[AaPp]\.?[Mm]\.?)?)(?: - (?P<file>.+))?"
)
_METADATA = "submission_metadata.yml"
_RESUBMITTED = re.compile(r"-\d+(?=\.\w+$)")

File = tuple[re.Match[str], Entry]


@dataclass(frozen=True)
class Attempt:
    submission: Submission
    keys: tuple[str, ...]
    """One for each of its people."""
    order: float | None
    """Higher for a later attempt, where the download tells."""


def read_download(entries: list[Entry], alone: bool) -> tuple[list[Attempt], list[Entry]]:
    """The attempts that a platform has named, and the other entries.

    Canvas's names are not distinctive, so those of a single student count only if they are all that was given.
    """
    if metadata := next((entry for entry in entries if entry.name == _METADATA and entry.load), None):
        return _gradescope(metadata, [entry for entry in entries if entry is not metadata])
    layouts: list[tuple[re.Pattern[str], Callable[[list[File]], Iterable[Attempt]]]] = [
        (_MOODLE, _moodle),
        (_BRIGHTSPACE, _brightspace),
        (_BLACKBOARD, _blackboard),
        (_CANVAS, lambda files: _canvas(files) if _is_canvas(files, len(entries), alone) else ()),
    ]
    for pattern, read in layouts:
        matches = [(pattern.fullmatch(unicodedata.normalize("NFC", entry.name[:500])), entry) for entry in entries]
        if attempts := list(read([(match, entry) for match, entry in matches if match])):
            return attempts, [entry for match, entry in matches if not match and entry.name != "index.html"]
    return [], entries


def latest(attempts: list[Attempt]) -> list[Submission]:
    """Each student's last attempt that has code in it."""
    tries = defaultdict(list)
    for index, attempt in enumerate(attempts):
        for key in attempt.keys:
            tries[key].append(index)
    people, doubts = defaultdict(list), defaultdict(list)
    for key, indices in tries.items():
        indices.sort(key=lambda index: attempts[index].order or 0)
        usable = [i for i in indices if len(indices) == 1 or _has_code(attempts[i].submission.entry)] or indices
        chosen = attempts[usable[-1]]
        people[usable[-1]].append(chosen.submission.people[chosen.keys.index(key)])
        if usable[-1] != indices[-1]:
            doubts[usable[-1]].append("The last attempt has no notebook or script, so the one before it was marked.")
        elif len(usable) > 1 and any(attempts[index].order is None for index in usable):
            doubts[usable[-1]].append("There are several attempts, and no telling which is the last. One was marked.")
    return [
        replace(one, people=tuple(people[index]), doubts=tuple(dict.fromkeys([*one.doubts, *doubts[index]])))
        for index, one in ((index, attempts[index].submission) for index in people)
    ]


def _has_code(entry: Entry) -> bool:
    with suppress(SubmissionError):
        return any(is_code(path.name) for path in walk(entry))
    return True  # its row will name the cause


def _grouped(files: Iterable[File], key: Callable[[re.Match[str]], Hashable]) -> Iterable[list[File]]:
    groups = defaultdict(list)
    for match, entry in files:
        groups[key(match)].append((match, entry))
    return groups.values()


def _attempt(platform: str, person: Person, files: list[File], order: float | None = None, **facts: Any) -> Attempt:
    """The files get back the names that the student gave them."""
    entries = [replace(entry, name=match["file"]) if match["file"] else entry for match, entry in files]
    entry = entries[0] if len(entries) == 1 and not entries[0].load else folder_of(person.name, entries)
    key = f"{platform}:{person.ids[0] if person.ids else person.name}"
    submission = Submission(person.name, entry, (person,), key, platform, **facts)
    return Attempt(submission, (key,), submission.submitted.timestamp() if submission.submitted else order)


def _is_canvas(files: list[File], among: int, alone: bool) -> bool:
    """Such names as `hw_1_2_final.ipynb` are also typed by hand, but their numbers do not behave like Canvas's."""
    users = list(_grouped(files, lambda match: match["id"] or match["anon"]))
    attachments = _grouped((file for file in files if file[0]["attachment"]), lambda match: match["attachment"])
    notebooks = {_RESUBMITTED.sub("", match["file"]) for match, _ in files if ".ipynb" in (match["file"] or "")}
    return (
        2 * len(files) > among
        and all(entry.load for _, entry in files)
        and all(len({match["name"] for match, _ in own}) == 1 for own in users)
        and all(len({match["file"] for match, _ in same}) == 1 for same in attachments)
        and (len(users) > 1 or (alone and len(notebooks) <= 1))
    )


def _canvas(files: list[File]) -> Iterator[Attempt]:
    for own in _grouped(files, lambda match: match["id"] or match["anon"]):
        own.sort(key=lambda file: int(file[0]["attachment"] or 0))
        # Canvas adds -1, -2 to a file that is handed in again. Downloads unpacked into one folder leave them all.
        kept, doubts = [], []
        for versions in _grouped(own, lambda match: _RESUBMITTED.sub("", match["file"] or match["typed"])):
            match, entry = versions[-1]
            first = versions[0][0]["file"] or ""
            if len(versions) > 1 and is_code(first) and _RESUBMITTED.search(first) and first != match["file"]:
                doubts.append(f"{match['file']} was taken for a later version of {first}.")
            kept.append((match, entry))
        last = own[-1][0]
        if sum(is_code(match["file"] or "") for match, _ in kept) > 1:  # a module is imported by its first name
            kept = [(_CANVAS.fullmatch(re.sub(r"-\d+\.py$", ".py", m[0])) or m, entry) for m, entry in kept]
        identity = last["id"] or f"anon_{last['anon']}"
        yield _attempt(
            CANVAS,
            Person(last["name"] or identity, (identity,)),
            kept,
            int(last["attachment"] or 0),
            late=bool(re.search(r"(?:LATE|_late)_(?:anon_\w+|\d+)$", last["head"])),
            reply=f"{last['head']}_{last['attachment']}_feedback.html" if last["attachment"] else "",
            doubts=tuple(doubts),
        )


def _moodle(files: list[File]) -> Iterator[Attempt]:
    for own in _grouped(files, lambda match: match["head"]):
        match, entry = own[0]
        folder = entry.name if match["plugin"] == "file" and not entry.load else f"{match['head']}file_"
        person = Person(match["name"], (match["id"],) if match["id"] else ())
        yield _attempt(MOODLE, person, own, reply=f"{folder}/feedback.html")


def _blackboard(files: list[File]) -> Iterator[Attempt]:
    if not any(match["word"] == "attempt" or not match["file"] for match, _ in files):  # the word is translated
        return
    # Both the assignment's title and a username may have underscores. The receipt settles where one ends.
    title = os.path.commonprefix([match["who"] for match, _ in files]).rpartition("_")[0]  # noqa: RUF071
    for own in _grouped(files, lambda match: match["head"]):
        match = own[0][0]
        name = username = match["who"][len(title) + 1 :] if title else match["who"].rpartition("_")[2]
        for receipt in (entry for found, entry in own if not found["file"] and entry.load):
            with suppress(SubmissionError):
                stated = re.match(r"[^:\n]+: *(.+) \((.+)\)\s*\n", receipt.read()[:1000].decode(errors="replace"))
                if stated and match["who"].endswith(f"_{stated[2]}"):
                    name, username = stated.groups()
        submitted = None
        with suppress(ValueError):
            submitted = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
        work = [file for file in own if file[0]["file"]]
        reply = f"{match['head']}_feedback.html"
        yield _attempt(BLACKBOARD, Person(name, (username,)), work, submitted=submitted, reply=reply)


def _brightspace(files: list[File]) -> Iterator[Attempt]:
    # One number is the student's and the other the assignment's, which all share.
    number = "other" if len({m["id"] for m, _ in files}) == 1 < len({m["name"] for m, _ in files}) else "id"
    number = "id" if len({match["other"] for match, _ in files}) == 1 else number
    for own in _grouped(files, lambda match: match["head"]):
        match = own[0][0]
        name, *others = match["name"].split(" - ")  # a group's name comes before that of whoever handed in
        submitted = time_if_any(f"{match['day']} {match['hour']}:{match['minute']}{match['half'] or ''}")
        reply = f"{match['head']}{' - ' if match['file'] else '/'}feedback.html"
        person = Person(name, (match[number],), (match["name"], *others))
        yield _attempt(BRIGHTSPACE, person, own, submitted=submitted, reply=reply)


def _gradescope(metadata: Entry, entries: list[Entry]) -> tuple[list[Attempt], list[Entry]]:
    import yaml

    attempts, folders = [], {entry.name: entry for entry in entries}
    try:
        # This loader builds only text, lists and mappings, whatever Ruby's tags ask for, and keeps an id's zeros.
        listed = yaml.load(metadata.read(), getattr(yaml, "CBaseLoader", yaml.BaseLoader)) or {}
        for folder, facts in listed.items():
            people, keys = [], []
            for who in facts.get(":submitters") or ():
                ids = tuple(str(who[field]) for field in (":sid", ":email") if who.get(field))
                people.append(Person(str(who.get(":name") or folder), ids))
                keys.append(f"{GRADESCOPE}:{(who.get(':email') or folder + people[-1].name).casefold()}")
            created = facts.get(":created_at", "")
            submitted = time_if_any(created["utc"] if isinstance(created, dict) else created)
            if people:
                entry = folders.pop(folder, folder_of(folder, ()))
                submission = Submission(folder, entry, tuple(people), " ".join(sorted(keys)), GRADESCOPE, submitted)
                attempts.append(Attempt(submission, tuple(keys), submitted.timestamp() if submitted else None))
    except (yaml.YAMLError, SubmissionError, AttributeError, KeyError, TypeError, RecursionError) as error:
        raise AutograderError(f"Gradescope's {_METADATA} cannot be read, so nobody can be named: {error}") from error
    return attempts, list(folders.values())
