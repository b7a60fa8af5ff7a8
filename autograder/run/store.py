"""Keep finished runs, so that an interrupted or repeated command runs only what is new."""

import json
import os
import sysconfig
from dataclasses import MISSING, asdict, fields
from pathlib import Path
from typing import Any

from ..errors import SubmissionError
from ..files import digest, write_atomically
from .records import Accident, Job, Run
from .runner import Runner

FORMAT = 1

_FIRST_FIELDS = {
    "Job": "cells names questions data_name files seed",
    "Cell": "place source",
    "Limits": "cell_seconds submission_seconds memory file_size disk files threads lost_cells wall_seconds",
    "Confinement": "files calls user",
}
"""These are in every run's name. A later field is only where it is not at its default, so earlier runs are found."""


class Store:
    def __init__(self, folder: Path, runner: Runner) -> None:
        self.folder, self.runner = folder, runner
        # Installing the package that a submission lacked, or raising a limit, has to run it again.
        packages = sorted(name for name in os.listdir(sysconfig.get_path("purelib")) if name.endswith("-info"))
        self.conditions = [packages, _identity(runner.limits), _identity(runner.confinement)]

    def find(self, job: Job) -> Run | None:
        """Raises the `SubmissionError` that the run ended in, since finding that out again could take minutes."""
        stored = _read(self._path(job))
        if "failure" in stored:
            raise SubmissionError(stored["failure"])
        return _as_run(stored)

    def add(self, job: Job) -> None:
        try:
            run = self.runner.run(job)
            outcome = vars(run) | {"accidents": list(map(asdict, run.accidents))}
        except SubmissionError as error:
            outcome = {"failure": str(error)}
        write_atomically(self._path(job), json.dumps({"format": FORMAT, **outcome}).encode())

    def _path(self, job: Job) -> Path:
        identity = [self.conditions, _identity(job) | {"files": {}}, job.files]
        return self.folder / f"{digest(json.dumps(identity, sort_keys=True, default=_identity))[:32]}.json"


def _identity(value: Any) -> Any:
    if isinstance(value, bytes):
        return digest(value)
    first, found = _FIRST_FIELDS.get(type(value).__name__, "").split(), {}
    for field in fields(value):
        default = field.default if field.default_factory is MISSING else field.default_factory()
        if field.name in first or getattr(value, field.name) != default:
            found[field.name] = getattr(value, field.name)
    return found


def _read(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_bytes())
        return stored if stored["format"] == FORMAT else {}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}


def _as_run(stored: dict[str, Any]) -> Run | None:
    """A field that came after the run was stored has its default."""
    try:
        given: dict[str, Any] = {field.name: stored[field.name] for field in fields(Run) if field.name in stored}
        given = {name: tuple(value) if isinstance(value, list) else value for name, value in given.items()}
        given["accidents"] = tuple(Accident(**accident) for accident in stored["accidents"])
        return Run(**given)
    except (KeyError, TypeError):
        return None


def read_run(path: Path) -> Run | None:
    """None if there is no whole run in a format that this release knows. Running the job again mends that."""
    return _as_run(_read(path))
