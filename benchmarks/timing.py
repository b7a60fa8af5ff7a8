"""Time a command, and print the lines of a benchmark."""

import csv
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Any

import psutil

Command = Sequence[str | Path | int]
ROOT = Path(__file__).parent.parent
ASSIGNMENTS = sorted(path.parent.name for path in ROOT.glob("assignments/*/key.py"))
CLASS = 300
FULL_MARKS = "28"
"""The automatic points of `car_prices`, as grades.csv has them."""


def autograder(*arguments: str | Path | int) -> Command:
    return [sys.executable, "-m", "autograder", *arguments]


def seconds(command: Command, **options: Any) -> float:
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert not done.returncode, done.stdout + done.stderr
    return time.perf_counter() - start


def typical(command: Command, **options: Any) -> float:
    """The median of three, for a command that does the same each time."""
    return median(seconds(command, **options) for _ in range(3))


def graded(build: Path, submissions: Path) -> tuple[float, dict[str, dict[str, str]]]:
    """The seconds that it takes to grade them into a new results folder, and each student's row of grades.csv."""
    out = Path(tempfile.mkdtemp(dir=submissions.parent)) / "results"
    taken = seconds(autograder("grade", build / "autograder.zip", submissions, "--out", out))
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        return taken, {row["student"]: row for row in csv.DictReader(file)}


def peak_memory(command: Command, **options: Any) -> float:
    """In MB, of all its processes together, a shared page counted once."""
    peak = 0
    with tempfile.TemporaryFile() as log:
        root = psutil.Popen(list(map(str, command)), stdout=log, stderr=log, **options)
        while root.poll() is None:
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                peak = max(peak, sum(one.memory_full_info().pss for one in [root, *root.children(recursive=True)]))
                root.wait(0.02)
        log.seek(0)
        assert not root.returncode, log.read().decode()
    return peak / 2**20


def report(what: str, figure: float, unit: str = "s", remark: str = "") -> None:
    print(f"  {what:<62}{figure:9.3f} {unit:<3} {remark}".rstrip(), flush=True)
