"""Where a build's data comes from: the assignment's file, its simulator, or a file in their place."""

import re
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from ...answers.data_file import parse_data
from ...errors import AssignmentError
from .clean_copy import clean_copy, mentions, stand_in, write_data
from .read import CLEAN_SUFFIX, read_table
from .simulator import Simulator
from .subsample import subsample, whole_clusters


def clean_name(file: Path) -> str:
    """The name of the copy that students get."""
    suffix = CLEAN_SUFFIX[file.suffix.lower()]
    return file.name if file.suffix.lower() == suffix else file.stem + suffix


def without_comments(code: str) -> str:
    return re.sub(r'(?s:""".*?""")|#.*', "", code)


class DataSource:
    def __init__(self, own: Path, code: str, replacement: Path | None, seed: int, decimal: str | None) -> None:
        """`code` is that of the key, the solution and the handout. It tells which columns matter."""
        self.seed = seed
        self.cluster = ""
        """The column whose groups a draw keeps whole."""
        self.same_size = False
        """Whether every draw has as many of those groups."""
        self.simulator = Simulator(own) if own.suffix == ".py" else None
        if self.simulator:
            self.name, self.table = self.simulator.file, self.simulator.draw(self._rng(0, 0))
            if not self.table.frame.equals(self.simulator.draw(self._rng(0, 0)).frame):
                raise AssignmentError(f"{own.name} gives other data each time. Draw every random number from `rng`.")
        else:
            self.name, self.table = clean_name(own), read_table(own, decimal)
        code = without_comments(code)
        if replacement:
            usual, self.table, self.simulator = self.table.frame, read_table(replacement, decimal), None
            stand_in(self.table, usual, code)
        self.content = clean_copy(self.table, self.name, None if self.simulator else replacement or own)
        for name in re.findall(r"\b(?:C|factor)\((?:Q\(.)?([^,()'\"]+)", code):  # the author has decided
            self.table.doubts.pop(name.strip("`"), None)
        self.used = [name for name in self.table.frame if mentions(code, name)]

    def draw(self, variant: int, attempt: int) -> bytes:
        """Variant 0 is a plain build's. Each has its own stream, so redrawing one leaves the others as they are."""
        rng = self._rng(variant, attempt)
        if self.simulator:
            frame = self.simulator.draw(rng).frame
        elif self.cluster:
            frame = whole_clusters(self._whole, self.cluster, self.used, rng, self.same_size)
        else:
            frame = subsample(self._whole, self.used, rng)
        return write_data(frame, self.name)

    @cached_property
    def _whole(self) -> pd.DataFrame:
        return parse_data(self.name, self.content)

    def _rng(self, variant: int, attempt: int) -> np.random.Generator:
        return np.random.default_rng([self.seed % 2**32, attempt, variant])
