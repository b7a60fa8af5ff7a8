"""Read a table from any of the formats that instructors keep data in."""

import re
import unicodedata
import warnings
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from ...errors import AssignmentError
from ...spreadsheets.sheet import Cell, Sheet, read_sheet, text
from .column_types import GAPS, DataTable, add_cells, add_frame, is_gap
from .numbers import MARKS, number

CLEAN_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv", ".xlsx"), ".csv"),
    **dict.fromkeys((".rds", ".rdata", ".rda", ".dta"), ".rds"),
}
"""Each format, and the one that students get in its place."""

_TOTAL = re.compile(r"(?i)(?:grand )?(?:totals?|sum|summe|gesamt|average|mean):?")


def read_table(path: Path, decimal: str | None = None) -> DataTable:
    """`decimal` is the decimal mark, for a file that does not show it."""
    path.stat()  # so that a missing file is called missing, in every format
    table, suffix = DataTable(path.name), path.suffix.lower()
    if CLEAN_SUFFIX.get(suffix) == ".rds":
        frame = _stored_frame(path)
        add_frame(table, frame.set_axis(_names(table, list(frame.columns)), axis=1), decimal)
    elif suffix in (*CLEAN_SUFFIX, ".txt", ".tab", ".xls", ".ods"):
        sheet = read_sheet(path)
        add_cells(table, _cells(table, sheet), sheet.separator, decimal)
    else:
        raise AssignmentError(f"{path.name} is not in a format that can be read: {', '.join(CLEAN_SUFFIX)}.")
    if len(table.frame) == 0 or table.frame.shape[1] < 2:
        raise AssignmentError(
            f"{path.name} reads as {len(table.frame)} rows and {table.frame.shape[1]} columns, too few for a "
            "regression. It needs a row of column names, and commas, semicolons or tabs between its columns."
        )
    return table


def _stored_frame(path: Path) -> pd.DataFrame:
    import pyreadr

    try:
        if path.suffix.lower() == ".dta":
            with warnings.catch_warnings(action="ignore"):
                frame = pd.read_stata(path)
            return frame.mask(frame.astype(object) == "")  # Stata's missing text
        objects = pyreadr.read_r(str(path))
    except Exception as error:
        raise AssignmentError(f"{path.name} cannot be read as one table: {str(error).strip()}") from error
    tables = {name: frame for name, frame in objects.items() if frame.shape[1] > 1}
    if len(tables) != 1:
        found = f"several tables ({', '.join(tables)})" if tables else "no data frame"
        raise AssignmentError(f'{path.name} holds {found}. In R, save the one you want with `saveRDS(x, "x.rds")`.')
    (frame,) = tables.values()
    return frame.reset_index(drop=True) if frame.index.astype(str).str.isdigit().all() else frame


def _cells(table: DataTable, sheet: Sheet) -> pd.DataFrame:
    """The cells below the column names, without what people put around a table."""
    rows = {place: row for place, row in enumerate(sheet.rows, 1) if any(map(text, row))}
    if len(sheet.tabs) > 1:
        table.notes.append(f"The tab `{sheet.tabs[0]}` was read, and not {', '.join(sheet.tabs[1:])}.")
    if not rows:
        return pd.DataFrame()
    top = _header_row(table, rows)
    if top != min(rows):
        table.notes.append(f"The column names are in row {top}. What stands above them was left out.")
    header = rows[top]
    body = {place: row for place, row in rows.items() if place > top and row != header}
    if _is_units(*islice(body.values(), 2)):
        table.notes.append(f"Row {min(body)} holds units, and was left out.")
        del body[min(body)]
    while body and _is_footer(body[last := next(reversed(body))], body, apart=last - 1 not in rows):
        table.notes.append(f"Row {last} (`{next(filter(None, map(text, body.pop(last))))[:40]}`) was left out.")
    cells = pd.DataFrame(list(body.values()), list(body), range(len(header)), dtype=object)
    filled = cells != ""
    if sheet.separator and body and not text(header[-1]) and filled.iloc[:, -1].any():
        if not (cells[0].is_unique and filled.iloc[:, -1].mean() > 0.5):
            raise AssignmentError(
                f"{table.name}, row {filled.iloc[:, -1].idxmax()}: there are more cells than column names. "
                f"Name every column, and put quotes around a value that holds `{sheet.separator}`."
            )
        if sheet.separator == "," and all(text(cell).isdigit() for cell in cells.iloc[:, -1]) and not _counts(cells[0]):
            raise AssignmentError(
                f"{table.name}: the rows have more cells than there are column names. "
                "Name every column, and put quotes around numbers that hold a comma."
            )
        header = ["", *header[:-1]]  # R's `write.table` gives the row names no heading
    used = [index for index, name in enumerate(header) if text(name) or filled[index].any()]
    return cells[used].set_axis(_names(table, [header[index] for index in used]), axis=1)


def _counts(cells: pd.Series) -> bool:
    return list(map(text, cells)) == [str(count + 1) for count in range(len(cells))]


def _width(row: list[Cell]) -> int:
    return sum(bool(text(cell)) for cell in row)


def _is_number(cell: Cell) -> bool:
    return any(number(text(cell)[:100], mark) is not None for mark in MARKS)


def _header_row(table: DataTable, rows: dict[int, list[Cell]]) -> int:
    """The first row that is about as wide as the table. A title is narrower, or has an empty row below it."""
    first = list(rows)[:200]
    widths = Counter(_width(rows[place]) for place in first)
    usual = max(widths, key=lambda width: (widths[width], width))
    wide = [place for place in first if _width(rows[place]) >= max(usual - 1, min(usual, 2))]
    top = wide[0]
    for place in wide[1:10]:
        if any(_is_number(cell) or text(cell) in GAPS - {""} for cell in rows[place]):
            break
        if place - 1 not in rows or (_width(rows[place]) > _width(rows[top]) < usual and text(rows[top][0])):
            top = place
    numbers = list(map(_is_number, rows[top]))
    if any(numbers) and top != wide[-1] and numbers == list(map(_is_number, rows[wide[-1]])):
        raise AssignmentError(f"{table.name}, row {top} holds data, not column names. Add a row of names above it.")
    return top


def _is_units(*rows: list[Cell]) -> bool:
    """Whether the first of two rows has no number, and a word above one of the second's."""
    if len(rows) < 2 or any(map(_is_number, rows[0])):
        return False
    return any(_is_number(below) and not is_gap(text(cell)) for cell, below in zip(*rows, strict=True))


def _is_footer(row: list[Cell], body: dict[int, list[Cell]], apart: bool) -> bool:
    """A row of totals, or a note such as the source."""
    first = next(filter(None, map(text, row)))
    if _TOTAL.fullmatch(first):
        return sum(first in map(text, other) for other in body.values()) == 1
    return (
        _width(row) == 1 < _width(next(iter(body.values())))
        and not _is_number(first)
        and (apart or not first.isalnum())
    )


def _names(table: DataTable, header: list[Any]) -> list[str]:
    """Python reads an accent in a name in its composed form alone. A column with no name gets pandas' name."""
    tidy = [re.sub(r"^'(.*)'$", r"\1", " ".join(text(name).split())) for name in header]
    names = [unicodedata.normalize("NFC", name) or f"Unnamed: {index}" for index, name in enumerate(tidy)]
    seen: Counter[str] = Counter()
    for index, name in enumerate(list(names)):
        if seen[name]:
            names[index] = f"{name}.{seen[name]}"
            table.doubts[name] = f"Two columns are named `{name}`. Rename one."
        seen[name] += 1
    return names
