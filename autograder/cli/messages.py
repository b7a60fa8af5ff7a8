"""How a command ends when something is wrong."""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import typer

from ..errors import AutograderError


@contextmanager
def errors_as_messages(comfort: str = "") -> Iterator[None]:
    try:
        yield
    except AutograderError as error:
        from ..sandbox.confinement import CannotConfine

        typer.secho(f"Error: {error}", fg="red", err=True)
        if isinstance(error, CannotConfine) and sys.platform != "linux":  # a container would share this kernel
            typer.echo(on_linux(sys.argv[1:]), err=True)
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


def on_linux(arguments: Sequence[str]) -> str:
    """The same command for WSL 2 and for Docker, with each path as it is called there."""
    wsl, docker, mounts = [], [], ["--volume", f"{Path.cwd()}:/course"]
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    for before, word in zip(["", *words], words, strict=False):
        path = Path(os.path.abspath(word))
        if before != "--out" and not os.path.exists(word):
            in_wsl = in_docker = word
        elif path.is_relative_to(Path.cwd()):
            in_wsl = in_docker = path.relative_to(Path.cwd()).as_posix()
        else:
            in_wsl = "/".join([f"/mnt/{path.drive[:1].lower()}", *path.parts[1:]])
            in_docker = f"/elsewhere/{len(mounts) // 2}/{path.name}"
            mounts += ["--volume", f"{path}:{in_docker}"]
        wsl.append(in_wsl)
        docker.append(in_docker)
    commands = {"Docker": ["docker", "run", "--rm", *mounts, "regression-autograder", *docker]}
    if sys.platform == "win32":
        commands = {"WSL 2": ["wsl", "--exec", "/opt/autograder/bin/autograder", *wsl], **commands}
    lines = [f"With {name}:\n  {command_line(command)}" for name, command in commands.items()]
    return "\n".join([*lines, 'For what to install first, see "On Windows or a Mac" in docs/instructors.md.'])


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
