"""The `autograder` command. Each command imports what it needs, so that `--help` is quick."""

import gc
import os
import sys

import typer

from . import authoring, building, grading

app = typer.Typer(
    help="Build regression assignments and grade them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (authoring.commands, building.commands, grading.commands):
    app.add_typer(commands)


@app.callback()
def _before_any_command() -> None:
    # Submissions are spread over the cores already, and BLAS threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # imports leave little garbage, and looking for it is slow
    # JupyterLab installs this optional part of jsonschema, which takes seconds to load. Notebooks do not need it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
