"""Build `car_prices`, generate a class of 30, and grade it with the commands that a user would type."""

import subprocess
import sys
from pathlib import Path

from autograder.run.sandbox import unavailable

from .generate import write_class


def autograder(*arguments: str | Path) -> None:
    print("\n$ autograder", *arguments, flush=True)
    subprocess.run([sys.executable, "-m", "autograder", *arguments], check=True)


def main(folder: Path) -> None:
    autograder("build", "car_prices", "--out", folder / "build")
    write_class(folder / "build/student/car_prices.ipynb", folder / "submissions", 30)
    # These submissions are our own, so they may run unconfined where there is no sandbox.
    options = ["--no-sandbox"] if unavailable() else []
    autograder("grade", folder / "build/autograder.zip", folder / "submissions", "--out", folder / "results", *options)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
