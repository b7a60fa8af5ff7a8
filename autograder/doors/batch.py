"""Grade a class on all cores, and write its results folder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from ..bundle.format import read_bundle
from ..errors import AutograderError
from ..files import write_atomically
from ..grading.grade import TOTAL
from ..lms.find_submissions import find_submissions
from ..lms.gradebook import read_gradebook
from ..lms.lateness import Policy
from ..lms.roster import Course, assemble
from ..marking.review import ReviewKind
from ..report.class_report import report_page
from ..report.feedback import page_names
from ..report.grades_csv import sheet_rows, write_sheet
from ..report.marks_sheet import write_marks_sheet
from ..report.upload import Filled, fill_gradebook, pack_feedback
from ..results.changes import GradeChange, Memory
from ..results.graded_class import Graded
from ..results.manual_marks.sheets_folder import MarksFolder
from ..results.run_cache import RunCache
from ..sandbox.runner import Runner
from .batch_step import Task, finish
from .workers import Progress, complete_all


@dataclass(frozen=True)
class Summary:
    graded: Graded
    reused: int
    changes: list[GradeChange]
    notices: list[str]
    new_sheet: tuple[Path, int] | None
    """A marks sheet that this command wrote, and its number of rows."""
    filled: Filled | None
    packed: Path | None


def grade_class(
    bundle_path: Path,
    paths: Sequence[Path],
    out: Path,
    runner: Runner,
    *,
    gradebook: Path | None = None,
    column: str | None = None,
    roster: Path | None = None,
    policy: Policy | None = None,
    show_expected: bool = False,
    progress: Progress = lambda done, total: None,
) -> Summary:
    """All that the grader supplies is read and checked before anything runs or is replaced."""
    bundle = read_bundle(bundle_path)
    if out.resolve() in map(Path.resolve, paths):
        raise AutograderError(f"{out} holds the submissions. Give --out a folder of its own.")
    tables = [path for path in (gradebook, roster) if path]
    for table in tables:
        if table.resolve().parent in ((out / "upload").resolve(), (out / "marks").resolve()):
            raise AutograderError(f"{table.parent} is for this command's own files. Move {table.name} out of it.")
    book = read_gradebook(gradebook, column, [bundle.name, bundle.title]) if gradebook else None
    submissions = find_submissions(paths, bundle, ignore=[out, bundle_path, *tables])
    course = assemble(submissions, book, roster, policy or Policy())
    scheme = bundle.scheme()

    with _locked(out):
        memory = Memory(out / ".last.json")
        maxima = {name: scheme.points(name) for name in scheme.names} | {TOTAL: scheme.points(*scheme.names)}
        marks = MarksFolder(out / "marks", bundle.name, course.submissions, maxima, memory.earlier)
        tasks = _tasks(course, marks, out / "feedback", show_expected)
        steps = [partial(finish, task, bundle, scheme) for task in tasks]
        results, reused = complete_all(steps, RunCache(out / "runs", runner), progress)
        for index, doubt in course.id_doubts([result.grade.typed_id for result in results]).items():
            doubted = results[index].grade.with_reasons(ReviewKind.HAND_IN, [doubt])
            results[index] = replace(results[index], grade=doubted)
        return _write_results(Graded(bundle.title, scheme, course, results), out, marks, memory, reused)


def _tasks(course: Course, marks: MarksFolder, folder: Path, show_expected: bool) -> list[Task]:
    names = page_names(person.name for submission in course.submissions for person in submission.people)
    return [
        Task(
            submission,
            lateness,
            tuple(marks.marks[submission.key]),
            tuple(folder / names[person.name] for person in submission.people),
            show_expected,
        )
        for submission, lateness in zip(course.submissions, course.lateness, strict=True)
    ]


def _write_results(graded: Graded, out: Path, marks: MarksFolder, memory: Memory, reused: int) -> Summary:
    notices = [*graded.course.notices, *marks.notices()]
    if kept := write_sheet(out / "grades.csv", sheet_rows(graded)):
        notices.append(f"The last grades.csv had been edited, and is kept as {kept}. Only marks in {marks.path} count.")
    new_sheet = write_marks_sheet(graded, marks)
    filled = fill_gradebook(graded, out / "upload")
    packed = pack_feedback(graded, out / "feedback", out / "upload/feedback.zip")
    if older := sorted({*out.glob("upload/[!.~]*")} - {packed, filled.path if filled else None}):
        notices.append(f"From an earlier command, and not brought up to date: {', '.join(map(str, older))}")
    changes = memory.changes(graded)
    write_atomically(out / "report.html", report_page(graded, changes, filled, notices))
    for page in memory.outdated_pages(graded):
        (out / "feedback" / page).unlink(missing_ok=True)
    marks.save()
    memory.save(graded)
    return Summary(graded, reused, changes, notices, new_sheet, filled, packed)


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    out.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(out / ".lock", timeout=0):
            for leftover in list(out.rglob(".*.partial")):
                leftover.unlink()
            yield
    except Timeout as error:
        raise AutograderError(f"Another `autograder grade` is writing to {out}. Wait for it to end.") from error
