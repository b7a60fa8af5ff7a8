"""How a command ends when something is wrong."""

import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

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


def command_line(words: Sequence[object]) -> str:
    """Quoted for this system's shell."""
    return (subprocess.list2cmdline if sys.platform == "win32" else shlex.join)([str(word) for word in words])


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """It shows from the first report of so many done, of so many."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    bar = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True))
    with ExitStack() as stack:

        def report(done: int, total: int) -> None:
            if not bar.tasks:
                bar.add_task(title, total=total)
                stack.enter_context(bar)
            bar.update(bar.task_ids[0], completed=done)

        yield report
