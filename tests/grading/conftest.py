import pytest

from autograder.bundle.format import read_bundle
from autograder.grading.pipeline import grade_submission
from autograder.sandbox.confinement import required
from autograder.sandbox.jobs import Limits
from autograder.sandbox.runner import Runner
from autograder.submissions.file_tree import Entry
from autograder.submissions.people import Submission


@pytest.fixture(scope="package")
def runner():
    with Runner(1, Limits(), required()) as runner:
        yield runner


@pytest.fixture(scope="package")
def bundle(build):
    return read_bundle(build / "autograder.zip")


@pytest.fixture(scope="package")
def graded(runner, bundle, scheme):
    """Grades one file. `jobs` collects those that were run."""

    def graded(content, name="work.ipynb", bundle=bundle, scheme=scheme, jobs=None, **options):
        def run(job):
            if jobs is not None:
                jobs.append(job)
            return runner.run(job)

        content = content.encode() if isinstance(content, str) else content
        submission = Submission("a", Entry(name, len(content), lambda: content))
        grade = grade_submission(submission, bundle, scheme, run, **options)
        assert not grade.our_fault, grade.failure
        return grade

    return graded
