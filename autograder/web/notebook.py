"""A student's cells as the screen shows them. Code is coloured, and all else is plain text."""

from collections.abc import Collection
from functools import cache
from typing import Any, NamedTuple

from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from ..grading.grade import Grade
from ..marking.records import Mark
from ..sandbox.jobs import MARKDOWN, Accident, Cell

_MOST_COLOURED = 100_000
"""Characters of one notebook. Colouring takes about a second for each 200,000."""


class ShownCell(NamedTuple):
    cell: Cell
    code: Markup | None
    """None for a cell of text."""
    marks: list[Mark]
    """The answers that it set."""
    accidents: list[Accident]
    evidence: bool


def shown_cells(grade: Grade, evidence: Collection[str]) -> list[ShownCell]:
    """`evidence` has the places that a review points to."""
    origins, accidents = (grade.run.origins, grade.run.accidents) if grade.run else ({}, ())
    found, size = [], 0
    for cell in grade.cells:
        own, code = [accident for accident in accidents if accident.place == cell.place], None
        if cell.language != MARKDOWN:
            size += len(cell.source)
            code = _coloured(cell, {one.line.strip() for one in own}) if size < _MOST_COLOURED else escape(cell.source)
        marks = [mark for mark in grade.marks if origins.get(mark.name) == cell.place]
        found.append(ShownCell(cell, code, marks, own, cell.place in evidence))
    return found


def _coloured(cell: Cell, failed: Collection[str]) -> Markup:
    """Pygments escapes the code."""
    lines = highlight(cell.source, _lexer(cell.language), HtmlFormatter(nowrap=True)).split("\n")
    return Markup("\n").join(
        Markup('<span class="failed">{}</span>').format(Markup(html))
        if line.strip() and line.strip() in failed
        else Markup(html)
        for html, line in zip(
            lines, cell.source.replace("\r\n", "\n").replace("\r", "\n").rstrip().split("\n"), strict=False
        )
    )


@cache
def _lexer(language: str) -> Any:
    return get_lexer_by_name(language, stripnl=False)
