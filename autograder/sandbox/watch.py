"""Watch a child until it ends or passes a limit."""

import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from . import channel
from .jobs import MB, Job, Limits
from .launch import Child
from .scratch import overfull

POLL = 0.05


class Stop(NamedTuple):
    step: int
    cause: str
    final: bool = False
    """Whether the later cells are out of time as well."""
    killed: bool = False
    """Whether something outside killed it, which a confined process cannot do to itself."""


class _Clock:
    """Counts the time that a process computes or sleeps, and not the time that it waits for a busy core."""

    def __init__(self, process: psutil.Process) -> None:
        self.process = process
        self.asleep = 0.0
        self.last = time.monotonic(), 0.0

    def read(self) -> float:
        now, computing = time.monotonic(), sum(self.process.cpu_times()[:2])
        # Where the status does not tell waiting from sleeping, as on Windows, all time counts.
        if not psutil.LINUX or self.process.status() != psutil.STATUS_RUNNING:
            self.asleep += max(min(now - self.last[0], 4 * POLL) - (computing - self.last[1]), 0)
        self.last = now, computing
        return computing + self.asleep


def watch(child: Child, receiver: channel.Receiver, scratch: Path, job: Job, limits: Limits, deadline: float) -> Stop:
    """How the child ended. If it finished its job, that shows in the channel and the answer means nothing."""
    calls = job.call_steps(final=False) | job.call_steps(final=True)
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(child.pid)
        clock = _Clock(process)
        step, step_began, began = channel.STARTING, 0.0, 0.0
        while child.wait(POLL) is None:
            now, current = clock.read(), receiver.step()
            if current not in (step, channel.STARTING):
                began = now if step == channel.STARTING else began
                step, step_began = current, now
            if time.monotonic() > deadline:
                return Stop(step, "The time that the platform allows for grading ran out here.", final=True)
            if step == channel.STARTING:
                if now > 300:
                    return Stop(step, "It never started.")
            elif step in calls and now - step_began > (seconds := calls[step].time_share * limits.cell_seconds):
                return Stop(step, f"It ran past the limit of {seconds:g} seconds for a call.")
            elif now - step_began > limits.cell_seconds:
                return Stop(step, f"It ran past the limit of {limits.cell_seconds:g} seconds for a cell.")
            elif now - began > limits.submission_seconds:
                cause = f"The submission ran past its limit of {limits.submission_seconds:g} seconds here."
                return Stop(step, cause, final=True)
            elif process.num_threads() > limits.threads:
                return Stop(step, f"It started more than {limits.threads} threads.")
            elif overfull(scratch, child.pid, limits):
                return Stop(step, f"It wrote more than {limits.disk // MB} MB or {limits.files:,} files.")
    code = child.wait(None) or 0
    return Stop(receiver.step(), _death(code, job.runtime.title(), limits), killed=code == -9)


def _death(code: int, language: str, limits: Limits) -> str:
    if code == channel.OUT_OF_MEMORY:
        return f"It ran out of memory: the limit is {limits.memory // MB:,} MB."
    if code < 0:
        return f"It crashed {language} ({signal.strsignal(-code)})."
    return f"It ended {language} with exit code {code}."
