"""The least that a submission can cost: its own code, with no sandbox, no marking and no figure rendered."""

import gc
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import mean
from types import SimpleNamespace
from typing import NamedTuple

from autograder.answers.calls import unpack
from autograder.sandbox.jobs import Call
from autograder.sandbox.runner import cores

Program = list[str]


class Floor(NamedTuple):
    """Seconds of one core for each submission."""

    warm: float
    """In a process that has run such code before."""
    forked: float
    """In a fork of that process, which is the price of keeping submissions apart."""


def measure(build: Path, notebooks: Sequence[Path]) -> Floor:
    """All cores are kept busy, as in grading. Hidden calls of the students' functions count as their own code."""
    from autograder.bundle.format import read_bundle
    from autograder.runtimes.reading import read_cells

    calls = read_bundle(build / "autograder.zip").job(()).calls
    programs = [
        [cell.source for cell in read_cells(path.name, path.read_bytes()) if "google.colab" not in cell.source]
        for path in notebooks
    ]
    with ProcessPoolExecutor(cores(), multiprocessing.get_context("spawn")) as pool:
        futures = [pool.submit(_on_one_core, build / "student", programs, calls) for _ in range(cores())]
        return Floor(*map(mean, zip(*(future.result() for future in futures), strict=True)))


def _on_one_core(folder: Path, programs: Sequence[Program], calls: Sequence[Call]) -> Floor:
    os.environ["MPLBACKEND"] = "Agg"
    import matplotlib.pyplot as plt

    os.chdir(folder)
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    grader = SimpleNamespace(check=lambda question: None, export=lambda: None)
    sys.modules["otter"] = SimpleNamespace(Notebook=lambda: grader)

    def run(program: Program) -> None:
        namespace = {"grader": grader}
        for cell in program:
            exec(cell, namespace)
        for call in calls:
            namespace[call.function](*unpack(call.arguments))
        plt.close("all")

    def run_in_fork(program: Program) -> None:
        if not (pid := os.fork()):
            try:
                run(program)
                os._exit(0)
            finally:
                os._exit(1)
        assert not os.waitpid(pid, 0)[1]

    def seconds_each(way: Callable[[Program], None], programs: Sequence[Program]) -> float:
        gc.collect()
        gc.freeze()
        start = time.perf_counter()
        for program in programs:
            way(program)
        return (time.perf_counter() - start) / len(programs)

    seconds_each(run, programs[:3])
    return Floor(seconds_each(run, programs[:8]), seconds_each(run_in_fork, programs))
