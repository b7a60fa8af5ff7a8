"""Tell, for the paths that a grader names, which files belong to which student."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..bundle.format import Bundle
from ..errors import SubmissionError
from ..runtimes.python.cells import is_code, read_cells
from ..submissions.file_tree import MAX_DEPTH, Entry, from_disk
from ..submissions.main_file import answers_in, imports_of
from ..submissions.people import Person, Submission, told_apart
from .downloads import Attempt, latest, read_download

_OTTER_EXPORT = "__zip_filename__"
_FURNITURE = (_OTTER_EXPORT, "README.md", "requirements.txt", "tests")
_MOST_SECTIONS = 12
_SUPPORTING = (".rds", ".csv", ".png", ".jpg", ".svg", ".md")


def find_submissions(paths: Sequence[Path], bundle: Bundle, ignore: Sequence[Path] = ()) -> list[Submission]:
    """A folder or zip is a class, with one entry a student, unless it plainly is one student's work."""
    distinct = {path.resolve(): path for path in paths}.values()
    for path in distinct:
        if not path.exists():
            raise SubmissionError(f"{path} does not exist.")
    tops = {path: from_disk(path) for path in distinct}
    attempts, others = read_download(list(tops.values()), alone=True)  # a shell may have listed a download's files
    plain = set(map(id, others))
    found: list[tuple[str, str, Entry]] = []
    for path, top in tops.items():
        if id(top) in plain:
            ours = {other.name for other in ignore if other.resolve().parent == path.resolve()}
            downloaded, entries = _students(top, bundle, ours, len(distinct) > 1)
            attempts += downloaded
            found += [(e.stem, str(path) if e.name == path.name else f"{path}/{e.name}", e) for e in entries]
    if not found and not attempts:
        raise SubmissionError(f"There is no submission in {', '.join(map(str, paths))}.")
    # Two students are never merged: a shared name gives way to the file's name, and that to its path.
    stems, files = Counter(name for name, _, _ in found), Counter(entry.name for _, _, entry in found)
    taken: Counter[str] = Counter()
    submissions = latest(attempts)
    for name, place, entry in found:
        name = name if stems[name] == 1 else entry.name if files[entry.name] == 1 else place
        taken[name] += 1
        name = name if taken[name] == 1 else f"{name} ({taken[name]})"
        submissions.append(Submission(name, entry, (Person(name),), key=name))
    return told_apart(submissions)


def _students(top: Entry, bundle: Bundle, ours: set[str], among_others: bool) -> tuple[list[Attempt], list[Entry]]:
    """What a platform has named, and the entries that are named for their students."""
    owner = folder = top
    with suppress(SubmissionError):  # it gets a row, and reading it again there names the cause
        for _ in range(MAX_DEPTH):
            if not folder.children:
                break
            everything = [entry for entry in folder.children() if folder is not top or entry.name not in ours]
            attempts, others = read_download(everything, alone=not among_others or "submissions" in top.name)
            entries = _without_furniture(others, bundle)
            if attempts:
                return attempts, entries
            # A folder that is the only argument is the class, even a class of one. Others are named for someone.
            named = among_others or folder is not top or top.load is not None
            if len(entries) == 1 and entries[0].children:  # a wrapper, as zipping a folder leaves
                folder = entries[0]
                owner = folder if owner is top and not (top.load or among_others) else owner
            elif _is_one_students(entries, bundle, named, any(e.name == _OTTER_EXPORT for e in everything)):
                break
            else:
                return _downloads_among(entries)
    return [], [owner]


def _downloads_among(entries: list[Entry]) -> tuple[list[Attempt], list[Entry]]:
    """A folder of a few zips or folders may hold one download for each section."""
    attempts, plain = [], []
    for entry in entries:
        inside: list[Attempt] = []
        with suppress(SubmissionError):
            if entry.children and len(entries) <= _MOST_SECTIONS:
                inside, others = read_download(entry.children(), alone=False)
        attempts += inside
        plain += others if inside else [entry]
    return attempts, plain


def _without_furniture(entries: list[Entry], bundle: Bundle) -> list[Entry]:
    """Leave out what came with the handout or the download, and a notebook's own printout."""
    stems = {entry.stem for entry in entries if entry.load and is_code(entry.name)}
    return [
        entry
        for entry in entries
        if entry.name not in (bundle.data_name, *_FURNITURE)
        and not (entry.stem in stems and entry.name.lower().endswith((".pdf", ".html")))
    ]


def _is_one_students(entries: list[Entry], bundle: Bundle, named: bool, exported: bool) -> bool:
    """One file has answers, and all else supports it."""
    code = [entry for entry in entries if entry.load and is_code(entry.name)]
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
