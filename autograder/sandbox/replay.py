"""Decide, after a run has been stopped, what to leave out of the next attempt."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import SubmissionError
from . import channel
from .jobs import Accident, Job, Limits
from .watch import Stop

HOPELESS = 3
"""A function whose first calls all have to be stopped is not called again."""


class Replay:
    def __init__(self, job: Job, limits: Limits, began: float) -> None:
        self.job, self.limits = job, limits
        self.skipped: dict[int, str] = {}
        """Steps, and why."""
        self.lost: list[tuple[int, Accident]] = []
        self.lost_calls: list[tuple[int, Accident]] = []
        self.deadline = began + limits.wall_seconds / 2
        self.cut_short = False
        self.forgiven = 0

    def after(self, stop: Stop) -> None:
        if stop.killed and self.forgiven < 2:  # the machine may have been short of memory just then
            self.forgiven += 1
            return
        cells, names = len(self.job.cells), len(self.job.names)
        credible = 0 <= stop.step < cells + names + 2 * len(self.job.calls) and stop.step not in self.skipped
        if not credible or (self.cut_short and stop.final) or len(self.lost) > 2 * self.limits.lost_cells:
            raise SubmissionError(f"The code could not be run to its end. {stop.cause}")
        if stop.step >= cells + names:
            self._after_call(stop)
        elif stop.final or (len(self.lost) >= self.limits.lost_cells and stop.step < cells):
            # Time may run out while cells that have already finished once are being replayed.
            step = max([stop.step, *(earlier + 1 for earlier, _ in self.lost if stop.final)])
            self._cut_short(range(step, cells), stop)
            self._lose_cell(step, f"{stop.cause} It and all that follows were left out.")
        elif stop.step < cells:
            self.skipped[stop.step] = stop.cause
            self._lose_cell(stop.step, f"{stop.cause} It was left out, and the rest still counts.")
        else:
            self.skipped[stop.step] = stop.cause
            name, cause = self.job.names[stop.step - cells], f"{stop.cause} It could not be read."
            self.lost.append((stop.step, Accident(f"the value of {name}", "", cause, costs=(name,))))

    def accidents(self, errors: Sequence[channel.Error]) -> tuple[Accident, ...]:
        """What was left out and the last attempt's errors, in the order of their steps."""
        costs = {error.step: tuple(error.costs) for error in errors if error.step in self.skipped}
        found = [
            (step, replace(lost, maybe_ours=True, stopped=True, costs=costs.get(step, lost.costs)))
            for step, lost in self.lost + self.lost_calls
        ]
        found += [
            (e.step, Accident(self.job.cells[e.step].place, e.line, e.cause, e.maybe_ours, tuple(e.costs)))
            for e in errors
            if e.step not in self.skipped
        ]
        return tuple(accident for _, accident in sorted(found, key=lambda pair: pair[0]))

    def _after_call(self, stop: Stop) -> None:
        steps = self.job.call_steps(final=stop.step in self.job.call_steps(final=True))
        name = steps[stop.step].function
        own = [step for step, call in steps.items() if call.function == name]
        if self.skipped.keys().isdisjoint(own):
            self.lost_calls.append((stop.step, Accident(f"a call of {name}", "", stop.cause, costs=(name,))))
        self.skipped[stop.step] = stop.cause
        if stop.final:
            self._cut_short(range(stop.step, max(self.job.call_steps(final=True)) + 1), stop)
        elif all(step in self.skipped for step in own[:HOPELESS]):
            self.skipped |= dict.fromkeys(own[HOPELESS:], f"It was given up after {HOPELESS} calls had been stopped.")

    def _cut_short(self, steps: range, stop: Stop) -> None:
        self.skipped |= dict.fromkeys(steps, stop.cause)
        self.deadline += 0 if self.cut_short else self.limits.wall_seconds / 2
        self.cut_short = True

    def _lose_cell(self, step: int, cause: str) -> None:
        if step < len(self.job.cells):
            cell = self.job.cells[step]
            first_line = channel.message(cell.source.strip().partition("\n")[0])
            self.lost.append((step, Accident(cell.place, first_line, cause)))
