"""The layouts of the platforms' bulk downloads: who handed in what, and when.

A platform puts its own label before the name that a student gave a file, and that name may imitate any platform's.
So every pattern takes the shortest label that fits, and the whole download is read by one pattern.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from ..errors import AutograderError, SubmissionError
from ..runtimes.reading import is_code
from ..submissions.file_tree import Entry, folder_of
from ..submissions.people import Person
from .attempts import BLACKBOARD, BRIGHTSPACE, CANVAS, GRADESCOPE, MOODLE, Attempt, HandIn
from .times import time_if_any

_CANVAS = re.compile(
    r"(?P<label>(?:LATE_)?anon_(?P<anon>[A-Za-z0-9]{5})|"
    r"(?P<name>(?:(?!_\d+_)[^\s.])*?)(?:_?LATE|_late)?_"  # Canvas keeps numbers between underscores out of a name
    r"(?!20\d\d_(?:0\d|1[012])_\d\d(?:\D|$))(?P<id>\d+))_"  # a date is not its two numbers
    r"(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))",
    re.DOTALL,
)
_MOODLE = re.compile(
    r"(?P<label>(?P<name>.+?)_(?P<id>\d*)_?assignsubmission_)(?P<plugin>[a-z]+)_?(?P<file>.*)", re.DOTALL
)
_BLACKBOARD = re.compile(
    r"(?P<label>(?P<who>.+?_.+?)_(?P<word>[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5}))(?:_(?P<file>.+)|\.txt)", re.DOTALL
)
_BRIGHTSPACE = re.compile(
    r"(?P<label>(?P<id>\d+)-(?P<other>\d+) - (?P<name>.+?) ?- (?P<day>[^-]*?\d{4},?|\d{4}-\d\d-\d\d) "
    r"(?P<hour>\d\d?)[:_]?(?P<minute>\d\d)(?P<half> ?[AaPp]\.?[Mm]\.?)?)(?: - (?P<file>.+))?",
    re.DOTALL,
)
_METADATA = "submission_metadata.yml"
_RESUBMITTED = re.compile(r"-\d+(?=\.\w+$)")

File = tuple[re.Match[str], Entry]


@dataclass(frozen=True)
class Download:
    attempts: list[Attempt]
    others: list[Entry]
    """The entries that the platform did not name."""


def read_download(entries: list[Entry], alone: bool) -> Download | None:
    """The entries as one platform's download, if it named most of them.

    Canvas's names are not distinctive, so those of a single student count only if they were given `alone`.
    """
    metadata = next((entry for entry in entries if entry.name == _METADATA and entry.load), None)
    if metadata and any(entry.name.startswith("submission_") and not entry.load for entry in entries):
        return _gradescope(metadata, [entry for entry in entries if entry is not metadata])
    layouts: list[tuple[re.Pattern[str], Callable[[list[File]], bool], Callable[[list[File]], Iterator[Attempt]]]] = [
        (_MOODLE, bool, _moodle),
        (_BRIGHTSPACE, bool, _brightspace),
        (_BLACKBOARD, _is_blackboard, _blackboard),
        (_CANVAS, lambda files: _is_canvas(files, alone), _canvas),
    ]
    names = [unicodedata.normalize("NFC", entry.name[:500]) for entry in entries]
    work = {id(entry) for entry in entries if entry.children or is_code(entry.name)}
    readings = []
    for pattern, fits, read in layouts:
        files = [
            (match, entry) for name, entry in zip(names, entries, strict=True) if (match := pattern.fullmatch(name))
        ]
        if len(files) > len(work - {id(entry) for _, entry in files}) and fits(files):
            readings.append((files, read))
    if not readings:
        return None
    # The true platform named every file, and an imitation of another's label can only come after its own.
    files, read = min(readings, key=lambda reading: (-len(reading[0]), sum(m.end("label") for m, _ in reading[0])))
    named = {id(entry) for _, entry in files}
    return Download(list(read(files)), [e for e in entries if id(e) not in named and e.name != "index.html"])


def _grouped(files: Iterable[File], key: Callable[[re.Match[str]], Hashable]) -> list[list[File]]:
    groups = defaultdict(list)
    for match, entry in files:
        groups[key(match)].append((match, entry))
    return list(groups.values())


def _attempt(hand_in: HandIn, files: list[File]) -> Attempt:
    """The files get back the names that the student gave them."""
    entries = [replace(entry, name=match["file"]) if match["file"] else entry for match, entry in files]
    is_folder = len(files) == 1 and not entries[0].load
    return Attempt(hand_in, entries[0] if is_folder else folder_of(hand_in.label, entries))


def _is_canvas(files: list[File], alone: bool) -> bool:
    """Such names as `hw_1_2_final.ipynb` are also typed by hand, but their numbers do not behave like Canvas's."""
    users = _grouped(files, lambda match: match["id"] or match["anon"])
    attachments = _grouped((file for file in files if file[0]["attachment"]), lambda match: match["attachment"])
    odd_users = sum(len({match["name"] for match, _ in own}) > 1 for own in users)
    odd_attachments = sum(len({match["file"] for match, _ in same}) > 1 for same in attachments)
    return (
        any(entry.load for _, entry in files)
        and 2 * odd_users < len(users)
        and 2 * odd_attachments < max(len(attachments), 1)
        and (len(users) > 1 or (alone and not _is_numbered_by_hand(files)))
    )


def _is_numbered_by_hand(files: list[File]) -> bool:
    """True for such as `hw_1_1001_a.ipynb` and `hw_1_1002_b.ipynb`, which are two students' work on homework 1."""
    notebooks = {_RESUBMITTED.sub("", match["file"]) for match, _ in files if ".ipynb" in (match["file"] or "")}
    return len(notebooks) > 1 and len(files[0][0]["id"] or "anonymous") < 3


def _canvas(files: list[File]) -> Iterator[Attempt]:
    for own in _grouped(files, lambda match: (match["id"] or match["anon"], match["name"])):
        own.sort(key=lambda file: int(file[0]["attachment"] or 0))
        # Canvas adds -1, -2 to a file that is handed in again. Downloads unpacked into one folder leave them all.
        kept, for_review = [], []
        for versions in _grouped(own, lambda match: _RESUBMITTED.sub("", match["file"] or match["typed"])):
            match, entry = versions[-1]
            first = versions[0][0]["file"] or ""
            if len(versions) > 1 and is_code(first) and _RESUBMITTED.search(first) and first != match["file"]:
                for_review.append(f"{match['file']} was taken for a later version of {first}.")
            kept.append((match, entry))
        last = own[-1][0]
        if sum(is_code(match["file"] or "") for match, _ in kept) > 1:  # a module is imported by its first name
            kept = [(_CANVAS.fullmatch(re.sub(r"-\d+\.py$", ".py", m[0])) or m, entry) for m, entry in kept]
        identity = last["id"] or f"anon_{last['anon']}"
        hand_in = HandIn(
            CANVAS,
            last["label"],
            (Person(last["name"] or identity, (identity,)),),
            late=bool(re.search(r"(?:LATE|_late)_(?:anon_\w+|\d+)$", last["label"])),
            file_number=int(last["attachment"] or 0),
            reply=f"{last['label']}_{last['attachment']}_feedback.html" if last["attachment"] else "",
            for_review=tuple(for_review),
        )
        yield _attempt(hand_in, kept)


def _moodle(files: list[File]) -> Iterator[Attempt]:
    for own in _grouped(files, lambda match: match["label"]):
        match = own[0][0]
        # Releases before 4.1 end a folder's name with an underscore, and need it back.
        folder = match[0] if match["plugin"] == "file" and not match["file"] else f"{match['label']}file_"
        person = Person(match["name"], (match["id"],) if match["id"] else ())
        yield _attempt(HandIn(MOODLE, match["label"], (person,), reply=f"{folder}/feedback.html"), own)


def _is_blackboard(files: list[File]) -> bool:
    """The word before the time is translated, and then a receipt tells."""
    return any(match["word"] == "attempt" or not match["file"] for match, _ in files)


def _blackboard(files: list[File]) -> Iterator[Attempt]:
    """Only the receipt says where the assignment's title ends and the username starts."""
    for own in _grouped(files, lambda match: match["label"]):
        match = own[0][0]
        people: tuple[Person, ...] = ()
        for receipt in (entry for found, entry in own if not found["file"] and entry.load):
            with suppress(SubmissionError):
                stated = re.match(r"[^:\n]+: *(.+) \((.+)\)\s*\n", receipt.read()[:1000].decode(errors="replace"))
                if stated and match["who"].endswith(f"_{stated[2]}"):
                    people = (Person(stated[1], (stated[2],)),)
        submitted = None
        with suppress(ValueError):
            submitted = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
        hand_in = HandIn(BLACKBOARD, match["who"], people, submitted=submitted, reply=f"{match['label']}_feedback.html")
        yield _attempt(hand_in, [file for file in own if file[0]["file"]])


def _brightspace(files: list[File]) -> Iterator[Attempt]:
    for own in _grouped(files, lambda match: match["label"]):
        match = own[0][0]
        name, *others = match["name"].split(" - ")  # a group's name comes before that of whoever handed in
        hand_in = HandIn(
            BRIGHTSPACE,
            match["label"],
            (Person(name, (match["id"], match["other"]), (match["name"], *others)),),
            submitted=time_if_any(f"{match['day']} {match['hour']}:{match['minute']}{match['half'] or ''}"),
            reply=f"{match['label']}{' - ' if match['file'] else '/'}feedback.html",
        )
        yield _attempt(hand_in, own)


def _gradescope(metadata: Entry, entries: list[Entry]) -> Download:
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
                hand_in = HandIn(GRADESCOPE, folder, tuple(people), tuple(keys), submitted)
                attempts.append(Attempt(hand_in, folders.pop(folder, folder_of(folder, ()))))
    except (yaml.YAMLError, SubmissionError, AttributeError, KeyError, TypeError, RecursionError) as error:
        raise AutograderError(f"Gradescope's {_METADATA} cannot be read, so nobody can be named: {error}") from error
    return Download(attempts, list(folders.values()))
