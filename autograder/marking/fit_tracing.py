"""Find, by value, where in the data a student's fit came from. What a run reports of its fits is not trusted."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..answers.values import SeenFit
from ..models import qr
from ..models.formulas.design import MAX_COLUMNS
from ..models.formulas.rank import Floats

Rows = NDArray[np.intp]

SAME = 1e-4
"""Columns that differ by less than this share of their spread are one column, stored with fewer digits."""
MAX_LEVELS = 50
MAX_TURNS = 6
"""A transform, a set of bins or a spline changes direction this often at most. Noise does so all the time."""
MAX_TIED = 200


@dataclass(frozen=True, eq=False)
class StudentFit:
    """A fit's response and columns. Once they are traced, the rows are in the data's order."""

    seen: SeenFit
    response: Floats
    matrix: Floats
    rows: Rows | None = None
    """Their positions in the data."""

    @cached_property
    def names(self) -> list[str]:
        """Distinct, and fit to stand between backticks in a formula."""
        names = [name.replace("`", "'").strip()[:100] for name in self.seen.columns]
        return names if all(names) and len(set(names)) == len(names) else [f"x{n}" for n in range(len(names))]

    @cached_property
    def varying(self) -> dict[str, Floats]:
        return {name: column for name, column in zip(self.names, self.matrix.T, strict=True) if np.ptp(column)}


def read_fit(seen: SeenFit) -> StudentFit | None:
    rows, width = len(seen.response) // 8, len(seen.columns)
    if width > MAX_COLUMNS or rows < 3:
        return None
    response, matrix = np.frombuffer(seen.response, "<f8"), np.frombuffer(seen.matrix, "<f8").reshape(rows, width)
    usable = np.all(np.abs(response) < 1e100) and np.all(np.abs(matrix) < 1e100) and np.ptp(response)
    return StudentFit(seen, response, matrix) if usable else None


def spans(basis: Floats, columns: Floats) -> bool:
    """True if each of the columns is a combination of the basis and a constant."""
    basis, columns = (
        part.reshape(len(part), -1) - part.reshape(len(part), -1).mean(axis=0) for part in (basis, columns)
    )
    if not (np.isfinite(basis).all() and np.isfinite(columns).all()):
        return False
    axes = qr.basis(basis)
    rest = columns - axes @ (axes.T @ columns)
    return bool(np.all(np.linalg.norm(rest, axis=0) <= SAME * np.linalg.norm(columns, axis=0)))


def same(mine: Floats, theirs: Floats) -> bool:
    return bool(np.linalg.norm(mine - theirs) <= SAME * np.linalg.norm(theirs - theirs.mean()))


class DataColumns:
    """The data as numbers: each numeric column, its logarithm, and a dummy for each level of the others."""

    def __init__(self, data: pd.DataFrame) -> None:
        self.data = data
        self.numbers: dict[str, Floats] = {}
        self.logarithms: dict[str, Floats] = {}
        self.dummies: dict[str, Floats] = {}
        for name, column in data.items():
            if pd.api.types.is_numeric_dtype(column):
                self.numbers[name] = numbers = column.to_numpy(float, na_value=np.nan)
                if not np.any(numbers <= 0):
                    self.logarithms[name] = np.log(numbers)
            elif column.nunique() <= min(MAX_LEVELS, len(data) / 2):
                self.dummies[name] = pd.get_dummies(column).to_numpy(float)
        self.measures = [*self.numbers.values(), *self.logarithms.values()]

    def trace(self, fit: StudentFit) -> StudentFit | None:
        """The fit with its rows found, if its response is a column of the data or a transform of one."""
        for rows in self._possible_rows(fit):
            if any(spans(x[rows], fit.response) or _is_transform(x[rows], fit.response) for x in self.numbers.values()):
                order = np.argsort(rows)
                return StudentFit(fit.seen, fit.response[order], fit.matrix[order], rows[order])
        return None

    def is_transform(self, name: str, fit: StudentFit) -> bool:
        """True if the traced fit's response is a transform of this column."""
        return name in self.numbers and _is_transform(self.numbers[name][fit.rows], fit.response)

    def explain(self, column: Floats, rows: Rows, without: Collection[str]) -> bool:
        """True if the column is a transform, a sum, or a product or ratio of the data's columns, these apart."""
        numbers, logarithms, dummies = (
            [x[rows] for name, x in group.items() if name not in without and np.isfinite(x[rows]).all()]
            for group in (self.numbers, self.logarithms, self.dummies)
        )

        def combines(parts: list[Floats], target: Floats) -> bool:
            basis = np.column_stack([np.ones(len(rows)), *parts])
            return basis.shape[1] <= len(rows) / 2 and spans(basis, target)  # more columns would span anything

        return (
            any(_is_transform(x, column) for x in numbers)
            or combines([*numbers, *logarithms, *dummies], column)
            or any(combines([levels], column) for levels in dummies)
            or (bool(np.all(column > 0)) and combines(logarithms, np.log(column)))
        )

    def _possible_rows(self, fit: StudentFit) -> Iterator[Rows]:
        if len(fit.response) == len(self.data):
            yield np.arange(len(self.data))
        own = [fit.response, *fit.varying.values()]
        anchors = [(mine, found) for mine in own if (found := self._holding(mine)) is not None]
        if anchors and len(fit.response) <= len(self.data):
            values = np.column_stack([np.concatenate(pair) for pair in anchors]).astype(np.float32)
            groups = np.unique(np.nan_to_num(values, nan=np.inf), axis=0, return_inverse=True)[1].ravel()
            if (rows := self._matched(np.column_stack(own), *np.split(groups, [len(fit.response)]))) is not None:
                yield rows

    def _holding(self, mine: Floats) -> Floats | None:
        """The column of the data that holds all of these values, each at least as often."""
        values, counts = np.unique(mine.astype(np.float32), return_counts=True)
        for column in self.measures if len(values) > 2 else ():
            ordered = np.sort(column.astype(np.float32))
            if np.all(np.searchsorted(ordered, values, "right") - np.searchsorted(ordered, values) >= counts):
                return column
        return None

    def _matched(self, own: Floats, mine: Rows, theirs: Rows) -> Rows | None:
        """Pair the rows by their groups of equal values. Within a group, the other columns break the tie."""
        size = max(mine.max(), theirs.max()) + 1
        counts = np.bincount(theirs, minlength=size)
        if np.any(np.bincount(mine, minlength=size) > counts):
            return None
        members, starts = np.argsort(theirs, kind="stable"), np.cumsum(counts) - counts
        rows = members[starts[mine] + pd.Series(mine).groupby(mine).cumcount().to_numpy()]
        sure = counts[mine] == 1
        if sure.all() or sure.sum() < 10:
            return rows
        own, predicted = self._predicted(own, rows, sure)
        taken = np.zeros(len(theirs), bool)
        for index in np.flatnonzero(~sure & (counts[mine] <= MAX_TIED)):
            free = members[starts[mine[index]] :][: counts[mine[index]]]
            free = free[~taken[free]]
            rows[index] = free[np.nan_to_num(np.abs(predicted[free] - own[index]), nan=1).sum(axis=1).argmin()]
            taken[rows[index]] = True
        return rows

    def _predicted(self, own: Floats, rows: Rows, sure: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        """The student's columns that are one of the data's in another unit, and those of the data, on one scale."""
        known = np.column_stack([*self.measures, *self.dummies.values()])
        with np.errstate(all="ignore"):
            own, known = (
                (x - part.mean(axis=0)) / part.std(axis=0) for x, part in ((own, own[sure]), (known, known[rows[sure]]))
            )
            agreement = np.nan_to_num(own[sure].T @ known[rows[sure]] / sure.sum())
        best = np.abs(agreement).argmax(axis=1)
        strength = agreement[np.arange(len(best)), best]
        alike = np.abs(strength) > 1 - SAME
        return own[:, alike], known[:, best[alike]] * np.sign(strength[alike])


def _is_transform(x: Floats, y: Floats) -> bool:
    order = np.argsort(x, kind="stable")
    steps = np.diff(y[order])
    moves = np.abs(steps) > 1e-9 * np.ptp(y)
    if np.isnan(x).any() or np.any(moves & (np.diff(x[order]) == 0)):
        return False
    return int(np.count_nonzero(np.diff(np.sign(steps[moves])))) <= min(MAX_TURNS, len(x) // 8)
