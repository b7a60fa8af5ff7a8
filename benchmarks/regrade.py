"""A class of 1,000 that comes back: one late submission, and then a change of points and of a hint."""

import csv
import shutil
from pathlib import Path

from .generate import write_class
from .timing import ROOT, autograder, report, seconds

CLASS = 1000


def main(folder: Path, count: int = CLASS) -> None:
    for name in ("assignments", "solutions", "datasets"):
        shutil.copytree(ROOT / name, folder / name)
    key = folder / "assignments/car_prices/key.py"
    build = autograder("build", key.parent, "--out", folder / "build")
    grade = autograder("grade", "--out", folder / "results", folder / "build/autograder.zip")
    seconds(build)
    expected = write_class(folder / "build/student/car_prices.ipynb", folder / "class", count + 1)
    late = max((folder / "class").iterdir())
    late = late.rename(folder / late.name)
    first = seconds([*grade, folder / "class"])
    added = seconds([*grade, late])
    runs = set((folder / "results/runs").iterdir())

    source = key.read_text(encoding="utf-8")
    source = source.replace("fit.rse(points=2)", "fit.rse(points=5)").replace("The data cannot", "These data cannot")
    key.write_text(source, encoding="utf-8")
    seconds(build)
    again = seconds(grade)

    assert runs == set((folder / "results/runs").iterdir())
    with (folder / "results/grades.csv").open(encoding="utf-8-sig") as file:
        points = {row["student"]: row["rse"] for row in csv.DictReader(file)}
    assert points == {student: "0" if lost == "rse" else "5" for student, lost in expected.items()}
    report("the first run", first)
    report("adding one late submission", added, remark=f"{added / first:.1%} of the first")
    report("a new key, from stored runs", again, remark=f"{again / first:.1%} of the first")
