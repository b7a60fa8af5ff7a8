"""`python -m benchmarks [PART ...]` runs the speed benchmarks that docs/performance.md reports."""

import os
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

PARTS = ("throughput", "r_throughput", "overhead", "strays", "latency", "builds", "regrade", "scale", "marking_screen")

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")  # for every side alike
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # nbgrader starts its helpers
if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no benchmark {min(unknown)}. Choose from {', '.join(PARTS)}.")
print(f"{len(os.sched_getaffinity(0))} cores, Python {sys.version.split()[0]}")
for part in sys.argv[1:] or PARTS:
    module = import_module(f"benchmarks.{part}")
    print(f"\n{module.__doc__}")
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        module.main(Path(folder))
    print(f"  ({part} took {time.perf_counter() - start:.0f} s)")
