"""The `autograder` command. Each command imports what it needs, so that `--help` is quick."""

import typer

from ..doors.process_settings import tune_process
from . import build, grade, mark, new

app = typer.Typer(
    help="Build regression assignments and grade them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (new.commands, build.commands, grade.commands, mark.commands):
    app.add_typer(commands)
app.callback()(tune_process)
