"""Read the cells of a submitted file, in whichever language it is."""

import json
import re
from collections.abc import Sequence
from typing import Any

from ..errors import SubmissionError
from ..sandbox.jobs import MB, Cell
from ..sandbox.runtime import runtime_named

LANGUAGES = ("python",)
MAX_CELLS = 5_000
MAX_CODE = 2 * MB


def _suffix(name: str) -> str:
    """Browsers and mail programs add `.txt` or `.json` to a file's name."""
    return "".join(re.sub(r"\.(?:txt|json)$", "", name.lower()).rpartition(".")[1:])


def is_code(name: str) -> bool:
    return _suffix(name) == ".ipynb" or any(_suffix(name) in runtime_named(each).suffixes for each in LANGUAGES)


def read_cells(name: str, content: bytes) -> tuple[Cell, ...]:
    if content.startswith(b"%PDF"):
        raise SubmissionError(f"{name} is a PDF. Hand in the notebook itself.")
    if ".ipynb" in name.lower() or re.match(rb'\s*\{\s*"(?:cells|metadata|nbformat)"', content):
        cells: Sequence[Cell] = _notebook(name, content)
    else:
        check_size(name, 0, len(content))
        language = next((each for each in LANGUAGES if _suffix(name) in runtime_named(each).suffixes), LANGUAGES[0])
        cells = runtime_named(language).read_script(name, content)
    check_size(name, len(cells), sum(len(cell.source) for cell in cells))
    return tuple(cell for cell in cells if cell.source.strip())


def check_size(name: str, cells: int, characters: int) -> None:
    if cells > MAX_CELLS or characters > MAX_CODE:
        raise SubmissionError(f"{name} is past the limit of {MAX_CELLS:,} cells or {MAX_CODE // MB} MB of code.")


def _notebook(name: str, content: bytes) -> list[Cell]:
    try:
        notebook = json.loads(content, strict=False)
    except (ValueError, RecursionError) as error:
        cause = "is empty" if not content.strip() else "is cut short or damaged, and is not a whole notebook"
        raise SubmissionError(f"{name} {cause}.") from error
    try:
        sheets = notebook.get("worksheets") or [notebook]  # before version 4, cells stood in worksheets
        cells = [cell for sheet in sheets for cell in sheet["cells"]]
        code = [(number, _source(cell)) for number, cell in enumerate(cells, 1) if cell.get("cell_type") == "code"]
    except (AttributeError, KeyError, TypeError) as error:
        raise SubmissionError(f"{name} is not a Jupyter notebook.") from error
    match notebook:
        case {"metadata": {"kernelspec": {"language": str(kernel)}}} if kernel.lower() in LANGUAGES[1:]:
            if not any("import " in source for _, source in code):
                return [Cell(f"cell {number}", source, kernel.lower()) for number, source in code]
        case {"metadata": {"kernelspec": {"language": "R" | "julia" as language}}}:
            if not any("import " in source for _, source in code):
                raise SubmissionError(f"{name} is a notebook in {language}, not in Python.")
    return [Cell(f"cell {number}", source) for number, source in code]


def _source(cell: Any) -> str:
    return "".join(cell.get("source") or cell.get("input") or "")
