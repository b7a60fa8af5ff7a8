"""The process in which one submission runs."""

import gc
import os
import pickle
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from os import _exit
from pathlib import Path
from typing import Any, NoReturn, Protocol

from ..answers.near_names import near_name
from ..answers.values import Calls, Figure, Other, Raised, SeenFit, Value
from . import channel
from .jobs import Cell, Job
from .runtime import runtime_named

Begin = Callable[[int], None]


class Interpreter(Protocol):
    """Made once in the warm process. Each fork calls `prepare`, is confined, and then calls the rest."""

    readable: Sequence[Path]

    def prepare(self, job: Job) -> None: ...
    def start(self, record: "Recorder") -> None: ...
    def run(self, cell: Cell) -> None: ...
    def values(self, names: list[str], final: bool) -> dict[str, Value]: ...
    def variables(self) -> list[str]: ...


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
        sender.step(record.step)
        if record.step in skipped:
            record.error("", "", sets=runtime_named(job.runtime).mentions(cell.source))
        else:
            interpreter.run(cell)
    for step, name in enumerate(job.names, len(job.cells)):
        sender.step(step)
        unread = {name: Other("a value that could not be read")}
        record.report.final |= unread if step in skipped else record.final_value(name)
    sender.send(record.report)
    _exit(0)


class Recorder:
    """What an interpreter reports to. `begin` names the step that is about to run."""

    def __init__(self, job: Job, skipped: dict[int, str], interpreter: Interpreter, begin: Begin) -> None:
        self.job, self.skipped, self.interpreter, self.begin = job, skipped, interpreter, begin
        self.step, self.report = 0, channel.Report()
        self._unset: dict[str, channel.Error] = {}
        """The variables that a failed statement lacked or would have set, each with the first error that led to it."""
        self._undone: dict[int, channel.Error] = {}
        """By step, the first error that led to a failed statement which sets nothing, such as one that draws."""

    def check(self, question: Any, global_env: Any = None) -> None:
        asked = [name for name in self.job.questions if name.casefold() == str(question).casefold()]
        for name in [question] if question in asked else asked:
            names = [answer for answer in self.job.names if self.job.bulky.get(answer, name) == name]
            self.report.checks[str(name)] = self.interpreter.values(names, final=False)
            self.begin(self.step)

    def assigned(self, names: Iterable[str], statement: str) -> None:
        self.report.origins |= {name: (self.step, channel.message(statement)) for name in names}

    def note(self, text: str) -> None:
        if (text := channel.message(text)) not in self.report.notes and len(self.report.notes) < channel.MAX_MESSAGES:
            self.report.notes.append(text)

    def error(
        self, line: str, cause: str, maybe_ours: bool = False, sets: Collection[str] = (), lacks: Collection[str] = ()
    ) -> None:
        """A statement failed. It `sets` some variables, and `lacks` those that it uses and that have no value."""
        errors = self.report.errors
        first = next((self._unset[name] for name in sorted(lacks) if name in self._unset), None)
        if first is None and len(errors) == channel.MAX_MESSAGES:
            first = errors[-1]
            first.maybe_ours |= maybe_ours
        elif first is None:
            first = channel.Error(self.step, channel.message(line), channel.message(cause), maybe_ours, [])
            errors.append(first)
        first.costs += [name for name in self.job.names if name in sets and name not in first.costs]
        self._unset |= dict.fromkeys([*sets, *lacks], first)
        if not sets:
            self._undone[self.step] = first

    def fit(self, fit: SeenFit) -> None:
        """Past the limits, the cell with the most fits loses its oldest, so that a loop crowds out no others."""
        fit.place = self.job.cells[self.step].place
        if _size(fit) > channel.FITS_SIZE:
            self.error("", "A fit here is too large for the grader to look at.", maybe_ours=True)
            return
        fits = [old for old in self.report.fits if (old.response, old.matrix) != (fit.response, fit.matrix)] + [fit]
        while len(fits) > channel.MAX_FITS or sum(map(_size, fits)) > channel.FITS_SIZE:
            crowded = Counter(old.place for old in fits).most_common(1)[0][0]
            del fits[[old.place for old in fits].index(crowded)]
        self.report.fits = fits

    def final_value(self, name: str) -> dict[str, Value]:
        """If the answer was not given, a variable with nearly its name is reported apart."""
        if not (found := self.interpreter.values([name], final=True)):
            others = [other for other in self.interpreter.variables() if other not in self.job.names]
            near = near_name(name, others)
            for value in self.interpreter.values([near], final=True).values() if near else ():
                self.report.near_names[name], self.report.near_values[name] = channel.message(str(near)), value
        elif isinstance(calls := found[name], Calls):  # a function fails for want of a variable that was never set
            errors = " ".join(outcome.error for outcome in calls.outcomes if isinstance(outcome, Raised))
            if lacks := self._unset.keys() & set(re.findall(r"(?:name|object) '(\w+)'", errors)):
                self.error("", "", sets=[name], lacks=lacks)
        elif isinstance(found[name], Figure) and (first := self._undone.get(self.report.origins.get(name, [-1])[0])):
            first.costs += [name] * (name not in first.costs)
        return found


def _size(fit: SeenFit) -> int:
    return len(fit.matrix) + len(fit.response) + sum(map(len, [fit.formula, fit.response_name, *fit.columns]))
