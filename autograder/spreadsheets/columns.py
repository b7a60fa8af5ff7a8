"""Find the columns of a sheet that staff fill in, by their headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .sheet import Cell, Sheet, SpreadsheetError, text

HEADER_WITHIN = 50


def heading(cell: Cell) -> str:
    return " ".join(text(cell).casefold().replace("_", " ").split())


def number(cell: Cell) -> float | None:
    """Points and days are never in the thousands, so a lone comma or point is the decimal one."""
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return float(cell)
    digits = text(cell).lstrip("'")
    if re.fullmatch(r"\d{1,3}(?:,\d{3}\.|\.\d{3},)\d+", digits):
        digits = re.sub("[.,]", "", digits, count=1)
    return float(digits.replace(",", ".")) if re.fullmatch(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)", digits) else None


@dataclass(frozen=True)
class Line:
    place: str
    cells: dict[str, Cell]

    def __getitem__(self, column: str) -> str:
        return text(self.cells.get(column, ""))

    def refusal(self, cause: str) -> SpreadsheetError:
        return SpreadsheetError(f"{self.place}: {cause}")


def lines(sheet: Sheet, required: list[str], optional: list[str]) -> Iterator[Line]:
    """The rows that hold something in these columns, from every tab that has them."""
    tables = [(tab, top) for tab in sheet.every_tab() if (top := _header(tab, required))]
    if not tables:
        raise SpreadsheetError(f"{sheet.name} has no row with the headings {', '.join(required)}.")
    for tab, top in tables:
        yield from _lines(tab, top, [*required, *optional])


def _header(sheet: Sheet, required: list[str]) -> list[Cell] | None:
    """Sorting may have put it anywhere among the rows."""
    return next((row for row in sheet.rows if set(required) <= set(map(heading, row))), None)


def _lines(sheet: Sheet, top: list[Cell], wanted: list[str]) -> Iterator[Line]:
    headings = list(map(heading, top))
    if twice := [name for name in wanted if headings.count(name) > 1]:
        raise SpreadsheetError(f"{sheet.name} has two columns headed {twice[0]}. Keep one.")
    columns = {name: headings.index(name) for name in wanted if name in headings}
    last = max(index for index, name in enumerate(headings) if name)
    started = False
    for index, row in enumerate(sheet.rows, 1):
        line = Line(f"{sheet.name}, row {index}", {name: row[column] for name, column in columns.items()})
        if row == top:
            started = True
        elif sum(bool(line[name]) for name in columns) > (not started):  # one cell above the header is a title
            if sheet.separator == "," and any(map(text, row[last + 1 :])):
                raise line.refusal("it has more cells than headings. A cell with a comma needs quotation marks.")
            yield line
