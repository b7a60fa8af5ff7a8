"""Read a CSV, TSV or .xlsx file as people save it, and write it back with only some cells changed."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import date, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import AutograderError

MAX_BYTES = 200 * 2**20
"""For a file, and for what an .xlsx file unpacks to."""
MAX_CELLS = 20_000_000
SEPARATORS = "\t;,|"
"""Where two fit equally well, the earlier wins: commas also stand in names and numbers."""

Cell = str | int | float | bool | date | time | timedelta
"""Only an .xlsx file has cells that are not text. An empty cell is ""."""

csv.field_size_limit(MAX_BYTES)


class SpreadsheetError(AutograderError):
    """A table cannot be read, or holds something that it must not."""


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[list[Cell]]
    """All of one width. Empty rows are kept, so `rows[i]` is what a spreadsheet shows as row i + 1."""
    content: bytes
    separator: str = ""
    """Empty for an .xlsx file."""
    tabs: tuple[str, ...] = ()
    """The visible tabs of an .xlsx file that hold something. The first was read."""

    def changed(self, cells: Mapping[tuple[int, int], Cell]) -> bytes:
        """The file with these cells, by row and column, replaced. In a CSV file every other byte stays."""
        return _changed_text(self, cells) if self.separator else _changed_workbook(self, cells)


def read_sheet(path: Path) -> Sheet:
    if not path.is_file():
        raise SpreadsheetError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")
    with path.open("rb") as file:
        return parse_sheet(path.name, file.read(MAX_BYTES + 1))


def parse_sheet(name: str, content: bytes) -> Sheet:
    """The content decides how it is read, whatever the name ends in."""
    _check_size(name, size=len(content))
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise SpreadsheetError(f"{name} is an old .xls file, or has a password. Save it as .xlsx or as CSV UTF-8.")
    if content.startswith(b"PK\x03\x04"):
        rows, tabs = _workbook(name, content)
        return Sheet(name, _rectangle(name, rows), content, tabs=tabs)
    _, stated, body = _split(name, content)
    separator = stated or max(SEPARATORS, key=lambda separator: _fit(body, separator))
    rows = []
    try:
        for row, _ in _records(body, separator):
            rows.append(row)
    except csv.Error as error:
        raise SpreadsheetError(f"{name}, row {len(rows) + 1}: a quotation mark is out of place ({error}).") from error
    return Sheet(name, _rectangle(name, rows), content, separator)


def text(cell: Cell) -> str:
    """A cell without the spaces around it. A whole number, such as an id, has no `.0`."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def _check_size(name: str, size: int = 0, cells: int = 0) -> None:
    if size > MAX_BYTES or cells > MAX_CELLS:
        raise SpreadsheetError(f"{name} is past the limit of {MAX_BYTES // 2**20} MB or {MAX_CELLS:,} cells.")


def _rectangle(name: str, rows: list[list[Any]]) -> list[list[Cell]]:
    width = max(map(len, rows), default=0)
    _check_size(name, cells=width * len(rows))
    for row in rows:
        row += [""] * (width - len(row))
    return rows


def _split(name: str, content: bytes) -> tuple[str, str, str]:
    """What comes before the table (a byte order mark, Excel's `sep=` line), the separator it states, and the table."""
    advice = 'In the spreadsheet, save it as "CSV UTF-8" or as .xlsx.'
    try:
        whole = content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise SpreadsheetError(f"{name} is not UTF-8 text (line {line}). {advice}") from error
    if "\0" in whole:
        raise SpreadsheetError(f"{name} is not UTF-8 text. {advice}")
    _check_size(name, cells=whole.count("\n"))
    start = re.match(r'\ufeff?(?:"?sep=([^\r\n"])"?[,;\t]*(?:\r\n?|\n))?', whole, re.IGNORECASE)
    assert start
    return start[0], start[1] or "", whole[start.end() :]


def _records(body: str, separator: str) -> Iterator[tuple[list[str], int]]:
    """Each row, and where in the text it ends."""
    lines = io.StringIO(body, newline="")
    for row in csv.reader(iter(lines.readline, ""), delimiter=separator, strict=True, skipinitialspace=True):
        yield row, lines.tell()


def _fit(body: str, separator: str) -> tuple[float, bool]:
    """The share of the first rows that this separator cuts into one number of cells. One column has commas."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        widths.update(len(row) for row, _ in islice(_records(body[:1_000_000], separator), 500) if any(row))
    commonest = max((count for width, count in widths.items() if width > 1), default=0)
    return commonest / max(widths.total(), 1), not commonest and separator == ","


def _changed_text(sheet: Sheet, cells: Mapping[tuple[int, int], Cell]) -> bytes:
    start, _, body = _split(sheet.name, sheet.content)
    ends = [0, *(end for _, end in _records(body, sheet.separator))]
    records = [body[ends[row] : ends[row + 1]] for row in range(len(ends) - 1)]
    separator = re.escape(sheet.separator)
    field = re.compile(f'{separator}( *"(?:[^"]|"")*+"|[^{separator}]*)')
    for (row, column), value in cells.items():
        record = records[row].rstrip("\r\n")
        fields = field.findall(sheet.separator + record)
        fields += [""] * (column + 1 - len(fields))
        new = text(value)
        quoted = fields[column].startswith('"') or re.search(f'["\r\n{separator}]', new)
        fields[column] = '"' + new.replace('"', '""') + '"' if quoted else new
        records[row] = sheet.separator.join(fields) + records[row][len(record) :]
    return (start + "".join(records)).encode()


def _open_workbook(content: bytes, *, values: bool) -> Any:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no data
        return load_workbook(io.BytesIO(content), read_only=values, data_only=values)


def _workbook(name: str, content: bytes) -> tuple[list[list[Any]], tuple[str, ...]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_size(name, size=sum(member.file_size for member in archive.infolist()))
            if "content.xml" in archive.namelist():
                raise SpreadsheetError(f"{name} is an .ods file. Save it as .xlsx or as CSV UTF-8.")
        with closing(_open_workbook(content, values=True)) as book, warnings.catch_warnings(action="ignore"):
            tabs = [tab for tab in book.worksheets if tab.sheet_state == "visible" and any(_tab_rows(name, tab))]
            rows = list(_tab_rows(name, tabs[0])) if tabs else []
    except SpreadsheetError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise SpreadsheetError(f"{name} is not an .xlsx file, or is damaged ({error}).") from error
    while rows and not rows[-1]:
        rows.pop()
    return rows, tuple(tab.title for tab in tabs)


def _tab_rows(name: str, tab: Any) -> Iterator[list[Any]]:
    tab.reset_dimensions()  # the size that a file declares is often wrong
    cells = 0
    for values in tab.iter_rows(values_only=True):
        _check_size(name, cells=(cells := cells + len(values) + 1))
        row = ["" if value is None else value for value in values]
        while row and row[-1] == "":
            row.pop()
        yield row


def _changed_workbook(sheet: Sheet, cells: Mapping[tuple[int, int], Cell]) -> bytes:
    book, buffer = _open_workbook(sheet.content, values=False), io.BytesIO()
    for (row, column), value in cells.items():
        cell = book[sheet.tabs[0]].cell(row + 1, column + 1)
        cell.value = value
        if isinstance(value, str):
            cell.data_type = "s"  # never a formula
    book.save(buffer)
    return buffer.getvalue()
