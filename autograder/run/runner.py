"""Run a job to its end, replaying it without any cell that kills it."""

import json
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Self

from ..errors import SandboxError, SubmissionError
from . import channel, sandbox
from .launch import Launcher, WarmLauncher
from .records import Accident, Job, Limits, Run
from .scratch import fill, remove_folder
from .watch import Stop, watch


class Runner:
    """Runs up to `slots` jobs at once, from as many threads. Nothing starts until the first job comes."""

    def __init__(
        self, slots: int, limits: Limits, *, confined: bool = True, hidden: Sequence[Path] = ()
    ) -> None:
        if confined and (reason := sandbox.unavailable()):
            raise SandboxError(
                f"Student code cannot be confined here: {reason}. Grade on a Linux machine, in a Linux virtual "
                "machine or in WSL 2. Or pass --no-sandbox, which lets the submissions read and change "
                "whatever you can, the key included."
            )
        self.slots, self.limits, self.confined, self.hidden = slots, limits, confined, hidden
        self._launcher: Launcher | None = None
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._closed = True
            if self._launcher:
                self._launcher.close()

    def run(self, job: Job) -> Run:
        cells = len(job.cells)
        skipped: set[int] = set()
        lost: list[tuple[int, Accident]] = []
        while isinstance(outcome := self._attempt(job, skipped), Stop):
            step, cause = outcome.step, outcome.cause
            if (
                step in skipped
                or not 0 <= step < cells + len(job.names)
                or len(lost) > 2 * self.limits.lost_cells
            ):
                raise SubmissionError(f"The code could not be run to its end. {cause}")
            skipped.add(step)
            if step >= cells:
                place = f"the value of {job.names[step - cells]}"
                lost.append((step, Accident(place, "", f"{cause} It could not be read.", for_staff=True)))
                continue
            if outcome.final or len(lost) >= self.limits.lost_cells:
                skipped.update(range(step, cells))
                cause += " It and all that follows were left out."
            else:
                cause += " It was left out, and the rest still counts."
            first_line = job.cells[step].source.strip().partition("\n")[0]
            lost.append(
                (step, Accident(job.cells[step].place, channel.message(first_line), cause, for_staff=True))
            )
        lost += [(step, Accident(job.cells[step].place, *rest)) for step, *rest in outcome["errors"]]
        accidents = tuple(accident for _, accident in sorted(lost, key=lambda pair: pair[0]))
        return Run(outcome["final"], outcome["checks"], accidents, tuple(outcome["notes"]))

    def launcher(self) -> Launcher:
        with self._lock:
            if self._closed:
                raise SandboxError("Grading was stopped.")
            if self._launcher is None:
                forks = (
                    sys.platform == "linux"
                )  # macOS cannot fork safely once its system libraries are in use
                self._launcher = (
                    WarmLauncher(self.slots, self.limits, self.confined, self.hidden)
                    if forks
                    else Launcher(self.slots)
                )
            return self._launcher

    def _attempt(self, job: Job, skipped: set[int]) -> dict[str, Any] | Stop:
        launcher = self.launcher()
        folder = Path(tempfile.mkdtemp(dir=launcher.root))
        try:
            fill(folder / "work", job.files)
            instructions = {
                "cells": [cell.source for cell in job.cells],
                "skipped": sorted(skipped),
                "names": job.names,
                "questions": job.questions,
                "data_name": job.data_name,
                "seed": job.seed,
            }
            (folder / "job.json").write_text(json.dumps(instructions))
            with closing(channel.Receiver(folder / "channel")) as receiver:
                with launcher.start(folder) as child:
                    stop = watch(child, receiver, folder / "work", self.limits)
                result = receiver.result(job.names, job.questions, len(job.cells))
            if result is None and stop.step == channel.STARTING:
                raise launcher.failure()
            return stop if result is None else result
        finally:
            remove_folder(folder)
