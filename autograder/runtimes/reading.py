"""Read the cells of a submitted file, in whichever language it is."""

import pkgutil
import re
from collections.abc import Sequence
from pathlib import Path

from ..errors import SubmissionError
from ..sandbox.jobs import DEFAULT_LANGUAGE, MB, Cell, code_of
from ..sandbox.runtime import runtime_named
from .notebooks import read_notebook

LANGUAGES = tuple(module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.ispkg)
MAX_CELLS = 5_000
MAX_CODE = 2 * MB

MERGE_CONFLICT = re.compile(r"^(?:<{7}|>{7}) ", re.MULTILINE)
_NOTEBOOK = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"(?:cells|nbformat(?:_minor)?|metadata)"')


def is_code(name: str, content: bytes = b"") -> bool:
    """Only its `content` tells a notebook that was saved as `.json` or `.txt`."""
    saved_as_text = bool(_NOTEBOOK.match(content)) and b'"cell_type"' in content
    return saved_as_text or _suffix(name) == ".ipynb" or language_by_suffix(name) is not None


def read_cells(name: str, content: bytes) -> tuple[Cell, ...]:
    """Those that hold code."""
    return code_of(read_document(name, content))


def read_document(name: str, content: bytes) -> tuple[Cell, ...]:
    """The code and the prose, in their order."""
    if content.startswith(b"%PDF"):
        raise SubmissionError(f"{name} is a PDF. Hand in the notebook itself.")
    if ".ipynb" in name.lower() or _NOTEBOOK.match(content):
        try:
            cells: Sequence[Cell] = read_notebook(name, content, LANGUAGES)
        except SubmissionError as error:
            if not MERGE_CONFLICT.search(content.decode(errors="replace")):
                raise
            raise SubmissionError(f"{name} holds the markers of a Git merge conflict (`<<<<<<<`).") from error
    else:
        check_size(name, 0, len(content))
        cells = runtime_named(language_by_suffix(name) or DEFAULT_LANGUAGE).read_script(name, content)
    check_size(name, len(cells), sum(len(cell.source) for cell in code_of(cells)))
    return tuple(cell for cell in cells if cell.source.strip())


def check_size(name: str, cells: int, characters: int) -> None:
    if cells > MAX_CELLS or characters > MAX_CODE:
        raise SubmissionError(f"{name} is past the limit of {MAX_CELLS:,} cells or {MAX_CODE // MB} MB of code.")


def _suffix(name: str) -> str:
    """Browsers and mail programs add `.txt` or `.json` to a file's name."""
    return "".join(re.sub(r"\.(?:txt|json)$", "", name.lower()).rpartition(".")[1:])


def language_by_suffix(name: str) -> str | None:
    return next((language for language in LANGUAGES if _suffix(name) in runtime_named(language).suffixes), None)
