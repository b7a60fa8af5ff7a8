"""`class.sqlite3`: all that a results folder remembers, in one file that a kill leaves whole.

Each operation opens a connection of its own, so a store can be shared by threads and by forked workers.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ..errors import AutograderError
from ..files import OutputFolder, digest

NAME = "class.sqlite3"
FORMAT = 1
_APPLICATION = 0x52454752
_TABLES = (
    "state (name TEXT PRIMARY KEY, json BLOB NOT NULL)",
    "files (digest TEXT PRIMARY KEY, content BLOB NOT NULL)",
    "log (id INTEGER PRIMARY KEY, action INTEGER, time TEXT, who TEXT, key TEXT, answer TEXT, json BLOB)",
    # These two are caches, which only the release that wrote them reads.
    "grades (basis TEXT PRIMARY KEY, base TEXT, reusable INTEGER, member BLOB, brief BLOB, whole BLOB)",
    "results (key TEXT PRIMARY KEY, basis TEXT, result BLOB)",
)

Stored = TypeVar("Stored")


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / NAME

    def create(self) -> None:
        """Unless it is there already."""
        with self.writing() as database:
            if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                for table in _TABLES:
                    database.execute(f"CREATE TABLE {table}")
                database.execute(f"PRAGMA application_id = {_APPLICATION}")
                database.execute(f"PRAGMA user_version = {FORMAT}")
        self.is_ready()

    def is_ready(self) -> bool:
        """False if no command has made it yet. A file that this release must not use is refused."""
        if not self.path.exists():
            return False
        query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ((application, version, tables),) = self.rows(query)
        if tables and application != _APPLICATION:
            raise AutograderError(f"{self.path} is another program's file. Give --out another folder.")
        if version > FORMAT:
            raise AutograderError(
                f"{self.path} has format {version}, from a later release. Upgrade regression-autograder."
            )
        return bool(tables)

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction: all of it is stored, or none."""
        with self._connection() as database:
            database.execute("BEGIN IMMEDIATE")
            yield database
            database.execute("COMMIT")

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=60, isolation_level=None)) as database:
                yield database
        except sqlite3.DatabaseError as error:
            cause = "No space left on device" if "disk is full" in str(error) else f"The class's store failed: {error}"
            raise OSError(0, cause, str(self.path)) from error

    def rows(self, query: str, *parameters: object) -> list[Any]:
        with self._connection() as database:
            return database.execute(query, parameters).fetchall()

    def get(self, name: str, kind: type[Stored], default: Stored) -> Stored:
        found = self.rows("SELECT json FROM state WHERE name = ?", name)
        return msgspec.json.decode(found[0][0], type=kind) if found else default

    def get_together(self, **kinds: Any) -> list[Any]:
        """Several values as one command left them, even while another is at work."""
        found = dict(self.rows(f"SELECT * FROM state WHERE name IN ({', '.join('?' * len(kinds))})", *kinds))
        return [msgspec.json.decode(found[name], type=kind) for name, kind in kinds.items()]

    def put(self, **values: object) -> None:
        with self.writing() as database:
            encoded = [(name, msgspec.json.encode(value)) for name, value in values.items()]
            database.executemany("REPLACE INTO state VALUES (?, ?)", encoded)

    def add_files(self, contents: list[bytes]) -> None:
        with self.writing() as database:
            rows = ((digest(content), content) for content in contents)
            database.executemany("INSERT OR IGNORE INTO files VALUES (?, ?)", rows)

    def file(self, file_digest: str) -> bytes:
        if not (found := self.rows("SELECT content FROM files WHERE digest = ?", file_digest)):
            raise OSError(0, "A file is missing from the class's store", str(self.path))
        return found[0][0]

    def keep_only(self, table: str, column: str, wanted: set[str]) -> None:
        with self.writing() as database:
            unwanted = [row for row in database.execute(f"SELECT {column} FROM {table}") if row[0] not in wanted]
            database.executemany(f"DELETE FROM {table} WHERE {column} = ?", unwanted)

    def output(self) -> OutputFolder:
        written = self.get("written", dict[str, list[str]], {})
        return OutputFolder(self.folder, written, lambda written: self.put(written=written))
