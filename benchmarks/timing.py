"""Time a command, and print the lines of a benchmark."""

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


def autograder(*arguments: str | Path | int) -> Command:
    return [sys.executable, "-m", "autograder", *arguments]


def seconds(command: Command, **options: Any) -> float:
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert not done.returncode, done.stdout + done.stderr
    return time.perf_counter() - start


def typical(command: Command, **options: Any) -> float:
    """The median of five, for a command that does the same each time."""
    return median(seconds(command, **options) for _ in range(5))


def with_memory(command: Command, marker_only: bool = False, **options: Any) -> tuple[float, float]:
    """Seconds, and the peak in MB of all its processes, a shared page counted once."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        root = psutil.Popen(list(map(str, command)), stdout=log, stderr=log, **options)
        while root.poll() is None:
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                children = root.children(recursive=not marker_only)
                counted = [child for child in children if not marker_only or child.cmdline() == root.cmdline()]
                peak = max(peak, sum(process.memory_full_info().pss for process in [root, *counted]))
                root.wait(1 if marker_only else 0.1)
        log.seek(0)
        assert not root.returncode, log.read().decode()
    return time.perf_counter() - start, peak / 2**20


def report(what: str, figure: float, unit: str = "s", remark: str = "") -> None:
    print(f"  {what:<62}{figure:9.3f} {unit:<3} {remark}".rstrip(), flush=True)
