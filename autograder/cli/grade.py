"""The commands that grade a class."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .messages import errors_as_messages, progress_bar

if TYPE_CHECKING:
    from ..doors.batch import Summary

commands = typer.Typer()

LISTED = 15


@commands.command()
def grade(
    bundle: Annotated[Path, typer.Argument(help="The autograder.zip that `build` wrote.", readable=False)],
    submissions: Annotated[
        list[Path],
        typer.Argument(help="A platform's download, or notebooks, scripts, folders or zips.", readable=False),
    ],
    out: Annotated[Path, typer.Option(help="The folder for the grades, the feedback and your marks.")],
    gradebook: Annotated[
        Path | None, typer.Option(help="A gradebook as the platform exports it. A copy is filled in.")
    ] = None,
    column: Annotated[str | None, typer.Option(help="The gradebook's column, if it has several.")] = None,
    roster: Annotated[
        Path | None, typer.Option(help="A sheet with the columns student, and group or extension.")
    ] = None,
    due: Annotated[str | None, typer.Option(help='The deadline, such as "2025-05-18 23:59".')] = None,
    late_penalty: Annotated[
        float, typer.Option(min=0, max=100, help="Percent of the maximum, for each day or part of a day late.")
    ] = 0,
    show_expected: Annotated[
        bool, typer.Option("--show-expected", help="Show students the right value where theirs is wrong.")
    ] = False,
    jobs: Annotated[int | None, typer.Option(min=1, help="Submissions at once.", show_default="all cores")] = None,
    cell_timeout: Annotated[
        float, typer.Option(min=0.1, help="Seconds for a cell. A submission has four times that, and at least 120.")
    ] = 30,
    sandbox: Annotated[bool, typer.Option(help="Without it, submissions can read and change whatever you can.")] = True,
) -> None:
    """Run and mark a class's submissions. Run it again to take in your own marks, new work or a new key."""
    started = time.perf_counter()
    from ..sandbox.confinement import Confinement, required
    from ..sandbox.jobs import Limits
    from ..sandbox.runner import Runner, cores

    if column and not gradebook:
        raise typer.BadParameter("it goes with --gradebook.", param_hint="--column")
    limits = Limits(cell_timeout, max(Limits.submission_seconds, 4 * cell_timeout))
    hidden = [bundle.parent, out, *submissions, *filter(None, [gradebook, roster])]
    many = len(submissions) > 2 or any(path.suffix not in (".ipynb", ".py") for path in submissions)
    with (
        errors_as_messages("Finished runs are stored: the same command goes on from there."),
        Runner(jobs or cores(), limits, required() if sandbox else Confinement(), hidden, many) as runner,
    ):
        if not (out / "runs").exists():
            runner.launcher()  # it warms up while the rest is imported
        from ..doors.batch import grade_class
        from ..lms.lateness import read_policy

        with progress_bar("Grading") as progress:
            summary = grade_class(
                bundle,
                submissions,
                out,
                runner,
                gradebook=gradebook,
                column=column,
                roster=roster,
                policy=read_policy(due, late_penalty),
                show_expected=show_expected,
                progress=progress,
            )
    _print_summary(summary, out, time.perf_counter() - started)


def _print_summary(summary: "Summary", out: Path, seconds: float) -> None:
    from ..report.analysis import mistakes

    graded, filled = summary.graded, summary.filled
    count = len(graded.results)
    platforms = " and ".join(sorted({result.submission.platform for result in graded.results} - {""}))
    source = f" from {platforms}" if platforms else ""
    stored = f", {summary.reused} from stored runs" if summary.reused else ""
    _say(f"Graded {count} submission{'s' * (count != 1)}{source} in {seconds:.1f} s{stored}.")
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
        held = f" Not final, so left as they were: {len(filled.held)}." if filled.held else ""
        _say(f'Grades filled in "{filled.column}" of {filled.path}: {filled.count}.{held}')
        for notice in filled.notices:
            _say(notice, "yellow")
    if summary.packed:
        unfinished = sum(not result.grade.final for result in graded.results)
        _say(f"The feedback is packed in {summary.packed}" + f" (not final: {unfinished})" * bool(unfinished))
    if summary.new_sheet and summary.new_sheet[1]:
        older = " Earlier sheets have unmarked rows too." * (pending > summary.new_sheet[1])
        _say("Next: mark the rows of {} ({}), and run this command again.".format(*summary.new_sheet) + older)
    elif not all(result.grade.final for result in graded.results):
        _say(f"Next: finish the sheets in {out / 'marks'}, and run this command again.")


def _list(title: str, entries: Iterable[object], colour: str | None = None) -> None:
    if lines := list(map(str, entries)):
        _say(f"{title} ({len(lines)}):", colour)
        for line in lines[:LISTED]:
            _say(f"  {line[:240]}")
        if len(lines) > LISTED:
            _say(f"  and {len(lines) - LISTED} more, in report.html")


def _say(text: str, colour: str | None = None) -> None:
    """A student's text must not steer the terminal."""
    typer.secho("".join(c if c.isprintable() else " " for c in text), fg=colour)
