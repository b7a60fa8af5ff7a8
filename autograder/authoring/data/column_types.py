"""Decide what each column holds: numbers, truth values or labels. Whatever is unsure is said."""

import re
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from typing import Any

import numpy as np
import pandas as pd

from ...errors import AssignmentError
from .numbers import MARKS, readings, symbols

GAPS = {"", "NA", "N/A", "n/a", "NaN", "nan", "#N/A", "<NA>", "NULL", "null"}
"""Missing in any column."""
MANY = 10
"""With more different numbers than this, a column is taken to measure something."""

_NO_NUMBER = re.compile(r"(?i)n[./]?a\.?|nan|null|none|missing|[-–—.?]+|#[A-Z/0]+[!?]?")
_DATE = re.compile(r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/. ])(?:\d\d?|[A-Za-z]{3,9})\2(?:\d\d){1,2})(?:[ T]\d.*)?")
_WITH_UNIT = re.compile(r"[-+<>~≈]? ?\d[\d.,]* ?\D{0,12}")
_CODES_FOR_GAPS = (-99, -999, -9999)


@dataclass
class DataTable:
    name: str
    frame: pd.DataFrame = field(default_factory=pd.DataFrame)
    notes: list[str] = field(default_factory=list)
    """How the file was understood, where that took more than reading it."""
    doubts: dict[str, str] = field(default_factory=dict)
    """For a column that should not enter a model as it is: the cause and the mend."""


def is_gap(text: str) -> bool:
    """Whether this stands for a missing value among numbers."""
    return text in GAPS or bool(_NO_NUMBER.fullmatch(text))


def add_cells(table: DataTable, cells: pd.DataFrame, separator: str, decimal: str | None) -> None:
    """Fill the table from a spreadsheet's cells, whose index is their row numbers."""
    texts = {name: _Texts(table, column) for name, column in cells.items()}
    shown = {column.only_mark for column in texts.values() if column.only_mark}
    stated = decimal or (shown.pop() if len(shown) == 1 else None)
    gaps = {gap for column in texts.values() if column.is_numeric for gap in column.gaps if not gap.isalpha()}
    columns = {name: column.typed(stated, separator, gaps) for name, column in texts.items()}
    table.frame = pd.DataFrame(columns).reset_index(drop=True)


def add_frame(table: DataTable, frame: pd.DataFrame, decimal: str | None) -> None:
    """Fill the table from a file that stores each column's type, which is then kept."""
    columns = {}
    for name, column in frame.reset_index(drop=True).items():
        kind = pd.api.types.infer_dtype(column)
        if kind == "categorical":
            column = column.cat.rename_categories(_label)
            _Texts(table, column.astype(object).set_axis(column.index + 1)).doubt_labels()
        elif kind in ("integer", "floating", "mixed-integer-float", "empty"):
            column = column.astype(float if column.hasnans or kind != "integer" else np.int64)
            _doubt_gap_code(table, column)
        elif kind == "boolean":
            column = _truths(column)
        else:
            texts = _Texts(table, column.set_axis(column.index + 1))
            if texts.is_numeric and not all(map(str.isdigit, texts.words)):
                table.notes.append(f"`{name}` was stored as text, and is read as numbers.")
                column = texts.typed(decimal, ",", set()).reset_index(drop=True)
            else:
                texts.doubt_labels()
                column = column.map(_label, na_action="ignore").astype(object)
        columns[name] = column
    table.frame = pd.DataFrame(columns).set_axis(frame.index)


def _label(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return f"{value:.15g}"
    return str(value).removesuffix(" 00:00:00") if isinstance(value, date | time | timedelta) else str(value)


def _truths(column: pd.Series) -> pd.Series:
    return column.astype(object).where(column.notna(), np.nan) if column.hasnans else column.astype(bool)


def _doubt_gap_code(table: DataTable, column: pd.Series) -> None:
    """Say so if a number such as -999 seems to stand for a missing value."""
    negative = column[column < 0].unique()
    if len(negative) == 1 and negative[0] in _CODES_FOR_GAPS:
        table.doubts[column.name] = (
            f"The only negative value of `{column.name}` is {negative[0]:g}, which looks like a code for a missing "
            "value. Empty those cells."
        )


class _Texts:
    """One column's cells. Each different text is looked at once."""

    def __init__(self, table: DataTable, cells: pd.Series) -> None:
        self.table, self.name, cells = table, cells.name, cells.astype(object)
        self.stored = cells[[type(cell) in (int, float) and cell == cell for cell in cells]].astype(float)
        """What a workbook holds as numbers, whatever its locale shows."""
        self.cells = cells.drop(self.stored.index).fillna("").map(lambda cell: _label(cell).strip()).astype(object)
        self.gaps = {text for text in self.cells.unique() if is_gap(text)}
        self.words = [text for text in self.cells.unique() if text not in self.gaps]
        self.readings = readings(self.words)
        self.marks = [mark for mark in MARKS if len(self.readings[mark]) == len(self.words)]
        self.is_numeric = bool(self.marks and (self.words or len(self.stored) or self.gaps <= GAPS))
        self.only_mark = self.marks[0] if len(self.marks) == 1 else None

    def typed(self, stated: str | None, separator: str, gaps: set[str]) -> pd.Series:
        coded = next((word for word in self.words if re.fullmatch(r"0\d+", word)), None)
        if self.is_numeric and coded and all(map(str.isdigit, self.words)):
            self.table.notes.append(f"`{self.name}` has codes such as {coded}, which are kept as labels.")
        elif self.is_numeric and len(symbols(self.words)) < 2:
            return self._numbers(self.only_mark or stated or self._usual_mark(separator))
        else:
            self.doubt_labels()
        labels = pd.concat([self.cells, self.stored.map(_label).astype(object)]).sort_index()
        labels = labels.mask(labels.isin(GAPS | gaps))
        if {text.casefold() for text in labels.dropna().unique()} <= {"true", "false"}:
            self.table.doubts.pop(self.name, None)
            return _truths(labels.map(lambda text: text.casefold() == "true", na_action="ignore"))
        if "NA" in self.gaps and all(re.fullmatch("[A-Z]{2}", word) for word in self.words):
            self.table.doubts[self.name] = (
                f"In `{self.name}`, {self._place('NA')} could be a level like `{self.words[0]}`, or a missing value. "
                "Give the level a longer name, or empty those cells."
            )
        return labels

    def _usual_mark(self, separator: str) -> str:
        """Nothing in the file tells whether 1,234 or 1.234 is about one or about a thousand."""
        unclear = [word for word in self.words if self.readings["."][word] != self.readings[","][word]]
        if unclear and separator != "," and (separator == ";" or any("," in word for word in unclear)):
            raise AssignmentError(
                f"{self.table.name}: in `{self.name}`, {self._place(unclear[0])} could have decimals or a thousands "
                "separator. Say what stands before the decimals: `--decimal point` or `--decimal comma`."
            )
        return "."

    def _numbers(self, mark: str) -> pd.Series:
        values = self.readings[mark]
        numbers = pd.concat([self.cells.map(values).astype(float), self.stored]).sort_index().rename(self.name)
        plain = re.compile(rf"[-+]?\d*[{mark}]?\d*(?:[eE].*)?")
        if odd := next((word for word in self.words if not plain.fullmatch(word)), None):
            self.table.notes.append(f"In `{self.name}`, {odd} is read as {values[odd]:.15g}.")
        if unusual := sorted(self.gaps - GAPS):
            self.table.notes.append(f"In `{self.name}`, `{'` and `'.join(unusual)}` is read as a missing value.")
        _doubt_gap_code(self.table, numbers)
        whole = (numbers % 1 == 0).all() and numbers.abs().max() < 2**53
        return numbers.astype(np.int64) if whole and not any(mark in word for word in self.words) else numbers

    def doubt_labels(self) -> None:
        """The column is about to become a factor. Say so if it looks like something else."""
        numbers = max(self.readings.values(), key=len)
        count, others = len(numbers) + self.stored.nunique(), [word for word in self.words if word not in numbers]
        spellings = {word.casefold(): word for word in reversed(self.words)}
        if self.words and all(map(_DATE.fullmatch, self.words)):
            cause = f"holds dates, such as {self._place(self.words[0])}. Add a column of years or days"
        elif count > max(len(others), MANY) and not others:
            mixed = symbols(self.words)
            cause = (
                f"mixes {' and '.join(sorted(mixed))}" if len(mixed) > 1 else "holds numbers that are stored as text"
            )
            cause += ". Store them as plain numbers"
        elif count > len(others) > 0:
            cause = f"holds numbers, but {self._place(others[0])} is not one. Correct or empty such cells"
        elif sum(bool(_WITH_UNIT.fullmatch(word)) for word in self.words) > max(len(self.words) / 2, MANY):
            cause = f"holds numbers with text or in two styles, such as {self._place(others[0])}. Leave plain numbers"
        elif twin := next((word for word in self.words if spellings[word.casefold()] != word), None):
            cause = f"has {self._place(twin)} and also `{spellings[twin.casefold()]}`. Spell each level in one way"
        else:
            return
        self.table.doubts[self.name] = f"`{self.name}` {cause}, or make it a factor with `C(...)`."

    def _place(self, text: str) -> str:
        return f"`{text[:40]}` in row {(self.cells == text).idxmax()}"
