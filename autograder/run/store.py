"""Keep finished runs, so that an interrupted or repeated command runs only what is new."""

import hashlib
import json
import os
import sysconfig
from dataclasses import asdict, replace
from pathlib import Path

from ..files import write_atomically
from .records import Accident, Job, Run
from .runner import Runner

FORMAT = 1


class Store:
    def __init__(self, folder: Path, runner: Runner) -> None:
        self.folder, self.runner = folder, runner
        # Installing the package that a submission lacked, or raising a limit, has to run it again.
        packages = sorted(name for name in os.listdir(sysconfig.get_path("purelib")) if name.endswith("-info"))
        self.conditions = [packages, asdict(runner.limits), asdict(runner.confinement)]
        self.reused: list[Path] = []

    def run(self, job: Job) -> Run:
        files = {name: hashlib.sha256(content).hexdigest() for name, content in job.files.items()}
        identity = json.dumps([self.conditions, asdict(replace(job, files={})), files], sort_keys=True)
        path = self.folder / f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}.json"
        if run := read_run(path):
            self.reused.append(path)
            return run
        run = self.runner.run(job)
        write_atomically(path, json.dumps({"format": FORMAT, **asdict(run)}).encode())
        return run


def read_run(path: Path) -> Run | None:
    """None if there is no whole run in a format that this release knows. Running the job again mends that."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            return None
        accidents = tuple(Accident(**accident) for accident in stored["accidents"])
        return Run(stored["final"], stored["checks"], accidents, tuple(stored["notes"]))
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None
