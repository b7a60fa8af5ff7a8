"""Let a key read the assignment's further data files."""

import io
from typing import Any

import pandas as pd

from ..answers.data_file import parse_data
from .graph import DATA, Node, Rule


class DataFile(Node):
    def __init__(self, file: str, options: dict[str, Any]) -> None:
        super().__init__("data_file", Rule(self.read, {"data": DATA}))
        self.file, self.options = file, options
        self.content: bytes | None = None
        """Set when the key is loaded. The main file has none, since it is `data`."""

    def read(self, data: pd.DataFrame) -> pd.DataFrame:
        if self.content is None:
            return data
        if self.file.lower().endswith(".rds"):
            return parse_data(self.file, self.content)
        readers = {"xlsx": pd.read_excel, "dta": pd.read_stata, "tsv": pd.read_table}
        return readers.get(self.file.lower().rpartition(".")[2], pd.read_csv)(io.BytesIO(self.content), **self.options)


def data_file(file: str, **options: Any) -> Node:
    """A given that holds a file which the handout names. The `options` go to pandas' reader."""
    return DataFile(file, options)
