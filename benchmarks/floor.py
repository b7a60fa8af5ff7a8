"""The floor: submissions' own code in a warm process, with no sandbox, no marking and no figure rendered."""

import contextlib
import io
import sys
import time
import warnings
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace

from autograder.answers.calls import unpack
from autograder.bundle.format import read_bundle
from autograder.runtimes.reading import read_cells
from autograder.sandbox.jobs import Call


def seconds_each(build: Path, notebooks: Sequence[Path]) -> float:
    """On one core. Where functions are asked for, their hidden calls count as the students' own code."""
    import matplotlib

    matplotlib.use("Agg")
    calls = read_bundle(build / "autograder.zip").job(()).calls
    programs = [_own_cells(notebook) for notebook in notebooks]
    with contextlib.chdir(build / "student"), contextlib.redirect_stdout(io.StringIO()):
        for cells in programs[:10]:
            _run(cells, calls)
        start = time.process_time()
        for cells in programs:
            _run(cells, calls)
    return (time.process_time() - start) / len(programs)


def _own_cells(notebook: Path) -> list[str]:
    """All but Otter's set-up and export."""
    sources = (cell.source for cell in read_cells(notebook.name, notebook.read_bytes()))
    return [source for source in sources if "google.colab" not in source]


def _run(cells: list[str], calls: Sequence[Call]) -> None:
    import matplotlib.pyplot as plt

    grader = SimpleNamespace(check=lambda question: None)
    sys.modules["otter"] = SimpleNamespace(Notebook=lambda: grader)
    namespace = {"grader": grader}
    with warnings.catch_warnings(action="ignore"):
        for cell in cells:
            exec(cell, namespace)
        for call in calls:
            namespace[call.function](*unpack(call.arguments))
    plt.close("all")
    del sys.modules["otter"]
