"""Choose, among one student's files, the one that is their work."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from ..answers.near_names import near_name
from ..bundle.format import Bundle
from ..bundle.my_data import ARCHIVE
from ..bundle.variants import ID, MODULE
from ..errors import SubmissionError
from ..runtimes.reading import MERGE_CONFLICT, is_code, read_document
from ..sandbox.jobs import Cell, code_of, language_of
from ..sandbox.runtime import runtime_named
from .file_tree import Entry, walk

_KINDS = {
    ".pdf": "a PDF",
    ".html": "a web page",
    ".docx": "a Word document",
    ".rar": "a RAR archive",
    ".7z": "a 7-Zip archive",
}


@dataclass(frozen=True)
class Work:
    file: str
    document: tuple[Cell, ...]
    """The code and the prose, as the student wrote them."""
    cells: tuple[Cell, ...]
    """The code to run."""
    beside: Mapping[str, bytes]
    doubts: tuple[str, ...]
    """What the staff should know about this choice."""


def choose_work(entry: Entry, bundle: Bundle) -> Work:
    ours = (MODULE, PurePosixPath(ARCHIVE).name) if bundle.variants else ()
    files = {path: file for path, file in walk(entry).items() if path.name not in ours}
    documents: dict[PurePosixPath, tuple[Cell, ...]] = {}
    failures = []
    for path, file in files.items():
        if holds_code(file) and not _is_public_check(path, files):
            try:
                if (content := file.read()) not in bundle.other_files.values():  # such as a helper of the handout
                    documents[path] = read_document(path.name, content)
            except SubmissionError as error:
                failures.append(error)
    programs = {path: code_of(cells) for path, cells in documents.items()}
    answered = {path: answers_in(cells, bundle) for path, cells in programs.items()}
    if failures and not any(answered.values()):
        raise failures[0]
    if not programs:
        found = [f"{path.name} is {_KINDS.get(path.suffix.lower(), 'neither')}" for path in list(files)[:3]]
        raise SubmissionError(f"No notebook or script was handed in: {', '.join(found) or 'it is empty'}.")
    helpers = {
        module for path, cells in programs.items() if answered[path] for module in imports_of(cells) - {path.stem}
    }
    mains = [path for path in programs if not (path.suffix.lower() in (".py", ".r") and path.stem in helpers)] or list(
        programs
    )
    chosen = max(mains, key=lambda p: (answered[p], ".ipynb" in p.name.lower(), p.stem == bundle.name, -len(p.parts)))

    doubts = [str(error) for error in failures[:3]]
    copies = [path for path in mains if path.stem == chosen.stem and programs[path] == programs[chosen]]
    if rivals := [str(path) for path in mains if answered[path] and path not in copies]:
        others = ", ".join(rivals[:3]) + f" and {len(rivals) - 3} more" * (len(rivals) > 3)
        doubts.append(f"{chosen} was marked, and not {others}, with answers too. Is all of it one student's?")
    if not any(answered.values()):
        untouched = any({*bundle.names} & {*runtime_named(c.language).stub.findall(c.source)} for c in programs[chosen])
        doubts.append("It is the untouched handout." if untouched else "It has none of this assignment's variables.")
    elif (data := _other_data(programs[chosen], bundle)) and answered[chosen] < len(bundle.names) / 2:
        doubts.append(f"It reads {data} and has few of this assignment's variables: is it another assignment's?")
    doubts += _damage(chosen.name, programs[chosen])
    names = (*bundle.names, ID) if bundle.variants else bundle.names
    cells = tuple(_with_harmless_stubs(cell, names) for cell in programs[chosen])
    return Work(str(chosen), documents[chosen], cells, _beside(chosen, files), tuple(doubts))


def holds_code(entry: Entry) -> bool:
    """By its name or, for a file that may be a notebook under another name, by its content."""
    if entry.load and not is_code(entry.name) and PurePosixPath(entry.name).suffix.lower() in ("", ".json", ".txt"):
        with suppress(SubmissionError):
            return is_code(entry.name, entry.read())
    return bool(entry.load) and is_code(entry.name)


def _damage(name: str, cells: tuple[Cell, ...]) -> list[str]:
    found = []
    if any(MERGE_CONFLICT.search(cell.source) for cell in cells):
        found.append(f"{name} holds the markers of a Git merge conflict (`<<<<<<<`). Both versions were run.")
    if any("\ufffd" in re.sub("#.*", "", cell.source) for cell in cells):
        found.append(f"{name} is not UTF-8 and declares no encoding, so some letters in its code could not be read.")
    return found


def _with_harmless_stubs(cell: Cell, names: tuple[str, ...]) -> Cell:
    """A student who answers in a cell of their own, above the stub, may never have run the stub."""
    runtime = runtime_named(cell.language)
    if not runtime.harmless_stub:
        return cell
    harmless = {name: runtime.harmless_stub.replace("{name}", name) for name in names}
    return replace(cell, source=runtime.stub.sub(lambda stub: harmless.get(stub[1], stub[0]), cell.source))


def answers_in(cells: tuple[Cell, ...], bundle: Bundle) -> int:
    """How many of the assignment's variables the code mentions, apart from the handout's stubs and its other cells."""
    own = (cell for cell in cells if cell.source.strip() not in bundle.handout)
    return len(set().union(*map(names_in, own)).intersection(bundle.names))


def names_in(cell: Cell) -> set[str]:
    runtime = runtime_named(cell.language)
    return runtime.mentions(runtime.stub.sub("", cell.source))


def imports_of(cells: tuple[Cell, ...]) -> set[str]:
    return runtime_named(language_of(cells)).imports("\n".join(cell.source for cell in cells))


def _is_public_check(path: PurePosixPath, files: Mapping[PurePosixPath, Entry]) -> bool:
    """The handout's `tests` folder names every variable, and is nobody's work."""
    return path.suffix.lower() in (".py", ".r") and "tests" in path.parts[:-1] and len(files) > 1


def _other_data(cells: tuple[Cell, ...], bundle: Bundle) -> str | None:
    named = [name for cell in cells for name in re.findall(r"\b\w{1,80}\.(?:rds|csv)\b", cell.source)]
    return named[0] if named and not near_name(bundle.data_name, named) else None


def _beside(chosen: PurePosixPath, files: Mapping[PurePosixPath, Entry]) -> dict[str, bytes]:
    """The student's other files."""
    beside = {}
    for path, file in files.items():
        usable = (
            all(len(part.encode()) < 250 and not {*part} & {*":\\\0"} for part in path.parts) and len(str(path)) < 1000
        )
        if path != chosen and path.is_relative_to(chosen.parent) and usable:
            with suppress(SubmissionError):
                beside[str(path.relative_to(chosen.parent))] = file.read()
    return beside
