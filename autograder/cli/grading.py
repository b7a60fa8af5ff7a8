"""The commands that grade a class."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .messages import errors_as_messages

if TYPE_CHECKING:
    from ..doors.batch import Summary

commands = typer.Typer()

LISTED = 15


@commands.command()
def grade(
    bundle: Annotated[Path, typer.Argument(help="The autograder.zip that `build` wrote.", readable=False)],
    submissions: Annotated[list[Path], typer.Argument(help="Notebooks, scripts, folders or zips.", readable=False)],
    out: Annotated[Path, typer.Option(help="The folder for grades.csv and the feedback.")],
    jobs: Annotated[int | None, typer.Option(min=1, help="Submissions at once.", show_default="all cores")] = None,
    cell_timeout: Annotated[
        float, typer.Option(min=0.1, help="Seconds for a cell. A submission has four times that, and at least 120.")
    ] = 30,
    sandbox: Annotated[bool, typer.Option(help="Without it, submissions can read and change whatever you can.")] = True,
) -> None:
    """Run and mark a class's submissions."""
    started = time.perf_counter()
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from ..doors.batch import grade_class
    from ..run.records import Limits

    limits = Limits(cell_timeout, max(Limits.submission_seconds, 4 * cell_timeout))
    bar = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True))

    def progress(done: int, total: int) -> None:
        if not bar.tasks:
            bar.add_task("Grading", total=total)
            bar.start()
        bar.update(bar.task_ids[0], completed=done)

    with errors_as_messages("Finished runs are stored: the same command goes on from there."):
        try:
            summary = grade_class(
                bundle, submissions, out, jobs=jobs, limits=limits, confined=sandbox, progress=progress
            )
        finally:
            if bar.tasks:
                bar.stop()
    _print_summary(summary, out, time.perf_counter() - started)


def _print_summary(summary: "Summary", out: Path, seconds: float) -> None:
    count = len(summary.rows)
    stored = f", {summary.reused} from stored runs" if summary.reused else ""
    typer.echo(f"Graded {count} submission{'s' * (count != 1)} in {seconds:.1f} s{stored}.")
    if totals := [float(row["total"]) for row in summary.rows if row["total"]]:
        waiting = f" Answers that wait for a person: {summary.pending}." if summary.pending else ""
        typer.echo(f"Mean: {sum(totals) / len(totals):.1f} of {summary.rows[0]['max']} points.{waiting}")
    if summary.mistakes:
        ranked = sorted(summary.mistakes.items(), key=lambda item: (-item[1], item[0]))[:3]
        typer.echo(f"Commonest mistakes: {', '.join(f'{name} {mistake} ({n})' for (name, mistake), n in ranked)}")
    if summary.concerns:
        typer.secho(f"Look at these {len(summary.concerns)} before you publish (see `status`):", fg="yellow")
        for student, concerns in sorted(summary.concerns.items())[:LISTED]:
            typer.echo("  " + "".join(c if c.isprintable() else " " for c in f"{student}: {concerns[0]}"[:200]))
    if summary.kept_sheet:
        typer.secho(f"The last grades.csv had been edited. It is kept as {summary.kept_sheet}.", fg="yellow")
    typer.echo(f"Wrote {out / 'grades.csv'} and {out / 'feedback'}")
