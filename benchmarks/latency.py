"""What one person waits for: a build, a public check, one submission on Gradescope."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from zipfile import ZipFile

from . import plain_otter
from .overlay import in_own_copy_of_closed_folders
from .timing import ASSIGNMENTS, ROOT, autograder, report, seconds, typical, with_memory

_CHECKS = """
import runpy, time, otter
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
        plain = typical(autograder("build", name, "--out", folder / name))
        varied = seconds(autograder("build", name, "--out", folder / f"{name}-variants", "--variants", 50))
        report(f"build {name}", plain, remark=f"with 50 variants {varied:.1f} s: {varied / plain:.1f} times")
    for name in ASSIGNMENTS:
        code = _CHECKS.format(solution=str(ROOT / f"solutions/{name}.py"))
        said = subprocess.check_output(
            [sys.executable, "-W", "ignore", "-c", code], cwd=folder / name / "student", text=True
        )
        slowest, middle = map(float, said.split()[-2:])
        report(f"grader.check in {name}", middle, remark=f"the slowest {slowest:.3f} s")

    build, data = folder / "car_prices", folder / "car_prices/student/car_prices.rds"
    shutil.copy(data, folder)
    plain_otter.write_master(folder / "master.ipynb", build / "solution.ipynb")
    assign = [sys.executable, "-m", "otter", "assign", "master.ipynb", "dist", "--no-pdfs"]
    report("otter assign, on the solution of car_prices", typical(assign, cwd=folder))
    new = autograder("new", folder / "new", "--data", data, "--formula", "price ~ horsepower * drivewheel")
    report("autograder new", seconds(new))

    theirs = "import sys; from otter.run.run_autograder import main; main(sys.argv[1])"
    for name, bundle, command, full in (
        ("ours", build / "autograder.zip", ["bash", "source/run_autograder"], 28),
        (
            "Otter's",
            plain_otter.generate(folder / "otter", data),
            [sys.executable, "-c", theirs, folder / "Otter's"],
            5,
        ),
    ):
        root = _gradescope(folder / name, bundle, build / "solution.ipynb")
        command = [*in_own_copy_of_closed_folders(root), *command]
        options = {"cwd": root, "env": os.environ | {"AUTOGRADER_PREFIX": sys.prefix}}
        peak = with_memory(command, **options)[1]
        each = median(seconds(command, **options) for _ in range(5))
        results = json.loads((root / "results/results.json").read_text())
        assert sum(test.get("score", 0) for test in results["tests"]) == full, results
        report(f"one submission through run_autograder, {name}", each, remark=f"{peak:.0f} MB")


def _gradescope(root: Path, bundle: Path, notebook: Path) -> Path:
    with ZipFile(bundle) as archive:
        archive.extractall(root / "source")
    seconds([sys.executable, "-m", "compileall", root / "source"])
    for name in ("submission", "results"):
        (root / name).mkdir()
    shutil.copy(notebook, root / "submission")
    (root / "submission_metadata.json").write_text('{"users": []}')
    return root
