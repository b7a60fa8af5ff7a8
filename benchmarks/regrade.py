"""Time the remarking of 1,000 stored runs, pages included, after a change of points and of a hint."""

import csv
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from autograder.run.runner import cores

from .generate import write_class

ROOT = Path(__file__).parent.parent
CLASS = 1000
TARGET = 0.2


def timed(*arguments: str | Path) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "autograder", *arguments], check=True, capture_output=True, text=True)
    return time.perf_counter() - start, done.stdout


def main(folder: Path) -> None:
    for name in ("assignments", "solutions", "datasets"):
        shutil.copytree(ROOT / name, folder / name)
    key = folder / "assignments/car_prices/key.py"
    build = ["build", key.parent, "--out", folder / "build"]
    grade = ["grade", folder / "build/autograder.zip", folder / "class", "--out", folder / "results"]
    timed(*build)
    expected = write_class(folder / "build/student/car_prices.ipynb", folder / "class", CLASS)
    first, _ = timed(*grade)

    source = key.read_text(encoding="utf-8")
    source = source.replace("fit.rse(points=2)", "fit.rse(points=5)").replace("The data cannot", "These data cannot")
    key.write_text(source, encoding="utf-8")
    timed(*build)
    again, said = timed(*grade)

    assert f"{CLASS} from stored runs" in said, said
    with (folder / "results/grades.csv").open() as file:
        assert all(row["rse"] == ("0" if expected[row["student"]] == "rse" else "5") for row in csv.DictReader(file))
    print(f"{cores()} cores, {CLASS} notebooks: {first:.1f} s at first, {again:.1f} s from stored runs.")
    print(f"That is {again / first:.0%} of the first run. The target is under {TARGET:.0%}.")
    sys.exit(again / first >= TARGET)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
