"""Run a job to its end, replaying it without any cell that kills it."""

import errno
import json
import os
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Self

from ..errors import SandboxError, SubmissionError
from . import channel
from .launch import Launcher, WarmLauncher
from .records import MB, Accident, Job, Limits, Run
from .sandbox import Confinement
from .scratch import fill, hand_over, remove_folder
from .watch import Stop, watch


class Runner:
    """Runs up to `slots` jobs at once, from as many threads. Nothing starts until the first job comes."""

    def __init__(self, slots: int, limits: Limits, confinement: Confinement, hidden: Sequence[Path] = ()) -> None:
        self.slots, self.limits, self.confinement, self.hidden = slots, limits, confinement, hidden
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
        replay = _Replay(job, self.limits)
        while isinstance(outcome := self._attempt(job, replay.skipped, replay.deadline), Stop):
            replay.after(outcome)
        errors = [(step, Accident(job.cells[step].place, *rest)) for step, *rest in outcome["errors"]]
        accidents = tuple(accident for _, accident in sorted(replay.lost + errors, key=lambda pair: pair[0]))
        return Run(outcome["final"], outcome["checks"], accidents, tuple(outcome["notes"]))

    def launcher(self) -> Launcher:
        with self._lock:
            if self._closed:
                raise SandboxError("Grading was stopped.")
            if self._launcher is None:
                forks = sys.platform == "linux"  # macOS cannot fork safely once its system libraries are in use
                self._launcher = (
                    WarmLauncher(self.slots, self.limits, self.confinement, self.hidden)
                    if forks
                    else Launcher(self.slots)
                )
            return self._launcher

    def _attempt(self, job: Job, skipped: set[int], deadline: float) -> dict[str, Any] | Stop:
        launcher = self.launcher()
        folder = Path(tempfile.mkdtemp(dir=launcher.root))
        try:
            fill(folder / "work", job.files)
            if self.confinement.user:
                hand_over(folder / "work", self.confinement.user)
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
                    stop = watch(child, receiver, folder / "work", self.limits, deadline)
                result = receiver.result(job.names, job.questions, len(job.cells))
            if (result is None or result["errors"]) and shutil.disk_usage(folder).free < MB:  # not the student's doing
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(launcher.root.parent))
            if result is None and stop.step == channel.STARTING and not stop.killed:
                raise launcher.failure()
            return stop if result is None else result
        finally:
            remove_folder(folder)


class _Replay:
    """Decides what to leave out of the next attempt."""

    def __init__(self, job: Job, limits: Limits) -> None:
        self.job, self.limits = job, limits
        self.skipped: set[int] = set()
        self.lost: list[tuple[int, Accident]] = []
        self.deadline = time.monotonic() + limits.wall_seconds / 2
        self.cut_short = False
        self.forgiven = 0

    def after(self, stop: Stop) -> None:
        if stop.killed and self.forgiven < 2:  # the machine may have been short of memory just then
            self.forgiven += 1
            return
        cells, step, cause = self.job.cells, stop.step, stop.cause
        credible = 0 <= step < len(cells) + len(self.job.names) and step not in self.skipped
        if not credible or (self.cut_short and stop.final) or len(self.lost) > 2 * self.limits.lost_cells:
            raise SubmissionError(f"The code could not be run to its end. {cause}")
        if stop.final or (len(self.lost) >= self.limits.lost_cells and step < len(cells)):
            # Time may run out while cells that have already finished once are being replayed.
            step = max([step, *(earlier + 1 for earlier in self.skipped if stop.final)])
            self.skipped.update(range(step, len(cells)))
            self.deadline += 0 if self.cut_short else self.limits.wall_seconds / 2
            self.cut_short = True
            cause += " It and all that follows were left out."
        elif step < len(cells):
            self.skipped.add(step)
            cause += " It was left out, and the rest still counts."
        else:
            self.skipped.add(step)
            place = f"the value of {self.job.names[step - len(cells)]}"
            self.lost.append((step, Accident(place, "", f"{cause} It could not be read.", for_staff=True)))
        if step < len(cells):
            first_line = channel.message(cells[step].source.strip().partition("\n")[0])
            self.lost.append((step, Accident(cells[step].place, first_line, cause, for_staff=True)))
