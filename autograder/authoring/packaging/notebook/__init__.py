"""The IPython extension that a handout's first cell loads on the student's own computer.

A build copies this folder into the handout, so it imports nothing else from the package. Grading skips
`%reload_ext` as it skips other magics, and none of this runs there.
"""

from importlib import import_module
from typing import Any


def load_ipython_extension(shell: Any) -> None:
    from IPython.core.error import UsageError  # which is shown without a traceback

    try:
        from .grader import Grader

        import_module("public_checks.answers.public_checks")
    except ModuleNotFoundError as error:
        raise UsageError(
            f"This kernel has no `{error.name}`. Run `%pip install -r requirements.txt` in a new cell, "
            "and restart the kernel."
        ) from error
    shell.user_ns["grader"] = Grader(shell)
