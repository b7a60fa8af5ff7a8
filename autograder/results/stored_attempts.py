"""Every attempt that was handed in, with its files, so that the class can be graded again without its downloads."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from ..errors import SubmissionError
from ..files import digest
from ..lms.attempts import Attempt, HandIn
from ..sandbox.jobs import MB
from ..submissions.file_tree import Entry, walk
from .store import Store

_BATCH = 16 * MB
"""Files are stored in transactions of this size, so that the marking screen never waits long."""


class StoredFile(Struct, frozen=True, omit_defaults=True):
    path: str
    size: int
    digest: str = ""
    error: str = ""
    """Why it could not be read."""


class StoredAttempt(Struct, frozen=True, omit_defaults=True):
    hand_in: HandIn
    name: str
    files: tuple[StoredFile, ...] = ()
    error: str = ""
    """Why its files could not be listed."""
    command: int = 0
    """Which command last found it, as an index into the class's sources."""
    in_gradebook: bool = False
    """True once a gradebook has been given with it or after it, so that the times in it can be this attempt's."""

    @property
    def work(self) -> str:
        """A digest of its files."""
        return digest(msgspec.json.encode([self.files, self.error]))[:32]

    def opened(self, store: Store) -> Attempt:
        return Attempt(self.hand_in, Entry(self.name, children=partial(self._entries, store)))

    def _entries(self, store: Store) -> list[Entry]:
        if self.error:
            raise SubmissionError(self.error)
        return [Entry(file.path, file.size, partial(_read, file, store)) for file in self.files]


def _read(file: StoredFile, store: Store) -> bytes:
    if file.error:
        raise SubmissionError(file.error)
    return store.file(file.digest)


def store_attempts(attempts: Sequence[Attempt], store: Store, command: int) -> list[StoredAttempt]:
    """Copy their files into the store. What cannot be read is stored as its cause."""
    stored, batch, size = [], [], 0
    for attempt in attempts:
        files, error = [], ""
        try:
            listing = walk(attempt.entry)
        except SubmissionError as cause:
            listing, error = {}, str(cause)
        for path, file in listing.items():
            try:
                batch.append(file.read())
                files.append(StoredFile(str(path), file.size, digest(batch[-1])))
            except SubmissionError as cause:
                files.append(StoredFile(str(path), file.size, error=str(cause)))
            if (size := size + file.size) > _BATCH:
                store.add_files(batch)
                batch, size = [], 0
        stored.append(StoredAttempt(attempt.hand_in, attempt.entry.name, tuple(files), error, command))
    store.add_files(batch)
    return stored


def merged(
    earlier: Sequence[StoredAttempt], found: Sequence[StoredAttempt], sources: Sequence[list[str]]
) -> list[StoredAttempt]:
    """Oldest first. `sources` has the paths that each command named, and this command is the last.

    An attempt that is found again keeps its place, so repeating the first command does not undo a later hand-in. It
    moves to the end only if it now lies where its successor lay, which means that someone has put it back.
    """
    here = {Path(path) for path in sources[-1]}
    same_place = [bool(here.intersection(map(Path, paths))) for paths in sources]
    newest = {attempt.hand_in: attempt for attempt in earlier}
    attempts = {(attempt.hand_in, attempt.work): attempt for attempt in earlier}
    for attempt in found:
        identity, successor = (attempt.hand_in, attempt.work), newest.get(attempt.hand_in)
        if successor and successor.work != attempt.work and same_place[successor.command]:
            attempts.pop(identity, None)
        attempts[identity] = structs.replace(attempts.get(identity, attempt), command=attempt.command)
    return list(attempts.values())
