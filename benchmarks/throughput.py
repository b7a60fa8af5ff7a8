"""Time a generated class through `autograder grade`, through plain Otter, and as bare code in a warm process."""

import contextlib
import csv
import io
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path
from unittest.mock import Mock

from autograder.collect.cells import read_cells
from autograder.run.runner import cores

from . import plain_otter
from .generate import write_class

CLASS = 300
SAMPLE = 20


@contextlib.contextmanager
def timed(what: str, count: int = 1) -> Iterator[None]:
    start = time.perf_counter()
    yield
    seconds = time.perf_counter() - start
    each = f"{seconds / count:8.3f} s a submission" if count > 1 else ""
    print(f"{what:<58}{seconds:7.2f} s {each}", flush=True)


def autograder(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "autograder", *arguments], check=True, capture_output=True)


def run_bare(notebook: Path) -> None:
    import matplotlib.pyplot as plt

    namespace = {"grader": Mock()}
    for cell in read_cells(notebook.name, notebook.read_bytes())[1:-1]:  # all but Otter's set-up and export
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            exec(cell.source, namespace)
    plt.close("all")


def main(folder: Path) -> None:
    os.environ.update(MPLBACKEND="Agg", OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")  # for every side alike
    print(f"{cores()} cores, Python {sys.version.split()[0]}")
    autograder("build", "car_prices", "--out", folder / "build")  # compiles bytecode and lists the fonts
    with timed("autograder --help"):
        autograder("--help")
    with timed("autograder build car_prices"):
        autograder("build", "car_prices", "--out", folder / "build")
    expected = write_class(folder / "build/student/car_prices.ipynb", folder / "class", CLASS)
    notebooks = sorted((folder / "class").iterdir())
    grade = partial(autograder, "grade", folder / "build/autograder.zip")
    with timed("autograder grade, one notebook"):
        grade(notebooks[0], "--out", folder / "one")
    with timed(f"autograder grade, {CLASS} notebooks", CLASS):
        grade(folder / "class", "--out", folder / "results")
    with timed("the same again, from stored runs", CLASS):
        grade(folder / "class", "--out", folder / "results")
    with (folder / "results/grades.csv").open() as file:
        assert all((row["total"] == "28") == (expected[row["student"]] is None) for row in csv.DictReader(file))

    bundle = plain_otter.generate(folder / "otter", folder / "build/student/car_prices.rds")
    with ProcessPoolExecutor(cores()) as pool:
        list(pool.map(partial(plain_otter.grade, bundle), notebooks[: cores()]))
        with timed(f"plain Otter's API, the first {SAMPLE} notebooks", SAMPLE):
            totals = list(pool.map(partial(plain_otter.grade, bundle), notebooks[:SAMPLE]))
    assert all(total == 5 for total, lost in zip(totals, expected.values(), strict=False) if lost is None)

    import_module("matplotlib").use("Agg")
    with contextlib.chdir(folder / "build/student"):
        for notebook in notebooks[:SAMPLE]:
            run_bare(notebook)
        with timed("the notebooks' own code, warm, on one core", CLASS):
            for notebook in notebooks:
                run_bare(notebook)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
