"""The commands that start an assignment."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from .data_summary import DecimalOption, show_table
from .messages import errors_as_messages

commands = typer.Typer()


@commands.command()
def new(
    folder: Annotated[Path, typer.Argument(help="The folder to create. Its name becomes the assignment's.")],
    data: Annotated[Path | None, typer.Option(help="Your data: CSV, TSV, .xlsx, .rds, .RData or Stata.")] = None,
    formula: Annotated[str | None, typer.Option(help='The model, such as "price ~ size * district".')] = None,
    source: Annotated[str | None, typer.Option("--from", help="Copy this shipped assignment or folder.")] = None,
    decimal: DecimalOption = None,
) -> None:
    """Write a handout, a key and a solution for your data, or copy an assignment to edit."""
    if (data or formula) if source else not (data and formula):
        raise typer.BadParameter("Give both --data and --formula, or --from alone.")
    from ..authoring.new.folder import copy_assignment, new_assignment

    with errors_as_messages():
        if data and formula:
            started = new_assignment(folder, data, formula, decimal and decimal.mark)
            files, model = started.files, started.model
            show_table(started.table)
            typer.echo(f"Model: {model.formula}\n  {model.fit.n:,} complete rows, {model.fit.rank} coefficients")
        else:
            files = copy_assignment(folder, str(source))
    typer.echo(f"Wrote {', '.join(files)} in {folder}. Edit them as you like, then:")
    typer.echo(f"  autograder build {shlex.quote(str(folder))} --out {shlex.quote(str(folder / 'build'))}")


@commands.command("list")
def list_assignments() -> None:
    """Show the shipped assignments."""
    from ..authoring.handout import read_handout
    from ..authoring.sources import find_shipped, read_text
    from ..key.load import load_key

    shipped = find_shipped()
    width = max(len(sources.name) for sources in shipped)
    for sources in shipped:
        handout = read_handout(sources.handout, sources.name)
        points = sum(answer.points for answer in load_key(read_text(sources.key)).answers.values())
        size = f"{len(handout.questions):>2} questions, {points:>3g} points"
        typer.echo(f"{sources.name:<{width}}  {size}  {handout.title}")
    typer.echo("Their keys are public. For graded work, edit a copy: autograder new FOLDER --from NAME")
