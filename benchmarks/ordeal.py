"""Grade 300 generated submissions, a tenth of them with an accident, while killing the command at random."""

import csv
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder.authoring.build import build

from .generate import write_class

ACCIDENTS = [
    "1 / 0",
    "x = (",
    "input()",
    "import sys; sys.exit()",
    "import os; os._exit(1)",
    "import ctypes; ctypes.string_at(0)",
    "x = []\nwhile True: x.append(bytes(10**7))",
    "while True:\n  try: sum(range(10**15))\n  except BaseException: pass",
    "while True: print('x' * 10**5)",
    "import os, sys; sys.stdout.close(); os.closerange(0, 99)",
    "import os\nwhile True: os.fork()",
    "import threading; threading.Thread(target=lambda: [0 for _ in iter(int, 1) if 0]).start()",
    "open = 3",
    "import os; os.chdir('C:/Users/student')",
    "import numpy, matplotlib.pyplot as plt; numpy.sqrt = plt.subplots = None",
]


def main(folder: Path, seed: int) -> None:
    rng = random.Random(seed)
    scheme = build("car_prices", folder / "build").scheme
    expected = write_class(folder / "build/student/car_prices.ipynb", folder / "class", 300, seed)
    for path, accident in zip(rng.sample(sorted((folder / "class").iterdir()), 30), ACCIDENTS * 2, strict=True):
        notebook = json.loads(path.read_bytes())
        notebook["cells"].insert(rng.randrange(len(notebook["cells"])), {"cell_type": "code", "source": accident})
        path.write_text(json.dumps(notebook))

    command = [sys.executable, "-m", "autograder", "grade", str(folder / "build/autograder.zip"), str(folder / "class")]
    command += ["--out", str(folder / "results"), "--cell-timeout", "2"]
    kills = 0
    while True:
        try:
            subprocess.run(command, timeout=rng.uniform(0.5, 6 + kills), check=True, capture_output=True)
            break
        except subprocess.TimeoutExpired:  # which kills with signal 9
            kills += 1

    with (folder / "results/grades.csv").open() as file:
        rows = list(csv.DictReader(file))
    wrong = [
        row["student"]
        for row in rows
        for name in scheme.names
        if not scheme.is_written(name) and float(row[name]) != scheme.points(name) * (name != expected[row["student"]])
    ]
    print(f"{len(rows)} rows after {kills} kills, {len(set(wrong))} of them wrong {sorted(set(wrong))}")
    sys.exit(bool(wrong) or len(rows) != len(expected))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), int(sys.argv[1]))
