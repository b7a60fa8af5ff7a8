"""The command that builds an assignment."""

from pathlib import Path
from typing import Annotated

import typer

from .messages import errors_as_messages

commands = typer.Typer()


@commands.command()
def build(
    assignment: Annotated[str, typer.Argument(help="A shipped assignment's name, or a folder.")],
    out: Annotated[Path, typer.Option(help="The folder for the handout, the solution and autograder.zip.")],
    data: Annotated[Path | None, typer.Option(help="A data file to use in place of the assignment's own.")] = None,
    seed: Annotated[
        int, typer.Option(help="Picks the simulator's draw, and seeds what a submission leaves unseeded.")
    ] = 0,
    practice: Annotated[bool, typer.Option("--practice", help="Show marks and hints on Gradescope at once.")] = False,
) -> None:
    """Verify an assignment, and write what students and graders need."""
    from ..build.steps import build as build_assignment

    with errors_as_messages():
        built = build_assignment(assignment, out, data=data, seed=seed, practice=practice)
    scheme = built.scheme
    typer.echo(f"Built {built.name}: {scheme.points(*scheme.names):g} points")
    if written := scheme.points(*filter(scheme.is_written, scheme.names)):
        typer.echo(f"  ({scheme.points(*scheme.names) - written:g} automatic, {written:g} for written answers)")
    for question in scheme.questions:
        typer.echo(f"  {question.name:<4}{scheme.points(*question.answers):>4g}  {', '.join(question.answers)}")
    typer.echo(
        f"Verified on {len(scheme.data):,} rows: the solution earns every automatic point, the untouched handout\n"
        f"earns none, and {built.mistakes} declared mistakes can be told from the truth."
    )
    for notice in built.notices:
        typer.secho(f"Notice: {notice}", fg="yellow")
    typer.echo(
        f"For students: {out / 'student.zip'}\nFor staff only: {out / 'autograder.zip'}, {out / 'solution.ipynb'}"
    )
