"""A table whose labels the prompt gives."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...answers.forms import LabelledTableForm
from ...models.formulas.rank import Floats
from ..graph import Evaluator, Node, Scenario
from ..precision import Match, Precision
from .base import Decorator, Interpretation, answer
from .vector import Array


def table(*, rows: Sequence[Any], columns: Sequence[Any] = (), printed: int | None = 4, points: float = 1) -> Decorator:
    """A number for each of the `rows` or, with `columns`, for each pair. `printed` is as for `number`."""
    kind = LabelledTable(LabelledTableForm(tuple(map(str, rows)), tuple(map(str, columns))))
    kind.printed = printed
    return answer(kind, points)


class LabelledTable(Array):
    form: LabelledTableForm

    def numbers(self, expected: Any) -> Floats:
        rows, columns = list(self.form.rows), list(self.form.columns)
        if isinstance(expected, dict):
            expected = pd.DataFrame.from_dict(expected, orient="index") if columns else pd.Series(expected)
        if isinstance(expected, pd.Series | pd.DataFrame):
            labels, expected = [list(map(str, axis.tolist())) for axis in expected.axes], expected.to_numpy()
            for axis, wanted in enumerate([rows, columns] if columns else [rows]):
                if labels[axis] != wanted:
                    expected = expected.take([labels[axis].index(label) for label in wanted], axis)
        return np.asarray(expected, float).reshape(len(rows), max(len(columns), 1))

    def interpretations(
        self, value: list[Floats], node: Node, evaluator: Evaluator, scenario: Scenario
    ) -> Iterator[Interpretation]:
        return map(Interpretation, value)

    def adopt(self, value: Floats, like: Any = None) -> Any:
        rows, columns = list(self.form.rows), list(self.form.columns)
        return pd.DataFrame(value, rows, columns) if columns else pd.Series(value[:, 0], rows)

    def faults(self, value: Floats, expected: Any, precision: Precision) -> int:
        return sum(match < Match.ROUNDED for _, match in self.matches(value, expected, precision))

    def explain(self, value: Floats, expected: Any, precision: Precision) -> str:
        wrong = np.zeros(value.shape, bool)
        wrong.flat[[index for index, match in self.matches(value, expected, precision) if match < Match.ROUNDED]] = True
        for labels, marked in ((self.form.rows, wrong.any(axis=1)), (self.form.columns, wrong.any(axis=0))):
            if not marked.all():
                return f"is not right for {', '.join(f'`{label}`' for label in np.compress(marked, labels)[:4])}."
        return "is not right."
