"""Write files so that a reader, or a later command, finds each one whole or not at all."""

import errno
import hashlib
import io
import json
import threading
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{threading.get_native_id()}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content)


def digest(content: str | bytes) -> str:
    return hashlib.sha256(content.encode(errors="replace") if isinstance(content, str) else content).hexdigest()


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same archive. Scripts are marked executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name, (2020, 1, 1, 0, 0, 0))
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


class OutputFolder:
    """A folder in which a command replaces only what it wrote itself. Names are relative, with forward slashes."""

    def __init__(self, path: Path, written: dict[str, list[str]], save: Callable[[dict[str, list[str]]], None]) -> None:
        """`written` has the digests that each of our files may have, and `save` keeps them for the next command."""
        self.path, self.written, self._save = path, written, save

    @classmethod
    def with_manifest(cls, path: Path) -> "OutputFolder":
        """One that keeps the digests in a hidden file of its own."""
        manifest, written = path / ".autograder-files.json", {}
        with suppress(FileNotFoundError, NotADirectoryError, ValueError):
            written = json.loads(manifest.read_bytes())
        return cls(path, written, lambda written: write_atomically(manifest, json.dumps(written).encode()))

    def foreign(self, names: Iterable[str]) -> list[Path]:
        """The files of these names that somebody else put here."""
        ours = {name.casefold() for name in self.written}  # some file systems ignore case
        return [self.path / name for name in names if name.casefold() not in ours and (self.path / name).exists()]

    def refuse_foreign(self, names: Iterable[str]) -> None:
        if found := self.foreign(names):
            listed = ", ".join(map(str, found[:3])) + f" and {len(found) - 3} more" * (len(found) > 3)
            raise FileExistsError(
                errno.EEXIST,
                f"This command would overwrite {listed}, which it did not write. "
                f"Move {'it' if len(found) == 1 else 'them'} away, or give --out another folder",
            )

    def adopt(self, names: Iterable[str]) -> None:
        """Take these files as ours, as they are now."""
        for path in filter(Path.is_file, self.foreign(names)):
            self.written[path.relative_to(self.path).as_posix()] = [_short_digest(path.read_bytes())]

    def write(self, files: Mapping[str, bytes]) -> dict[Path, Path]:
        """A file of ours that has been edited since is renamed first. Returns the new path of each such file."""
        self.refuse_foreign(files)
        kept = {}
        for name, content in files.items():
            path, found = self.path / name, self._found(name)
            if found - set(self.written.get(name, ())):
                names = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
                kept[path], found = path.rename(next(other for other in names if not other.exists())), set()
            # Until the new file is in place, a kill may leave either.
            self.written[name] = sorted({*found, _short_digest(content)})
        self._save(self.written)
        for name, content in files.items():
            write_atomically(self.path / name, content)
        return kept

    def remove(self, names: Iterable[str]) -> None:
        """Delete those that are ours and have not been edited."""
        for name in [name for name in names if name in self.written]:
            if self._found(name) <= set(self.written.pop(name)):
                (self.path / name).unlink(missing_ok=True)
        self._save(self.written)

    def _found(self, name: str) -> set[str]:
        path = self.path / name
        return {_short_digest(path.read_bytes())} if path.exists() else set()


def _short_digest(content: bytes) -> str:
    return digest(content)[:16]
