"""The same generated notebooks through `autograder grade`, plain Otter and nbgrader, on all cores."""

import random
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from autograder.sandbox.runner import cores

from . import floor, plain_nbgrader, plain_otter
from .generate import FACTORS, NUMERIC, Model, answers, fill_in
from .timing import CLASS, FULL_MARKS, autograder, graded, report, seconds

SAMPLE = 12

_CELLS = {  # by the first variable of the handout's cell that each replaces
    "cars": 'cars = pyreadr.read_r("car_prices.rds")[None]\ncars.describe()',
    "figure, (left, right)": 'plt.scatter(cars["{regressor}"], cars["price"])\nplt.xlabel("{regressor}")\nplt.show()',
    "regressor": 'regressor = "{regressor}"\nregressor_type = "numeric"\n'
    "regressor_values = [cars[regressor].min(), cars[regressor].max()]\n"
    "regressor_effect, regressor_p_value = fit.params[regressor], fit.pvalues[regressor]",
}


def write_class(handout: Path, folder: Path, count: int = CLASS) -> dict[Path, bool]:
    """Each notebook has two fits, two summaries, `describe()` and a scatter plot. One in four has a mistake."""
    folder.mkdir()
    rng, text, right = random.Random(0), handout.read_text(encoding="utf-8"), {}
    for number in range(count):
        model = Model((*rng.sample(NUMERIC, rng.randint(2, 4)), *rng.sample(FACTORS, rng.randint(1, 2))))
        slip = rng.choice(["no_root", "adjusted"]) if number % 4 == 1 else None
        cells = answers(model, "formula", slip)
        cells |= {name: code.format(regressor=model.terms[0]) for name, code in _CELLS.items()}
        cells["seat_heating_coef"] += f"\nprint(heated.summary())  # {number}"  # equal notebooks would share a run
        (path := folder / f"generated_{number:04}.ipynb").write_text(fill_in(text, cells), encoding="utf-8")
        right[path] = not slip
    return right


def main(folder: Path) -> None:
    build = folder / "build"
    seconds(autograder("build", "car_prices", "--out", build))  # also lists the fonts
    right = write_class(build / "student/car_prices.ipynb", folder / "class")
    taken, rows = graded(build, folder / "class")
    assert [rows[path.stem]["total"] == FULL_MARKS for path in right] == list(right.values())
    ours = taken / CLASS
    report(f"autograder grade, {CLASS} notebooks, start-up included", ours, remark=f"each, {taken:.1f} s in all")

    data, sample = build / "student/car_prices.rds", dict(list(right.items())[:SAMPLE])
    for name, grade in (
        ("Otter", partial(plain_otter.grade, plain_otter.generate(folder / "otter", data))),
        ("nbgrader", partial(plain_nbgrader.grade, plain_nbgrader.generate(folder / "nbgrader", min(right), data))),
    ):
        each = _peer(grade, sample, list(right)[-cores() :])
        report(f"{name}, {SAMPLE} notebooks, already imported", each, remark=f"each: {each / ours:.1f} times ours")
    least = floor.measure(build, list(right)[:30])
    report("their own code in a bare fork", least.forked, remark=f"of one core, {least.warm:.3f} s without the fork")


def _peer(grade: Callable[[Path], float], sample: dict[Path, bool], warm_up: list[Path]) -> float:
    with ProcessPoolExecutor(cores()) as pool:
        list(pool.map(grade, warm_up))
        start = time.perf_counter()
        totals = list(pool.map(grade, sample))
        each = (time.perf_counter() - start) / len(sample)
    assert totals == [5 if is_right else 4 for is_right in sample.values()], totals
    return each
