"""Read a table with a row for each term, from any container that a student might use."""

import re
from dataclasses import dataclass

import numpy as np

from ..errors import Malformed
from ..models.formulas.design import MAX_COLUMNS
from ..models.formulas.rank import Floats
from .scalars import as_number
from .values import Frame, Series, Value, describe

_BOUND = re.compile(
    r"(?:.*[\W_])?(?:low|lower|lwr|lo|lb|left|upp?er|upr|up|high|hi|ub|right)(?:[\W_].*)?"
    r"|\[?\d*\.?\d+ ?%|\[?0?\.\d+\]?",
    re.IGNORECASE,
)
ESTIMATE = r"coef.*|estimate.*|beta.*|param.*|b"


@dataclass(frozen=True)
class LabelledNumbers:
    labels: tuple[str, ...] | None
    values: Floats
    """One row a term."""
    borrowed: tuple[str, ...] | None = None
    """The labels of an earlier table of the same length, whose order an unlabelled one may follow."""


@dataclass
class Grid:
    rows: list[str] | None
    columns: list[str] | None
    cells: list[list[Value]]

    @property
    def width(self) -> int:
        return len(self.cells[0])

    def transposed(self) -> "Grid":
        return Grid(self.columns, self.rows, [list(row) for row in zip(*self.cells, strict=True)])

    def select(self, keep: list[int]) -> "Grid":
        columns = self.columns and [self.columns[index] for index in keep]
        return Grid(self.rows, columns, [[row[index] for index in keep] for row in self.cells])

    def with_words_as_labels(self) -> "Grid":
        """The one column of words, if there is just one, names the rows."""
        columns = list(zip(*self.cells, strict=True))
        words = [i for i, cells in enumerate(columns) if all(_is_word(cell) for cell in cells)]
        if len(words) != 1 or self.width == 1:
            return self
        rest = self.select([index for index in range(self.width) if index != words[0]])
        return Grid(list(map(str, columns[words[0]])), rest.columns, rest.cells)


def read_table(value: Value, width: int, heading: str = ESTIMATE) -> LabelledNumbers:
    """`width` is 1 or, for intervals, 2. `heading` picks the one column out of a wider table."""
    wanted = "one number for each term" if width == 1 else "a lower and an upper limit for each term"
    grid = grid_of(value) or (grid_of(_joined(value)) if width == 1 else None)
    if grid is not None:
        for turned in _orientations(grid, width):
            table = _table(turned, width, heading)
            if table is not None:
                return table
    raise Malformed(f"should hold {wanted}, but it is {describe(value)}.")


def split(value: Value) -> tuple[list[str] | None, list[Value]]:
    if isinstance(value, Series | Frame):
        return value.labels, list(value.values)
    return None, value if isinstance(value, list) else [value]


def split_row(value: Value) -> tuple[list[str] | None, list[Value]]:
    """Like `split`, but a table or container that holds only one row stands for that row."""
    labels, items = split(value)
    if len(items) != 1 or not isinstance(items[0], list | Series | Frame):
        return labels, items
    return (value.columns, split(items[0])[1]) if isinstance(value, Frame) else split(items[0])


def _joined(value: Value) -> Value:
    """One list from an intercept and an array of slopes, which scikit-learn keeps apart."""
    parts = [split(item) for item in split(value)[1]]
    if len(parts) != 2 or sorted(len(items) > 1 for _, items in parts) != [False, True]:
        return []
    values = [item for _, items in parts for item in items]
    labels = [label for names, items in parts for label in (["Intercept"] if len(items) == 1 else names or ())]
    return Series(labels, values) if len(labels) == len(values) else values


def grid_of(value: Value) -> Grid | None:
    rows, items = split(value)
    if not 0 < len(items) <= MAX_COLUMNS:
        return None
    inner = [split(item) for item in items]
    columns, first = inner[0]
    if not 0 < len(first) <= MAX_COLUMNS or any(len(cells) != len(first) for _, cells in inner):
        return None
    if columns and all(labels and set(labels) == set(columns) for labels, _ in inner):
        lookups = (dict(zip(labels or [], cells, strict=True)) for labels, cells in inner)
        return Grid(rows, columns, [[lookup[label] for label in columns] for lookup in lookups])
    return Grid(rows, value.columns if isinstance(value, Frame) else None, [row for _, row in inner])


def _orientations(grid: Grid, width: int) -> list[Grid]:
    """Terms usually run down the rows. They run across when the rows are named like limits."""
    across = width == 2 and (limits_among(grid.rows) or (not _named(grid.rows) and _terms_across(grid)))
    return [grid.transposed(), grid] if across else [grid, grid.transposed()]


def _terms_across(grid: Grid) -> bool:
    return len(grid.cells) == 2 and _named(grid.columns) and not limits_among(grid.columns) and grid.width == 2


def limits_among(labels: list[str] | None) -> list[int]:
    """The positions of the two labels that name an interval's limits, if there are just two."""
    found = [index for index, label in enumerate(labels or []) if _BOUND.fullmatch(label[:40])]
    return found if len(found) == 2 else []


def _named(labels: list[str] | None) -> bool:
    return labels is not None and not all(label.isdigit() for label in labels)


def _table(grid: Grid, width: int, heading: str) -> LabelledNumbers | None:
    grid = grid.with_words_as_labels()
    if grid.width > width and grid.columns:
        headed = [i for i, name in enumerate(grid.columns) if re.fullmatch(heading, name, re.IGNORECASE)]
        others = [index for index in range(grid.width) if index not in headed]
        keep = (limits_among(grid.columns) or others) if width == 2 else headed
        if len(keep) == width and len(grid.cells) > 1:
            grid = grid.select(keep)
    numbers = [[as_number(cell) for cell in row] for row in grid.cells]
    if grid.width != width or any(None in row for row in numbers):
        return None
    return LabelledNumbers(tuple(grid.rows or ()) if _named(grid.rows) else None, np.array(numbers, float))


def _is_word(cell: Value) -> bool:
    return isinstance(cell, str) and as_number(cell) is None
