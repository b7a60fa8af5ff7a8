"""An nbgrader course for `car_prices`, to time against. It has the tests of `plain_otter`."""

import os
import re
import shutil
from pathlib import Path
from typing import Any

import nbformat

from .plain_otter import CONDITIONS, PREAMBLE

NAME = "car_prices"


def generate(folder: Path, example: Path, data: Path) -> Path:
    _convert(example, folder / "template/source" / NAME)
    shutil.copy(data, folder / "template/source" / NAME)
    outcome = _api(folder / "template").generate_assignment(NAME)
    assert outcome["success"], outcome
    return folder


def grade(folder: Path, notebook: Path) -> float:
    """Through its Python API. It grades on one core, so each process has a course and a database of its own."""
    course = folder / str(os.getpid())
    if not course.exists():
        shutil.copytree(folder / "template", course)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    _convert(notebook, course / "submitted" / notebook.stem / NAME)
    api = _api(course)
    outcome = api.autograde(NAME, notebook.stem)
    assert outcome["success"], outcome
    with api.gradebook as gradebook:
        return gradebook.find_submission(NAME, notebook.stem).score


def _api(course: Path) -> Any:
    from nbgrader.apps import NbGraderAPI
    from traitlets.config import Config

    config = Config({"CourseDirectory": {"root": str(course), "course_id": "regression"}})
    config.Exchange.root = str(course)
    return NbGraderAPI(config=config, log_level="ERROR")


def _convert(path: Path, folder: Path) -> None:
    """Otter's own cells go, and each public check becomes a test cell."""
    notebook = nbformat.read(path, 4)
    notebook.cells = [cell for cell in notebook.cells if "google.colab" not in cell.source]
    for cell in notebook.cells:
        if check := re.fullmatch(r'grader.check\("(\w+)"\)', cell.source.strip()):
            cell.source = f"env = globals()\n{PREAMBLE}\nassert {CONDITIONS[check[1]]}"
            cell.metadata.nbgrader = {"grade": True, "grade_id": check[1], "points": 1, "locked": True}
            cell.metadata.nbgrader |= {"solution": False, "task": False, "schema_version": 3}
    folder.mkdir(parents=True)
    nbformat.write(notebook, folder / f"{NAME}.ipynb")
