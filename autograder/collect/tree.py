"""See folders and zip archives, however nested, as one kind of tree with bounded size."""

import io
import os
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ..errors import SubmissionError
from ..run.records import MB

MAX_FILE = 100 * MB
MAX_TOTAL = 200 * MB
MAX_FILES = 2_000
MAX_DEPTH = 16
MAX_ARCHIVES = 3

_CLUTTER = {"__macosx", "__pycache__", "__init__.py", "thumbs.db", "desktop.ini", "venv", "site-packages"}
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError)


@dataclass(frozen=True)
class Entry:
    """A file, which has `load`, or a folder, which has `children`. An archive has both."""

    name: str
    size: int = 0
    load: Callable[[], bytes] | None = None
    children: Callable[[], list["Entry"]] | None = None

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem if self.load else self.name

    def read(self) -> bytes:
        assert self.load
        if self.size > MAX_FILE:
            raise SubmissionError(f"{self.name} is larger than the limit of {MAX_FILE // MB} MB.")
        try:
            return self.load()
        except _ZIP_ERRORS as error:
            raise SubmissionError(f"{self.name} cannot be read: {error}") from error


def from_disk(path: Path) -> Entry:
    name = os.fsencode(Path(os.path.abspath(path)).name).decode(errors="replace")
    if path.is_dir():
        return Entry(name, children=lambda: _listing(path))
    children = (lambda: _archive(name, path)) if name.lower().endswith(".zip") else None
    return Entry(name, path.stat().st_size, path.read_bytes, children)


def _listing(folder: Path) -> list[Entry]:
    try:
        paths = sorted(path for path in folder.iterdir() if not _is_clutter(path.name))
    except OSError as error:
        raise SubmissionError(f"{folder.name} cannot be read: {error.strerror}.") from error
    return [
        _link(path.name) if path.is_symlink() or not (path.is_dir() or path.is_file()) else from_disk(path)
        for path in paths
    ]


def _link(name: str) -> Entry:
    def refuse() -> bytes:  # unpacking a student's archive can plant a link to the solution
        raise SubmissionError(f"{name} is a link or a device, not a file.")

    return Entry(name, load=refuse)


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def _archive(name: str, source: Path | io.BytesIO) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(source)
    except _ZIP_ERRORS as error:
        raise SubmissionError(f"{name} is not a whole zip archive.") from error
    members = []
    for info in archive.infolist():
        parts = [part for part in info.filename.replace("\\", "/").split("/") if part not in ("", ".", "..")]
        if parts and not any(map(_is_clutter, parts)):
            members.append(([*parts, ""] if info.is_dir() else parts, info))  # an empty folder is a student too
    return _members(archive, members)


def _members(archive: zipfile.ZipFile, members: list[tuple[list[str], zipfile.ZipInfo]]) -> list[Entry]:
    folders = defaultdict(list)
    for parts, info in members:
        if len(parts) > 1:
            folders[parts[0]].append((parts[1:], info))

    def folder(name: str) -> Entry:
        return Entry(name, children=lambda: _members(archive, folders[name]))

    def file(name: str, info: zipfile.ZipInfo) -> Entry:
        def load() -> bytes:
            with archive.open(info) as member:
                return member.read(info.file_size)  # unpacks no more than the archive declares

        entry = Entry(name, info.file_size, load)
        if name.lower().endswith(".zip"):
            return Entry(name, entry.size, load, lambda: _archive(name, io.BytesIO(entry.read())))
        return entry

    entries = [*map(folder, folders), *(file(parts[0], info) for parts, info in members if parts[0] and not parts[1:])]
    return sorted(entries, key=lambda entry: entry.name)


def walk(entry: Entry) -> dict[PurePosixPath, Entry]:
    """Every file of one submission, by its path inside it."""
    files = {}
    total = 0
    for count, (path, found) in enumerate(_walk(entry, PurePosixPath(), 0)):
        total += found.size
        if count > MAX_FILES or total > MAX_TOTAL:
            raise SubmissionError(f"It holds more than the limit of {MAX_FILES:,} files or {MAX_TOTAL // MB} MB.")
        if not found.children:
            files[path if path.name else PurePosixPath(found.name)] = found
    return files


def _walk(entry: Entry, path: PurePosixPath, archives: int) -> Iterator[tuple[PurePosixPath, Entry]]:
    yield path, entry
    if entry.children:
        archives += entry.load is not None
        if len(path.parts) > MAX_DEPTH or archives > MAX_ARCHIVES:
            raise SubmissionError(f"It is nested past the limit of {MAX_DEPTH} folders or {MAX_ARCHIVES} archives.")
        try:
            children = entry.children()
        except SubmissionError:
            if not path.name:
                raise
            yield (path, Entry(entry.name, load=entry.load or bytes))  # a broken zip must not hide the work beside it
            return
        for child in children:
            yield from _walk(child, path / child.name, archives)
