"""Read the cells of an R script, or of an R Markdown or Quarto document as knitr does."""

import re
from collections.abc import Iterator

from ...errors import SubmissionError
from ...sandbox.jobs import MARKDOWN, Cell
from .statements import statements

_CHUNK = re.compile(r"(?P<indent>[\t >]*)(?P<fence>```+)\s*\{(?P<engine>\w+)(?P<options>[ ,].*)?\}\s*")
_FENCE = re.compile(r"[\t >]*(```+)\s*")
_NOT_RUN = re.compile(r"""\beval\s*[=:]\s*(?:FALSE|False|false|F|no)\b""")
_PARAMETERS = re.compile(r"\A---\n(?:(?!---).*\n)*?params:.*\n(?:.*\n)*?---$", re.MULTILINE)


def read_script(name: str, content: bytes) -> list[Cell]:
    from bs4 import UnicodeDammit

    # Before version 4.2, R on Windows saved in the machine's own encoding.
    text = re.sub(r"\r\n?", "\n", UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or "")
    if "\0" in text:
        raise SubmissionError(f"{name} is not UTF-8 text. Save it as UTF-8.")
    lines = text.split("\n")
    if not any(map(_CHUNK.fullmatch, lines)) and not re.search(r"\.[rq]md\b", name, re.IGNORECASE):
        return [Cell(f"line {line + 1}", source, "r") for line, source in statements(text)]
    cells = list(_document(lines))
    if not any(cell.language == "r" for cell in cells):
        return cells  # Quarto runs Python too
    if header := _PARAMETERS.match(text):
        code = f'params <- lapply(knitr::knit_params(r"-----({header[0]})-----"), getElement, "value")'
        cells.insert(0, Cell("the document's header", code, "r"))
    return [Cell(cell.place, cell.source, MARKDOWN) if cell.language == "python" else cell for cell in cells]


def _document(lines: list[str]) -> Iterator[Cell]:
    """A chunk that is not run counts as prose. One that is never closed ends where the next begins."""
    start, opening = 0, None
    for number, line in enumerate([*lines, None]):
        chunk = None if line is None else _CHUNK.fullmatch(line)
        fence = None if line is None else _FENCE.fullmatch(line)
        if opening and (inner := chunk["fence"] if chunk else fence and fence[1]) and inner < opening["fence"]:
            continue  # a shorter fence is part of the chunk
        if line is None or chunk or (opening and fence):
            if opening:
                yield _chunk(opening, lines[start:number], start)
            else:
                yield Cell(f"the text at line {start + 1}", "\n".join(lines[start:number]).strip(), MARKDOWN)
            start, opening = number + 1, chunk


def _chunk(opening: re.Match[str], lines: list[str], line: int) -> Cell:
    code = [text.removeprefix(opening["indent"]) for text in lines]
    options = [opening["options"] or "", *(text for text in code if text.lstrip().startswith("#|"))]
    engine = opening["engine"].lower()
    runs = engine in ("r", "python") and not any(map(_NOT_RUN.search, options))
    return Cell(f"the chunk at line {line}", "\n".join(code), engine if runs else MARKDOWN)
