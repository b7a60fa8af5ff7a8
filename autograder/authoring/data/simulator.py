"""Draw an assignment's data from its simulator."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

from ...answers.data_file import SUFFIXES
from ...errors import AssignmentError
from ..sources import read_text
from .column_types import DataTable, add_frame


class Simulator:
    """A script with `FILE`, the name that the handout reads, and `simulate(rng)`, which returns a DataFrame."""

    def __init__(self, path: Path) -> None:
        self.path = path
        namespace = {"__name__": "simulator", "__file__": str(path)}
        source = read_text(path)
        with self._located():
            exec(compile(source, path, "exec"), namespace)
        file, simulate = namespace.get("FILE"), namespace.get("simulate")
        if not isinstance(file, str) or Path(file).name != file or Path(file).suffix not in SUFFIXES:
            raise AssignmentError(f'{path.name} needs `FILE = "name.csv"` or `"name.rds"`: what the handout reads.')
        if not callable(simulate):
            raise AssignmentError(f"{path.name} needs a function `simulate(rng)` that returns a DataFrame.")
        self.file: str = file
        self.simulate: Callable[[np.random.Generator], object] = simulate

    def draw(self, rng: np.random.Generator) -> DataTable:
        with self._located():
            frame = self.simulate(rng)
        if not isinstance(frame, pd.DataFrame):
            raise AssignmentError(
                f"{self.path.name}: `simulate` should return a DataFrame, not {type(frame).__name__}."
            )
        table = DataTable(self.path.name)
        add_frame(table, frame.reset_index(drop=True).rename(columns=str), ".")
        return table

    @contextmanager
    def _located(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(self.path)]
            line = lines[-1] if lines else getattr(error, "lineno", None)
            place = f"{self.path.name}, line {line}" if line else self.path.name
            raise AssignmentError(f"{place}: {type(error).__name__}: {error}") from error
