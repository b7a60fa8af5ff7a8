"""A plain Otter autograder for `car_prices`, to time against. Its tests are lighter than our marking."""

import contextlib
import os
import re
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_raw_cell

_FIT = "smf.ols(env['formula'], CARS).fit()"
CONDITIONS = {
    "q1": "(env['n_rows'], env['n_cols']) == CARS.shape",
    "q2": "set(env['numeric_columns']) == set(CARS.select_dtypes('number'))",
    "q3": f"np.allclose([env['rse'] ** 2, env['r_squared']], [(fit := {_FIT}).scale, fit.rsquared])",
    "q4": "(env['regressor_p_value'] < 0.05) == (env['regressor_significant'] == 'yes')",
    "q5": "env['seat_heating_reason'] == 'd'",
}
PREAMBLE = "import numpy as np, pyreadr, statsmodels.formula.api as smf; CARS = pyreadr.read_r('car_prices.rds')[None]"
_TEST = """\
from otter.test_files import test_case
OK_FORMAT = False
name = {name!r}

@test_case(points=1, hidden=True)
def test(env):
    {preamble}
    assert {condition}
"""


def generate(folder: Path, data: Path) -> Path:
    from otter.generate import main

    (folder / "tests").mkdir(parents=True)
    (folder / data.name).write_bytes(data.read_bytes())
    for name, condition in CONDITIONS.items():
        (folder / f"tests/{name}.py").write_text(_TEST.format(name=name, preamble=PREAMBLE, condition=condition))
    with contextlib.chdir(folder):
        main(files=[data.name])
    return folder / "autograder.zip"


def grade(bundle: Path, notebook: Path) -> float:
    """Otter's fastest way: its Python API, in a process that has imported it already."""
    from otter.api import grade_submission

    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # each kernel prints a warning
    return grade_submission(str(notebook), str(bundle), quiet=True).total


def write_master(path: Path, solution: Path) -> None:
    """What `otter assign` builds from: the worked solution, with a test after each question."""
    config = "# ASSIGNMENT CONFIG\nfiles: [car_prices.rds]\ngenerate: true\ntests: {ok_format: false}"
    cells, waiting = [new_raw_cell(config)], []
    for cell in nbformat.read(solution, 4).cells:
        check = re.search(r'grader.check\("(\w+)"\)', cell.source)
        cell.source = re.sub(r"(?m)^(?:import otter|grader\b).*", "", cell.source)
        waiting.append(cell)
        if check:
            name = check[1]
            test = f"# HIDDEN\ndef test(env):\n    {PREAMBLE}\n    assert {CONDITIONS[name]}\n\ntest(globals())"
            cells += [new_raw_cell(f"# BEGIN QUESTION\nname: {name}"), new_raw_cell("# BEGIN SOLUTION"), *waiting]
            cells += [new_raw_cell("# END SOLUTION"), new_raw_cell("# BEGIN TESTS"), new_code_cell(test)]
            cells += [new_raw_cell("# END TESTS"), new_raw_cell("# END QUESTION")]
            waiting = []
    nbformat.write(new_notebook(cells=cells, metadata=nbformat.read(solution, 4).metadata), path)
