"""Run a job to its end, replaying it without any cell that kills it."""

import errno
import os
import pickle
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Self

from ..errors import SandboxError
from . import channel
from .confinement import Confinement
from .jobs import DEFAULT_LANGUAGE, MB, Job, Limits, NearName, Run
from .launch import Launcher, WarmLauncher
from .replay import Replay
from .scratch import fill, hand_over, remove_folder
from .watch import Stop, watch


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Runner:
    """Runs up to `slots` jobs at once, from as many threads. A language starts when its first job comes."""

    def __init__(
        self, slots: int, limits: Limits, confinement: Confinement, hidden: Sequence[Path] = (), many: bool = True
    ) -> None:
        """Unless there will be `many` jobs, each loads its own libraries, which is quicker than loading all."""
        self.many = many
        self.slots, self.limits, self.confinement, self.hidden = slots, limits, confinement, hidden
        self._launchers: dict[str, Launcher] = {}
        self._lock, self._turns = threading.Lock(), threading.Semaphore(slots)
        self._closed = False
        self._began: float | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._closed = True
            while self._launchers:
                self._launchers.popitem()[1].close()

    def run(self, job: Job) -> Run:
        self._began = self._began or time.monotonic()
        replay = Replay(job, self.limits, self._began)
        while isinstance(report := self._attempt(job, replay.skipped, replay.deadline), Stop):
            replay.after(report)
        return Run(
            report.final,
            report.checks,
            replay.accidents(report.errors),
            tuple(report.notes),
            {name: job.cells[step].place for name, (step, _) in report.origins.items()},
            {name: statement for name, (_, statement) in report.origins.items()},
            {name: NearName(near, report.near_values[name]) for name, near in report.near_names.items()},
            tuple(report.fits),
            tuple(report.seen),
        )

    def launcher(self, runtime: str = DEFAULT_LANGUAGE) -> Launcher:
        with self._lock:
            if self._closed:
                raise SandboxError("Grading was stopped.")
            if runtime not in self._launchers:
                forks = sys.platform == "linux"  # macOS cannot fork safely once its system libraries are in use
                settings = self.slots, self.limits, self.confinement, self.hidden, self.many
                self._launchers[runtime] = WarmLauncher(runtime, *settings) if forks else Launcher(runtime)
            return self._launchers[runtime]

    def _attempt(self, job: Job, skipped: dict[int, str], deadline: float) -> channel.Report | Stop:
        launcher = self.launcher(job.runtime)
        folder = Path(tempfile.mkdtemp(dir=launcher.root))
        try:
            fill(folder / "work", job.files)
            if self.confinement.user:
                hand_over(folder / "work", self.confinement.user)
            (folder / "job.pickle").write_bytes(pickle.dumps((replace(job, files={}), skipped)))
            with closing(channel.Receiver(folder / "channel")) as receiver:
                with self._turns, launcher.start(folder) as child:
                    stop = watch(child, receiver, folder / "work", job, self.limits, deadline)
                result = receiver.report(job)
            if (result is None or result.errors) and shutil.disk_usage(folder).free < MB:  # not the student's doing
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(launcher.root.parent))
            if result is None and stop.step == channel.STARTING and not stop.killed:
                raise launcher.failure()
            return stop if result is None else result
        finally:
            remove_folder(folder)
