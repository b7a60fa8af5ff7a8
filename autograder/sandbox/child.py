"""The process in which one submission runs."""

import gc
import os
import pickle
import tempfile
from collections.abc import Callable, Sequence
from os import _exit
from pathlib import Path
from typing import Any, NoReturn, Protocol

from ..answers.values import Other, Value
from . import channel
from .jobs import Cell, Job

Begin = Callable[[int], None]


class Interpreter(Protocol):
    """Made once in the warm process. Each fork calls `prepare`, is confined, and then calls the rest."""

    readable: Sequence[Path]

    def prepare(self, job: Job) -> None: ...
    def start(self, record: "Recorder") -> None: ...
    def run(self, cell: Cell) -> None: ...
    def values(self, names: list[str], final: bool) -> dict[str, Value]: ...


def run_job(folder: Path, interpreter: Interpreter, confine: Callable[[Path], None]) -> NoReturn:
    """Run the steps of `folder/job.pickle`, which the marker wrote, but for those that it says to skip."""
    job, skipped = pickle.loads((folder / "job.pickle").read_bytes())
    sender = channel.Sender(folder / "channel")
    interpreter.prepare(job)
    gc.freeze()  # or the first collection would copy every page that the fork shares
    gc.enable()
    os.chdir(scratch := folder / "work")
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
    confine(scratch)
    interpreter.start(record := Recorder(job, skipped, interpreter, sender.step))
    for record.step, cell in enumerate(job.cells):
        if record.step not in skipped:
            sender.step(record.step)
            interpreter.run(cell)
    for step, name in enumerate(job.names, len(job.cells)):
        sender.step(step)
        unread = {name: Other("a value that could not be read")}
        record.report.final |= unread if step in skipped else interpreter.values([name], final=True)
    sender.send(record.report)
    _exit(0)


class Recorder:
    """What an interpreter reports to. `begin` names the step that is about to run."""

    def __init__(self, job: Job, skipped: dict[int, str], interpreter: Interpreter, begin: Begin) -> None:
        self.job, self.skipped, self.interpreter, self.begin = job, skipped, interpreter, begin
        self.step, self.report = 0, channel.Report({}, {}, [], [])

    def check(self, question: Any, global_env: Any = None) -> None:
        if question in self.job.questions:
            names = [name for name in self.job.names if self.job.bulky.get(name, question) == question]
            self.report.checks[str(question)] = self.interpreter.values(names, final=False)
            self.begin(self.step)

    def note(self, text: str) -> None:
        if (text := channel.message(text)) not in self.report.notes and len(self.report.notes) < channel.MAX_MESSAGES:
            self.report.notes.append(text)

    def error(self, line: str, cause: str, maybe_ours: bool = False) -> None:
        if len(self.report.errors) < channel.MAX_MESSAGES:
            self.report.errors.append((self.step, channel.message(line), channel.message(cause), maybe_ours))
