"""What a figure can be asked to draw, and how each such layer is recognised in any style."""

from collections.abc import Iterable
from itertools import combinations, product
from typing import Any

import numpy as np

from ...answers.forms.plot import Panel, pieces
from ...models.formulas.rank import Floats

NEAR = 0.004
"""How far a mark may lie from its place, as a share of the figure's extent: about a pixel or two."""
_SINGLE = 3e-7
"""Figures are recorded in single precision."""


class Layer:
    about: str
    """Completes "It does not show ..."."""
    places: Floats
    """Rows of x and y that show the layer's extent."""
    either_way = False
    """Whether it may lie on its side."""
    measured = (True, True)
    """Which of the two axes need a label."""
    filled = False

    def drawn_in(self, panel: Panel, near: Floats) -> bool:
        """`near` is the tolerance along x and along y."""
        raise NotImplementedError


class Points(Layer):
    def __init__(self, x: Any, y: Any, about: str = "the data points") -> None:
        self.places, self.about = _pairs(x, y), about

    def drawn_in(self, panel: Panel, near: Floats) -> bool:
        points = _finite(panel.points)
        return len(points) <= 4 * len(self.places) + 200 and _covers(points, self.places, near)


class Pairs(Layer):
    """Every column against every other, either way round. Each pair has a scale, and so a tolerance, of its own."""

    about = "every pair of the columns"
    measured = (False, False)

    def __init__(self, table: Any) -> None:
        self.pairs = [Points(table[x], table[y]) for x, y in combinations(table, 2)]
        self.places = np.concatenate([pair.places for pair in self.pairs])

    def drawn_in(self, panel: Panel, near: Floats) -> bool:
        points = _finite(panel.points)
        both_ways = np.concatenate([points, points[:, ::-1]])
        return all(_covers(both_ways, pair.places, tolerance([pair])) for pair in self.pairs)


class Curve(Layer):
    """`y` at each `x`, and straight in between. It has to be drawn over at least half of that range."""

    def __init__(self, x: Any, y: Any, about: str = "the fitted curve") -> None:
        self.places, self.about = np.unique(_pairs(x, y), axis=0), about

    def height(self, x: Floats) -> Floats:
        return np.interp(x, self.places[:, 0], self.places[:, 1], left=np.nan, right=np.nan)

    def drawn_in(self, panel: Panel, near: Floats) -> bool:
        low, high = self.places[0, 0], self.places[-1, 0]
        starts, ends = _edges(panel.lines)
        across = np.abs(starts[:, 0] - ends[:, 0]) > 0
        starts, ends = starts[across], ends[across]
        # The part of each edge that lies over the data has to follow the curve.
        left, right = (np.clip(pick(starts[:, 0], ends[:, 0]), low, high) for pick in (np.minimum, np.maximum))
        slopes = (ends[:, 1] - starts[:, 1]) / (ends[:, 0] - starts[:, 0])
        gaps = [
            np.abs(starts[:, 1] + slopes * (x - starts[:, 0]) - self.height(x))
            for x in (left, right, (left + right) / 2)
        ]
        follows = (gaps[0] <= near[1]) & (gaps[1] <= near[1]) & (gaps[2] <= 5 * near[1])
        probes = np.linspace(low, high, 41)[1:-1, None]
        covered = ((left[follows] <= probes) & (probes <= right[follows])).any(axis=1).mean()
        return bool(covered >= 0.5) or _covers(_finite(panel.points), self.places, near)


class Line(Curve):
    """A straight line over the values `x`."""

    def __init__(self, intercept: float, slope: float, x: Any, about: str = "the fitted line") -> None:
        x = np.asarray(x, float)
        super().__init__(x, intercept + slope * x, about)


class Segments(Layer):
    """A vertical stroke at each `x`, between two heights."""

    def __init__(self, x: Any, start: Any, end: Any, about: str = "a segment for each residual") -> None:
        self.ends = [_pairs(x, pick(np.asarray(start), np.asarray(end))) for pick in (np.minimum, np.maximum)]
        self.places, self.about = np.concatenate(self.ends), about

    def drawn_in(self, panel: Panel, near: Floats) -> bool:
        starts, ends = _edges(panel.lines)
        upright = np.abs(starts[:, 0] - ends[:, 0]) <= near[0]
        visible = self.ends[1][:, 1] - self.ends[0][:, 1] > near[1]
        return all(
            _covers(pick(starts[upright], ends[upright]), wanted[visible], near)
            for pick, wanted in zip((np.minimum, np.maximum), self.ends, strict=True)
        )


class Histogram(Layer):
    """In any three or more bins, as counts, shares or a density. `logarithmic` bins grow by a constant factor."""

    either_way = filled = True
    measured = (True, False)

    def __init__(self, values: Any, about: str = "a histogram of the values", *, logarithmic: bool = False) -> None:
        self.places, self.about, self.logarithmic = _pairs(values, 0), about, logarithmic
        self.values = np.sort(self.places[:, 0])

    def drawn_in(self, panel: Panel, near: Floats) -> bool:
        return any(map(self._counts, (_bars(panel.shapes), _steps(panel.shapes), _steps(panel.lines))))

    def _counts(self, bars: Floats) -> bool:
        bins, which = np.unique(bars[:, :2], axis=0, return_inverse=True)  # groups may be stacked or overlaid
        if len(bins) < 3 or (
            self.logarithmic and not np.allclose(bins[:, 1] * bins[0, 0], bins[:, 0] * bins[0, 1], 1e-3)
        ):
            return False
        heights, centres = np.bincount(which.ravel(), bars[:, 2]), bins.mean(axis=1)
        pitch = np.diff(centres).min() / 2  # bars may be drawn narrower than their bins
        for left, right in (bins.T, (centres - pitch, centres + pitch)):
            blur = 10 * _SINGLE * np.abs([left, right]).max()
            fewest, most = (
                np.searchsorted(self.values, right + side * blur) - np.searchsorted(self.values, left - side * blur)
                for side in (-1, 1)
            )
            shown = np.searchsorted(self.values, right[-1] + blur) - np.searchsorted(self.values, left[0] - blur)
            for weights in (heights, heights * (right - left)):
                counts = shown * weights / (weights.sum() or 1)
                if shown >= 0.9 * len(self.values) and np.all((fewest - 0.2 <= counts) & (counts <= most + 0.2)):
                    return True
        return False


class Bars(Layer):
    """In any order."""

    either_way = filled = True
    measured = (False, True)

    def __init__(self, heights: Any, about: str = "the bars") -> None:
        self.places, self.about = _pairs(0, [0, *np.ravel(heights)]), about

    def drawn_in(self, panel: Panel, near: Floats) -> bool:
        mine, wanted = (np.sort(h[np.abs(h) > 0]) for h in (_bars(panel.shapes)[:, 2], self.places[:, 1]))
        return len(mine) == len(wanted) and bool(np.all(np.abs(mine - wanted) <= near[1]))


class Boxes(Layer):
    """A box for each group of values, in any order."""

    either_way = filled = True
    measured = (False, True)

    def __init__(self, groups: Iterable[Any], about: str = "a box for each group") -> None:
        values = [_pairs(group, 0)[:, 0] for group in groups]
        self.quartiles = [np.percentile(group, [25, 50, 75]) for group in values]
        self.hinges = list(map(_hinges, values))
        self.places, self.about = _pairs(0, np.concatenate(self.quartiles)), about

    def drawn_in(self, panel: Panel, near: Floats) -> bool:
        outlines = [*pieces(panel.shapes), *pieces(panel.lines)]
        spans = np.array([[piece[:, 1].min(), piece[:, 1].max()] for piece in outlines if np.ptp(piece[:, 0])])
        return len(spans) > 0 and any(
            _covers(
                spans, np.array([span for low, mid, high in boxes for span in ([low, high], [mid, mid])]), near[[1, 1]]
            )
            for boxes in (self.quartiles, self.hinges)
        )


def _hinges(values: Floats) -> Floats:
    """R's `boxplot` ends a box at the medians of the two halves."""
    ordered, half = np.sort(values), (len(values) + 1) // 2
    return np.array([np.median(part) for part in (ordered[:half], ordered, ordered[-half:])])


def tolerance(layers: Iterable[Layer]) -> Floats:
    places = np.concatenate([layer.places for layer in layers])
    return NEAR * np.ptp(places, axis=0) + _SINGLE * np.abs(places).max(axis=0) + 1e-30


def _pairs(x: Any, y: Any) -> Floats:
    return _finite(np.column_stack(np.broadcast_arrays(np.asarray(x, float).ravel(), np.asarray(y, float).ravel())))


def _finite(rows: Floats) -> Floats:
    return rows[np.isfinite(rows).all(axis=1)]


def _covers(drawn: Floats, wanted: Floats, near: Floats) -> bool:
    """Whether something is drawn at each wanted place: in its cell of a grid that fine, or in the next."""
    if not len(wanted):
        return True
    origin, width = wanted.min(axis=0), 2**24
    have, missing = (
        np.clip((rows - origin) // near + 2, 0, width - 1).astype(np.int64) @ [width, 1] for rows in (drawn, wanted)
    )
    for across, up in product((0, -1, 1), repeat=2):
        if not len(missing := missing[~np.isin(missing + across * width + up, have, kind="sort")]):
            return True
    return False


def _edges(strokes: Floats) -> tuple[Floats, Floats]:
    whole = np.isfinite(strokes[:-1, 0]) & np.isfinite(strokes[1:, 0])
    return strokes[:-1][whole], strokes[1:][whole]


def _bars(shapes: Floats) -> Floats:
    """The left, the right and the signed height of each rectangle."""
    corners = np.array([piece for piece in pieces(shapes) if len(piece) == 5]).reshape(-1, 5, 2)
    x = corners[:, :, 0]
    bars = np.column_stack([x.min(axis=1), x.max(axis=1), corners[:, 2, 1] - corners[:, 0, 1]])
    return bars[bars[:, 1] > bars[:, 0]]


def _steps(strokes: Floats) -> Floats:
    """The same for each tread of an outline that stands on the axis."""
    starts, ends = _edges(strokes)
    treads = (starts[:, 1] == ends[:, 1]) & (starts[:, 0] != ends[:, 0]) & (starts[:, 1] > 0)
    return np.column_stack([np.sort([starts[treads, 0], ends[treads, 0]], axis=0).T, starts[treads, 1]])
