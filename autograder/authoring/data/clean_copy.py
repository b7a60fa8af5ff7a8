"""Write the clean copy: a file from which plain pandas or pyreadr reads the table as it was understood."""

import gzip
import re
import struct
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from ...answers.data_file import parse_data
from ...errors import AssignmentError
from .column_types import DataTable


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def clean_copy(table: DataTable, name: str, original: Path | None = None) -> bytes:
    """A file that is clean already is handed out as it is."""
    content = write_data(table.frame, name)
    copy = parse_data(name, content)
    same_format = original is not None and original.suffix.lower() == Path(name).suffix.lower()
    for column in changed_columns(table.frame, copy):
        cause = f"From a CSV file, pandas reads {_first_change(table.frame[column], copy[column])} in `{column}`."
        if not same_format:
            raise AssignmentError(f"{table.name} cannot be handed out as {name}. {cause} Rename such values.")
        table.notes.append(f"{cause} The key does the same.")
    if original and same_format:
        try:
            plain = parse_data(name, original.read_bytes())
        except AssignmentError:
            return content
        if list(plain) == list(copy) and len(plain) == len(copy) and not changed_columns(copy, plain):
            return original.read_bytes()
    return content


def keeps_all_as_csv(frame: pd.DataFrame) -> bool:
    """A CSV file has no place for the order of levels, and pandas takes some labels for numbers or gaps."""
    levels = [list(column.cat.categories) for _, column in frame.select_dtypes("category").items()]
    in_order = all(names == sorted(names) == sorted(names, key=str.casefold) for names in levels)
    return in_order and not changed_columns(frame, parse_data("copy.csv", write_data(frame, "copy.csv")))


def write_data(frame: pd.DataFrame, name: str) -> bytes:
    """The same table always gives the same bytes."""
    if name.lower().endswith(".csv"):
        return frame.to_csv(index=False, lineterminator="\n").encode()
    import pyreadr

    # R's integers have 32 bits, in which a student's power of a larger number would overflow unnoticed.
    small = [name for name, column in frame.select_dtypes("integer").items() if column.abs().max() <= 200]
    with tempfile.TemporaryDirectory() as folder:
        pyreadr.write_rds(path := f"{folder}/data.rds", frame.astype(dict.fromkeys(small, np.int32)))
        content = Path(path).read_bytes()
    if isinstance(frame.index, pd.RangeIndex):
        # pyreadr ends the file with the row names "1", "2", ..., which it reads back as an index of text.
        # R's own way to say that there are none is the integer vector (NA, -rows).
        content = b"".join(
            [*content.rpartition(b"row.names")[:2], struct.pack(">5i", 13, 2, -(2**31), -len(frame), 254)]
        )
    return gzip.compress(content, 6, mtime=0)


def changed_columns(frame: pd.DataFrame, copy: pd.DataFrame) -> list[str]:
    return [name for name in frame if _changes(frame[name], copy[name]).any()]


def _changes(column: pd.Series, copy: pd.Series) -> np.ndarray:
    if is_numeric(column) and is_numeric(copy):
        return ~np.isclose(column, copy, rtol=1e-9, atol=0, equal_nan=True)
    if is_numeric(column) != is_numeric(copy):
        return column.notna().to_numpy()
    before, after = (np.where(values.isna(), "", values.astype(str)) for values in (column, copy))
    return before != after


def _first_change(column: pd.Series, copy: pd.Series) -> str:
    row = int(_changes(column, copy).argmax())
    return f"the label `{column.iloc[row]}` as {'a missing value' if pd.isna(copy.iloc[row]) else 'a number'}"


def stand_in(table: DataTable, own: pd.DataFrame, code: str) -> None:
    """Give a replacement the column names and level orders of the assignment's own data, as far as it can take them."""

    def loosely(name: str) -> str:
        return re.sub(r"[\W_]", "", name).casefold()

    spare = {loosely(name): name for name in table.frame if name not in own}
    renamed = {spare[loosely(name)]: name for name in own if name not in table.frame and loosely(name) in spare}
    table.notes += [f"`{old}` is renamed to `{new}`." for old, new in renamed.items()]
    table.doubts = {renamed.get(name, name): doubt for name, doubt in table.doubts.items()}
    frame = table.frame = table.frame.rename(columns=renamed)
    needed = [name for name in own if mentions(code, name)]
    if absent := [name for name in needed if name not in frame]:
        raise AssignmentError(
            f"{table.name} has no column {' or '.join(f'`{name}`' for name in absent)}, which the assignment uses. "
            f"Its columns are {', '.join(frame.columns[:30])}."
        )
    for name in needed:
        if is_numeric(own[name]) and not (is_numeric(frame[name]) or frame[name].dtype == bool):
            cause = table.doubts.get(name, f"It holds labels, such as `{frame[name].dropna().iloc[0]}`.")
            raise AssignmentError(f"{table.name}: the assignment needs numbers in `{name}`. {cause}")
    for name, column in own.select_dtypes("category").items():
        plain_text = name in frame and not isinstance(frame[name].dtype, pd.CategoricalDtype)
        if plain_text and frame[name].dropna().isin(column.cat.categories).all():
            frame[name] = frame[name].astype(column.dtype)


def mentions(code: str, column: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(column)}(?!\w)", code))
