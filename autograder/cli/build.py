"""The command that builds an assignment."""

from pathlib import Path
from typing import Annotated

import typer

from .data_summary import DecimalOption, Language, show_table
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
    variants: Annotated[
        int | None, typer.Option(min=1, max=1000, help="Draw this many data sets. A student's id picks one.")
    ] = None,
    language: Annotated[
        Language | None, typer.Option(help="What students work in. Python, unless there is only a solution.R.")
    ] = None,
    decimal: DecimalOption = None,
) -> None:
    """Verify an assignment, and write what students and graders need."""
    from ..authoring.solution_runner import warming_runner

    mark = decimal and decimal.mark
    with errors_as_messages(), warming_runner(assignment, out, variants or 0) as runner:
        from ..authoring import build as steps

        built = steps.build(
            assignment,
            out,
            data=data,
            seed=seed,
            practice=practice,
            variants=variants or 0,
            decimal=mark,
            language=language,
            show=show_table,
            runner=runner,
        )
    scheme = built.scheme
    typer.echo(f"Built {built.bundle.name}: {scheme.points(*scheme.names):g} points")
    if written := scheme.points(*filter(scheme.is_written, scheme.names)):
        typer.echo(f"  ({scheme.points(*scheme.names) - written:g} automatic, {written:g} for written answers)")
    width = max(len(question.name) for question in scheme.questions) + 2
    for question in scheme.questions:
        typer.echo(f"  {question.name:<{width}}{scheme.points(*question.answers):>4g}  {', '.join(question.answers)}")
    solutions = "each solution" if language is Language.BOTH else "the solution"
    data_used = f"each of {variants} data sets" if variants else f"{len(scheme.data):,} rows"
    typer.echo(
        f"Verified on {data_used}: {solutions} earns every automatic point, the untouched handout\n"
        f"earns none, and {built.mistakes} declared mistakes can be told from the truth."
    )
    if built.redrawn:
        which = f"{built.redrawn} of them" if variants else "The data"
        typer.echo(f"{which} had to be drawn again, for a choice on an edge, a hidden mistake or a lost coefficient.")
    for notice in built.notices:
        typer.secho(f"Notice: {notice}", fg="yellow")
    if others := list(built.bundle.other_files):
        typer.echo(f"Also handed out: {', '.join(others)}")
    pages = [name for name in built.files if name.endswith(".html")]
    handouts = [name for name in built.files if name.startswith("student")]
    private = sorted(set(built.files) - {*pages, *handouts})
    for readers, names in {"For students": handouts, "For staff only": private, "After the deadline": pages}.items():
        typer.echo(f"{readers}: {', '.join(str(out / name) for name in names)}")
