"""What a submission costs beyond its own code in a bare fork, for each assignment's worked solution."""

import json
from pathlib import Path

from autograder.sandbox.runner import cores

from . import floor
from .timing import ASSIGNMENTS, CLASS, autograder, graded, report, seconds

FEW, MANY = 4, 104
"""Two class sizes tell the start-up from the cost of one more submission."""


def main(folder: Path) -> None:
    print(f" Seconds of one core, with the start-up shared among {CLASS} submissions")
    for name in ASSIGNMENTS:
        build = folder / name
        seconds(autograder("build", name, "--out", build))
        few, many = (graded(build, _copies(build, count))[0] for count in (FEW, MANY))
        further = (many - few) / (MANY - FEW)
        each = cores() * (few + (CLASS - FEW) * further) / CLASS
        least = floor.measure(build, [build / "solution.ipynb"] * 20)
        remark = f"= {each:.3f} - {least.forked:.3f} in a fork ({least.warm:.3f} without); start-up {few:.1f} s"
        report(name, each - least.forked, remark=remark)


def _copies(build: Path, count: int) -> Path:
    """Each has a line of its own, since equal notebooks would share one run."""
    solution = json.loads((build / "solution.ipynb").read_bytes())
    (folder := build / f"class of {count}").mkdir()
    for number in range(count):
        cells = [*solution["cells"], {"cell_type": "code", "source": f"copy = {number}"}]
        (folder / f"generated_{number}.ipynb").write_text(json.dumps(solution | {"cells": cells}), encoding="utf-8")
    return folder
