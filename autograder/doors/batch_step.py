"""All the work for one submission of a class. Only its `Result` goes back to the command's own process."""

from dataclasses import dataclass, replace
from pathlib import Path

from ..bundle.format import Bundle
from ..files import write_atomically
from ..grading.pipeline import RunJob, grade_submission
from ..lms.lateness import Lateness
from ..marking.records import Scheme
from ..marking.review import ReviewKind
from ..report.feedback import feedback_page
from ..results.manual_marks.apply import ManualMark, fingerprints, with_manual_marks
from ..results.result import Result, offers, unexplained
from ..submissions.people import Submission


@dataclass(frozen=True)
class Task:
    submission: Submission
    lateness: Lateness
    manual_marks: tuple[ManualMark, ...]
    pages: tuple[Path, ...]
    show_expected: bool


def finish(task: Task, bundle: Bundle, scheme: Scheme, run_job: RunJob) -> Result:
    """Grade it, lay the marks by hand over that, and write its feedback."""
    grade = grade_submission(task.submission, bundle, scheme, run_job)
    present = fingerprints(grade, task.submission.entry)
    grade = grade.with_reasons(ReviewKind.HAND_IN, [*task.submission.doubts, task.lateness.doubt])
    grade = with_manual_marks(replace(grade, late_share=task.lateness.share), task.manual_marks, present)
    page = feedback_page(bundle.title, grade, scheme, task.lateness, show_expected=task.show_expected)
    for path in task.pages:
        write_atomically(path, page)
    pages, details = tuple(path.name for path in task.pages), (present, unexplained(grade), offers(grade, scheme))
    return Result(task.submission, task.lateness, pages, grade.without_values(), *details)
