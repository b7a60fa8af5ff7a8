"""The runner for a build. It imports little, so that it can warm up while the rest of the build loads."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..run import sandbox
from ..run.records import Limits
from ..run.runner import Runner


@contextmanager
def warming_runner(assignment: str, out: Path | None, variants: int) -> Iterator[Runner]:
    confinement = sandbox.Confinement() if sandbox.unavailable() else sandbox.required()  # the code is the author's own
    hidden = [Path(assignment, "key.py"), *filter(None, [out])]
    with Runner(2, Limits(), confinement, hidden, many=variants > 0) as runner:
        runner.launcher()
        yield runner
