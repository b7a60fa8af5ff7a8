"""What the runner is given and what it returns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..answers.values import SeenFit, SeenValue, Value

MB = 2**20
DEFAULT_LANGUAGE = "python"
MARKDOWN = "markdown"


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
    """A platform's own limit on all of a runner's jobs. Half way there, cells that have not run yet are left out."""


@dataclass(frozen=True)
class Saved:
    """What a notebook's file says of a cell. It is evidence of what the student saw, and never an answer."""

    count: int | None = None
    """The number in the margin, if the cell was run."""
    error: str = ""
    """The type of the error that it showed."""
    output: str = ""
    """The end of the text that it showed."""
    from_handout: bool = False


@dataclass(frozen=True)
class Cell:
    place: str
    """How the student finds it: `code cell 2 under "3. Your model"` or `line 31`. No two cells have the same."""
    source: str
    language: str = DEFAULT_LANGUAGE
    """The name of its runtime, or `MARKDOWN`."""
    saved: Saved = field(default=Saved(), repr=False, compare=False)


def code_of(cells: Sequence[Cell]) -> tuple[Cell, ...]:
    return tuple(cell for cell in cells if cell.language != MARKDOWN)


def language_of(cells: Sequence[Cell]) -> str:
    return next((cell.language for cell in code_of(cells)), DEFAULT_LANGUAGE)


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
    fits: bool = False
    """Whether to record the regressions that the code fits."""
    watched: tuple[str, ...] = ()
    """The places of the cells whose printed and unassigned values are wanted."""
    older_libraries: bool = False
    """Whether the libraries should behave as the oldest versions that a handout allows."""

    @property
    def runtime(self) -> str:
        return language_of(self.cells)

    def call_steps(self, final: bool) -> dict[int, Call]:
        """The steps are the cells, the reading of each variable, the calls at a check, and those at the end."""
        return dict(enumerate(self.calls, len(self.cells) + len(self.names) + final * len(self.calls)))


@dataclass(frozen=True)
class Accident:
    """One cause of failure. Errors that only follow from it are not listed again."""

    place: str
    line: str
    """The line that failed or, where that is unknown, the cell's first."""
    cause: str
    maybe_ours: bool = False
    """False if the code alone is to blame, whatever the machine, its limits and its libraries' versions."""
    costs: tuple[str, ...] = ()
    """The answers whose statements failed because of it. A `Grade` keeps only those that lost points."""
    stopped: bool = False
    """True if the run had to be replayed without the cell or the call."""


@dataclass(frozen=True)
class NearName:
    """A variable whose name is nearly that of an answer that was not given."""

    name: str
    value: Value


@dataclass(frozen=True)
class Run:
    final: Mapping[str, Value] = field(default_factory=dict)
    checks: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)
    """All values as they were at each question's last `grader.check`."""
    accidents: tuple[Accident, ...] = ()
    notes: tuple[str, ...] = ()
    """What was done differently from the student's own computer."""
    origins: Mapping[str, str] = field(default_factory=dict)
    """By answer, the place of the cell that last set it."""
    statements: Mapping[str, str] = field(default_factory=dict)
    """By answer, the student's own lines that last set it."""
    near_names: Mapping[str, NearName] = field(default_factory=dict)
    fits: tuple[SeenFit, ...] = ()
    """Distinct fits, oldest first, if the job asked for them."""
    seen: tuple[SeenValue, ...] = ()
    """From the job's watched cells, oldest first."""
