"""A table whose labels the prompt gives."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from msgspec import structs

from ...answers.as_text import listed
from ...answers.forms import LabelledTableForm
from ...models.formulas.rank import Floats
from ..graph import Evaluator, Node, Scenario
from ..precision import ZERO, Match, Precision, majority
from ..synonyms import synonyms_of
from .base import Decorator, Interpretation, answer
from .vector import Array


def table(
    *,
    rows: Sequence[Any],
    columns: Sequence[Any] = (),
    printed: int | None = 4,
    points: float = 1,
    tolerance: float | str | None = None,
) -> Decorator:
    """A number for each of the `rows` or, with `columns`, for each pair. The other options are as for `number`."""
    rows, columns = tuple(map(str, rows)), tuple(map(str, columns))
    kind = LabelledTable(LabelledTableForm(rows, columns))
    kind.printed = printed
    return answer(kind, points, tolerance)


class LabelledTable(Array):
    form: LabelledTableForm

    def __init__(self, form: LabelledTableForm) -> None:
        super().__init__(structs.replace(form, synonyms=synonyms_of(form.rows) | synonyms_of(form.columns)))

    def public_form(self, node: Node, evaluator: Evaluator, scenario: Scenario = ()) -> LabelledTableForm:
        right = self.right_numbers(node, evaluator, scenario)
        return structs.replace(self.form, undefined=not all(np.isfinite(numbers).all() for numbers in right))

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
        return int(self._wrong(value, expected, precision).sum())

    def share(self, value: Floats, expected: Any, precision: Precision) -> float:
        """A 0 or a 1, such as a correlation matrix has on its diagonal, takes no work and earns nothing."""
        wrong, truth = self._wrong(value, expected, precision), self.numbers(expected)
        free = np.isnan(truth) | np.isclose(truth, 0, rtol=0, atol=ZERO) | np.isclose(truth, 1, rtol=0, atol=ZERO)
        return majority((~wrong[wrong | ~free]).tolist())

    def explain(self, value: Floats, expected: Any, precision: Precision) -> str:
        wrong = self._wrong(value, expected, precision)
        count = f" ({wrong.sum()} of its {wrong.size} numbers)" if self.share(value, expected, precision) else ""
        for labels, marked in ((self.form.rows, wrong.any(axis=1)), (self.form.columns, wrong.any(axis=0))):
            if not marked.all():
                return f"is not right for {listed(np.compress(marked, labels).tolist())}{count}."
        return f"is not right{count}."

    def _wrong(self, value: Floats, expected: Any, precision: Precision) -> Any:
        wrong = np.zeros(value.shape, bool)
        wrong.flat[[index for index, match in self.matches(value, expected, precision) if match < Match.NEAR]] = True
        return wrong
