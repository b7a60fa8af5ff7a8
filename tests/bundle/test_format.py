"""Frozen bundles and a frozen assignment folder, which every later release must read as they are."""

import shutil
from pathlib import Path

import pytest

from autograder.authoring.build import build
from autograder.bundle.format import read_bundle
from autograder.grading.pipeline import grade_submission
from autograder.sandbox.confinement import required
from autograder.sandbox.jobs import Limits
from autograder.sandbox.runner import Runner
from autograder.submissions.file_tree import from_disk
from autograder.submissions.people import Submission
from support.doors import otter_run
from support.helpers import ROOT, mark

FORMATS = ROOT / "tests/formats"
RELEASED = {
    "car_prices": 28,
    "health_insurance": 41,
    "insurance_costs": 44,
    "ols_from_scratch": 33,
    "simple_regression": 44,
    "variants": 22,
}
"""The automatic points of each. Of a bundle, only the assignment's folder is kept, beside its `solution.ipynb`."""


def test_a_bundle_of_format_1_still_opens():
    scheme = read_bundle(FORMATS / "bundle-1").scheme()
    marks = mark(
        scheme,
        formula="y ~ x",
        beta={"Intercept": -0.5, "x": 2.2},
        rse=0.67082039325,
        count=4,
        reading="Generated text.",
    )
    assert {name: (one.points, one.mistake) for name, one in marks.items()} == {
        "formula": (1, None),
        "beta": (2, None),
        "rse": (0, "divided_by_n"),
        "count": (1, None),
        "reading": (None, None),
    }
    assert scheme.digits == {"rse": 4}


@pytest.fixture(scope="module")
def runner():
    with Runner(1, Limits(), required(), [], many=True) as runner:
        yield runner


@pytest.mark.parametrize(("name", "points"), RELEASED.items())
def test_a_bundle_of_the_first_release_gives_its_solution_every_automatic_point(name, points, runner):
    folder = FORMATS / f"bundle-{name}"
    bundle = read_bundle(folder)
    submission = Submission("solution", from_disk(folder / "solution.ipynb"))
    grade = grade_submission(submission, bundle, bundle.scheme(), runner.run)
    assert {str(one.outcome) for one in grade.marks} <= {"correct", "awaiting a marker"}
    assert sum(one.points or 0 for one in grade.marks) == points


def test_a_bundle_of_the_first_release_grades_through_stock_otter(tmp_path):
    folder = shutil.copytree(FORMATS / "bundle-simple_regression", tmp_path / "source")
    (folder / "tests").mkdir()  # Otter expects it. The public checks in it play no part in a grade
    shutil.make_archive(tmp_path / "autograder", "zip", folder)
    results = otter_run(tmp_path, Path(shutil.copy(folder / "solution.ipynb", tmp_path)))
    assert results["score"] == RELEASED["simple_regression"]


def test_a_folder_that_the_first_release_generated_builds_with_the_same_data_sets(tmp_path):
    built = build(str(FORMATS / "new-flats"), tmp_path, variants=3)
    released = read_bundle(FORMATS / "bundle-variants")
    assert (built.bundle.names, built.bundle.data_sets()) == (released.names, released.data_sets())
