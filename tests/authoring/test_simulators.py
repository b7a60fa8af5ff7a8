"""Simulators as a source of data, and files in their place."""

import numpy as np
import pandas as pd
import pyreadr
import pytest

from autograder.authoring.build import build
from autograder.errors import AssignmentError
from support.helpers import write_files
from support.line_assignment import HANDOUT, KEY, SOLUTION

SIMULATOR = """\
import pandas as pd

FILE = "points.rds"

def simulate(rng):
    x = rng.integers(0, 100, 40)
    side = pd.Categorical(rng.choice(list("NESW"), 40), list("NESW"))
    return pd.DataFrame({"x": x, "side": side, "y": 2000 + x + rng.normal(0, 30, 40)})
"""


def simulated(folder, simulator=SIMULATOR):
    solution = SOLUTION.replace('pd.read_csv("points.csv")', '__import__("pyreadr").read_r("points.rds")[None]')
    files = {"key.py": KEY, "handout.md": HANDOUT, "solution.py": solution, "simulate.py": simulator}
    return str(write_files(folder / "line", files))


def test_the_seed_picks_the_draw_and_factors_keep_their_order(tmp_path):
    for out, seed in {"a": 1, "again": 1, "b": 2}.items():
        build(simulated(tmp_path), tmp_path / out, seed=seed)
    for name in ("student.zip", "autograder.zip"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "again" / name).read_bytes()
    a, b = (pyreadr.read_r(tmp_path / out / "student/points.rds")[None] for out in "ab")
    assert list(a.x) == list(np.random.default_rng(1).integers(0, 100, 40)) != list(b.x)
    assert list(a.side.cat.categories) == list("NESW") and a.index.equals(pd.RangeIndex(40))


def test_a_file_in_another_format_replaces_the_simulator(tmp_path):
    rows = "".join(f'{x};{"SWEN"[x % 4]};"{x * x % 7 + 1}.{x:03},5"\n' for x in range(20))
    write_files(tmp_path, {"mine.csv": "My points\n\nX;side;y\n" + rows})
    build(simulated(tmp_path), tmp_path / "out", data=tmp_path / "mine.csv")
    copy = pyreadr.read_r(tmp_path / "out/student/points.rds")[None]
    assert copy.iloc[2].to_dict() == {"x": 2, "side": "E", "y": 5002.5}
    assert list(copy.side.cat.categories) == list("NESW")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"points.rds"', '"points.xlsx"', 'simulate.py needs `FILE = "name.csv"`'),
        ("def simulate", "def draw", "needs a function `simulate"),
        ("rng.choice", "rng.chose", "simulate.py, line 7: AttributeError"),
        ("(rng):", "(rng)", "simulate.py, line 5: SyntaxError"),
        ("return pd.DataFrame", "return dict", "should return a DataFrame, not dict"),
        ("rng.normal", "__import__('numpy').random.normal", "Draw every random number from `rng`"),
    ],
)
def test_a_faulty_simulator_is_named(tmp_path, old, new, cause):
    with pytest.raises(AssignmentError, match=cause):
        build(simulated(tmp_path, SIMULATOR.replace(old, new)), tmp_path / "out")
