"""The command that opens the marking screen."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import AutograderError
from .messages import errors_as_messages

commands = typer.Typer()


@commands.command()
def mark(
    results: Annotated[Path, typer.Argument(help="The folder that `grade --out` wrote.")],
    port: Annotated[int, typer.Option(min=0, max=65535, help="On 127.0.0.1.", show_default="a free one")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the screen in your browser.")] = True,
) -> None:
    """Mark the written answers and settle the reviews, in your browser."""
    from ..doors.batch import take_in_stored_sheets
    from ..results.classroom import check_graded
    from ..results.settings import stored_settings
    from ..results.store import Store
    from ..web.app import serve

    store = Store(results)

    def announce(address: str) -> None:
        typer.echo(f"The marking screen for {results} is at\n\n    {address}\n")
        typer.echo(f"Settings in force: {stored_settings(store)}")
        typer.echo("Each mark is saved at once. Press Ctrl-C to stop.")

    with errors_as_messages("Every mark is saved."):
        check_graded(store)
        try:
            notices = take_in_stored_sheets(store)
        except AutograderError as error:
            notices = [f"New rows in the marks sheets are not shown yet. {error}"]
        for notice in notices:
            typer.secho(notice, fg="yellow", err=True)
        serve(store, port, browser, announce)
