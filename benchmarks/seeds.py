"""`python -m benchmarks.seeds N` builds every assignment on N seeds, and grades its second solution on each."""

import csv
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from autograder.bundle.format import read_bundle
from autograder.sandbox.runner import cores

from .timing import ASSIGNMENTS, ROOT, autograder, seconds


def lost(name: str, seed: int) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        bundle, out = Path(folder, "autograder.zip"), Path(folder, "results")
        seconds(autograder("build", name, "--out", folder, "--seed", seed))
        seconds(autograder("grade", bundle, ROOT / f"tests/assignments/second_solutions/{name}.py", "--out", out))
        scheme = read_bundle(bundle).scheme()
        (row,) = csv.DictReader((out / "grades.csv").read_text(encoding="utf-8").splitlines())
    automatic = (answer for answer in scheme.names if not scheme.is_written(answer))
    return [f"{name}, seed {seed}: {answer}" for answer in automatic if row[answer] != f"{scheme.points(answer):g}"]


if __name__ == "__main__":
    builds = list(product(ASSIGNMENTS, range(int(sys.argv[1]))))
    with ThreadPoolExecutor(cores()) as pool:
        losses = [loss for found in pool.map(lambda build: lost(*build), builds) for loss in found]
    print(f"{len(builds)} builds passed. Answers that lost points: {len(losses)}", *losses, sep="\n")
    sys.exit(bool(losses))
