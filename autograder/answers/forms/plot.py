"""A figure, read as what each of its panels draws."""

from collections.abc import Iterator, Sequence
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

    def lies_on_its_side(self) -> bool:
        """True if its bars or boxes are all equally tall, and differ in width."""
        outlines = [piece for piece in (*pieces(self.shapes), *pieces(self.lines)) if len(piece) in (5, 6)]
        sizes = np.array([np.ptp(outline, axis=0) for outline in outlines]).reshape(-1, 2)
        same_width, same_height = (np.allclose(size, size[:1], rtol=0.01, atol=0) for size in sizes.T)
        return same_height and not same_width


class PlotForm(Form):
    labels: tuple[bool, bool] = (True, True)
    """Which of the x and y axes need a label. With only one, the figure may also lie on its side."""

    def blank(self, value: Value) -> bool:
        return value is not None and super().blank(value)

    def read(self, value: Value, context: Context) -> list[Panel]:
        if not isinstance(value, Figure):
            raise Malformed(
                f"should be a figure, but it is {describe(value)}. "
                "{python: Start with `figure, axes = plt.subplots()`, or keep what pandas or seaborn returns. "
                "`plt.show()` returns nothing. | r: Assign the ggplot, or draw with base graphics and then assign "
                "`recordPlot()`.}"
            )
        try:
            panels = list(map(Panel.of, value.panels))
        except ValueError as error:
            raise Malformed("is a figure that could not be read.") from error
        drawn = [panel for panel in panels if panel.unknown or any(np.isfinite(part).any() for part in panel[:3])]
        if not drawn:
            raise Malformed(
                "is an empty figure. {python: Draw and assign it in one cell, before `plt.show()`, which starts a new "
                "figure. | r: Give the ggplot a layer, or call `recordPlot()` in the cell that draws.}"
            )
        return drawn

    def flaw(self, value: list[Panel], context: Context) -> str | None:
        labelled = np.any([panel.labelled for panel in value], axis=0)
        needed = self.labels[::-1] if any(panel.lies_on_its_side() for panel in value) else self.labels
        bare = [axis for axis, need, has in zip("xy", needed, labelled, strict=True) if need and not has]
        if labelled.any() and not bare:
            return None
        return f"has no label on its {bare[0]} axis." if labelled.any() else "has no axis labels."


def pieces(strokes: Floats, most: int = 2_000) -> Iterator[Floats]:
    """Each line or outline, from rows of vertices with NaN between them."""
    breaks = np.flatnonzero(np.isnan(strokes[:, 0]))[:most]
    return (strokes[start:end] for start, end in zip(np.r_[0, breaks + 1], breaks, strict=False) if end > start)
