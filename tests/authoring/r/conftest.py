from functools import cache

import pytest

from autograder.authoring.build import build
from autograder.grading.pipeline import grade_submission
from autograder.sandbox import confinement
from autograder.sandbox.jobs import Limits
from autograder.sandbox.runner import Runner
from autograder.submissions.file_tree import Entry
from autograder.submissions.people import Submission
from support.helpers import program


@pytest.fixture(scope="session")
def built_for_r(tmp_path_factory):
    """A shipped assignment's folder of outputs, and what its build returned."""
    program("Rscript")

    @cache
    def built(name):
        out = tmp_path_factory.mktemp(name)
        return out, build(name, out, language="r")

    return built


@pytest.fixture(scope="session")
def graded(built_for_r):
    """The grade of one file."""

    def grade(assignment, name, code):
        built = built_for_r(assignment)[1]
        submission = Submission("student", Entry(name, load=code.encode))
        return grade_submission(submission, built.bundle, built.scheme, runner.run)

    with Runner(1, Limits(), confinement.required()) as runner:
        yield grade
