"""Keep finished runs, so that an interrupted or repeated command runs only what is new.

This is a cache. A run that cannot be read, such as another release's, is simply run again.
"""

import os
import sysconfig
from dataclasses import replace
from pathlib import Path

import msgspec

from ..errors import SubmissionError
from ..files import digest, write_atomically
from ..sandbox.jobs import Job, Run
from ..sandbox.runner import Runner


class RunCache:
    def __init__(self, folder: Path, runner: Runner) -> None:
        self.folder, self.runner = folder, runner
        # Installing the package that a submission lacked, upgrading this one or raising a limit has to run it again.
        packages = sorted(name for name in os.listdir(sysconfig.get_path("purelib")) if name.endswith("-info"))
        self.conditions = [packages, runner.limits, runner.confinement]

    def find(self, job: Job) -> Run | None:
        """Raises the `SubmissionError` that the run ended in, since finding that out again could take minutes."""
        try:
            outcome = _decode(self._path(job).read_bytes())
        except (FileNotFoundError, msgspec.DecodeError):
            return None
        if isinstance(outcome, str):
            raise SubmissionError(outcome)
        return outcome

    def add(self, job: Job) -> None:
        try:
            outcome: Run | str = self.runner.run(job)
        except SubmissionError as error:
            outcome = str(error)
        write_atomically(self._path(job), msgspec.msgpack.encode(outcome))

    def _path(self, job: Job) -> Path:
        files = sorted((name, digest(content)) for name, content in job.files.items())
        return self.folder / f"{digest(repr([self.conditions, replace(job, files={}), files]))[:32]}.run"


_decode = msgspec.msgpack.Decoder(Run | str).decode
