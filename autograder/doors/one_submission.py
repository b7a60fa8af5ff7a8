"""Grade the one submission that Gradescope or Otter has put in a folder."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..answers.forms import FunctionForm
from ..bundle.format import Bundle
from ..errors import SandboxError
from ..grading.grade import Grade
from ..grading.pipeline import grade_submission
from ..marking.records import Scheme
from ..sandbox.jobs import Job, Run
from ..sandbox.runner import Runner
from ..submissions.file_tree import from_disk
from ..submissions.people import Submission
from .warm_up import warm_up

PLACEHOLDER_SCRIPT = "_for_otter.py"
"""`otter run` refuses work in R for having no Python file, before any plugin loads. So it is given an empty one."""


def grade_folder(folder: Path, bundle: Bundle, runner: Runner) -> tuple[Grade, Scheme]:
    warm_up(runner, [folder])
    scheme = bundle.scheme()
    grade = _grade(folder, bundle, scheme, runner, {})
    return grade, bundle.scheme_of(bundle.variants.number_of(grade.typed_id), scheme) if bundle.variants else scheme


def public_grade(folder: Path, bundle: Bundle, runner: Runner, grade: Grade, scheme: Scheme) -> Grade:
    """What may be shown before grades are published. Its marks mean nothing.

    Code that has held the hidden arguments of its functions can put them in an error, a written answer or any other
    value. So it runs again, with the handout's example in the place of each hidden case.
    """
    examples = {name: form.example for name, form in scheme.forms.items() if isinstance(form, FunctionForm)}
    if bundle.practice or grade.failure or not examples:
        return grade
    return _grade(folder, bundle, scheme, runner, examples)


def _grade(
    folder: Path, bundle: Bundle, scheme: Scheme, runner: Runner, examples: Mapping[str, Sequence[Any]]
) -> Grade:
    def run(job: Job) -> Run:
        calls = (replace(call, arguments=list(examples.get(call.function, call.arguments))) for call in job.calls)
        return runner.run(replace(job, calls=tuple(calls)))

    try:
        return grade_submission(Submission("", from_disk(folder)), bundle, scheme, run)
    except (OSError, SandboxError) as error:
        return Grade("", 0, failure=str(error), our_fault=True)
