"""An instructor's first day, on whichever Python runs this: `new`, `build`, the public checks, `grade` and `mark`.

    python tests/platforms/walk_through.py FOLDER [OPTIONS OF GRADE]

It needs only the installed package, so that it can run where the test suite cannot.
"""

import csv
import os
import random
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

CHECK = """
import contextlib, glob, io, pathlib, otter
with contextlib.redirect_stdout(io.StringIO()):
    exec(pathlib.Path({0!r}).read_text(encoding="utf-8"))
for test in sorted(glob.glob("tests/*.py")):
    result = otter.Notebook().check(pathlib.Path(test).stem, globals())
    assert result.passed_all, result
    print(result.name, "is ready")
"""


def python(*arguments, cwd=".", status=0):
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True, errors="replace")
    print(done.stdout, done.stderr, sep="", flush=True)
    assert done.returncode == status and "Traceback" not in done.stderr, (done.returncode, arguments)
    return done.stdout + done.stderr


def marking_screen(results):
    command = [sys.executable, "-m", "autograder", "mark", results, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(line.strip() for line in server.stdout if "http://127.0.0.1" in line)
            browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
            return browser.open(address, timeout=120).read().decode()
        finally:
            server.terminate()


def main(folder, *options):
    sys.stdout.reconfigure(errors="replace")
    os.environ["MPLBACKEND"] = "agg"
    os.makedirs(folder)
    os.chdir(folder)
    rng = random.Random(0)
    flats = [(rng.randint(25, 120), rng.choice(["Łódź", "Kraków", "Gdańsk"])) for _ in range(90)]
    rows = [f"{200 + 9 * area + 60 * len(town) + rng.gauss(0, 70):.0f},{area},{town}" for area, town in flats]
    Path("flats.csv").write_text("\n".join(["rent,area,town", *rows]), encoding="utf-8")

    python("-m", "autograder", "grade", "--help")
    for shipped in ("car_prices", "wages"):  # R's data format, and every kind of model
        python("-m", "autograder", "build", shipped, "--out", shipped)
    python("-m", "autograder", "new", "flats", "--data", "flats.csv", "--formula", "rent ~ area + town")
    python("-m", "autograder", "build", "flats", "--out", "build")
    assert "q1 is ready" in python("-c", CHECK.format(os.path.abspath("flats/solution.py")), cwd="build/student")

    solution = Path("build/solution.ipynb").read_bytes()
    os.mkdir("class")
    Path("class/Łukasz.ipynb").write_bytes(Path("build/student/flats.ipynb").read_bytes())
    Path("class/right.ipynb").write_bytes(solution)
    with zipfile.ZipFile("class/odd_names.zip", "w") as archive:  # none of these is a file's name on Windows
        archive.writestr("is this it?.ipynb", solution)
        for name in ("why?.txt", "a*b|c.txt", "aux.txt", "folder./notes.txt "):
            archive.writestr(name, "")
    grade = ["-m", "autograder", "grade", os.path.join("build", "autograder.zip"), "class", "--out"]
    if sys.platform == "win32":
        said = python(*grade, "C:\\Grades\\week 1", status=1)
        assert 'autograder grade build/autograder.zip class --out "/mnt/c/Grades/week 1"' in said
    assert "ukasz: " in python(*grade, "results", *options)
    with open("results/grades.csv", encoding="utf-8-sig", newline="") as file:
        totals = {row["student"]: float(row["total"]) for row in csv.DictReader(file)}
    assert totals["odd_names"] == totals["right"] > totals["Łukasz"] == 0, totals
    assert "interpretation" in marking_screen("results")
    print(f"All steps passed on {sys.platform}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
