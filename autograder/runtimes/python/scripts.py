"""Read the cells of a Python script."""

import ast
import re
import warnings
from collections.abc import Iterator
from importlib.util import decode_source
from itertools import pairwise

from ...errors import SubmissionError
from ...sandbox.jobs import Cell
from ..reading import MAX_CODE

_MARKER = re.compile(r"#\s*(?:%%(?:\s|$)|In\[[ \d]*\]:)")
_CONTINUES = re.compile(r"[\s#)\]}]|(?:else|elif|except|finally)\b|$")
_UNFINISHED = ("was never closed", "unterminated triple-quoted", "unexpected EOF")
_LONGEST_STATEMENT = 300

warnings.filterwarnings("ignore", module="<submission>")


def read_script(name: str, content: bytes) -> list[Cell]:
    """Cells are what `# %%` marks or, in a script with no such marks, the top-level statements."""
    try:
        text = decode_source(content)
    except (SyntaxError, UnicodeError, LookupError):  # Python would refuse it, but the fault is mostly in a comment
        text = content.decode("utf-8-sig", errors="replace")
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
        spans = list(statement_spans(lines))
    return [Cell(f"line {start + 1}", "\n".join(lines[start:end])) for start, end in spans]


def statement_spans(lines: list[str]) -> Iterator[tuple[int, int]]:
    """Cut before each unindented line, except inside a statement. A syntax error stays in its own piece."""
    tree = _parse(lines)
    if isinstance(tree, ast.Module):
        firsts = (getattr(node, "decorator_list", None) or [node] for node in tree.body if not node.col_offset)
        yield from pairwise(sorted({0, *(nodes[0].lineno - 1 for nodes in firsts), len(lines)}))
        return
    previous = ["", *lines]
    cuts = [i for i, line in enumerate(lines) if not (_CONTINUES.match(line) or previous[i].startswith("@"))]
    cuts = sorted({0, *cuts, len(lines)})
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
