"""Build `car_prices`, generate a class of 30 as Canvas would hand it over, and grade it as a user would."""

import json
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from autograder.sandbox.confinement import unavailable

from .generate import write_class

ODDITIES = {  # by a student's number: code that is added to their work on the model
    **dict.fromkeys((3, 11, 17, 26), "f_statistic = f_statistic * 1.5"),
    8: "import a_package_that_is_not_installed",
    14: "print(cars['horse_power'])",
}


def autograder(*arguments: str | Path) -> None:
    print("\n$ autograder", *arguments, flush=True)
    subprocess.run([sys.executable, "-m", "autograder", *arguments], check=True)


def write_download(handout: Path, folder: Path, count: int) -> None:
    """`submissions.zip` and `gradebook.csv`. One student is late, and the last one on the list handed in nothing."""
    with tempfile.TemporaryDirectory() as plain, zipfile.ZipFile(folder / "submissions.zip", "w") as download:
        write_class(handout, Path(plain), count)
        for number, path in enumerate(sorted(Path(plain).iterdir()), 1):
            work = json.loads(path.read_bytes())
            if oddity := ODDITIES.get(number % 30):
                cell = next(cell for cell in work["cells"] if "f_statistic = " in "".join(cell["source"]))
                cell["source"] += f"\n{oddity}"
            name = (
                f"student{number:02}generated{'_LATE' * (number == 5)}_{1000 + number}_{90000 + number}_{handout.name}"
            )
            download.writestr(name, json.dumps(work), zipfile.ZIP_DEFLATED)
    rows = ["Student,ID,SIS Login ID,Section,Car prices (1)", "    Points Possible,,,,34.00"]
    rows += [f"Generated Student-{number:02},{1000 + number},generated{number},A," for number in range(1, count + 2)]
    (folder / "gradebook.csv").write_text("\n".join(rows) + "\n")


def main(folder: Path, count: int = 30) -> None:
    autograder("build", "car_prices", "--out", folder / "build")
    write_download(folder / "build/student/car_prices.ipynb", folder, count)
    options = ["--gradebook", folder / "gradebook.csv", "--out", folder / "results"]
    # These submissions are our own, so they may run unconfined where there is no sandbox.
    options += ["--no-sandbox"] if unavailable() else []
    autograder("grade", folder / "build/autograder.zip", folder / "submissions.zip", *options)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
