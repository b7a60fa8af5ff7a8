"""Find the files that a handout uses: its main data, further data, pictures and helper modules."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from ..errors import AssignmentError
from ..key.load import Key, place_of
from ..runtimes.python import RUNTIME
from ..sandbox.jobs import MB
from .data.data_source import clean_name, without_comments
from .handout import Handout
from .solution_markers import refuse_solution_markers
from .source_locations import SourceLocations
from .sources import PACKAGE_LISTS, Sources, is_plain, read_text

MAX_SIZE = 50 * MB
"""Of these files, and of all variants. Students download them, and some hand their whole folder in."""
_PICTURE = re.compile(r"""!\[[^\]]*\]\(\s*(?:<([^>]+)>|([^)\s]+))|<img\b[^>]*\bsrc=["']([^"']+)""")
_CODE = (".py", ".r")


def main_data(sources: Sources, handout: Handout, key: Key) -> Path:
    """What the key calls `data`: of several files the simulator, or else the first that the handout names."""
    files = sorted(sources.data, key=lambda path: not is_plain(path))  # a workbook may lie beside its clean copy
    if simulators := [path for path in files if path.suffix == ".py"]:
        return simulators[0]
    named = {
        path: found.start()
        for path in files
        if (found := names_file(handout.text, clean_name(path)) or names_file(handout.text, path.name))
    }
    unnamed = [path for path in files if path not in named]
    if key.raw_file:
        choice = unnamed or [path for path in files if path.name == key.raw_file] or list(named)[:1]
    elif named:
        further = [given.file for given in key.data_files]
        choice = [min(named, key=lambda path: (path.name in further, named[path]))]
    else:
        choice = list(filter(is_plain, files)) or files
    if len(choice) > 1:
        raise AssignmentError(
            f"{sources.folder} has several data files that the handout does not name "
            f"({', '.join(path.name for path in choice)}). Name those that students need, or keep only one."
        )
    return choice[0]


def other_files(sources: Sources, handout: Handout, key: Key, main: Path, main_name: str) -> dict[str, bytes]:
    """All that is handed out as it is, by path. `main_name` is that of the main data's clean copy."""
    if main.suffix == ".py" and (sources.folder / main_name).exists():
        raise AssignmentError(f"{sources.folder} has several sources of data ({main_name}, {main.name}). Keep one.")
    withheld = {main.name, main_name} - {key.raw_file}
    files = used_files(sources, handout, withheld)
    needed = {given.file: given.name for given in key.data_files if key.raw_file or given.file not in withheld}
    for file, name in (needed | ({key.raw_file: "raw_file"} if key.raw_file else {})).items():
        if file not in files:
            cause = "the handout does not name it" if (sources.folder / file).exists() else "the folder has none"
            raise AssignmentError(f"{place_of(name, read_text(sources.key))}: the key needs {file}, but {cause}.")
    if (size := sum(map(len, files.values()))) > MAX_SIZE:
        largest = max(files, key=lambda name: len(files[name]))
        raise AssignmentError(
            f"The files that the handout uses take {size // MB} MB, past the limit of {MAX_SIZE // MB} MB. "
            f"The largest is {largest}."
        )
    return files


def used_files(sources: Sources, handout: Handout, withheld: Collection[str] = ()) -> dict[str, bytes]:
    """The files that the handout names or imports, and those that such a helper does in turn, by their paths."""
    folder = sources.folder
    present = {path.relative_to(folder).as_posix(): path for path in _files_in(folder)}
    secret = {name for name in present if _is_for_staff(name) or name in withheld}
    written = _saving_lines("\n".join([handout.code, *map(read_text, sources.solutions.values())]))
    secret |= {name for name in present if names_file(written, name) and name not in pictures_in(handout.text)}
    found: dict[str, bytes] = {}
    waiting = [(handout.text, handout.code)]
    while waiting:
        text, code = waiting.pop()
        modules = RUNTIME.imports(code)
        for name, path in present.items():
            imported = path.suffix == ".py" and PurePosixPath(name).parts[0].removesuffix(".py") in modules
            if name in found or name in secret or not (imported or names_file(text, name)):
                continue
            found[name] = path.read_bytes()
            if path.suffix.lower() in _CODE:
                helper = without_comments(read_text(path))
                _refuse_solutions(path, helper, handout)
                waiting.append((helper, helper))
    for link in pictures_in(handout.text):
        if link not in found:
            raise AssignmentError(
                f"{handout.places.of(re.escape(link.rpartition('/')[2]))}: the picture {link} is not in {folder}. "
                "Put it there or in a folder below, and link to it by that path."
            )
    return dict(sorted(found.items()))


def _saving_lines(code: str) -> str:
    """A file that the solution saves holds its results, though the handout may name it for students to save theirs."""
    saves = r"""\.to_\w+\(|\b\w*(?:save|write|dump)[\w.]*\(|open\(.*["'][wax]b?["']"""
    return "\n".join(line for line in code.splitlines() if re.search(saves, line))


def _refuse_solutions(path: Path, code: str, handout: Handout) -> None:
    """A handout may name a script only to say what students should call theirs."""
    refuse_solution_markers(path)
    for name in (name for question in handout.questions for name in question.answers):
        if re.search(pattern := rf"(?m)^(?:def {name}\(|{name} *(?:=|<-))", code):
            raise AssignmentError(
                f"{SourceLocations(path).of(pattern)}: this sets the answer `{name}`, and students would get the file "
                "because the handout names it. Move the file out of the folder, or use another name in it."
            )


def names_file(text: str, path: str) -> re.Match[str] | None:
    """Where the text has this path: whole, or in quoted pieces as in `Path("data") / "cars.csv"`."""
    pieces = r"""(?:[/\\]+|["']\)? *[/,] *["'])""".join(map(re.escape, path.split("/")))
    return re.search(rf"(?<![\w./\\-])(?:\./)?{pieces}(?![\w-]|\.\w)", unquote(text))


def pictures_in(markdown: str) -> list[str]:
    """The paths of the pictures that it shows from files."""
    prose = re.sub(r"(?s)(`+).*?\1", "", markdown)
    links = (unquote("".join(groups)).removeprefix("./") for groups in _PICTURE.findall(prose))
    return [link for link in links if not re.match(r"\w{2,}:|//", link)]


def _is_for_staff(name: str) -> bool:
    """Also any notebook, since it may hold outputs, and a README.md, since students get the build's."""
    private = r"(?i)(key|simulate)\.py|(.*/)?solutions?(?![a-z]).*|handout\..*|readme\.md|.*\.(ipynb|rmd|qmd)"
    return name in PACKAGE_LISTS or bool(re.fullmatch(private, name))


def _files_in(folder: Path) -> Iterator[Path]:
    """Without hidden files, and without what a build wrote."""
    for root, folders, files in os.walk(folder):
        if "autograder.zip" in files:
            if root != str(folder):
                folders.clear()
                continue
            files = [name for name in files if not re.fullmatch(r"(autograder|student(-r)?)\.zip", name)]
            folders[:] = [name for name in folders if name not in ("student", "student-r")]
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        yield from (Path(root, name) for name in files if not name.startswith("."))
