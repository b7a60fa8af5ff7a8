"""Read a Jupyter notebook: its cells, where a student finds each, and what was saved of their last run."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from ..answers.values import MAX_TEXT
from ..errors import SubmissionError
from ..sandbox.jobs import DEFAULT_LANGUAGE, MARKDOWN, Cell, Saved

MAX_OUTPUT = 1_000
MAX_HEADING = 60

_HEADING = re.compile(r"^ {0,3}#{1,6} +(\S.*)", re.MULTILINE)
_HANDOUT_ID = re.compile(r"cell-\d+")


def read_notebook(name: str, content: bytes, languages: Collection[str]) -> list[Cell]:
    try:
        notebook = json.loads(content, strict=False)
    except (ValueError, RecursionError) as error:
        cause = "is empty" if not content.strip() else "is cut short or damaged, and is not a whole notebook"
        raise SubmissionError(f"{name} {cause}.") from error
    try:
        sheets = notebook.get("worksheets") or [notebook]  # before version 4, cells stood in worksheets
        cells = [cell for sheet in sheets for cell in sheet["cells"]]
        language = _language(notebook, cells)
        if language.lower() not in languages:
            raise SubmissionError(f"{name} is a notebook in {language}, which cannot be graded.")
        return list(_placed(cells, language.lower()))
    except (AttributeError, KeyError, TypeError) as error:
        raise SubmissionError(f"{name} is not a Jupyter notebook.") from error


def _language(notebook: Any, cells: list[Any]) -> str:
    """Python code is sometimes saved under another language's kernel."""
    match notebook:
        case {"metadata": {"kernelspec": {"language": "R" | "r" | "julia" as language}}} | {
            "metadata": {"language_info": {"name": "R" | "r" | "julia" as language}}
        }:
            code = (_source(cell) for cell in cells if cell.get("cell_type") == "code")
            return (
                DEFAULT_LANGUAGE if any(re.search(r"(?m)^(?:from \S+ )?import ", text) for text in code) else language
            )
    return DEFAULT_LANGUAGE


def _placed(cells: list[Any], language: str) -> Iterator[Cell]:
    """No editor numbers its cells, and the counts in the margin change, so a cell is counted from its heading."""
    under, counts = "", Counter[tuple[str, str]]()
    for cell in cells:
        source, kind = _source(cell), "code" if cell.get("cell_type") == "code" else "text"
        if kind == "text":
            source = source[:MAX_TEXT]  # a pasted picture takes megabytes
            if headings := _HEADING.findall(source):
                heading = re.sub("[*`]", "", headings[-1])[:MAX_HEADING].strip("# \r")
                under = f' under "{heading}"'
        counts[kind, under] += 1
        place = f"{kind} cell {counts[kind, under]}{under}"
        yield Cell(place, source, language if kind == "code" else MARKDOWN, _saved(cell))


def _source(cell: Any) -> str:
    return _text(cell.get("source") or cell.get("input"))


def _text(lines: Any) -> str:
    """JSON can hold half of a surrogate pair, which cannot be written to any file."""
    return "".join(lines or "").encode(errors="replace").decode()


def _saved(cell: Any) -> Saved:
    """Outputs that make no sense are no evidence, and no reason to refuse the code."""
    from_handout = bool(_HANDOUT_ID.fullmatch(str(cell.get("id"))))
    try:
        outputs, count = cell.get("outputs") or [], cell.get("execution_count") or cell.get("prompt_number")
        error = next((_text(out["ename"])[:100] for out in outputs if "ename" in out), "")
        shown = (out.get("text") or out.get("data", {}).get("text/plain") for out in outputs)
        text = "\n".join(_text(lines).rstrip() for lines in shown if lines)[-MAX_OUTPUT:]
    except (AttributeError, TypeError):
        return Saved(from_handout=from_handout)
    return Saved(count if type(count) is int and 0 < count < 2**31 else None, error, text, from_handout)
