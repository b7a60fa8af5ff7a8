"""The forms of what a student makes and not computes: a function, or a figure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..errors import Malformed
from ..models.formulas.rank import Floats
from .calls import call, takes
from .capture import capture
from .capture_figures import vertices
from .forms import Context, Form, form_from_json
from .values import CallOutcome, Calls, DrawnPanel, Figure, Raised, Returned, Stopped, UsedForbidden, Value, describe


@dataclass(frozen=True)
class FunctionForm(Form):
    parameters: Sequence[str] = ()
    result: Mapping[str, Any] = field(default_factory=dict)
    """The form of what it returns."""
    example: Sequence[Any] = ()
    """The arguments of the first case, which is public."""
    forbidden: Sequence[str] = ()

    def capture(self, value: Any) -> Value:
        if not callable(value):
            return capture(value)
        return Calls([call(value, self.example, self.forbidden)] if takes(value, len(self.example)) else [])

    def read(self, value: Value, context: Context) -> list[CallOutcome]:
        signature = f"({', '.join(self.parameters)})"
        match value:
            case Calls([]):
                raise Malformed(f"should take the arguments `{signature}`, in that order.")
            case Calls([UsedForbidden(path), *_]):
                raise Malformed(f"calls `{path[:80]}`. Here the task is to do that work yourself, so it earns nothing.")
            case Calls(outcomes):
                return outcomes
        raise Malformed(f"should be a function of `{signature}`, but it is {describe(value)}.")

    def flaw(self, value: list[CallOutcome], context: Context) -> str | None:
        form, alone = form_from_json(self.result), Context(context.data)
        try:
            if problem := form.flaw(form.read(returned(value[0]), alone), alone):
                raise Malformed(problem)
        except Malformed as error:
            return f"was tried on an example. Its result {error}"
        return None


def returned(outcome: CallOutcome) -> Value:
    """What a call returned. The message of `Malformed` completes "Its result ..."."""
    match outcome:
        case Returned(None):
            raise Malformed("is `None`. Does the function end with `return`?")
        case Returned(result):
            return result
        case Raised(error):
            raise Malformed(f"is an error: `{error}`.")
    raise Malformed(f"never came. {outcome.cause if isinstance(outcome, Stopped) else ''}")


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


@dataclass(frozen=True)
class FigureForm(Form):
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
