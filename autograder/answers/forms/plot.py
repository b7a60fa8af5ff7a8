"""A figure, read as what each of its panels draws."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...errors import Malformed
from ...models.formulas.rank import Floats
from ..capture_figures import vertices
from ..values import DrawnPanel, Figure, Value, describe
from .base import Context, Form


class Panel(NamedTuple):
    """A `DrawnPanel` with its vertices as arrays."""

    points: Floats
    lines: Floats
    shapes: Floats
    labelled: Sequence[bool]
    unknown: bool

    @classmethod
    def of(cls, drawn: DrawnPanel) -> "Panel":
        return cls(vertices(drawn.points), vertices(drawn.lines), vertices(drawn.shapes), drawn.labelled, drawn.unknown)

    def flipped(self) -> "Panel":
        return Panel(self.points[:, ::-1], self.lines[:, ::-1], self.shapes[:, ::-1], self.labelled[::-1], self.unknown)


class PlotForm(Form):
    def blank(self, value: Value) -> bool:
        return value is not None and super().blank(value)

    def read(self, value: Value, context: Context) -> list[Panel]:
        if not isinstance(value, Figure):
            raise Malformed(
                f"should be a figure, but it is {describe(value)}. Start with `figure, axes = plt.subplots()`, "
                "or keep what pandas or seaborn returns. `plt.show()` returns nothing."
            )
        try:
            panels = list(map(Panel.of, value.panels))
        except ValueError as error:
            raise Malformed("is a figure that could not be read.") from error
        drawn = [panel for panel in panels if panel.unknown or any(np.isfinite(part).any() for part in panel[:3])]
        if not drawn:
            raise Malformed(
                "is an empty figure. Draw and assign it in one cell, before `plt.show()`, which starts a new figure."
            )
        return drawn

    def flaw(self, value: list[Panel], context: Context) -> str | None:
        return None if any(any(panel.labelled) for panel in value) else "has no axis labels."
