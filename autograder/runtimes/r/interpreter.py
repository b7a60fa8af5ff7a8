"""Run a submission's cells in an embedded R, and capture its answers."""

import base64
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from ...answers.values import TOO_LARGE, CallOutcome, Calls, Figure, Other, Returned, SeenFit, Stopped, Value
from ...sandbox.channel import OUT_OF_MEMORY
from ...sandbox.child import Recorder
from ...sandbox.jobs import Cell, Job
from ..seen_values import SeenValues
from .embedded import EmbeddedR, RError
from .forbidden import forbidden_in_r
from .statements import statements

_HERE = Path(__file__).parent
_SOURCES = ("values", "calls", "figures", "fits", "seen_values", "session", "student_machine", "packages")
_PRELOADED = "tidyverse dplyr ggplot2 readr tidyr tibble purrr stringr forcats magrittr broom knitr car sandwich lmtest"

_OUT_OF_MEMORY = re.compile(r"cannot allocate|memory exhausted|could not allocate memory")
_MAYBE_OURS = re.compile(
    r"no package called|could not find function|not an exported object|unused argument|namespace load failed"
    r"|cannot open|cannot popen|does not exist|not permitted|Permission denied|unable to fork|RStudio not running"
    r"|Could not resolve|connections are in use|error writing|error in running command"
)
"""Packages, their versions, files and the sandbox differ from the student's computer, and so may these errors."""


class Interpreter:
    def __init__(self, many: bool) -> None:
        self.r = EmbeddedR([_HERE / f"{name}.R" for name in _SOURCES])
        self.r.call("accommodate")
        if many:
            self.r.call("rehearse", _PRELOADED.split(), str(_HERE / "rehearsal.R"))
        self.readable: Sequence[Path] = [Path(path).resolve() for path in self.r.call("finish_loading")]
        self.captured: dict[str, Value | None] = {}
        """The answers that are given. None stands for one that has changed since it was last captured."""

    def prepare(self, job: Job) -> None:
        """Further packages load once the run is confined: a thread that one started before would stay outside."""

    def start(self, record: Recorder) -> None:
        self.record, job = record, record.job
        self.seen = SeenValues(record)
        settings = {
            "names": list(job.names),
            "bulky": list(job.bulky),
            "data_name": job.data_name,
            "seed": job.seed % 2**31,
            "fits": job.fits,
            "forbidden": forbidden_in_r([path for call in job.calls for path in call.forbidden]),
        }
        self.r.call("start", settings)

    def run(self, cell: Cell) -> None:
        for _, statement in statements(cell.source):
            try:
                events = self.r.call("run", statement, bool(self.seen.place))
            except RError as error:
                events = [*self.r.call("take_events"), ["error", str(error), [], []]]
            for event in events:
                self._handle(event, statement)

    def variables(self) -> list[str]:
        return self.r.call("variables")

    def values(self, names: list[str], final: bool) -> dict[str, Value]:
        answers = self.record.job.names
        return {name: self._value(name, final) for name in names if name in self.captured or name not in answers}

    def _handle(self, event: list[Any], statement: str) -> None:
        line = statement.partition("\n")[0]
        match event:
            case ["assigned", name]:
                self.captured[name] = None
                self.record.assigned([name], statement)
            case ["check", question]:
                self.record.check(question)
            case ["note", text]:
                self.record.note(text)
            case ["doubt", text]:
                self.record.error(line, text, maybe_ours=True)
            case ["fit", fields]:
                with suppress(msgspec.ValidationError):
                    self.record.fit(msgspec.convert(fields | {"place": ""}, SeenFit))
            case ["seen", plain, code, picture]:
                if isinstance(value := _converted(plain, Value), Figure):
                    value.picture = base64.b64encode(picture).decode()
                self.seen.keep(value, code)
            case ["error", text, *_] if _OUT_OF_MEMORY.search(text):
                os._exit(OUT_OF_MEMORY)
            case ["error", text, sets, lacks]:
                # RStudio's Import Dataset names a table after its file, and leaves no code behind.
                imported = f"object '{Path(self.record.job.data_name).stem}' not found" in text
                self.record.error(line, f"Error: {text}", imported or bool(_MAYBE_OURS.search(text)), sets, lacks)

    def _value(self, name: str, final: bool) -> Value:
        job, value = self.record.job, self.captured.get(name)
        if any(call.function == name for call in job.calls) and self.r.call("answer_is_function", name):
            if self.r.call("function_changed", name) or value is None:
                value = Calls(self._outcomes(name, final))
        elif value is None:
            value = _converted(self.r.call("answer_value", name), Value)
            if name in job.pictures and isinstance(value, Figure):
                with suppress(RError):
                    value.picture = base64.b64encode(self.r.call("picture", name)).decode()
        self.captured[name] = value
        return value

    def _outcomes(self, name: str, final: bool) -> list[CallOutcome]:
        outcomes: list[CallOutcome] = []
        for step, request in self.record.job.call_steps(final).items():
            if request.function != name or not self.r.call("answer_takes", name, len(request.arguments)):
                continue
            if step in self.record.skipped:
                outcomes.append(Stopped(self.record.skipped[step]))
                continue
            self.record.begin(step)
            outcome = self.r.call("call_answer", name, request.arguments, forbidden_in_r(request.forbidden))
            outcomes.append(_converted(outcome, CallOutcome))
        return outcomes


def _converted(plain: Any, kind: Any) -> Any:
    try:
        return msgspec.convert(plain, kind)
    except msgspec.ValidationError:
        return Other(TOO_LARGE) if kind is Value else Returned(Other(TOO_LARGE))
