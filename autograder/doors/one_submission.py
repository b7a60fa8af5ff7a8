"""Grade the one submission that Gradescope or Otter has put in a folder."""

from pathlib import Path

from ..bundle.format import Bundle
from ..errors import SandboxError
from ..grading.grade import Grade
from ..grading.pipeline import grade_submission
from ..marking.records import Scheme
from ..sandbox.runner import Runner
from ..submissions.file_tree import from_disk
from ..submissions.people import Submission


def grade_folder(folder: Path, bundle: Bundle, runner: Runner) -> tuple[Grade, Scheme]:
    with runner:
        runner.launcher()  # it warms up while the key loads
        scheme = bundle.scheme()
        try:
            grade = grade_submission(Submission("", from_disk(folder)), bundle, scheme, runner.run)
        except (OSError, SandboxError) as error:
            return Grade("", 0, failure=str(error), our_fault=True), scheme
    return grade, bundle.scheme_of(bundle.variants.number_of(grade.typed_id), scheme) if bundle.variants else scheme
