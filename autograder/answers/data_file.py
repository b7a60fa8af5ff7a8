"""Read the clean copy of an assignment's data, which students get."""

import tempfile
from pathlib import Path

import pandas as pd

from ..errors import AssignmentError

SUFFIXES = (".rds", ".csv")


def read_data(path: Path) -> pd.DataFrame:
    """Read the table as students will: `.rds` with pyreadr, `.csv` with pandas' defaults."""
    try:
        if path.suffix.lower() == ".rds":
            import pyreadr

            (data,) = pyreadr.read_r(str(path)).values()
        else:
            data = pd.read_csv(path)
    except Exception as error:
        raise AssignmentError(f"{path.name} cannot be read as one table: {error}") from error
    if len(data) == 0 or data.shape[1] < 2:
        raise AssignmentError(
            f"{path.name} reads as {len(data)} rows and {data.shape[1]} columns, too few for a regression. "
            "A CSV file needs commas between its columns and the column names in its first row."
        )
    return data


def parse_data(name: str, content: bytes) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, Path(name).name)
        path.write_bytes(content)
        return read_data(path)
