"""A table whose labels the prompt gives."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import field

from ...errors import Malformed
from ...models.formulas.rank import Floats
from ..as_text import listed
from ..labels import Synonyms, column_named, match_labels
from ..scalars import as_numbers
from ..tables import Grid, grid_of
from ..values import Value, describe
from .base import NOT_FINITE, Context, Form


class LabelledTableForm(Form):
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()
    """Empty for a table with one number a row."""
    synonyms: Synonyms = field(default_factory=dict)
    undefined: bool = False
    """True if NaN or infinity can be among its numbers."""

    def read(self, value: Value, context: Context) -> list[Floats]:
        """The numbers in the prompt's order, for each way round that the labels allow."""
        grid = grid_of(value)
        turns = [turned.with_words_as_labels() for turned in (grid, grid.transposed())] if grid else []
        turns = [replace(turned, rows=self._by_column(turned.rows, context)) for turned in turns]
        found = [reading for turned in turns if (reading := self._arranged(turned))]
        if not found:
            wanted = f"a number for each of {listed(self.rows, 60)}"
            if self.columns:
                wanted = f"the rows {listed(self.rows, 60)} and the columns {listed(self.columns, 60)}"
            raise Malformed(f"should hold {wanted}, but it is {describe(value)}{self._lacking(turns)}.")
        most = max(named for named, _ in found)
        return [numbers for named, numbers in found if named == most]

    def flaw(self, value: list[Floats], context: Context) -> str | None:
        return None if self.undefined or any(np.isfinite(numbers).all() for numbers in value) else NOT_FINITE

    def _by_column(self, labels: list[str] | None, context: Context) -> list[str] | None:
        """A column's only dummy, such as `sex[T.male]`, stands for the row that the prompt calls `sex`."""
        if not labels or not any(row in context.data and row not in labels for row in self.rows):
            return labels
        columns = [column_named(label, context.data) for label in labels]
        return [
            column if column and column in self.rows and columns.count(column) == 1 else label
            for label, column in zip(labels, columns, strict=True)
        ]

    def _arranged(self, grid: Grid) -> tuple[int, Floats] | None:
        rows = self._positions(self.rows, grid.rows, len(grid.cells))
        columns = self._positions(self.columns or [""], grid.columns, grid.width)
        if not (rows and columns):
            return None
        numbers = as_numbers([grid.cells[row][column] for row in rows[1] for column in columns[1]])
        return None if numbers is None else (rows[0] + columns[0], numbers.reshape(len(self.rows), -1))

    def _positions(self, wanted: Sequence[str], labels: list[str] | None, count: int) -> tuple[int, list[int]] | None:
        """How many are found by name, and where each stands. Labels of the student's own follow the prompt's order."""
        named = match_labels(wanted, labels or (), self.synonyms)
        spare = [index for index in range(count) if index not in named]
        if None in named and named.count(None) != len(spare):
            return None
        return len(named) - named.count(None), [spare.pop(0) if index is None else index for index in named]

    def _lacking(self, turns: list[Grid]) -> str:
        wanted = list(dict.fromkeys([*self.rows, *self.columns]))
        found = match_labels(wanted, [label for grid in turns for label in grid.rows or ()], self.synonyms)
        absent = [label for label, position in zip(wanted, found, strict=True) if position is None]
        return f" without {listed(absent)}" if 0 < len(absent) < len(wanted) else ""
