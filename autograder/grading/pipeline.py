"""One submission's way from its files to its grade: collect, run, mark."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from types import MappingProxyType

from ..answers.values import Figure, Value
from ..bundle.format import Bundle
from ..bundle.variants import guess_id, ids_used, watching_ids
from ..errors import SandboxError, SubmissionError
from ..marking.records import Mark, Scheme
from ..marking.review import ReviewKind, ReviewReason
from ..marking.submission import needs_fits
from ..sandbox.jobs import Job, Run, language_of
from ..submissions.main_file import Work, choose_work
from ..submissions.people import Submission
from .attempts import Attempt, best_attempt, is_lost
from .attempts import RunJob as RunJob
from .grade import Grade
from .remedies import places_to_watch, possible_answers
from .run_reviews import run_reviews
from .unassigned import unassigned_answers
from .wrong_helpers import calls_of_wrong_functions

Counted = Mapping[str, Value]


def grade_submission(
    submission: Submission, bundle: Bundle, scheme: Scheme, run_job: RunJob, counted: Counted = MappingProxyType({})
) -> Grade:
    """Whatever is wrong with this one submission ends up in its grade. Only a fault of the machine is raised.

    `counted` holds the remedies that a person accepted. They never change which jobs are run.
    """
    blank = Grade(submission.student, scheme.points(*scheme.names))
    try:
        work = choose_work(submission.entry, bundle)
        blank = replace(blank, cells=work.document, language=language_of(work.cells))
        started = replace(blank, file=work.file).with_reasons(ReviewKind.WORK, work.doubts)
        if bundle.variants:
            return _on_own_data(started, work, bundle, scheme, run_job, counted)
        job = bundle.job(work.cells, work.beside)
        return _graded(started, Attempt(work.document, job, run_job(job), scheme), bundle, run_job, counted)
    except SubmissionError as error:
        return replace(blank, failure=str(error))
    except (OSError, SandboxError):
        raise
    except Exception as error:
        return replace(blank, failure=f"{type(error).__name__}: {error}", our_fault=True)


def _on_own_data(blank: Grade, work: Work, bundle: Bundle, scheme: Scheme, run_job: RunJob, counted: Counted) -> Grade:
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
        first = Attempt(work.document, *run_on(number), bundle.scheme_of(number, scheme))
        grade = _graded(blank, first, bundle, run_job, counted)
        marks = variants.with_origin_noted(grade.marks, number)
        reasons = (*grade.reasons, *variants.id_reasons(work.cells, ids, typed_id, number))
        grades.append(replace(grade, marks=marks, typed_id=typed_id, reasons=reasons))
    return max(grades, key=lambda grade: grade.total or 0)


def _graded(blank: Grade, first: Attempt, bundle: Bundle, run_job: RunJob, counted: Counted) -> Grade:
    attempt = best_attempt(first, run_job)
    possible = possible_answers(attempt, bundle.handout)
    remedies = {name: reason.remedy.value for name, reason in possible.items() if reason.remedy}
    hoped = attempt.marks_with(remedies) if remedies else attempt.marks
    mended = {mark.name for mark in hoped if mark.points != 0}
    sought = {name: cells for name, cells in places_to_watch(attempt, bundle.handout).items() if name not in mended}
    closer, trouble = _closer_look(attempt, [*attempt.marks, *hoped], sought, run_job)
    marks = attempt.marks_with(counted, closer.fits) if counted or closer.fits else attempt.marks
    hoped = attempt.marks_with(remedies, closer.fits) if remedies and closer.fits else hoped

    lost = {mark.name for mark in marks if is_lost(mark)}
    futile = {mark.name for mark in hoped if mark.points == 0 and mark.name in remedies}
    possible = {name: reason for name, reason in possible.items() if name not in futile}
    remedies = {name: value for name, value in remedies.items() if name not in futile}
    possible = unassigned_answers(attempt, sought, closer, remedies) | possible
    reasons = [reason for name, reason in possible.items() if name in lost - counted.keys()]
    reasons += [*run_reviews(attempt, marks), *calls_of_wrong_functions(attempt, marks), *(trouble if lost else [])]
    accidents = [replace(one, costs=tuple(name for name in one.costs if name in lost)) for one in attempt.run.accidents]
    return replace(
        blank,
        marks=tuple(replace(mark, picture=_picture(mark, closer)) if _wants_picture(mark) else mark for mark in marks),
        run=replace(attempt.run, accidents=tuple(accidents)),
        reasons=(*blank.reasons, *reasons),
    )


def _closer_look(
    attempt: Attempt, marks: Sequence[Mark], sought: Mapping[str, Sequence[str]], run_job: RunJob
) -> tuple[Run, list[ReviewReason]]:
    """A second run for fits, pictures and unassigned values, which a right submission is spared. Also its trouble."""
    watched = tuple(dict.fromkeys(place for places in sought.values() for place in places))
    pictures = tuple(dict.fromkeys(mark.name for mark in marks if _wants_picture(mark)))
    fits = bool(watched) or needs_fits(attempt.scheme, marks)
    if not (pictures or fits):
        return Run(), []
    stopped = {accident.place for accident in attempt.run.accidents if accident.stopped}
    cells = tuple(replace(cell, source="") if cell.place in stopped else cell for cell in attempt.job.cells)
    try:
        run = run_job(replace(attempt.job, cells=cells, calls=(), pictures=pictures, fits=fits, watched=watched))
    except SubmissionError as error:
        return Run(), [ReviewReason(ReviewKind.RUN, f"A second run, to see the fits and plots, failed. {error}")]
    known = {accident.place for accident in attempt.run.accidents}
    new = [accident for accident in run.accidents if accident.place not in known and fits and not stopped]
    return run, [ReviewReason(ReviewKind.RUN, f"{one.place}: {one.cause}", place=one.place) for one in new[:1]]


def _wants_picture(mark: Mark) -> bool:
    return isinstance(mark.value, Figure) and mark.points != mark.possible


def _picture(mark: Mark, run: Run) -> str:
    """Of the figure as it was marked, at its check or at the end."""
    if isinstance(mark.value, Figure) and mark.value.picture:  # a remedy brings its own
        return mark.value.picture
    figures = (values.get(mark.name) for values in (run.final, *run.checks.values()))
    return next((one.picture for one in figures if isinstance(one, Figure) and Figure(one.panels) == mark.value), "")
