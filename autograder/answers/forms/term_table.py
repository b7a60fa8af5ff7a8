"""A table with a row for each term of a model."""

import re
from dataclasses import replace

import numpy as np

from ..model_coding import explain_mismatch, readings
from ..tables import ESTIMATE, LabelledNumbers, read_table
from ..values import Value
from .base import NOT_FINITE, Context, Form
from .number import ZERO_P_VALUE

_EVERY_ROW = (
    "Every coefficient needs one, the intercept too{python: , which scikit-learn keeps in `intercept_`. | r: .}"
)


class TermTableForm(Form):
    width: int = 1
    heading: str = ESTIMATE
    model: str | None = None
    """The student's formula, where the table is one of that very model."""
    estimates: str | None = None
    """The student's coefficients, where an earlier answer asks for them."""
    rank: int = 1
    """The number of coefficients that the model can estimate, if the model is not the student's."""
    zeros: int | None = None
    """For p-values, how many are so small that 0 is accepted."""

    def needs(self) -> list[str]:
        return [name for name in (*self.marked_on, self.model, self.estimates) if name]

    def read(self, value: Value, context: Context) -> LabelledNumbers:
        table = read_table(value, self.width, self.heading)
        estimates = context.earlier.get(self.estimates or "")
        if estimates and len(estimates.values) == len(table.values):
            return replace(table, borrowed=estimates.labels)
        return table

    def flaw(self, value: LabelledNumbers, context: Context) -> str | None:
        design = context.earlier.get(self.model or "")
        if design and not any(readings(value, design)):
            return explain_mismatch(value, design)
        rank, count = len(design.kept) if design else self.rank, len(value.values)
        if count < rank:
            return f"has {count} row{'s' * (count != 1)}, too few for this model. {_EVERY_ROW}"
        if np.isfinite(value.values).all(axis=1).sum() < rank:
            return NOT_FINITE
        if self.zeros is not None and np.sum(value.values == 0) > self.zeros:
            return f"has a row that {ZERO_P_VALUE}"
        if self.width == 2 and np.any((value.values == 0).sum(axis=1) == 1):
            return "has a limit of exactly 0. Where `summary()` prints 0.000, assign the computed table instead."
        estimates = context.earlier.get(self.estimates or "")
        if self.width == 1 or not (estimates and estimates.labels and value.labels):
            return None
        centres = dict(zip(estimates.labels, estimates.values[:, 0], strict=True))
        if set(centres) != set(value.labels) or any(re.fullmatch(r"x\d+", label) for label in centres):
            return None  # another coding or another order, in which one label can mean two things
        for label, (lower, upper) in zip(value.labels, np.sort(value.values), strict=True):
            slack = 0.005 * abs(centres[label]) + 0.0005  # both may be rounded
            if centres[label] < lower - slack or centres[label] > upper + slack:
                return f"has an interval for `{label[:60]}` that excludes its estimate in `{self.estimates}`."
        return None
