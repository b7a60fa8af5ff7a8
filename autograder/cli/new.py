"""The commands that start an assignment."""

from pathlib import Path
from typing import Annotated

import typer

from ..authoring.new.topics import TOPICS
from .data_summary import DecimalOption, Language, show_table
from .messages import command_line, errors_as_messages

commands = typer.Typer()


@commands.command()
def new(
    folder: Annotated[Path, typer.Argument(help="The folder to create. Its name becomes the assignment's.")],
    data: Annotated[Path | None, typer.Option(help="Your data: CSV, TSV, .xlsx, .rds, .RData or Stata.")] = None,
    formula: Annotated[str | None, typer.Option(help='The model, such as "price ~ size * district".')] = None,
    topics: Annotated[
        str | None, typer.Option(help=f"What to ask about, with commas: usual (the default), all, {', '.join(TOPICS)}.")
    ] = None,
    cluster: Annotated[
        str, typer.Option(help="Also ask for errors clustered by this column.", show_default=False)
    ] = "",
    weights: Annotated[str, typer.Option(help="Also ask for a fit weighted by this column.", show_default=False)] = "",
    language: Annotated[Language | None, typer.Option(help="What students work in. Python by default.")] = None,
    source: Annotated[str | None, typer.Option("--from", help="Copy this shipped assignment or folder.")] = None,
    decimal: DecimalOption = None,
) -> None:
    """Write a handout, a key and a solution for your data, or copy an assignment to edit."""
    if (data or formula or topics or cluster or weights) if source else not (data and formula):
        raise typer.BadParameter("Give both --data and --formula, or --from alone.")
    from ..authoring.new.folder import copy_assignment, new_assignment

    with errors_as_messages():
        if data and formula:
            started = new_assignment(
                folder,
                data,
                formula,
                decimal and decimal.mark,
                topics=(topics or "usual").lower().replace(",", " ").split(),
                cluster=cluster,
                weights=weights,
                language=language or "python",
            )
            files, model = started.files, started.model
            show_table(started.table)
            typer.echo(f"Model: {model.formula}\n  {model.fit.n:,} complete rows, {model.fit.rank} coefficients")
            typer.echo(f"Topics: {', '.join(started.topics)}" + " (choose others with --topics)" * (not topics))
        else:
            files = copy_assignment(folder, str(source))
    typer.echo(f"Wrote {', '.join(files)} in {folder}. Edit them as you like, then:")
    options = ["--language", language] if language else []
    typer.echo(f"  {command_line(['autograder', 'build', str(folder), '--out', str(folder / 'build'), *options])}")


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
