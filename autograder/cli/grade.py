"""The commands that grade a class."""

import re
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .messages import errors_as_messages, progress_bar

if TYPE_CHECKING:
    from ..doors.batch_output import Summary

commands = typer.Typer()

LISTED = 15
KEPT = "the last one"


def _setting(text: str, **more: Any) -> Any:
    return typer.Option(help=text, rich_help_panel="Settings, which the class keeps", show_default=False, **more)


@commands.command()
def grade(
    out: Annotated[Path, typer.Option(help="The results folder. It keeps the class, its settings and your marks.")],
    bundle: Annotated[
        Path | None, typer.Argument(help="The autograder.zip that `build` wrote.", readable=False, show_default=KEPT)
    ] = None,
    submissions: Annotated[
        list[Path] | None,
        typer.Argument(help="A platform's download, or notebooks, scripts, folders or zips, to add.", readable=False),
    ] = None,
    gradebook: Annotated[Path | None, _setting("A gradebook as the platform exports it. A copy is filled in.")] = None,
    column: Annotated[str | None, _setting("The gradebook's column, if none is named for the assignment.")] = None,
    roster: Annotated[
        Path | None, _setting("A sheet with the column student, and any of group, extension, days late and id.")
    ] = None,
    due: Annotated[str | None, _setting('The deadline, such as "2025-05-18 23:59".')] = None,
    late_penalty: Annotated[
        float | None, _setting("Percent of the maximum, for each day or part of a day late.", min=0, max=100)
    ] = None,
    show_expected: Annotated[bool | None, _setting("Show students the right value where theirs is wrong.")] = None,
    cell_timeout: Annotated[
        float | None,
        _setting("Seconds for a cell, at first 30. A submission has four times that, and at least 120.", min=0.1),
    ] = None,
    unset: Annotated[
        list[str] | None, _setting("Drop a setting, as in --unset late-penalty.", metavar="SETTING")
    ] = None,
    days_late: Annotated[
        list[str] | None,
        typer.Option(help="How late a student was. Without DAYS, it withdraws them.", metavar="STUDENT=DAYS"),
    ] = None,
    remove: Annotated[
        list[str] | None, typer.Option(help="Take a student out of the class.", metavar="STUDENT")
    ] = None,
    same_assignment: Annotated[
        bool, typer.Option("--same-assignment", help="The bundle is this class's assignment, though it was renamed.")
    ] = False,
    jobs: Annotated[int | None, typer.Option(min=1, help="Submissions at once.", show_default="all cores")] = None,
    sandbox: Annotated[bool, typer.Option(help="Without it, submissions can read and change whatever you can.")] = True,
) -> None:
    """Run and mark submissions, and add them to the class in --out. Run it again for new work, marks or a new key."""
    started = time.perf_counter()
    from ..doors.warm_up import warm_up
    from ..results.settings import stored_settings
    from ..results.store import Store
    from ..sandbox.confinement import Confinement, required
    from ..sandbox.jobs import Limits
    from ..sandbox.runner import Runner, cores

    paths, days = submissions or [], dict(map(_student_and_days, days_late or []))
    given = {"gradebook": gradebook, "column": column, "roster": roster, "due": due, "late_penalty": late_penalty}
    given |= {"show_expected": show_expected, "cell_timeout": cell_timeout}
    with errors_as_messages("Finished runs are stored: the same command goes on from there."):
        store = Store(out)
        seconds = float(stored_settings(store).changed(given, unset or ()).cell_timeout)
        limits = Limits(seconds, max(Limits.submission_seconds, 4 * seconds))
        earlier = store.get("private", list[str], []) if store.is_ready() else []
        hidden = [out, *paths, *filter(None, [bundle and bundle.parent, gradebook, roster]), *map(Path, earlier)]
        many = len(paths) not in (1, 2) or any(path.is_dir() or path.suffix == ".zip" for path in paths)
        with Runner(jobs or cores(), limits, required() if sandbox else Confinement(), hidden, many) as runner:
            if not store.path.exists():
                warm_up(runner, paths)
            from ..doors.batch import Request, grade_class

            request = Request(bundle, paths, given, unset or (), remove or (), days, same_assignment)
            summary = grade_class(request, out, runner, lambda: progress_bar("Grading"))
    _print_summary(summary, out, time.perf_counter() - started)


def _student_and_days(text: str) -> tuple[str, int | None]:
    student, _, days = text.rpartition("=")
    if not (student and re.fullmatch(r"\s*[0-9]{0,3}\s*", days)):
        raise typer.BadParameter(
            f'"{text}" is not a student and whole days, as in student07=3.', param_hint="--days-late"
        )
    return student.strip(), int(days) if days.strip() else None


def _print_summary(summary: "Summary", out: Path, seconds: float) -> None:
    from ..doors.batch_output import UPLOAD
    from ..report.analysis import mistakes

    graded, filled = summary.graded, summary.filled
    count = len(graded.results)
    platforms = " and ".join(sorted({result.submission.platform for result in graded.results} - {""}))
    source = f" from {platforms}" if platforms else ""
    stored = f", {summary.reused} from stored runs" if summary.reused else ""
    _say(f"Graded {count} submission{'s' * (count != 1)}{source} in {seconds:.1f} s{stored}.")
    _say(f"Settings in force: {summary.settings}")
    for title, students in summary.arrivals.items():
        _list(title, students, in_report=False)
    pending = sum(len(result.grade.pending) for result in graded.results)
    if totals := graded.totals:
        waiting = f" so far. Answers that wait for a person: {pending}" if pending else ""
        _say(f"Mean: {sum(totals) / len(totals):.1f} of {graded.possible:g} points{waiting}.")
    if ranked := mistakes(graded)[:3]:
        _say(f"Commonest mistakes: {', '.join(f'{m.answer} {m.name} ({len(m.results)})' for m in ranked)}")
    late = (result for result in graded.results if result.lateness.days)
    _list("Days late", (f"{result.student}: {result.lateness}" for result in late))
    _list("Grades that changed", (f"{change.result.student}: {change.text}" for change in summary.changes))
    concerns = (f"{result.student}: {result.grade.reason_texts[0]}" for result in graded.concerned)
    _list("Look at these before you publish", concerns, "yellow")
    _list("Handed in, and matched with no row of the gradebook", graded.course.unlisted, "yellow")
    _list("In the gradebook, and matched with no submission", graded.course.absent, "yellow")
    for notice in summary.notices:
        _say(notice, "yellow")
    _say(f"Wrote {out / 'grades.csv'}, {out / 'feedback'} and {out / 'report.html'}")
    if filled:
        held = f" Not final, so left out: {len(filled.held)}." if filled.held else ""
        _say(f'Grades filled in "{filled.column}" of {out / UPLOAD / filled.name}: {filled.count}.{held}')
        for notice in filled.notices:
            _say(notice, "yellow")
    if summary.packed:
        unfinished = sum(not result.grade.final for result in graded.results)
        _say(f"The feedback is packed in {summary.packed}" + f" (not final: {unfinished})" * bool(unfinished))
    if not all(result.grade.final for result in graded.results):
        sheet, rows = summary.new_sheet or (None, 0)
        sheets = f"{sheet} ({rows} row{'s' * (rows != 1)})" if rows else f"the sheets in {out / 'marks'}"
        _say(f"Next: autograder mark {out}")
        _say(f"Or fill in {sheets}, and run: autograder grade --out {out}")


def _list(title: str, entries: Iterable[object], colour: str | None = None, *, in_report: bool = True) -> None:
    if lines := list(map(str, entries)):
        _say(f"{title} ({len(lines)}):", colour)
        for line in lines[:LISTED]:
            _say(f"  {line[:240]}")
        if len(lines) > LISTED:
            _say(f"  and {len(lines) - LISTED} more" + ", in report.html" * in_report)


def _say(text: str, colour: str | None = None) -> None:
    """A student's text must not steer the terminal."""
    typer.secho("".join(c if c.isprintable() else " " for c in text), fg=colour)
