"""Read the code cells of a notebook or a script."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ...errors import SubmissionError
from ...sandbox.jobs import MB, Cell

MAX_CELLS = 5_000
MAX_CODE = 2 * MB

_MARKER = re.compile(r"#\s*(?:%%(?:\s|$)|In\[[ \d]*\]:)")
_CONTINUES = re.compile(r"[\s#)\]}]|(?:else|elif|except|finally)\b|$")
_UNFINISHED = ("was never closed", "unterminated triple-quoted", "unexpected EOF")
_LONGEST_STATEMENT = 300

warnings.filterwarnings("ignore", module="<submission>")


def is_code(name: str) -> bool:
    """Browsers and mail programs add `.txt` or `.json` to a notebook's name."""
    return bool(re.search(r"\.(?:ipynb|py)(?:\.txt|\.json)?$", name, re.IGNORECASE))


def read_cells(name: str, content: bytes) -> tuple[Cell, ...]:
    if content.startswith(b"%PDF"):
        raise SubmissionError(f"{name} is a PDF. Hand in the notebook itself.")
    if ".ipynb" in name.lower() or re.match(rb'\s*\{\s*"(?:cells|metadata|nbformat)"', content):
        cells = _notebook(name, content)
    else:
        _check_size(name, 0, len(content))
        cells = _script(name, content.decode("utf-8-sig", errors="replace"))
    _check_size(name, len(cells), sum(len(cell.source) for cell in cells))
    return tuple(cell for cell in cells if cell.source.strip())


def _check_size(name: str, cells: int, characters: int) -> None:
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
        case {"metadata": {"kernelspec": {"language": "R" | "julia" as language}}}:
            if not any("import " in source for _, source in code):
                raise SubmissionError(f"{name} is a notebook in {language}, not in Python.")
    return [Cell(f"cell {number}", source) for number, source in code]


def _source(cell: Any) -> str:
    return "".join(cell.get("source") or cell.get("input") or "")


def _script(name: str, text: str) -> list[Cell]:
    """Cells are what `# %%` marks or, in a script with no such marks, the top-level statements."""
    if "\0" in text:
        raise SubmissionError(f"{name} is not UTF-8 text. Save it as UTF-8.")
    lines = re.split(r"\r\n?|\n", text)
    starts = [number for number, line in enumerate(lines) if _MARKER.match(line)]
    if starts:
        spans = [
            (start + bool(_MARKER.match(lines[start])), end)
            for start, end in pairwise(sorted({0, *starts, len(lines)}))
        ]
    else:
        spans = list(_statements(name, lines))
    return [Cell(f"line {start + 1}", "\n".join(lines[start:end])) for start, end in spans]


def _statements(name: str, lines: list[str]) -> Iterator[tuple[int, int]]:
    """Cut before each unindented line, except inside a statement. A syntax error stays in its own piece."""
    tree = _parse(lines)
    if isinstance(tree, ast.Module):
        firsts = (getattr(node, "decorator_list", None) or [node] for node in tree.body if not node.col_offset)
        yield from pairwise(sorted({0, *(nodes[0].lineno - 1 for nodes in firsts), len(lines)}))
        return
    previous = ["", *lines]
    cuts = [i for i, line in enumerate(lines) if not (_CONTINUES.match(line) or previous[i].startswith("@"))]
    cuts = sorted({0, *cuts, len(lines)})
    _check_size(name, len(cuts), 0)
    index, effort = 0, 10 * MAX_CODE
    while index + 1 < len(cuts):
        end = index + 1
        for later in range(index + 1, min(index + _LONGEST_STATEMENT, len(cuts))):
            piece = lines[cuts[index] : cuts[later]]
            effort -= sum(map(len, piece)) + 200
            result = _parse(piece) if effort > 0 else ""
            if isinstance(result, ast.Module):
                end = later
            if isinstance(result, ast.Module) or not any(sign in result for sign in _UNFINISHED):
                break
        yield cuts[index], cuts[end]
        index = end


def _parse(lines: list[str]) -> ast.Module | str:
    try:
        return ast.parse("\n".join(lines), "<submission>")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return str(error)
