"""A plain Otter autograder for `car_prices`, to time against. Its tests are lighter than our marking."""

import contextlib
import os
from pathlib import Path

_FIT = "smf.ols(env['formula'], CARS).fit()"
_CONDITIONS = {
    "q1": "(env['n_rows'], env['n_cols']) == CARS.shape",
    "q2": "set(env['numeric_columns']) == set(CARS.select_dtypes('number'))",
    "q3": f"np.allclose([env['rse'] ** 2, env['r_squared']], [(fit := {_FIT}).scale, fit.rsquared])",
    "q4": "(env['regressor_p_value'] < 0.05) == (env['regressor_significant'] == 'yes')",
    "q5": "env['seat_heating_reason'] == 'd'",
}
_TEST = """\
from otter.test_files import test_case
OK_FORMAT = False
name = {name!r}

@test_case(points=1, hidden=True)
def test(env):
    import numpy as np, pyreadr, statsmodels.formula.api as smf
    CARS = pyreadr.read_r("car_prices.rds")[None]
    assert {condition}
"""


def generate(folder: Path, data: Path) -> Path:
    from otter.generate import main

    (folder / "tests").mkdir(parents=True)
    (folder / data.name).write_bytes(data.read_bytes())
    for name, condition in _CONDITIONS.items():
        (folder / f"tests/{name}.py").write_text(_TEST.format(name=name, condition=condition))
    with contextlib.chdir(folder):
        main(files=[data.name])
    return folder / "autograder.zip"


def grade(bundle: Path, notebook: Path) -> float:
    """Otter's fastest way: its Python API, in a process that has imported it already."""
    from otter.api import grade_submission

    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # each kernel prints a warning
    return grade_submission(str(notebook), str(bundle), quiet=True).total
