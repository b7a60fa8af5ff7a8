"""A build, step by step. Nothing is written until every check has passed."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from ..bundle import Bundle
from ..collect.cells import read_cells
from ..files import write_atomically, zip_bytes
from ..marking.records import Scheme
from ..run import sandbox
from ..run.records import Limits, Run
from ..run.runner import Runner
from .handout import notebook_bytes, read_handout, read_notebook, student_notebook
from .mistakes import survey_mistakes
from .package import otter_files
from .sources import find_sources, read_text
from .student import student_files
from .supply import Supply
from .verify import verify_handout, verify_public_checks, verify_solution


@dataclass(frozen=True)
class Built:
    name: str
    scheme: Scheme
    mistakes: int
    notices: list[str]


def build(assignment: str, out: Path, *, data: Path | None = None, seed: int = 0, practice: bool = False) -> Built:
    sources = find_sources(assignment)
    confinement = sandbox.Confinement() if sandbox.unavailable() else sandbox.required()  # the code is the author's own
    with Runner(2, Limits(), confinement, hidden=[sources.key, out]) as runner:
        runner.launcher()  # it warms up while the sources are read
        handout = read_handout(sources.handout, sources.name)
        key = read_text(sources.key)
        code = [key, read_text(sources.solution), *(c.source for c in handout.cells if c.cell_type == "code")]
        supply = Supply(sources, "\n".join(code), data, seed, None)
        bundle = Bundle(
            sources.name, handout.title, key, supply.name, supply.content, handout.questions, seed, practice=practice
        )
        scheme = bundle.scheme()
        programs = {
            sources.solution.name: sources.solution.read_bytes(),
            "handout.ipynb": student_notebook(handout, scheme),
        }
        solved, untouched = _run(runner, bundle, programs)

    decisions = verify_solution(scheme, solved, sources.solution.name)
    survey = survey_mistakes(scheme, decisions)
    bundle, scheme = replace(bundle, digits=survey.digits), replace(scheme, digits=survey.digits)
    if survey.digits:  # the solution may round too
        verify_solution(scheme, solved, sources.solution.name)
    verify_handout(scheme, untouched, sources.handout.name)
    verify_public_checks(scheme, solved, sources.solution.name)

    student = student_files(handout, bundle, scheme, sources.requirements)
    checks = {name: content for name, content in student.items() if name.startswith("tests/")}
    outputs = {
        **{f"student/{name}": content for name, content in student.items()},
        "student.zip": zip_bytes(student),
        "solution.ipynb": notebook_bytes(read_notebook(sources.solution, "py:percent")),
        "autograder.zip": zip_bytes(bundle.files() | checks | otter_files(sources.requirements)),
    }
    _write(out, outputs)
    return Built(
        sources.name,
        scheme,
        len({(m.node, m.rule.name) for m in survey.told}),
        [*supply.table.notes, *supply.doubts, *survey.notices],
    )


def _run(runner: Runner, bundle: Bundle, programs: dict[str, bytes]) -> list[Run]:
    jobs = [bundle.job(read_cells(name, content)) for name, content in programs.items()]
    pool = ThreadPoolExecutor(len(jobs))
    try:
        return list(pool.map(runner.run, jobs))
    finally:
        pool.shutdown(wait=False)


def _write(out: Path, outputs: dict[str, bytes]) -> None:
    for old in out.glob("student/tests/*.py"):  # the check of a question that is gone would still be run
        if old.read_bytes().startswith(b'"""The public check of'):
            old.unlink()
    for name, content in outputs.items():
        write_atomically(out / name, content)
