"""Tell, for the paths that a grader names, which files belong to which student."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..bundle.format import Bundle
from ..errors import SubmissionError
from ..runtimes.reading import read_cells
from ..submissions.file_tree import MAX_DEPTH, Entry, from_disk
from ..submissions.main_file import answers_in, holds_code, imports_of
from ..submissions.people import Person
from .attempts import UNORDERED, Attempt, HandIn
from .downloads import Download, read_download

_OTTER_EXPORT = "__zip_filename__"
_HANDOUT_FILES = (_OTTER_EXPORT, "README.md", "requirements.txt", "tests")
_MOST_SECTIONS = 12
_SUPPORTING = (".rds", ".csv", ".png", ".jpg", ".svg", ".md")


@dataclass(frozen=True)
class _Found:
    """What one folder, zip or file holds."""

    attempts: list[Attempt] = field(default_factory=list)
    """What a platform has named."""
    plain: list[Entry] = field(default_factory=list)
    """The entries that are named for their students."""
    for_review: dict[str, str] = field(default_factory=dict)
    """By the name of a plain entry."""


def find_attempts(paths: Sequence[Path], bundle: Bundle, ignore: Sequence[Path] = ()) -> list[Attempt]:
    """A folder or zip is a class, with one entry a student, unless it plainly is one student's work."""
    distinct = {path.resolve(): path for path in paths}.values()
    for path in distinct:
        if not path.exists():
            raise SubmissionError(f"{path} does not exist.")
    tops = {path: from_disk(path) for path in distinct}
    attempts, tops = _listed_download(tops)

    def inside(path: Path) -> _Found:
        ours = {other.name for other in ignore if other.resolve().parent == path.resolve()}
        return _students(tops[path], bundle, ours, len(distinct) > 1)

    # A grader may well name one download beside one student's folder, so half of them is enough here.
    found = dict(
        zip(tops, _without_imitated_downloads(list(tops.values()), list(map(inside, tops)), ties=True), strict=True)
    )
    if downloads := {path for path in found if found[path].attempts}:  # they no longer outnumber a single late file
        late, rest = _listed_download({path: top for path, top in tops.items() if path not in downloads})
        attempts += late
        found = {path: found[path] for path in found if path in downloads or path in rest}
    attempts += [attempt for one in found.values() for attempt in one.attempts]
    attempts = [*_with_repeats_noted(attempts), *_plain_attempts(found)]
    if not attempts:
        raise SubmissionError(f"There is no submission in {', '.join(map(str, paths))}.")
    return attempts


def _listed_download(tops: dict[Path, Entry]) -> tuple[list[Attempt], dict[Path, Entry]]:
    """A shell may have listed a download's files. This gives their attempts, and the other paths."""
    if not (download := read_download(list(tops.values()), alone=True)):
        return [], tops
    others = set(map(id, download.others))
    return download.attempts, {path: top for path, top in tops.items() if id(top) in others}


def _with_repeats_noted(attempts: list[Attempt]) -> Iterator[Attempt]:
    """Moodle gives every attempt the same name, so two downloads in one command have no order."""
    counts = Counter(attempt.hand_in for attempt in attempts)
    for attempt in attempts:
        repeated = counts[attempt.hand_in] > 1 and not attempt.hand_in.order
        yield replace(attempt, hand_in=replace(attempt.hand_in, for_review=(UNORDERED,))) if repeated else attempt


def _plain_attempts(found: dict[Path, _Found]) -> Iterator[Attempt]:
    """Two students are never merged: a shared name gives way to the file's name, and that to its path."""
    entries = [(path, entry) for path, one in found.items() for entry in one.plain]
    stems, files = Counter(entry.stem for _, entry in entries), Counter(entry.name for _, entry in entries)
    taken: Counter[str] = Counter()
    for path, entry in entries:
        place = str(path) if entry.name == path.name else f"{path}/{entry.name}"
        name = entry.stem if stems[entry.stem] == 1 else entry.name if files[entry.name] == 1 else place
        taken[name] += 1
        name = name if taken[name] == 1 else f"{name} ({taken[name]})"
        for_review = tuple(filter(None, [found[path].for_review.get(entry.name)]))
        yield Attempt(HandIn("", name, (Person(name),), (name,), for_review=for_review), entry)


def _students(top: Entry, bundle: Bundle, ours: set[str], among_others: bool) -> _Found:
    owner = folder = top
    with suppress(SubmissionError):  # it gets a row, and reading it again there names the cause
        for _ in range(MAX_DEPTH):
            if not folder.children:
                break
            everything = [entry for entry in folder.children() if folder is not top or entry.name not in ours]
            if download := read_download(everything, alone=not among_others or "submissions" in top.name):
                return _Found(download.attempts, _without_handout_files(download.others, bundle))
            entries = _without_handout_files(everything, bundle)
            # A folder that is the only argument is the class, even a class of one. Others are named for someone.
            named = among_others or folder is not top or top.load is not None
            if len(entries) == 1 and entries[0].children:  # a wrapper, as zipping a folder leaves
                folder = entries[0]
                owner = folder if owner is top and not (top.load or among_others) else owner
            elif _is_one_students(entries, bundle, named, any(e.name == _OTTER_EXPORT for e in everything)):
                break
            else:
                return _sections(entries)
    return _Found(plain=[owner])


def _sections(entries: list[Entry]) -> _Found:
    """A folder of a few zips or folders may hold one download for each section."""

    def inside(entry: Entry) -> _Found:
        download: Download | None = None
        with suppress(SubmissionError):
            if entry.children and len(entries) <= _MOST_SECTIONS:
                download = read_download(entry.children(), alone=False)
        return _Found(download.attempts, download.others) if download else _Found(plain=[entry])

    found = _without_imitated_downloads(entries, list(map(inside, entries)), ties=False)
    return _Found(
        [attempt for one in found for attempt in one.attempts],
        [entry for one in found for entry in one.plain],
        {name: text for one in found for name, text in one.for_review.items()},
    )


def _without_imitated_downloads(entries: list[Entry], found: list[_Found], ties: bool) -> list[_Found]:
    """A student names what is in their own folder or zip. So one holds a download only if most beside it do too."""
    if 2 * sum(bool(one.attempts) for one in found) + ties > sum(bool(entry.children) for entry in entries):
        return found

    def as_one_students(entry: Entry, platform: str) -> _Found:
        text = f"It was taken for one student's work, though its files are named as {platform} names them."
        return _Found(plain=[entry], for_review={entry.name: f"{text} If it is a download, grade it on its own."})

    return [
        as_one_students(entry, one.attempts[0].hand_in.platform) if one.attempts else one
        for entry, one in zip(entries, found, strict=True)
    ]


def _without_handout_files(entries: list[Entry], bundle: Bundle) -> list[Entry]:
    """Leave out what came with the handout or the download, and a notebook's own printout."""
    stems = {entry.stem for entry in entries if holds_code(entry)}
    return [
        entry
        for entry in entries
        if entry.name not in (bundle.data_name, *_HANDOUT_FILES)
        and not (entry.stem in stems and entry.name.lower().endswith((".pdf", ".html")))
    ]


def _is_one_students(entries: list[Entry], bundle: Bundle, named: bool, exported: bool) -> bool:
    """One file has answers, and all else supports it."""
    code = [entry for entry in entries if holds_code(entry)]
    if len(entries) == len(code) <= 1:
        return named or any(entry.stem == bundle.name for entry in code)
    supporting = sum(entry.name.lower().endswith(_SUPPORTING) or entry.name == "data" for entry in entries)
    if not 0 < len(code) <= 10 or len(code) + supporting < len(entries):
        return False
    try:
        cells = {entry.name: read_cells(entry.name, entry.read()) for entry in code}
    except SubmissionError:
        return False
    worked = [entry for entry in code if answers_in(cells[entry.name], bundle)]
    modules = {module for entry in worked for module in imports_of(cells[entry.name])}
    mains = [entry for entry in code if not (entry.name.endswith(".py") and (exported or entry.stem in modules))]
    return len([entry for entry in mains if entry in worked or entry.stem != bundle.name]) == 1
