"""Put an assignment through every check, in each language and on each data set."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...bundle.format import Bundle
from ...bundle.variants import ID, Variants, telltales
from ...errors import AssignmentError
from ...files import zip_bytes
from ...key.graph import Change, KeyFault, Scenario
from ...key.load import load_key, place_of
from ...marking.records import Scheme
from ...runtimes.reading import read_cells
from ...sandbox.jobs import MB, Cell, Job, Run
from ...sandbox.runner import Runner
from ..data.column_types import DataTable
from ..data.data_source import DataSource
from ..languages import editions
from ..material import MAX_SIZE, main_data, other_files
from ..sources import Sources, read_text
from .checks import (
    verify_factors,
    verify_handout,
    verify_handout_runs,
    verify_names,
    verify_public_checks,
    verify_solution,
)
from .data_flaws import edges
from .draws import Draws
from .error_hints import hint_for
from .mistakes import survey_mistakes

Show = Callable[[DataTable], None] | None


@dataclass(frozen=True)
class Options:
    data: Path | None = None
    seed: int = 0
    practice: bool = False
    variants: int = 0
    decimal: str | None = None
    language: str | None = None


@dataclass
class Built:
    bundle: Bundle
    scheme: Scheme
    mistakes: int = 0
    redrawn: int = 0
    notices: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    """Those that were written, without the students' unpacked folders."""


class Verifier:
    def __init__(self, sources: Sources, options: Options, runner: Runner, show: Show = None) -> None:
        self.count, self.runner = options.variants, runner
        self.editions = editions(sources, options.language)
        self.handout = handout = self.editions[0].handout
        key_source = read_text(sources.key)
        key = load_key(key_source)
        verify_names(handout, key, key_source)
        if self.count and ID in key.answers:
            raise AssignmentError(f"{handout.places.of_stub(ID)}: with variants, the build asks for `{ID}`. Rename it.")
        if key.raw_file and (self.count or options.data):
            raise AssignmentError(
                f"{place_of('raw_file', key_source)}: everyone gets {key.raw_file} as it is, so "
                f"{'--variants' if self.count else '--data'} cannot be used."
            )
        main = main_data(sources, handout, key)
        code = "\n".join([key_source, handout.code, *(read_text(edition.path) for edition in self.editions)])
        self.source = source = DataSource(main, code, options.data, options.seed, options.decimal)
        if show and (options.data or not sources.is_shipped):
            show(source.table)
        self.bundle = replace(
            Bundle(sources.name, handout.title, key_source, source.name, source.content, handout.questions),
            seed=options.seed,
            practice=options.practice,
            prompts=handout.prompts,
            other_files=other_files(sources, handout, key, main, source.name),
            raw_name=key.raw_file,
        )
        self.pool = ThreadPoolExecutor(2)

    def verify(self, last: Bundle | None = None, place: str = "") -> Built:
        """`last` is an earlier build, which students may have, and `place` says where it is."""
        earlier = last.data_sets() if last else []
        scheme = self.bundle.scheme()
        try:
            built = self._verify(scheme, earlier if len(earlier) == max(self.count, 1) else [])
        except KeyFault as fault:
            raise AssignmentError(f"{fault}\n{hint_for(fault.__cause__, scheme)}".strip()) from fault
        finally:
            self.pool.shutdown(cancel_futures=True)
        built.notices += _changes(last, built.bundle, place) if last else []
        return built

    def _verify(self, scheme: Scheme, earlier: Sequence[bytes]) -> Built:
        """The checks on the whole file, or on the first draw, come first: most faults show on any data."""
        bundle = self.bundle
        handouts = [read_cells(*edition.blank(scheme)) for edition in self.editions]
        solved, untouched = self._solve(bundle.data), [self._start(cells, bundle.data) for cells in handouts]
        decisions = self._verify_solutions(scheme, solved)
        verify_factors(scheme, decisions, self.source.table)
        for cells, run in zip(handouts, untouched, strict=True):
            verify_handout_runs(cells, run.result(), self.handout.places, bundle)
            verify_handout(scheme, run.result(), self.handout.places)
        if not (self.count or self.source.simulator):
            built = self._plain(bundle, scheme, solved, decisions)
            near = (edge for node in scheme.key.answers.values() for edge in edges(node, decisions, scheme.evaluator()))
            built.notices += [f"On this data, {edge}." for edge in near]
            return built
        draws = Draws(self.source, scheme, decisions, self.count, earlier)
        if self.count:
            built = self._variants(draws, [run.result() for run in untouched])
        else:
            (draw,) = draws
            if draw.content != bundle.data:
                bundle, solved = replace(bundle, data=draw.content), self._solve(draw.content)
                decisions = self._verify_solutions(draw.scheme, solved)
            built = self._plain(bundle, draw.scheme, solved, decisions)
        return replace(built, redrawn=draws.redrawn, notices=built.notices + draws.notices)

    def _plain(self, bundle: Bundle, scheme: Scheme, solved: Sequence[Future[Run]], decisions: Scenario) -> Built:
        survey = survey_mistakes(scheme, decisions)
        scheme = replace(scheme, digits=survey.digits)
        if survey.digits:  # the solution may round too
            self._verify_solutions(scheme, solved)
        return Built(replace(bundle, digits=survey.digits), scheme, _count(survey.told), notices=survey.notices)

    def _variants(self, draws: Draws, untouched: Sequence[Run]) -> Built:
        """The solution runs on each draw while the next is picked."""
        files, size = {}, 0
        runs: deque[tuple[Scheme, list[Future[Run]]]] = deque()
        for number, draw in enumerate(draws, 1):
            files[f"{number}/{self.bundle.data_name}"] = draw.content
            size = size or len(zip_bytes(files)) * self.count
            if size > MAX_SIZE:
                raise AssignmentError(
                    f"{self.count} data sets would take {size // MB} MB, past the limit of {MAX_SIZE // MB} MB. "
                    "Use fewer variants, rows or columns."
                )
            runs.append((draw.scheme, self._solve(draw.content)))
        first, numbers = runs[0][0], []
        for number in range(1, len(runs) + 1):
            scheme, solved = runs.popleft()  # a scheme keeps its fits once it has marked
            try:
                self._verify_solutions(scheme, solved)
                for run in untouched:
                    verify_handout(scheme, run, self.handout.places)
            except AssignmentError as error:
                advice = "With variants, the solution has to compute every number and choice from the data."
                raise AssignmentError(f"In data set {number}: {error}\n{advice}") from error
            numbers.append(telltales(solved[0].result()))
        digits = draws.scheme.digits
        variants = Variants(zip_bytes(files), numbers)
        bundle = replace(self.bundle, data=variants.data(1), digits=digits, variants=variants)
        asked = [f"The handout asks for `{name}` to {count} significant digits." for name, count in digits.items()]
        usual = [f"In most data sets, {flaw}." for flaw in sorted(draws.usual)]
        return Built(bundle, first, _count(survey_mistakes(first, draws.decisions).told), notices=asked + usual)

    def _start(self, cells: tuple[Cell, ...], data: bytes) -> Future[Run]:
        return self.pool.submit(self.runner.run, self.bundle.job(cells, data=data))

    def _solve(self, data: bytes) -> list[Future[Run]]:
        jobs = (self.bundle.job(edition.solution, data=data) for edition in self.editions)
        return [self.pool.submit(self._run_with_fits, job) for job in jobs]

    def _run_with_fits(self, job: Job) -> Run:
        """Hidden calls get a run of their own, as in grading. Watching for fits would double their time."""
        watched = self.runner.run(replace(job, calls=(), fits=True))
        return replace(self.runner.run(job), fits=watched.fits) if job.calls else watched

    def _verify_solutions(self, scheme: Scheme, solved: Sequence[Future[Run]]) -> Scenario:
        """Returns the decisions of the first language's."""
        decisions = []
        for edition, run in zip(self.editions, solved, strict=True):
            decisions.append(verify_solution(scheme, edition, run.result(), self.bundle))
            verify_public_checks(scheme, run.result(), self.bundle.key_source)
        return decisions[0]


def _changes(last: Bundle, bundle: Bundle, place: str) -> list[str]:
    """What would put students who have the last handout in the wrong."""
    if last.data_sets() != bundle.data_sets():
        return [f"The data is not that of {place}. Students need the new student.zip."]
    return [
        f"`{name}` needs more digits than {place} asked for. If students have that handout, take out the new "
        "mistake, or those who rounded as they were told will lose points."
        for name in last.names
        if bundle.digits.get(name, 0) > last.digits.get(name, 0)
    ]


def _count(mistakes: set[Change]) -> int:
    return len({(mistake.node, mistake.rule.name) for mistake in mistakes})
