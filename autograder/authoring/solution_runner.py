"""The runner for a build. It imports little, so that it can warm up while the rest of the build loads."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..sandbox import confinement
from ..sandbox.jobs import Limits
from ..sandbox.runner import Runner


@contextmanager
def warming_runner(assignment: str, out: Path | None, variants: int) -> Iterator[Runner]:
    # The code is the author's own, so it may run unconfined where there is no sandbox.
    strongest = confinement.Confinement() if confinement.unavailable() else confinement.required()
    hidden = [Path(assignment, "key.py"), *filter(None, [out])]
    with Runner(2, Limits(), strongest, hidden, many=variants > 0) as runner:
        runner.launcher()
        yield runner
