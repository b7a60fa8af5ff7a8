"""Answers with a row for each term. The reference is refitted in the student's coding, then compared."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

import numpy as np
import pandas as pd
from msgspec import structs

from ...answers.as_text import listed
from ...answers.forms import TermTableForm
from ...answers.model_coding import explain_mismatch, readings, same_model
from ...answers.tables import LabelledNumbers
from ...answers.values import Frame, Series, Value
from ...errors import AssignmentError
from ...models.formulas.design import INTERCEPT, Column
from ...models.formulas.rank import Floats
from ...models.model import Model
from ..graph import Change, Evaluator, KeyFault, Node, NotApplicable, Rule, Scenario
from ..precision import EPSILON, P_SLACK, Match, Precision, last_place, majority, worst
from .base import Decorator, Interpretation, Kind, Slip, answer, right_values, simplest_model

Quantity = Literal["coef", "se", "t", "p", "interval"]

NOISE = 1e-10
"""The rounding error allowed to a library's solver, as a share of the length of the response."""
MAX_NOISE = 0.002
"""However badly a design is scaled, its error may not pass this share of a standard error."""

_HEADINGS = {
    "se": r"se|bse|std.*|standard.*",
    "t": r"[tz]|[tz][ _.-]?(?:val|stat).*|statistic",
    "p": r"p|p[ _.-]?val.*|pr?\(?>.*",
}
"""What the column is called in a whole summary table."""

_ORDER = Slip(
    "unlabelled_order",
    "Your numbers are right but carry no labels, and are not in the order of the formula, so nobody can "
    "tell which term each belongs to. "
    "{python: Put them in a `pd.Series` or `pd.DataFrame` indexed by term. | r: Give them `names` or `rownames`.}",
)


def coefficients(*, points: float = 1, tolerance: float | str | None = None) -> Decorator:
    """A Series with a coefficient for every term of the fit that is the function's first parameter."""
    return answer(TermTable("coef", TermTableForm()), points, tolerance)


def intervals(*, points: float = 1, tolerance: float | str | None = None) -> Decorator:
    """A DataFrame with two limits for every term of the fit that is the function's first parameter."""
    return answer(TermTable("interval", TermTableForm(width=2)), points, tolerance)


@dataclass(frozen=True)
class Aligned:
    """A student's table with its rows in the order of the fit's columns."""

    values: Floats
    fit: Model
    labels: list[str]


class TermTable(Kind):
    rounds = diagnostic = True
    form: TermTableForm

    def __init__(self, quantity: Quantity, form: TermTableForm, model: Node | None = None) -> None:
        super().__init__(
            structs.replace(form, heading=_HEADINGS.get(quantity, form.heading)), (model,) if model else ()
        )
        self.quantity = quantity
        self.printed = 4 if quantity == "coef" else 3

    def bind(self, node: Node, answers: Sequence[Node]) -> None:
        if not self.inputs:
            if not (node.rule and node.rule.inputs):
                raise AssignmentError(
                    f"{node.rule and node.rule.place}: the first parameter of `{node.name}` must be its fit."
                )
            self.inputs = node.rule.inputs[:1]
        earlier = answers[: answers.index(node)]
        models = [a.name for a in earlier if a.kind and a.kind.formula_for and a in self.inputs[0].lineage]
        estimates = [
            a.name
            for a in earlier
            if isinstance(a.kind, TermTable) and (a.kind.quantity, a.kind.inputs) == ("coef", self.inputs)
        ]
        self.form = structs.replace(self.form, model=next(iter(models), None), estimates=next(iter(estimates), None))

    def public_form(self, node: Node, evaluator: Evaluator, scenario: Scenario = ()) -> TermTableForm:
        """It holds the size of the key's model and not its terms, which an earlier question may ask for."""
        fits = [fit for fit in right_values(self.inputs[0], evaluator, scenario) if isinstance(fit, Model)]
        return structs.replace(
            self.form,
            model=self.form.model if self._fits_the_formula(node, evaluator) else None,
            rank=min((fit.rank for fit in fits), default=1),
            zeros=max((int((fit.p <= P_SLACK).sum()) for fit in fits), default=None) if self.quantity == "p" else None,
        )

    def _fits_the_formula(self, node: Node, evaluator: Evaluator) -> bool:
        """True if the key fits the student's very formula to the whole data, so that the form may go by it."""
        probe = simplest_model(node)
        with suppress(KeyFault, NotApplicable, AttributeError):
            for model in (change.node for change in probe if change.node.name == self.form.model):
                design = evaluator.value(self.inputs[0], probe).design
                return design.formula.text == evaluator.value(model, probe) and design.data.equals(evaluator.data)
        return False

    def interpretations(
        self, value: LabelledNumbers, node: Node, evaluator: Evaluator, scenario: Scenario
    ) -> Iterator[Interpretation]:
        fit = evaluator.value(self.inputs[0], scenario)
        if not isinstance(fit, Model):
            raise TypeError(f"`{self.inputs[0].name}` should be a fit, as `ols` returns")
        grids = [value.values]
        if value.labels is None and value.values.shape == (2, 2):
            grids.append(value.values.T)
        grids = [np.sort(grid) for grid in grids]  # an interval is the same from either end
        first = None
        for reading in readings(value, fit.design):
            first = first or reading
            for grid in grids:
                yield from self._codings(reading.columns, grid, value, fit, evaluator, scenario)
            if len(reading.unnamed) > 1:
                columns = self._by_value(reading.columns, reading.unnamed, grids[0], node, evaluator, scenario)
                yield from self._codings(columns, grids[0], value, fit, evaluator, scenario)
        if first and value.labels is None:
            columns = self._by_value(first.columns, range(len(first.columns)), grids[0], node, evaluator, scenario)
            for interpretation in self._codings(columns, grids[0], value, fit, evaluator, scenario):
                yield replace(interpretation, slip=_ORDER)
        if not first and fit.design.has_intercept and len(value.values) == len(fit.design.columns) - 1 > 0:
            yield from self._without_intercept(value, fit, evaluator, scenario)

    def _without_intercept(
        self, value: LabelledNumbers, fit: Model, evaluator: Evaluator, scenario: Scenario
    ) -> Iterator[Interpretation]:
        """scikit-learn keeps the intercept apart. A table of the slopes alone is right in all rows but that one."""
        grid = np.sort(np.vstack([np.full(self.form.width, np.nan), value.values]))
        whole = LabelledNumbers(value.labels and (INTERCEPT, *value.labels), grid)
        for reading in islice(readings(whole, fit.design), 1):
            yield from self._codings(reading.columns, grid, whole, fit, evaluator, scenario)

    def misfit(self, value: LabelledNumbers, evaluator: Evaluator, scenario: Scenario) -> str:
        return explain_mismatch(value, evaluator.value(self.inputs[0], scenario).design)

    def compare(self, value: Aligned, expected: Any, precision: Precision) -> Match:
        return worst(self._rows(value, expected, precision))

    def faults(self, value: Aligned, expected: Any, precision: Precision) -> int:
        return sum(match < Match.NEAR for match in self._rows(value, expected, precision))

    def share(self, value: Aligned, expected: Any, precision: Precision) -> float:
        return majority([match >= Match.NEAR for match in self._rows(value, expected, precision)])

    def adopt(self, value: Aligned, like: Any = None) -> Any:
        if self.form.width == 1:
            return pd.Series(value.values[:, 0], value.fit.design.index)
        return pd.DataFrame(value.values, value.fit.design.index, like.columns)

    def degenerate(self, value: Aligned) -> bool:
        return bool(np.isin(value.values, (0, 1)).all() or not np.isfinite(value.values).all())

    def explain(self, value: Aligned, expected: Any, precision: Precision) -> str:
        rows = list(self._rows(value, expected, precision))
        wrong = [label for label, match in zip(value.labels, rows, strict=True) if match < Match.NEAR]
        if len(wrong) == len(rows):
            return "is not right in any row."
        if value.labels is value.fit.design.names:
            return "is not right in every row, if its rows are in the formula's order. Labels would tell."
        return f"is not right for {listed(wrong)} ({len(wrong)} of its {len(rows)} rows)."

    def as_answer(self, expected: Any, precision: Precision | None) -> Any:
        return expected.map(precision.round) if precision else expected

    def side_by_side(self, value: Aligned, expected: Any) -> tuple[Value, Value]:
        def table(rows: Floats) -> Value:
            if self.form.width == 1:
                return Series(list(value.labels), rows[:, 0].tolist())
            return Frame(list(value.labels), ["lower", "upper"], rows.tolist())

        return table(value.values), table(self._expected(expected, value.fit))

    def _recoded(self, columns: Sequence[Column], fit: Model, evaluator: Evaluator) -> Scenario:
        """The change that gives the fit these columns. Another order alone needs none."""
        if set(columns) == set(fit.design.columns):
            return ()
        model, key = self.inputs[0], (self.inputs[0], frozenset(columns))
        if key not in evaluator.changes:
            evaluator.changes[key] = Change(model, Rule(lambda fit: fit.with_columns(columns), {"fit": model}), False)
        return (evaluator.changes[key],)

    def _codings(
        self,
        columns: Sequence[Column],
        grid: Floats,
        table: LabelledNumbers,
        fit: Model,
        evaluator: Evaluator,
        scenario: Scenario,
    ) -> Iterator[Interpretation]:
        """Align the rows. In a rank-deficient fit, NaN (or a plain 0) marks a column as dropped."""
        rows = {column: row for row, column in enumerate(columns)}
        dropped = np.isnan(grid).all(axis=1) | (grid == 0).all(axis=1)
        rest = [column for column in columns if not dropped[rows[column]]]
        model = self.inputs[0]
        for kept in [rest, columns] if dropped.any() and same_model(rest, fit.design) else [columns]:
            changes = self._recoded(kept, fit, evaluator)
            theirs = evaluator.value(model, scenario + changes)
            if theirs.aliased:
                shared = Change(model, Rule(lambda fit: fit.by_pseudoinverse(), {"fit": model}), False)
                changes += (evaluator.changes.setdefault(model, shared),)
                theirs = evaluator.value(model, scenario + changes)
            order = [rows[column] for column in theirs.design.columns]
            labels = [table.labels[row] for row in order] if table.labels else theirs.design.names
            yield Interpretation(Aligned(grid[order], theirs, labels), changes)

    def _by_value(
        self,
        columns: Sequence[Column],
        rows: Sequence[int],
        grid: Floats,
        node: Node,
        evaluator: Evaluator,
        scenario: Scenario,
    ) -> list[Column]:
        """Give these rows the columns whose expected values stand in the same order as theirs."""
        scenario += self._recoded(columns, evaluator.value(self.inputs[0], scenario), evaluator)
        fit = evaluator.value(self.inputs[0], scenario)
        size = dict(zip(fit.design.columns, self._expected(evaluator.value(node, scenario), fit)[:, 0], strict=True))
        ranked = sorted((columns[row] for row in rows), key=size.__getitem__)
        moved = dict(zip(sorted(rows, key=lambda row: grid[row, 0]), ranked, strict=True))
        return [moved.get(row, column) for row, column in enumerate(columns)]

    def _expected(self, expected: Any, fit: Model) -> Floats:
        if not expected.index.equals(fit.design.index):
            expected = expected.reindex(fit.design.names)
        return np.sort(expected.to_numpy(float).reshape(len(fit.design.names), self.form.width))

    def _rows(self, value: Aligned, expected: Any, precision: Precision) -> Iterable[Match]:
        fit, truth = value.fit, self._expected(expected, value.fit)
        slack = self._slack(fit)
        free = np.flatnonzero(np.any(fit.solution.null, axis=1))
        slack[free] = slack.max()  # a pseudo-inverse mixes the errors of all columns into the aliased ones
        rows = (
            min(
                precision.compare(mine, true, floor, self.quantity == "p")
                for mine, true in zip(row, true_row, strict=True)
            )
            for row, true_row, floor in zip(value.values.tolist(), truth.tolist(), slack.tolist(), strict=True)
        )
        if not len(free):
            return rows
        matches = list(rows)
        if min(matches[row] for row in free) < Match.ROUNDED:
            if self.quantity == "coef":
                solves = _solves(value.values[free, 0], truth[free, 0], fit.solution.null[free], slack[free], precision)
                for row in free:
                    matches[row] = max(matches[row], solves)
            elif self.quantity in ("t", "p"):  # statsmodels divides 0 by 0 for a column of zeros
                for row in free[~fit.design.matrix[:, free].any(axis=0)]:
                    matches[row] = Match.EXACT
        return matches

    def _slack(self, fit: Model) -> Floats:
        """The absolute floor of each row, which is all that a value that is zero in theory can be held to."""
        if self.quantity == "p":
            return np.full(len(fit.design.names), P_SLACK)
        length = float(np.linalg.norm(fit.design.response))
        noise = max(NOISE * length, min(EPSILON * fit.condition * length, MAX_NOISE * fit.sigma))
        if self.quantity == "t":
            return np.full(len(fit.design.names), noise / fit.sigma if fit.sigma else 0)
        return noise * np.where(fit.design.matrix.any(axis=0), fit.unscaled_se.to_numpy(), 1)


def _solves(mine: Floats, truth: Floats, null: Floats, slack: Floats, precision: Precision) -> Match:
    """Whether coefficients that are not identified differ from ours only in ways that leave the fit as it is."""
    if not np.all(np.abs(mine) < 1e100) or not np.isfinite(truth).all():
        return Match.NONE
    exact = precision.relative * np.abs(truth) + 1e-12 * np.abs(mine) + slack + 1e-30
    rounding = np.array([min(last_place(x), precision.unit(x)) / 2 if x else 0 for x in mine.tolist()])
    near = rounding if precision.diagnosing else np.array([precision.reach(x) for x in mine.tolist()])
    for match, allowed in ((Match.EXACT, exact), (Match.ROUNDED, exact + rounding), (Match.NEAR, exact + near)):
        gaps, moves = (mine - truth) / allowed, null / allowed[:, None]
        lengths = np.linalg.norm(moves, axis=0)
        rest = gaps - (moves / lengths) @ np.linalg.lstsq(moves / lengths, gaps)[0]
        if rest @ rest <= len(rest):  # as it must be if every row is within what it is allowed
            return match
    return Match.NONE
