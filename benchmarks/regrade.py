"""Remarking 1,000 stored runs, pages included, after a change of points and of a hint."""

import csv
import shutil
from pathlib import Path

from .generate import write_class
from .timing import ROOT, autograder, report, seconds

CLASS = 1000


def main(folder: Path) -> None:
    for name in ("assignments", "solutions", "datasets"):
        shutil.copytree(ROOT / name, folder / name)
    key = folder / "assignments/car_prices/key.py"
    build = autograder("build", key.parent, "--out", folder / "build")
    grade = autograder("grade", folder / "build/autograder.zip", folder / "class", "--out", folder / "results")
    seconds(build)
    expected = write_class(folder / "build/student/car_prices.ipynb", folder / "class", CLASS)
    first = seconds(grade)
    runs = set((folder / "results/runs").iterdir())

    source = key.read_text(encoding="utf-8")
    source = source.replace("fit.rse(points=2)", "fit.rse(points=5)").replace("The data cannot", "These data cannot")
    key.write_text(source, encoding="utf-8")
    seconds(build)
    again = seconds(grade)

    assert runs == set((folder / "results/runs").iterdir())
    with (folder / "results/grades.csv").open(encoding="utf-8") as file:
        assert all(row["rse"] == ("0" if expected[row["student"]] == "rse" else "5") for row in csv.DictReader(file))
    report("the first run", first)
    report("from stored runs", again, remark=f"{again / first:.1%} of the first")
