"""One submission's way from its files to its grade: collect, run, mark."""

from collections.abc import Callable

from .bundle import Bundle
from .collect.students import Submission
from .collect.work import choose_work
from .errors import SandboxError, SubmissionError
from .marking.grade import Grade
from .marking.records import Scheme
from .marking.submission import mark_submission
from .run.records import Job, Run


def grade_submission(submission: Submission, bundle: Bundle, scheme: Scheme, run_job: Callable[[Job], Run]) -> Grade:
    """Whatever is wrong with this one submission ends up in its grade. Only a fault of the machine is raised."""
    student, possible = submission.student, scheme.points(*scheme.names)
    try:
        work = choose_work(submission.entry, bundle)
        run = run_job(bundle.job(work.cells, work.beside))
        marks = mark_submission(scheme, run.final, run.checks)
    except SubmissionError as error:
        return Grade(student, possible, failure=str(error))
    except (OSError, SandboxError):
        raise
    except Exception as error:
        return Grade(student, possible, failure=f"{type(error).__name__}: {error}", our_fault=True)
    return Grade(student, possible, tuple(marks), work.file, run, work.doubts)
