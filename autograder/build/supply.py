"""Where a build's data comes from: the assignment's file, its simulator, or a file in their place."""

import re
from pathlib import Path

import numpy as np

from ..data.clean import clean_copy, mentions, stand_in
from ..data.read import CLEAN_SUFFIX, read_table
from ..errors import AssignmentError
from .simulator import Simulator
from .sources import Sources


class Supply:
    def __init__(self, sources: Sources, code: str, replacement: Path | None, seed: int, decimal: str | None) -> None:
        """`code` is that of the key, the solution and the handout. It tells which columns matter."""
        self.seed, own = seed, sources.data
        self.simulator = Simulator(own) if own.suffix == ".py" else None
        if self.simulator:
            self.name, self.table = self.simulator.file, self.simulator.draw(self._rng(0))
            if not self.table.frame.equals(self.simulator.draw(self._rng(0)).frame):
                raise AssignmentError(f"{own.name} gives other data each time. Draw every random number from `rng`.")
        else:
            clean = CLEAN_SUFFIX[own.suffix.lower()]
            self.name = own.name if own.suffix.lower() == clean else own.stem + clean
            self.table = read_table(own, decimal)
        code = re.sub(r'(?s:""".*?""")|#.*', "", code)
        if replacement:
            usual, self.table, self.simulator = self.table.frame, read_table(replacement, decimal), None
            stand_in(self.table, usual, code)
        self.content = clean_copy(self.table, self.name, None if self.simulator else replacement or own)
        self.doubts = [doubt for name, doubt in self.table.doubts.items() if mentions(code, name)]

    def _rng(self, draw: int) -> np.random.Generator:
        return np.random.default_rng([self.seed % 2**32, draw])
