"""What one person waits for: a command, a public check, one submission on Gradescope."""

import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from . import plain_otter, r_throughput
from .overlay import in_own_copy_of_closed_folders
from .timing import ASSIGNMENTS, FULL_MARKS, ROOT, autograder, peak_memory, report, seconds, typical

_OTTER = "import sys; from otter.run.run_autograder import main; main(sys.argv[1])"
_CHECKS = """
import time, otter
times, check = [], otter.Notebook.check
def timed(self, question):
    start = time.perf_counter()
    assert check(self, question, global_env=vars(module)).passed_all
    times.append(time.perf_counter() - start)
otter.Notebook.check = timed
module = type(otter)("solution")
exec(open({solution!r}, encoding="utf-8").read(), vars(module))
print(max(times), sorted(times)[len(times) // 2])
"""


def main(folder: Path) -> None:
    report("autograder --help", typical(autograder("--help")))
    for name in ASSIGNMENTS:
        seconds(autograder("build", name, "--out", folder / name))
        code = _CHECKS.format(solution=str(ROOT / f"solutions/{name}.py"))
        said = subprocess.check_output(
            [sys.executable, "-c", code], cwd=folder / name / "student", stderr=subprocess.DEVNULL, text=True
        )
        slowest, middle = map(float, said.split()[-2:])
        report(f"grader.check in {name}", middle, remark=f"the slowest {slowest:.3f} s")

    build, data = folder / "car_prices", folder / "car_prices/student/car_prices.rds"
    report("autograder build car_prices", typical(autograder("build", "car_prices", "--out", build)))
    shutil.copy(data, folder)
    plain_otter.write_master(folder / "master.ipynb", build / "solution.ipynb")
    assign = [sys.executable, "-m", "otter", "assign", "master.ipynb", "dist", "--no-pdfs"]
    report("otter assign, on the same solution", typical(assign, cwd=folder))
    new = autograder("new", folder / "new", "--data", data, "--formula", "price ~ horsepower * drivewheel")
    report("autograder new", seconds(new))

    notebook = build / "solution.ipynb"
    ours = _cold_run(folder / "a notebook", build / "autograder.zip", notebook)
    _cold_run(folder / "a notebook, by Otter", plain_otter.generate(folder / "otter", data), notebook, ours)
    if shutil.which("Rscript"):
        seconds(autograder("build", "car_prices", "--out", build, "--language", "both"))
        script = folder / "script.R"
        script.write_text(r_throughput.SCRIPT.format(others="carwidth + carbody", rse=r_throughput.RSE[True], number=1))
        ours = _cold_run(folder / "a tidyverse script", build / "autograder.zip", script)
        if r_throughput.has_ottr():
            bundle = r_throughput.otter_bundle(folder / "ottr", data)
            _cold_run(folder / "a tidyverse script, by Otter", bundle, script, ours)


def _cold_run(root: Path, bundle: Path, submission: Path, ours: float | None = None) -> float:
    """One submission as Gradescope runs it. Given our own seconds, it is Otter's turn."""
    _lay_out(root, bundle, submission)
    command = [sys.executable, "-c", _OTTER, root] if ours else ["bash", "source/run_autograder"]
    command = [*in_own_copy_of_closed_folders(root), *command]
    options = {"cwd": root, "env": os.environ | {"AUTOGRADER_PREFIX": sys.prefix}}
    peak, taken = peak_memory(command, **options), typical(command, **options)
    results = json.loads((root / "results/results.json").read_text())
    assert sum(test.get("score", 0) for test in results["tests"]) == (5 if ours else int(FULL_MARKS)), results
    if ours:
        remark = f"{taken / ours:.1f} times ours"
    else:
        one_core = partial(os.sched_setaffinity, 0, [min(os.sched_getaffinity(0))])
        remark = f"{seconds(command, preexec_fn=one_core, **options):.1f} s on one core"
    report(f"run_autograder on {root.name}", taken, remark=f"{peak:.0f} MB, {remark}")
    return taken


def _lay_out(root: Path, bundle: Path, submission: Path) -> None:
    with ZipFile(bundle) as archive:
        archive.extractall(root / "source")
    seconds([sys.executable, "-m", "compileall", root / "source"])
    for name in ("submission", "results"):
        (root / name).mkdir()
    shutil.copy(submission, root / "submission")
    (root / "submission_metadata.json").write_text('{"users": []}')
