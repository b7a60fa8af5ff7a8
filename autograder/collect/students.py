"""Tell, for the paths that a grader names, which files belong to which student."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..bundle import Bundle
from ..errors import SubmissionError
from .cells import is_code, read_cells
from .tree import MAX_DEPTH, Entry, from_disk
from .work import answers_in, imports_of

_OTTER_EXPORT = "__zip_filename__"
_SUPPORTING = (".rds", ".csv", ".png", ".jpg", ".svg", ".md", "requirements.txt")


@dataclass(frozen=True)
class Submission:
    student: str
    entry: Entry


def find_submissions(paths: Sequence[Path], bundle: Bundle, ignore: Sequence[Path] = ()) -> list[Submission]:
    """A folder or zip is a class, with one entry a student, unless it plainly is one student's work."""
    found: list[tuple[str, str, Entry]] = []
    for path in {path.resolve(): path for path in paths}.values():
        if not path.exists():
            raise SubmissionError(f"{path} does not exist.")
        ours = {other.name for other in ignore if other.resolve().parent == path.resolve()}
        for name, entry in _students(from_disk(path), bundle, ours):
            found.append((name, str(path) if entry.name == path.name else f"{path}/{entry.name}", entry))
    if not found:
        raise SubmissionError(f"There is no submission in {', '.join(map(str, paths))}.")
    # Two students are never merged: a shared name gives way to the file's name, and that to its path.
    stems, files = Counter(name for name, _, _ in found), Counter(entry.name for _, _, entry in found)
    taken: Counter[str] = Counter()
    submissions = []
    for name, place, entry in found:
        name = name if stems[name] == 1 else entry.name if files[entry.name] == 1 else place
        taken[name] += 1
        submissions.append(Submission(name if taken[name] == 1 else f"{name} ({taken[name]})", entry))
    return sorted(submissions, key=lambda submission: submission.student)


def _students(top: Entry, bundle: Bundle, ours: set[str]) -> list[tuple[str, Entry]]:
    owner = folder = top
    try:
        for _ in range(MAX_DEPTH):
            if not folder.children:
                break
            entries = [entry for entry in folder.children() if folder is not top or entry.name not in ours]
            if len(entries) == 1 and entries[0].children:  # a wrapper, as zipping a folder leaves
                folder = entries[0]
                owner = folder if owner is top and not top.load else owner
            elif _is_one_students(entries, bundle, alone_counts=folder is not top or top.load is not None):
                break
            else:
                return [(entry.stem, entry) for entry in entries if not _is_furniture(entry, bundle)]
    except SubmissionError:
        pass  # it gets a row, and reading it again there names the cause
    return [(owner.stem, owner)]


def _is_furniture(entry: Entry, bundle: Bundle) -> bool:
    return entry.name in (bundle.data_name, "requirements.txt", "README.md")


def _is_one_students(entries: list[Entry], bundle: Bundle, alone_counts: bool) -> bool:
    """One file has answers, and all else supports it."""
    if any(entry.name == _OTTER_EXPORT for entry in entries):
        return True
    code = [entry for entry in entries if entry.load and is_code(entry.name)]
    rest = [entry for entry in entries if entry not in code] if len(code) <= 10 else entries
    if not code or not all(e.name.lower().endswith(_SUPPORTING) or e.name in ("tests", "data") for e in rest):
        return False
    if len(entries) == 1:
        return alone_counts or code[0].stem == bundle.name
    try:
        cells = {entry.name: read_cells(entry.name, entry.read()) for entry in code}
    except SubmissionError:
        return False
    worked = [entry for entry in code if answers_in(cells[entry.name], bundle)]
    modules = {module for entry in worked for module in imports_of(cells[entry.name])}
    others = [entry for entry in code if entry not in worked]
    return len(worked) == 1 and all(entry.stem in {bundle.name, *modules} for entry in others)
