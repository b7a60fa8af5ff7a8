"""All the work for one submission of a class. Only its `Record` goes back to the command's own process."""

from dataclasses import dataclass, replace
from pathlib import Path

from ..bundle import Bundle
from ..collect.people import Submission
from ..course.late import Lateness
from ..files import write_atomically
from ..hand.marks import HandMark, fingerprints, with_hand_marks
from ..hand.rows import Code
from ..marking.records import Scheme
from ..pipeline import RunJob, grade_submission
from ..report.feedback import feedback_page
from ..report.record import Record, record_of


@dataclass(frozen=True)
class Task:
    submission: Submission
    lateness: Lateness
    hand_marks: tuple[HandMark, ...]
    offered: frozenset[Code]
    pages: tuple[Path, ...]
    show_expected: bool


def finish(task: Task, bundle: Bundle, scheme: Scheme, run_job: RunJob) -> Record:
    """Grade it, lay the marks by hand over that, and write its feedback."""
    grade = grade_submission(task.submission, bundle, scheme, run_job)
    present = fingerprints(grade, task.submission.entry)
    flags = (*task.submission.doubts, *filter(None, [task.lateness.doubt]))
    grade = with_hand_marks(replace(grade, flags=flags, late_share=task.lateness.share), task.hand_marks, present)
    page = feedback_page(bundle.title, grade, scheme, task.lateness, show_expected=task.show_expected)
    for path in task.pages:
        write_atomically(path, page)
    return record_of(grade, scheme, task.submission.key, present, task.offered)
