"""Write a build's files, and take away those of the last build that it no longer has."""

import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ..bundle.format import Bundle, read_bundle
from ..errors import AssignmentError
from ..files import OutputFolder

BUNDLE = "autograder.zip"


def last_build(out: Path) -> Bundle | None:
    with suppress(AssignmentError):
        return read_bundle(out / BUNDLE)
    return None


def write_build(out: Path, files: Mapping[str, bytes]) -> list[str]:
    """Returns a notice for each file that had been edited, and is kept under another name."""
    folder = OutputFolder.with_manifest(out)
    if not folder.written and last_build(out):
        _adopt_unlisted_build(folder, files)
    kept = folder.write(files)
    folder.remove([name for name in folder.written if name not in files])
    return [f"{old} differs from what the last build wrote, and is kept as {new.name}." for old, new in kept.items()]


def _adopt_unlisted_build(folder: OutputFolder, files: Mapping[str, bytes]) -> None:
    """The first release kept no list of its files, but its student.zip has most of them as they were written."""
    originals = {"solution.ipynb": files.get("solution.ipynb")}
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(folder.path / "student.zip") as archive:
        if "tests/checks.zip" in archive.namelist():
            originals |= {f"student/{name}": archive.read(name) for name in archive.namelist() if ".." not in name}
            folder.adopt(["student.zip"])
    folder.adopt([BUNDLE])
    for name, content in originals.items():
        if (path := folder.path / name).is_file() and path.read_bytes() == content:
            folder.adopt([name])
        folder.written.setdefault(name, [])  # ours, but edited
