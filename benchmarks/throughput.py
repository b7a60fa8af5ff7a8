"""The same generated class through `autograder grade`, plain Otter and nbgrader, on all cores."""

import csv
import json
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from autograder.sandbox.runner import cores

from . import floor, plain_nbgrader, plain_otter
from .generate import write_class
from .timing import autograder, report, seconds

CLASS = 300
SAMPLE = 20

CROSS_VALIDATION = """\
import statsmodels.formula.api as smf
folds = np.random.default_rng({seed}).integers(12, size=len(cars))
errors = [smf.ols(formula, cars[folds != fold]).fit().scale for fold in range(12)]
"""
"""It brings a notebook's own code to about 0.1 s. A figure would too, but only the peers would have to render it."""


def main(folder: Path) -> None:
    build = folder / "build"
    seconds(autograder("build", "car_prices", "--out", build))  # also compiles bytecode and lists the fonts
    data = build / "student/car_prices.rds"
    otter = partial(plain_otter.grade, plain_otter.generate(folder / "otter", data))
    for title, extra in (("As the handout asks", ""), ("With 12 more fits", CROSS_VALIDATION)):
        print(f" {title}")
        place = folder / title
        expected = write_class(build / "student/car_prices.ipynb", place / "class", CLASS)
        notebooks = sorted((place / "class").iterdir())
        for seed, path in enumerate(notebooks):
            notebook = json.loads(path.read_text(encoding="utf-8"))
            notebook["cells"].insert(-1, notebook["cells"][-1] | {"id": "extra", "source": extra.format(seed=seed)})
            path.write_text(json.dumps(notebook), encoding="utf-8")

        ours = seconds(autograder("grade", build / "autograder.zip", place / "class", "--out", place / "out")) / CLASS
        with (place / "out/grades.csv").open(encoding="utf-8") as file:
            assert all((row["total"] == "28") == (expected[row["student"]] is None) for row in csv.DictReader(file))
        report(
            f"autograder grade, {CLASS} notebooks, start-up included", ours, remark=f"each, {ours * CLASS:.1f} s in all"
        )
        right = [expected[path.stem] is None for path in notebooks]
        nbgrader = partial(plain_nbgrader.grade, plain_nbgrader.generate(place / "nbgrader", notebooks[0], data))
        for name, grade in (("Otter", otter), ("nbgrader", nbgrader)):
            each = _peer(grade, notebooks, right)
            report(f"{name}, {SAMPLE} notebooks, already imported", each, remark=f"each: {each / ours:.1f} times ours")
        report("their own code, warm, on one core", floor.seconds_each(build, notebooks), remark="each")


def _peer(grade: Callable[[Path], float], notebooks: Sequence[Path], right: Sequence[bool]) -> float:
    with ProcessPoolExecutor(cores()) as pool:
        list(pool.map(grade, notebooks[-cores() :]))
        start = time.perf_counter()
        totals = list(pool.map(grade, notebooks[:SAMPLE]))
        each = (time.perf_counter() - start) / SAMPLE
    assert all(total == 5 for total, is_right in zip(totals, right, strict=False) if is_right) and min(totals) < 5
    return each
