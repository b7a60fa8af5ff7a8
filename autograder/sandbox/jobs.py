"""What the runner is given and what it returns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..answers.values import Value

MB = 2**20
DEFAULT_LANGUAGE = "python"


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = 30
    submission_seconds: float = 120
    memory: int = 2048 * MB
    """On top of the libraries that are already loaded."""
    file_size: int = 64 * MB
    disk: int = 256 * MB
    files: int = 5_000
    threads: int = 128
    lost_cells: int = 8
    """How often a run is replayed without a cell that killed it."""
    wall_seconds: float = math.inf
    """A platform's own limit, replays included. Half way there, cells that have not run yet are left out."""


@dataclass(frozen=True)
class Cell:
    place: str
    """How the student finds it: "cell 7" or "line 31"."""
    source: str
    language: str = DEFAULT_LANGUAGE


def language_of(cells: Sequence[Cell]) -> str:
    return next((cell.language for cell in cells), DEFAULT_LANGUAGE)


@dataclass(frozen=True)
class Call:
    function: str
    arguments: list[Any]
    """As `answers.calls.pack` makes them."""
    forbidden: Sequence[str] = ()
    time_share: float = 1
    """Of the limit for a cell."""


@dataclass(frozen=True)
class Job:
    cells: tuple[Cell, ...]
    names: tuple[str, ...]
    """The variables to bring back."""
    questions: tuple[str, ...]
    data_name: str
    files: Mapping[str, bytes]
    """The working folder: the assignment's data, and what the student handed in beside the notebook."""
    seed: int = 0
    calls: tuple[Call, ...] = ()
    bulky: Mapping[str, str] = field(default_factory=dict)
    """The variables that are costly to take, each with the only question at whose check that is done."""
    pictures: tuple[str, ...] = ()
    """The figures to render."""

    @property
    def runtime(self) -> str:
        return language_of(self.cells)

    def call_steps(self, final: bool) -> dict[int, Call]:
        """The steps are the cells, the reading of each variable, the calls at a check, and those at the end."""
        return dict(enumerate(self.calls, len(self.cells) + len(self.names) + final * len(self.calls)))


@dataclass(frozen=True)
class Accident:
    place: str
    line: str
    """The line that failed or, where that is unknown, the cell's first."""
    cause: str
    maybe_ours: bool = False
    """Whether this machine or its limits may be to blame, not the code alone."""


@dataclass(frozen=True)
class Run:
    final: Mapping[str, Value] = field(default_factory=dict)
    checks: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)
    """All values as they were at each question's last `grader.check`."""
    accidents: tuple[Accident, ...] = ()
    notes: tuple[str, ...] = ()
    """What was done differently from the student's own computer."""
