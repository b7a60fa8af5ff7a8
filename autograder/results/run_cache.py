"""Keep finished runs, so that an interrupted or repeated command runs only what is new.

This is a cache. A run that cannot be read, such as another release's, is simply run again.
"""

import os
import sysconfig
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import msgspec

from ..errors import SandboxError, SubmissionError
from ..files import digest, write_atomically
from ..sandbox.jobs import Job, Run
from ..sandbox.runner import Runner

FOLDER = "runs"


def conditions_of(runner: Runner) -> str:
    """Installing the package that a submission lacked, upgrading this one or raising a limit has to run it again."""
    packages = sorted(name for name in os.listdir(sysconfig.get_path("purelib")) if name.endswith("-info"))
    return digest(repr([packages, runner.limits, runner.confinement]))[:32]


def r_packages() -> str:
    """A digest of those that are installed. It is asked for only where a submission is in R."""
    from ..runtimes.r.installation import installed_packages

    return digest(repr(sorted(installed_packages().items())))[:16]


class RunCache:
    def __init__(self, folder: Path, conditions: str, r_packages: Callable[[], str] = r_packages) -> None:
        self.folder, self.conditions, self._r_packages = folder, conditions, r_packages

    def find(self, job: Job) -> Run | None:
        """Raises the `SubmissionError` that the run ended in, since finding that out again could take minutes."""
        try:
            outcome = _decode(self._path(job).read_bytes())
        except (FileNotFoundError, msgspec.DecodeError):
            return None
        if isinstance(outcome, str):
            raise SubmissionError(outcome)
        return outcome

    def stored(self, job: Job) -> Run:
        if (run := self.find(job)) is None:
            raise SandboxError(f"A run is missing from {self.folder}. Delete that folder, and grade again.")
        return run

    def add(self, job: Job, runner: Runner) -> None:
        runner.launcher(job.runtime)  # that a language is not installed is no outcome to keep
        try:
            outcome: Run | str = runner.run(job)
        except SubmissionError as error:
            outcome = str(error)
        write_atomically(self._path(job), msgspec.msgpack.encode(outcome))

    def _path(self, job: Job) -> Path:
        files = sorted((name, digest(content)) for name, content in job.files.items())
        conditions = self.conditions + (self._r_packages() if job.runtime == "r" else "")
        return self.folder / f"{digest(repr([conditions, replace(job, files={}), files]))[:32]}.run"


_decode = msgspec.msgpack.Decoder(Run | str).decode
