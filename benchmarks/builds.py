"""`autograder build` for each assignment, plain and with 50 variants."""

from pathlib import Path

from .timing import ASSIGNMENTS, autograder, report, seconds


def main(folder: Path) -> None:
    seconds(autograder("build", ASSIGNMENTS[0], "--out", folder / "warm-up"))  # lists the fonts, once for a machine
    for name in ASSIGNMENTS:
        plain = seconds(autograder("build", name, "--out", folder / name))
        varied = seconds(autograder("build", name, "--out", folder / f"{name}-variants", "--variants", 50))
        report(f"build {name}", plain, remark=f"with 50 variants {varied:.1f} s: {varied / plain:.1f} times")
