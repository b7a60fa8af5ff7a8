"""A build, step by step. Nothing is written until every check has passed."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..bundle.format import Bundle, read_bundle
from ..bundle.my_data import ARCHIVE
from ..bundle.variants import ID, MODULE, Variants, telltales
from ..errors import AssignmentError
from ..files import write_atomically, zip_bytes
from ..key.graph import Change, Evaluator, KeyFault, Scenario
from ..key.load import load_key
from ..marking.records import Scheme
from ..runtimes.python.cells import read_cells
from ..sandbox.jobs import MB, Run
from ..sandbox.runner import Runner
from .data.column_types import DataTable
from .data.data_source import DataSource
from .handout import id_cells, notebook_bytes, read_handout, read_notebook, student_notebook
from .packaging.gradescope_files import otter_files
from .packaging.student_files import student_files
from .solution_runner import warming_runner
from .source_locations import SourceLocations
from .sources import Sources, find_sources, read_text
from .verification.checks import (
    verify_factors,
    verify_handout,
    verify_handout_runs,
    verify_names,
    verify_public_checks,
    verify_solution,
)
from .verification.data_flaws import edges
from .verification.draws import Draws
from .verification.error_hints import hint_for
from .verification.mistakes import survey_mistakes

MAX_ARCHIVE = 50 * MB
"""Students download all data sets, and some hand their whole folder in."""

Show = Callable[[DataTable], None] | None


@dataclass(frozen=True)
class Options:
    data: Path | None = None
    seed: int = 0
    practice: bool = False
    variants: int = 0
    decimal: str | None = None


@dataclass
class Built:
    bundle: Bundle
    scheme: Scheme
    mistakes: int = 0
    redrawn: int = 0
    notices: list[str] = field(default_factory=list)


def build(
    assignment: str,
    out: Path,
    *,
    data: Path | None = None,
    seed: int = 0,
    practice: bool = False,
    variants: int = 0,
    decimal: str | None = None,
    show: Show = None,
    runner: Runner | None = None,
) -> Built:
    """`show` gets the instructor's data as it was read. A `runner` that is already warming up is used, and closed."""
    sources = find_sources(assignment)
    built = verify(sources, Options(data, seed, practice, variants, decimal), out, show, runner)
    bundle = built.bundle
    student = student_files(read_handout(sources.handout, sources.name), bundle, built.scheme, sources.requirements)
    checks = {name: content for name, content in student.items() if name.startswith("tests/") and name != ARCHIVE}
    solution = [*id_cells(bundle.variants, '"solution"'), *read_notebook(sources.solution, "py:percent")]
    outputs = {
        **{f"student/{name}": content for name, content in student.items()},
        "student.zip": zip_bytes(student),
        "solution.ipynb": notebook_bytes(solution),
        "autograder.zip": zip_bytes(bundle.files() | checks | otter_files(sources.requirements)),
    }
    stale = [out / "student" / name for name in (bundle.data_name, MODULE, ARCHIVE) if name not in student]
    for old in out.glob("student/tests/*.py"):  # the check of a question that is gone would still be run
        stale += [old] * old.read_bytes().startswith(b'"""The public check of')
    for path in stale:
        path.unlink(missing_ok=True)
    for name, content in outputs.items():
        write_atomically(out / name, content)
    return built


def verify(
    sources: Sources, options: Options, out: Path | None, show: Show = None, runner: Runner | None = None
) -> Built:
    """All of a build but the writing."""
    with ExitStack() as stack:
        pool = ThreadPoolExecutor(2)
        stack.callback(pool.shutdown, cancel_futures=True)
        runner = stack.enter_context(runner or warming_runner(str(sources.key.parent), out, options.variants))
        verifier = _Verifier(sources, options, runner, pool, show)
        last = _last_build(out, sources.name)
        earlier = last.data_sets() if last else []
        scheme = verifier.bundle.scheme()
        try:
            built = verifier.run(scheme, earlier if len(earlier) == max(options.variants, 1) else [])
        except KeyFault as fault:
            raise AssignmentError(f"{fault}\n{hint_for(fault.__cause__, scheme)}".strip()) from fault
    if last:
        built.notices += _changes(last, built.bundle, f"the last build in {out}")
    return built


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


def _last_build(out: Path | None, name: str) -> Bundle | None:
    with suppress(AssignmentError):
        if out and (bundle := read_bundle(out / "autograder.zip")).name == name:
            return bundle
    return None


class _Verifier:
    def __init__(
        self,
        sources: Sources,
        options: Options,
        runner: Runner,
        pool: ThreadPoolExecutor,
        show: Show,
    ) -> None:
        self.sources, self.count, self.runner, self.pool = sources, options.variants, runner, pool
        self.handout = handout = read_handout(sources.handout, sources.name)
        key = read_text(sources.key)
        verify_names(handout, load_key(key), key)
        code = [key, read_text(sources.solution), *(c.source for c in handout.cells if c.cell_type == "code")]
        self.source = source = DataSource(sources, "\n".join(code), options.data, options.seed, options.decimal)
        if show and (options.data or not sources.is_shipped):
            show(source.table)
        bundle = Bundle(sources.name, handout.title, key, source.name, source.content, handout.questions)
        self.bundle = replace(bundle, seed=options.seed, practice=options.practice)
        self.solution = read_cells(sources.solution.name, sources.solution.read_bytes())
        self.solution_places = SourceLocations(sources.solution)
        if self.count and ID in self.bundle.names:
            raise AssignmentError(f"{handout.places.of_stub(ID)}: with variants, the build asks for `{ID}`. Rename it.")

    def run(self, scheme: Scheme, earlier: Sequence[bytes]) -> Built:
        """The checks on the whole file, or on the first draw, come first: most faults show on any data."""
        bundle = self.bundle
        cells = read_cells("handout.ipynb", student_notebook(self.handout, scheme))
        untouched, solved = self.pool.map(self.runner.run, [bundle.job(cells), bundle.job(self.solution)])
        decisions = self._verify_solution(scheme, solved)
        verify_factors(scheme, decisions, self.source.table)
        verify_handout_runs(cells, untouched, self.handout.places, bundle.data_name)
        verify_handout(scheme, untouched, self.handout.places)
        if not (self.count or self.source.simulator):
            built = self._plain(bundle, scheme, solved, decisions)
            built.notices += [f"On this data, {edge}." for edge in edges(scheme, decisions, Evaluator(scheme.data))]
            return built
        draws = Draws(self.source, scheme, decisions, self.count, earlier)
        if self.count:
            built = self._variants(draws, untouched)
        else:
            (draw,) = draws
            if draw.content != bundle.data:
                bundle = replace(bundle, data=draw.content)
                solved = self.runner.run(bundle.job(self.solution))
                decisions = self._verify_solution(draw.scheme, solved)
            built = self._plain(bundle, draw.scheme, solved, decisions)
        return replace(built, redrawn=draws.redrawn, notices=built.notices + draws.notices)

    def _plain(self, bundle: Bundle, scheme: Scheme, solved: Run, decisions: Scenario) -> Built:
        survey = survey_mistakes(scheme, decisions)
        scheme = replace(scheme, digits=survey.digits)
        if survey.digits:  # the solution may round too
            self._verify_solution(scheme, solved)
        return Built(replace(bundle, digits=survey.digits), scheme, _count(survey.told), notices=survey.notices)

    def _variants(self, draws: Draws, untouched: Run) -> Built:
        """The solution runs on each draw while the next is picked."""
        files, size = {}, 0
        runs: deque[tuple[Scheme, Future[Run]]] = deque()
        for number, draw in enumerate(draws, 1):
            files[f"{number}/{self.bundle.data_name}"] = draw.content
            size = size or len(zip_bytes(files)) * self.count
            if size > MAX_ARCHIVE:
                raise AssignmentError(
                    f"{self.count} data sets would take {size // MB} MB, past the limit of {MAX_ARCHIVE // MB} MB. "
                    "Use fewer variants, rows or columns."
                )
            job = self.bundle.job(self.solution, data=draw.content)
            runs.append((draw.scheme, self.pool.submit(self.runner.run, job)))
        first, numbers = runs[0][0], []
        for number in range(1, len(runs) + 1):
            scheme, run = runs.popleft()  # a scheme keeps its fits once it has marked
            try:
                self._verify_solution(scheme, run.result())
                verify_handout(scheme, untouched, self.handout.places)
            except AssignmentError as error:
                advice = "With variants, the solution has to compute every number and choice from the data."
                raise AssignmentError(f"In data set {number}: {error}\n{advice}") from error
            numbers.append(telltales(run.result()))
        digits = draws.scheme.digits
        variants = Variants(zip_bytes(files), numbers)
        bundle = replace(self.bundle, data=variants.data(1), digits=digits, variants=variants)
        asked = [f"The handout asks for `{name}` to {count} significant digits." for name, count in digits.items()]
        usual = [f"In most data sets, {flaw}." for flaw in sorted(draws.usual)]
        return Built(bundle, first, _count(survey_mistakes(first, draws.decisions).told), notices=asked + usual)

    def _verify_solution(self, scheme: Scheme, run: Run) -> Scenario:
        decisions = verify_solution(scheme, self.solution, run, self.solution_places, self.bundle.data_name)
        verify_public_checks(scheme, run, self.bundle.key_source)
        return decisions


def _count(mistakes: set[Change]) -> int:
    return len({(mistake.node, mistake.rule.name) for mistake in mistakes})
