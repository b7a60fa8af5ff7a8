"""What the runner is given and what it returns."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

MB = 2**20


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


@dataclass(frozen=True)
class Accident:
    place: str
    line: str
    """The line that failed or, where that is unknown, the cell's first."""
    cause: str
    for_staff: bool = False
    """Whether this machine or its limits may be to blame, not the code alone."""


@dataclass(frozen=True)
class Run:
    final: Mapping[str, Any] = field(default_factory=dict)
    checks: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """All values as they were at each question's last `grader.check`."""
    accidents: tuple[Accident, ...] = ()
    notes: tuple[str, ...] = ()
    """What was done differently from the student's own computer."""
