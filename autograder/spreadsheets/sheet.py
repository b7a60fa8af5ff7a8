"""Read a CSV, TSV or .xlsx file as people save it, and write part of it back in the same form."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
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

    def every_tab(self) -> Iterator["Sheet"]:
        """This sheet, and then the other tabs of an .xlsx file. Their names say which tab they are."""
        yield self
        for index, title in enumerate(self.tabs[1:], 1):
            yield replace(_workbook(self.name, self.content, index), name=f"{self.name}, tab {title}")

    def extract(self, rows: Sequence[int], columns: Sequence[int], changes: Mapping[tuple[int, int], Cell]) -> bytes:
        """A file of these rows and columns, with `changes` by row and column.

        A CSV file keeps its encoding, separator, quotation marks and line ends.
        """
        if self.separator:
            return _extract_text(self, rows, columns, changes)
        return _new_workbook([[changes.get((r, c), self.rows[r][c]) for c in columns] for r in rows])


@dataclass(frozen=True)
class _SavedText:
    encoding: str
    start: bytes
    """What comes before the table: a byte order mark, and Excel's `sep=` line."""
    separator: str
    """The one that such a line states."""
    table: str


def read_sheet(path: Path) -> Sheet:
    if not path.is_file():
        raise SpreadsheetError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")
    with path.open("rb") as file:
        return parse_sheet(path.name, file.read(MAX_BYTES + 1))


def parse_sheet(name: str, content: bytes) -> Sheet:
    """The content decides how it is read, whatever the name ends in."""
    _check_size(name, size=len(content))
    if not content:
        return Sheet(name, [], content, ",")
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise SpreadsheetError(f"{name} is an old .xls file, or has a password. Save it as .xlsx or as CSV.")
    if content.startswith(b"PK\x03\x04"):
        return _workbook(name, content, 0)
    saved = _decoded(name, content)
    body = saved.table
    separator = saved.separator or max(SEPARATORS, key=lambda separator: _fit(body, separator))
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


def _decoded(name: str, content: bytes) -> _SavedText:
    """A byte order mark decides. Without one it is UTF-8 if it can be, and otherwise Excel's Windows-1252."""
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    whole, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    if "\0" in whole or not content.endswith(whole.encode(encoding, "replace")):
        raise SpreadsheetError(f'{name} is not a text file. In the spreadsheet, save it as "CSV UTF-8" or as .xlsx.')
    _check_size(name, cells=whole.count("\n"))
    stated = re.match(r'"?sep=([^\r\n"])"?[,;\t]*(?:\r\n?|\n)', whole, re.IGNORECASE)
    table = whole[stated.end() :] if stated else whole
    return _SavedText(encoding, content.removesuffix(table.encode(encoding)), stated[1] if stated else "", table)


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


def _extract_text(
    sheet: Sheet, rows: Sequence[int], columns: Sequence[int], changes: Mapping[tuple[int, int], Cell]
) -> bytes:
    saved = _decoded(sheet.name, sheet.content)
    ends = [0, *(end for _, end in _records(saved.table, sheet.separator))]
    separator = re.escape(sheet.separator)
    field = re.compile(f'{separator}( *"(?:[^"]|"")*+"|[^{separator}]*)')

    def written(value: Cell, old: str) -> str:
        new = text(value)
        return (
            '"' + new.replace('"', '""') + '"' if old.startswith('"') or re.search(f'["\r\n{separator}]', new) else new
        )

    def line(row: int) -> str:
        whole = saved.table[ends[row] : ends[row + 1]]
        record = whole.rstrip("\r\n")
        old = dict(enumerate(field.findall(sheet.separator + record)))
        new = (written(changes[row, c], old.get(c, "")) if (row, c) in changes else old.get(c, "") for c in columns)
        return (sheet.separator.join(new) if record else "") + whole[len(record) :]

    return saved.start + "".join(map(line, rows)).encode(saved.encoding)


def _workbook(name: str, content: bytes, index: int) -> Sheet:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_size(name, size=sum(member.file_size for member in archive.infolist()))
            if "content.xml" in archive.namelist():
                raise SpreadsheetError(f"{name} is an .ods file. Save it as .xlsx or as CSV.")
        with (
            warnings.catch_warnings(action="ignore"),  # about styles and extensions, which hold no data
            closing(load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as book,
        ):
            tabs = [tab for tab in book.worksheets if tab.sheet_state == "visible" and any(_tab_rows(name, tab))]
            rows = list(_tab_rows(name, tabs[index])) if tabs else []
    except SpreadsheetError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise SpreadsheetError(f"{name} is not an .xlsx file, or is damaged ({error}).") from error
    while rows and not rows[-1]:
        rows.pop()
    return Sheet(name, _rectangle(name, rows), content, tabs=tuple(tab.title for tab in tabs))


def _tab_rows(name: str, tab: Any) -> Iterator[list[Any]]:
    tab.reset_dimensions()  # the size that a file declares is often wrong
    cells = 0
    for values in tab.iter_rows(values_only=True):
        _check_size(name, cells=(cells := cells + len(values) + 1))
        row = ["" if value is None else value for value in values]
        while row and row[-1] == "":
            row.pop()
        yield row


def _new_workbook(rows: list[list[Cell]]) -> bytes:
    from openpyxl import Workbook

    book, buffer = Workbook(), io.BytesIO()
    for row, values in enumerate(rows, 1):
        for column, value in enumerate(values, 1):
            cell = book.worksheets[0].cell(row, column, None if value == "" else value)
            if value and isinstance(value, str):
                cell.data_type = "s"  # never a formula or an error
    book.save(buffer)
    return buffer.getvalue()
