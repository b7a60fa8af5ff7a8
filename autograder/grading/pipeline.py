"""One submission's way from its files to its grade: collect, run, mark."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from ..bundle.format import Bundle
from ..bundle.variants import guess_id, ids_used, watching_ids
from ..errors import SandboxError, SubmissionError
from ..grading.grade import Grade
from ..marking.records import Outcome, Scheme
from ..marking.review import ReviewKind
from ..marking.submission import mark_submission
from ..sandbox.jobs import Job, Run
from ..submissions.main_file import Work, choose_work
from ..submissions.people import Submission

RunJob = Callable[[Job], Run]


def grade_submission(submission: Submission, bundle: Bundle, scheme: Scheme, run_job: RunJob) -> Grade:
    """Whatever is wrong with this one submission ends up in its grade. Only a fault of the machine is raised."""
    blank = Grade(submission.student, scheme.points(*scheme.names))
    try:
        work = choose_work(submission.entry, bundle)
        blank_for_work = replace(blank, file=work.file).with_reasons(ReviewKind.WORK, work.doubts)
        if bundle.variants:
            return _on_own_data(blank_for_work, work, bundle, scheme, run_job)
        job = bundle.job(work.cells, work.beside)
        return _marked(blank_for_work, job, run_job(job), scheme, run_job)
    except SubmissionError as error:
        return replace(blank, failure=str(error))
    except (OSError, SandboxError):
        raise
    except Exception as error:
        return replace(blank, failure=f"{type(error).__name__}: {error}", our_fault=True)


def _marked(blank: Grade, job: Job, run: Run, scheme: Scheme, run_job: RunJob) -> Grade:
    """Rendering takes longer than all the rest, so it takes a second run, and only if a person has to look."""
    marks = mark_submission(scheme, run.final, run.checks)
    if unclear := tuple(mark.name for mark in marks if mark.outcome is Outcome.NEEDS_PERSON):
        second = run_job(replace(job, pictures=unclear))
        pictures = {mark.name: mark.picture for mark in mark_submission(scheme, second.final, second.checks)}
        marks = [replace(mark, picture=pictures[mark.name]) for mark in marks]
    return replace(blank, marks=tuple(marks), run=run)


def _on_own_data(blank: Grade, work: Work, bundle: Bundle, scheme: Scheme, run_job: RunJob) -> Grade:
    """The id is guessed from the text, and only a run tells it for sure. A wrong guess costs a second run."""
    variants = bundle.variants
    assert variants
    copy = next((content for name, content in work.beside.items() if bundle.is_data(name)), None)

    @cache
    def run_on(number: int) -> tuple[Job, Run]:
        job = watching_ids(bundle.job(work.cells, work.beside, variants.data(number)))
        return job, run_job(job)

    guess = guess_id(work.cells)
    ids = ids_used(run_on(variants.number_of(guess, copy))[1]) or [guess]
    grades = []
    for typed_id in reversed(ids):  # of equal totals, the last id's counts
        number = variants.number_of(typed_id, copy)
        grade = _marked(blank, *run_on(number), bundle.scheme_of(number, scheme), run_job)
        marks = variants.with_origin_noted(grade.marks, number)
        doubts = variants.doubts(work.cells, ids, typed_id, number)
        grades.append(replace(grade, marks=marks, typed_id=typed_id).with_reasons(ReviewKind.WORK, doubts))
    return max(grades, key=lambda grade: grade.total or 0)
