"""The process in which one submission runs."""

import json
import os
import sys
import tempfile
from collections.abc import Callable
from os import _exit
from pathlib import Path
from typing import Any, NoReturn

from ..answers.plain import capture_all
from . import channel
from .habits import accommodate, fake_module, nothing
from .repair import Repair
from .shell import Shell, failing_line


def run_job(folder: Path, shell: Shell, confine: Callable[[Path], None]) -> NoReturn:
    """Run the steps of `folder/job.json`: the cells, then one step to read each answer."""
    job = json.loads((folder / "job.json").read_bytes())
    sender = channel.Sender(folder / "channel")
    scratch = folder / "work"
    os.chdir(scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
    sys.path.insert(0, str(scratch))
    sys.argv, sys.dont_write_bytecode = ["submission"], True
    confine(scratch)

    record = _Record(job["names"], job["questions"], shell.user_ns)
    accommodate(scratch, job["data_name"], job["seed"], record.note)
    shell.report_failed_imports(record.error)
    _stand_in_for_otter(record, shell.user_ns)
    repair = Repair()
    skipped = set(job["skipped"])
    for record.step, source in enumerate(job["cells"]):
        if record.step not in skipped:
            sender.step(record.step)
            error = shell.run(source)
            repair.builtins()
            if error is not None:
                record.error(error)
            repair()
    final: dict[str, Any] = {}
    for step, name in enumerate(job["names"], len(job["cells"])):
        sender.step(step)
        final |= {name: {"other": "a value that could not be read"}} if step in skipped else record.values([name])
    sender.send({"final": final, "checks": record.checks, "errors": record.errors, "notes": record.notes})
    _exit(0)


class _Record:
    def __init__(self, names: list[str], questions: list[str], namespace: dict[str, Any]) -> None:
        self.names, self.questions, self.namespace = names, questions, namespace
        self.step = 0
        self.checks: dict[str, dict[str, Any]] = {}
        self.errors: list[tuple[int, str, str, bool]] = []
        self.notes: list[str] = []

    def values(self, names: list[str]) -> dict[str, Any]:
        return capture_all(self.namespace, names)

    def check(self, question: Any, global_env: Any = None) -> None:
        if question in self.questions:
            self.checks[str(question)] = self.values(self.names)

    def note(self, text: str) -> None:
        if (text := channel.message(text)) not in self.notes and len(self.notes) < channel.MAX_MESSAGES:
            self.notes.append(text)

    def error(self, error: BaseException) -> None:
        if isinstance(error, MemoryError):  # what the cell has piled up would starve the later ones
            _exit(channel.OUT_OF_MEMORY)
        if len(self.errors) < channel.MAX_MESSAGES:
            for_staff = isinstance(error, ImportError | PermissionError)
            self.errors.append((self.step, *map(channel.message, _describe(error)), for_staff))  # type: ignore[arg-type]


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
