"""The `autograder` command. Each command imports what it needs, so that `--help` is quick."""

import typer

from ..tuning import tune_process
from . import authoring, building, grading

app = typer.Typer(
    help="Build regression assignments and grade them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (authoring.commands, building.commands, grading.commands):
    app.add_typer(commands)
app.callback()(tune_process)
