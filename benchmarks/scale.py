"""Larger data and unusual notebooks, each timed once."""

import json
from pathlib import Path

import numpy as np
import pyreadr

from .generate import NUMERIC, Model, answers, fill_in, write_class
from .timing import FULL_MARKS, ROOT, autograder, graded, report, seconds

_SEABORN = f"""\
import seaborn as sns
for name in {NUMERIC}:
    sns.regplot(cars, x=name, y="price")
    plt.show()
sns.pairplot(cars[{NUMERIC[:5]}])
"""


def main(folder: Path) -> None:
    seconds(autograder("build", "car_prices", "--out", folder / "build"))
    handout = folder / "build/student/car_prices.ipynb"
    cars = pyreadr.read_r(ROOT / "datasets/car_prices.rds")[None]
    write_class(handout, folder / "twenty", 20)
    for rows in (10_000, 100_000):
        place = folder / str(rows)
        drawn = cars.sample(rows, replace=True, random_state=0, ignore_index=True)
        drawn[NUMERIC] *= np.random.default_rng(0).uniform(0.95, 1.05, (rows, len(NUMERIC)))
        pyreadr.write_rds(folder / "cars.rds", drawn)
        built = seconds(autograder("build", "car_prices", "--out", place, "--data", folder / "cars.rds"))
        taken, _ = graded(place, folder / "twenty")
        report(f"20 notebooks on {rows:,} rows", taken, remark=f"the build: {built:.1f} s")

    usual, text = answers(Model(("horsepower", "curbweight", "carbody")), "formula"), handout.read_text("utf-8")
    saved = json.loads(fill_in(text, usual))
    saved["cells"][-1]["outputs"] = [{"output_type": "display_data", "data": {"image/png": "A" * 2**20}}] * 20
    waves = (f"np.sin({1 + number / 7:.3f} * {NUMERIC[number % 9]})" for number in range(197))
    for title, notebook, build in (
        ("one usual notebook", fill_in(text, usual), folder / "build"),
        ("one with 20 MB of saved outputs", json.dumps(saved), folder / "build"),
        (
            "one with 11 seaborn figures",
            fill_in(text, usual | {"formula": _SEABORN + usual["formula"]}),
            folder / "build",
        ),
        (
            "one with 200 terms, on 10,000 rows",
            fill_in(text, answers(Model(("horsepower", "curbweight", "stroke", *waves)), "formula")),
            folder / "10000",
        ),
    ):
        (folder / "one.ipynb").write_text(notebook, encoding="utf-8")
        taken, rows = graded(build, folder / "one.ipynb")
        report(title, taken, remark=f"{rows['one']['total']} of {FULL_MARKS} points")
