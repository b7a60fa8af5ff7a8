"""The process in which one submission runs."""

import gc
import os
import pickle
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from os import _exit
from pathlib import Path
from typing import Any, NoReturn

from ...answers.capture import capture_all
from ...answers.capture_figures import figure_of, picture
from ...answers.values import Figure, Other, Value
from ...sandbox import channel
from ...sandbox.jobs import Job
from .function_calls import Caller
from .preload import preload
from .repair import Repair
from .shell import Shell, failing_line
from .student_machine import accommodate, close_figures, fake_module, nothing


def run_job(folder: Path, shell: Shell, confine: Callable[[Path], None]) -> NoReturn:
    """Run the steps of `folder/job.pickle`, which the marker wrote, but for those that it says to skip."""
    job, skipped = pickle.loads((folder / "job.pickle").read_bytes())
    sender = channel.Sender(folder / "channel")
    code = " ".join(cell.source for cell in job.cells)
    preload(code)  # while none of the student's files is on the path
    gc.freeze()  # or the first collection would copy every page that the fork shares
    gc.enable()
    scratch = folder / "work"
    os.chdir(scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
    sys.path.insert(0, str(scratch))
    sys.argv, sys.dont_write_bytecode = ["submission"], True
    confine(scratch)

    record = _Record(job, skipped, shell.user_ns, sender)
    accommodate(scratch, job.data_name, job.seed, record.note)
    shell.report_failed_imports(record.error)
    _stand_in_for_otter(record, shell.user_ns)
    repair = Repair(code)
    for record.step, cell in enumerate(job.cells):
        if record.step not in skipped:
            sender.step(record.step)
            error = shell.run(cell.source)
            repair.builtins()
            if error is not None:
                record.error(error)
            repair()
            if cell.place.startswith("cell"):  # a script keeps its figure from one statement to the next
                close_figures()
    final: dict[str, Value] = {}
    for step, name in enumerate(job.names, len(job.cells)):
        sender.step(step)
        unread = {name: Other("a value that could not be read")}
        final |= unread if step in skipped else record.values([name], final=True)
    sender.send(channel.Report(final, record.checks, record.errors, record.notes))
    _exit(0)


class _Record:
    def __init__(self, job: Job, skipped: dict[int, str], namespace: dict[str, Any], sender: channel.Sender) -> None:
        self.job, self.namespace, self.sender = job, namespace, sender
        self.functions = {call.function for call in job.calls}
        self.caller = Caller(job, skipped, namespace, sender.step)
        self.step = 0
        self.checks: dict[str, dict[str, Value]] = {}
        self.errors: list[tuple[int, str, str, bool]] = []
        self.notes: list[str] = []

    def values(self, names: list[str], final: bool) -> dict[str, Value]:
        values = capture_all(self.namespace, names)
        for name, value in values.items():
            if name in self.functions and callable(self.namespace.get(name)):
                values[name] = self.caller.results(name, final)
            elif name in self.job.pictures and isinstance(value, Figure):
                with suppress(Exception):
                    value.picture = picture(figure_of(self.namespace[name]))
        return values

    def check(self, question: Any, global_env: Any = None) -> None:
        if question in self.job.questions:
            names = [name for name in self.job.names if self.job.bulky.get(name, question) == question]
            self.checks[str(question)] = self.values(names, final=False)
            self.sender.step(self.step)

    def note(self, text: str) -> None:
        if (text := channel.message(text)) not in self.notes and len(self.notes) < channel.MAX_MESSAGES:
            self.notes.append(text)

    def error(self, error: BaseException) -> None:
        if isinstance(error, MemoryError):  # what the cell has piled up would starve the later ones
            _exit(channel.OUT_OF_MEMORY)
        if len(self.errors) < channel.MAX_MESSAGES:
            maybe_ours = isinstance(error, ImportError | PermissionError)
            self.errors.append((self.step, *map(channel.message, _describe(error)), maybe_ours))  # type: ignore[arg-type]


def _describe(error: BaseException) -> tuple[str, str]:
    try:
        text = error.msg if isinstance(error, SyntaxError) else str(error)
        if isinstance(error, EOFError):
            text = "`input()` waits for typing, and nobody is there while a notebook is graded"
        name = next(kind.__name__ for kind in type(error).__mro__ if not kind.__name__.startswith("_"))
        return failing_line(error), f"{name}: {text}".removesuffix(": ")
    except Exception:  # the exception may be of the student's own class
        return "", "an error that cannot be printed"


def _stand_in_for_otter(record: _Record, namespace: dict[str, Any]) -> None:
    """While grading, `grader.check` only records values, and the rest of Otter's API does nothing."""

    class Notebook:
        __init__ = check_all = export = to_pdf = run_plugin = add_plugin_files = nothing
        check = staticmethod(record.check)

    fake_module("otter", Notebook=Notebook, __version__="7")
    namespace["grader"] = Notebook()
