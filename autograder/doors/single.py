"""Grade the one submission that Gradescope or Otter has put in a folder."""

from pathlib import Path

from ..bundle import Bundle
from ..collect.students import Submission
from ..collect.tree import from_disk
from ..errors import SandboxError
from ..marking.grade import Grade
from ..marking.records import Scheme
from ..pipeline import grade_submission
from ..run.runner import Runner


def grade_folder(folder: Path, bundle: Bundle, runner: Runner) -> tuple[Grade, Scheme]:
    with runner:
        runner.launcher()  # it warms up while the key loads
        scheme = bundle.scheme()
        try:
            grade = grade_submission(Submission("", from_disk(folder)), bundle, scheme, runner.run)
        except (OSError, SandboxError) as error:
            return Grade("", 0, failure=str(error), our_fault=True), scheme
    return grade, bundle.scheme_of(bundle.variants.number_of(grade.typed_id), scheme) if bundle.variants else scheme
