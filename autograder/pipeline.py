"""One submission's way from its files to its grade: collect, run, mark."""

from collections.abc import Callable
from dataclasses import replace

from .bundle import Bundle
from .collect.students import Submission
from .collect.work import choose_work
from .errors import SandboxError, SubmissionError
from .marking.grade import Grade
from .marking.records import Mark, Outcome, Scheme
from .marking.submission import mark_submission
from .run.records import Job, Run


def grade_submission(submission: Submission, bundle: Bundle, scheme: Scheme, run_job: Callable[[Job], Run]) -> Grade:
    """Whatever is wrong with this one submission ends up in its grade. Only a fault of the machine is raised."""
    student, possible = submission.student, scheme.points(*scheme.names)
    try:
        work = choose_work(submission.entry, bundle)
        job = bundle.job(work.cells, work.beside)
        run = run_job(job)
        marks = _with_pictures(mark_submission(scheme, run.final, run.checks), scheme, job, run_job)
    except SubmissionError as error:
        return Grade(student, possible, failure=str(error))
    except (OSError, SandboxError):
        raise
    except Exception as error:
        return Grade(student, possible, failure=f"{type(error).__name__}: {error}", our_fault=True)
    return Grade(student, possible, tuple(marks), work.file, run, work.doubts)


def _with_pictures(marks: list[Mark], scheme: Scheme, job: Job, run_job: Callable[[Job], Run]) -> list[Mark]:
    """Rendering takes longer than all the rest, so it takes a second run, and only if a person has to look."""
    unclear = tuple(m.name for m in marks if m.outcome is Outcome.WRITTEN and not scheme.is_written(m.name))
    if not unclear:
        return marks
    run = run_job(replace(job, pictures=unclear))
    pictures = {mark.name: mark.picture for mark in mark_submission(scheme, run.final, run.checks)}
    return [replace(mark, picture=pictures[mark.name]) for mark in marks]
