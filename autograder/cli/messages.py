"""How a command ends when something is wrong."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer

from ..errors import AutograderError


@contextmanager
def errors_as_messages(comfort: str = "") -> Iterator[None]:
    try:
        yield
    except AutograderError as error:
        typer.secho(f"Error: {error}", fg="red", err=True)
        raise typer.Exit(1) from error
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        typer.secho(f"Error: {error.strerror or error}{place}. {comfort}".strip(), fg="red", err=True)
        raise typer.Exit(1) from error
    except KeyboardInterrupt as error:
        typer.echo(f"Stopped. {comfort}".strip(), err=True)
        raise typer.Exit(130) from error
