"""See folders and zip archives, however nested, as one kind of tree with bounded size."""

import io
import os
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath

from ..errors import SubmissionError
from ..sandbox.jobs import MB

MAX_FILE = 100 * MB
MAX_TOTAL = 200 * MB
MAX_FILES = 2_000
MAX_DEPTH = 16
MAX_ARCHIVES = 3

_CLUTTER = {"__macosx", "__pycache__", "__init__.py", "thumbs.db", "desktop.ini", "venv", "site-packages"}
_UTF8_FLAG = 0x800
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


def folder_of(name: str, entries: Iterable[Entry]) -> Entry:
    return Entry(name, children=partial(list, tuple(entries)))


def from_disk(path: Path) -> Entry:
    name = os.fsencode(Path(os.path.abspath(path)).name).decode(errors="replace")
    if path.is_dir():
        return Entry(name, children=partial(_listing, path))
    status = path.stat()
    children = _Archive(name, path, status.st_mtime_ns).entries if name.lower().endswith(".zip") else None
    return Entry(name, status.st_size, path.read_bytes, children)


def _listing(folder: Path) -> list[Entry]:
    try:
        paths = sorted(path for path in folder.iterdir() if not _is_clutter(path.name))
    except OSError as error:
        raise SubmissionError(f"{folder.name} cannot be read: {error.strerror}.") from error
    return [
        Entry(path.name, load=partial(_refuse_link, path.name))
        if path.is_symlink() or not (path.is_dir() or path.is_file())
        else from_disk(path)
        for path in paths
    ]


def _refuse_link(name: str) -> bytes:
    """Unpacking a student's archive can plant a link to the solution."""
    raise SubmissionError(f"{name} is a link or a device, not a file.")


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


@dataclass(frozen=True)
class _Archive:
    """Where an archive is, not the open file, so that each worker opens it for itself."""

    name: str
    source: "Path | _Member"
    modified: int = 0

    def entries(self) -> list[Entry]:
        members = []
        for index, info in enumerate(_opened(self, os.getpid()).infolist()):
            parts = [part for part in _name(info).replace("\\", "/").split("/") if part not in ("", ".", "..")]
            if parts and not any(map(_is_clutter, parts)):
                member = _Member(self, index, info.file_size)
                members.append(([*parts, ""] if info.is_dir() else parts, member))  # an empty folder is a student too
        return _entries(members)


@dataclass(frozen=True)
class _Member:
    archive: _Archive
    index: int
    size: int

    def __call__(self) -> bytes:
        archive = _opened(self.archive, os.getpid())
        with archive.open(archive.infolist()[self.index]) as member:
            return member.read(self.size)  # unpacks no more than the archive declares


@lru_cache(8 + 2 * (os.cpu_count() or 1))
def _opened(archive: _Archive, process: int) -> zipfile.ZipFile:
    """A forked process must not share its parent's position in the file."""
    name, source = archive.name, archive.source
    try:
        return zipfile.ZipFile(
            source if isinstance(source, Path) else io.BytesIO(Entry(name, source.size, source).read())
        )
    except _ZIP_ERRORS as error:
        raise SubmissionError(f"{name} is not a whole zip archive.") from error


def _name(info: zipfile.ZipInfo) -> str:
    """Many programs write names in UTF-8 without setting the flag that says so."""
    with suppress(UnicodeError):
        return info.filename if info.flag_bits & _UTF8_FLAG else info.filename.encode("cp437").decode()
    return info.filename


def _entries(members: list[tuple[list[str], _Member]]) -> list[Entry]:
    folders, entries = defaultdict(list), []
    for (name, *rest), member in members:
        if rest:
            folders[name].append((rest, member))
        elif name:
            children = _Archive(name, member).entries if name.lower().endswith(".zip") else None
            entries.append(Entry(name, member.size, member, children))
    entries[:0] = [Entry(name, children=partial(_entries, inside)) for name, inside in folders.items()]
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
