"""A table whose labels the prompt gives."""

from collections.abc import Sequence

from ...errors import Malformed
from ...models.formulas.rank import Floats
from ..as_text import listed
from ..scalars import as_numbers
from ..tables import Grid, grid_of
from ..term_labels import term_key
from ..values import Value, describe
from .base import Context, Form


class LabelledTableForm(Form):
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()
    """None for a table with one number a row."""

    def read(self, value: Value, context: Context) -> list[Floats]:
        """The numbers in the prompt's order, for each way round that the labels allow."""
        grid = grid_of(value)
        turns = [turned.with_words_as_labels() for turned in (grid, grid.transposed())] if grid else []
        found = [reading for turned in turns if (reading := self._arranged(turned))]
        if not found:
            wanted = f"a number for each of {listed(self.rows, 60)}"
            if self.columns:
                wanted = f"the rows {listed(self.rows, 60)} and the columns {listed(self.columns, 60)}"
            raise Malformed(f"should hold {wanted}, but it is {describe(value)}{self._lacking(turns)}.")
        most = max(named for named, _ in found)
        return [numbers for named, numbers in found if named == most]

    def _arranged(self, grid: Grid) -> tuple[int, Floats] | None:
        rows = _positions(self.rows, grid.rows, len(grid.cells))
        columns = _positions(self.columns or [""], grid.columns, grid.width)
        if not (rows and columns):
            return None
        numbers = as_numbers([grid.cells[row][column] for row in rows[1] for column in columns[1]])
        return None if numbers is None else (rows[0] + columns[0], numbers.reshape(len(self.rows), -1))

    def _lacking(self, turns: list[Grid]) -> str:
        present = {term_key(label) for grid in turns for label in grid.rows or ()}
        absent = [label for label in [*self.rows, *self.columns] if term_key(label) not in present]
        return f" without {listed(absent)}" if 0 < len(absent) < len(self.rows) + len(self.columns) else ""


def _positions(wanted: Sequence[str], labels: list[str] | None, count: int) -> tuple[int, list[int]] | None:
    """How many are found by name, and where each stands. Labels of the student's own follow the prompt's order."""
    keys = {term_key(label): index for index, label in enumerate(labels or ())}
    named = [keys.get(term_key(label)) for label in wanted]
    spare = [index for index in range(count) if index not in named]
    if None in named and named.count(None) != len(spare):
        return None
    return len(named) - named.count(None), [spare.pop(0) if index is None else index for index in named]
