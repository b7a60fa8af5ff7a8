"""Each assignment's solution against its floor, both on one core. Start-up is left out."""

import json
import os
from pathlib import Path

from . import floor
from .timing import ASSIGNMENTS, autograder, report, seconds

FEW, MANY = 5, 105


def main(folder: Path) -> None:
    for name in ASSIGNMENTS:
        build, copies = folder / name, []
        seconds(autograder("build", name, "--out", build))
        solution = json.loads((build / "solution.ipynb").read_text(encoding="utf-8"))
        for number in range(MANY):  # equal notebooks would share one run
            copies.append(build / f"generated_{number}.ipynb")
            cells = [*solution["cells"], {"cell_type": "code", "source": f"copy = {number}"}]
            copies[-1].write_text(json.dumps(solution | {"cells": cells}), encoding="utf-8")
        few, many = (
            seconds(
                autograder("grade", build / "autograder.zip", *copies[:count], "--out", build / str(count)),
                preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]),
            )
            for count in (FEW, MANY)
        )
        each, least = (many - few) / (MANY - FEW), floor.seconds_each(build, copies[:40])
        report(name, each, remark=f"each, floor {least:.3f} s: {each / least:.2f} times")
