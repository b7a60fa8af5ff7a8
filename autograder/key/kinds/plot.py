"""Answers that are figures. One is marked by the layers that it draws, or by a person if it draws none of them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from ...answers.forms import PlotForm
from ...answers.forms.plot import Panel
from ..graph import Evaluator, Node, Scenario
from ..precision import Match, Precision
from .base import Decorator, Interpretation, Kind, Slip, answer, right_values, simplest_model
from .plot_layers import Layer, tolerance

LABELS = 0.2
"""The share of the points that is for labelling the axes."""

_SWAPPED = Slip("axes_swapped", "The axes are the wrong way round. “A against B” puts A on the vertical axis.")


def plot(*, points: float = 1) -> Decorator:
    """A figure. The function returns the layers that it has to draw."""
    return answer(Plot(PlotForm()), points)


class _Found(NamedTuple):
    shown: int
    labelled: bool
    lacking: list[Layer]


class Plot(Kind):
    diagnostic = partial = large = True

    def public_form(self, node: Node, evaluator: Evaluator, scenario: Scenario = ()) -> PlotForm:
        measured = []
        for expected in right_values(node, evaluator, scenario + simplest_model(node)):
            with suppress(TypeError):  # the marker reports it as the key's fault
                measured.append(np.any([layer.measured for layer in _layers(expected)], axis=0).tolist())
        x, y = min(measured, key=sum, default=(False, False))
        return PlotForm((x, y))

    def interpretations(
        self, value: list[Panel], node: Node, evaluator: Evaluator, scenario: Scenario
    ) -> Iterator[Interpretation]:
        yield Interpretation(value)
        if not all(layer.either_way for layer in _layers(evaluator.value(node, scenario))):
            yield Interpretation([panel.flipped() for panel in value], slip=_SWAPPED)

    def compare(self, value: list[Panel], expected: Any, precision: Precision) -> Match:
        return Match.NONE if _find(value, expected).lacking else Match.EXACT

    def faults(self, value: list[Panel], expected: Any, precision: Precision) -> int:
        return len(_find(value, expected).lacking)

    def share(self, value: list[Panel], expected: Any, precision: Precision) -> float:
        found = _find(value, expected)
        return found.shown / len(_layers(expected)) * (1 if found.labelled else 1 - LABELS)

    def explain(self, value: list[Panel], expected: Any, precision: Precision) -> str:
        found = _find(value, expected)
        shown, faults = found.shown / len(_layers(expected)), []
        if found.lacking:
            lacking = " or ".join(layer.about for layer in found.lacking)
            faults.append(f"does not show {lacking} (costs {1 - shown:.0%} of the points)")
        if shown and not found.labelled:
            faults.append(f"lacks an axis label (costs {shown * LABELS:.0%} of the points)")
        return " and ".join(faults) + "."

    def unclear(self, value: list[Panel], expected: Any, share: float) -> bool:
        """What is lacking may be there in a shape that no layer knows."""
        shapes_expected = any(layer.filled for layer in _layers(expected))
        return not share or any(panel.unknown or (len(panel.shapes) and not shapes_expected) for panel in value)

    def adopt(self, value: list[Panel], like: Any = None) -> Any:
        return like

    def as_answer(self, expected: Any, precision: Precision | None) -> None:
        """No figure is drawn from the key's layers."""


def _layers(expected: Any) -> list[Layer]:
    layers = [expected] if isinstance(expected, Layer) else list(expected)
    if not layers or not all(isinstance(layer, Layer) for layer in layers):
        raise TypeError("a plot is a list of layers, such as `Points(x, y)`")
    return layers


def _find(panels: list[Panel], expected: Any) -> _Found:
    """The layers may share one panel, or be spread over several, as with a panel for each group."""
    layers = _layers(expected)
    near, best = tolerance(layers), _Found(0, False, layers)
    views = [*panels, _merged(panels)] if len(panels) > 1 else panels
    for view in views:
        for panel in (view, view.flipped()) if all(layer.either_way for layer in layers) else (view,):
            lacking = [layer for layer in layers if not layer.drawn_in(panel, near)]
            labelled = all(panel.labelled[axis] or not layer.measured[axis] for layer in layers for axis in (0, 1))
            best = max(best, _Found(len(layers) - len(lacking), labelled, lacking), key=lambda found: found[:2])
            if not lacking and labelled:
                return best
    return best


def _merged(panels: list[Panel]) -> Panel:
    points, lines, shapes = (np.concatenate([panel[part] for panel in panels]) for part in range(3))
    return Panel(points, lines, shapes, np.any([panel.labelled for panel in panels], axis=0).tolist(), False)
