"""Run a submission as it stands and, if that loses points, as it may have run on the student's own computer."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..answers.values import Calls, Figure, SeenFit, Value
from ..errors import SubmissionError
from ..marking.records import Mark, Outcome, Scheme
from ..marking.submission import mark_submission
from ..sandbox.jobs import Accident, Cell, Job, Run, code_of
from ..sandbox.runtime import runtime_named
from ..submissions.main_file import names_in

RunJob = Callable[[Job], Run]

_SAVED_ORDER = "Your cells do not give your answers from top to bottom, so they were run in the order of their numbers."
_OLDER_LIBRARIES = "Your code relies on older versions of its libraries, so it was run as those behave."


@dataclass(frozen=True)
class Attempt:
    """One run of a submission, and its marks."""

    document: tuple[Cell, ...]
    job: Job
    run: Run
    scheme: Scheme

    @cached_property
    def marks(self) -> list[Mark]:
        return self.marks_with({})

    def marks_with(self, counted: Mapping[str, Value], fits: Sequence[SeenFit] = ()) -> list[Mark]:
        """As if the student had given the `counted` answers."""
        checks = {question: {**values, **counted} for question, values in self.run.checks.items()}
        final = {**self.run.final, **counted}
        return mark_submission(self.scheme, final, checks, fits=fits, language=self.job.runtime)

    @cached_property
    def cells(self) -> dict[str, Cell]:
        return {cell.place: cell for cell in code_of(self.document)}

    def may_be_ours(self, accident: Accident) -> bool:
        """The saved notebook says best whether the student had the same error."""
        if accident.stopped:
            return True
        saved = self.cells[accident.place].saved
        if saved.error:
            return accident.maybe_ours and not accident.cause.casefold().startswith(saved.error.casefold())
        return accident.maybe_ours or saved.count is not None

    def losses_from(self, place: str, marks: Sequence[Mark]) -> list[str]:
        """The answers that lost points and that the code from this cell on may have decided. A blank one is not."""
        lost = [mark for mark in marks if is_lost(mark) and not self.is_made_choice(mark)]
        places = [cell.place for cell in self.job.cells]
        later = places[places.index(place) :] if lost and place in places else []
        named = set().union(*(names_in(self.cells[each]) for each in later))
        return [
            mark.name
            for mark in lost
            if mark.name in named
            or self.run.origins.get(mark.name) in later
            or (later and isinstance(self.run.final.get(mark.name), Calls | Figure))  # these change after they are set
        ]

    def is_made_choice(self, mark: Mark) -> bool:
        return self.scheme.is_choice(mark.name) and mark.outcome is not Outcome.MISSING


def is_lost(mark: Mark) -> bool:
    return mark.points is not None and mark.points < mark.possible


def best_attempt(first: Attempt, run_job: RunJob) -> Attempt:
    """A run that had to be stopped goes to a person anyway, and is not worth waiting for again."""
    best = first
    if first.job.cells and not any(accident.stopped for accident in first.run.accidents):
        for job, notes in _other_ways(first):
            if not best.losses_from(best.job.cells[0].place, best.marks):
                break
            try:
                run = run_job(job)
            except SubmissionError:
                continue
            chosen = (mark.name for mark in first.marks if first.is_made_choice(mark))
            choices = {name: first.run.final[name] for name in chosen if name in first.run.final}
            run = replace(run, final={**run.final, **choices}, notes=(*notes, *run.notes))  # or two could be tried
            best = max(best, replace(first, job=job, run=run), key=_merit)
    return best


def _other_ways(first: Attempt) -> Iterator[tuple[Job, tuple[str, ...]]]:
    job, habits = first.job, runtime_named(first.job.runtime).version_habits
    if not any(map(is_lost, first.marks)):
        return
    older = habits and (
        any(map(first.may_be_ours, first.run.accidents)) or any(habits.search(cell.source) for cell in job.cells)
    )
    if older:
        yield replace(job, older_libraries=True), (_OLDER_LIBRARIES,)
    by_count = iter(sorted((cell for cell in job.cells if cell.saved.count), key=lambda cell: cell.saved.count or 0))
    cells = tuple(next(by_count) if cell.saved.count else cell for cell in job.cells)  # the others stay in place
    if cells != job.cells:
        yield replace(job, cells=cells), (_SAVED_ORDER,)
        if older:
            yield replace(job, cells=cells, older_libraries=True), (_OLDER_LIBRARIES, _SAVED_ORDER)


def _merit(attempt: Attempt) -> tuple[float, int]:
    return sum(mark.points_at_best for mark in attempt.marks), -len(attempt.run.accidents)
