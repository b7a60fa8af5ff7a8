"""The IPython extension that a handout's first cell loads on the student's own computer.

A build copies this folder into the handout, so it imports nothing else from the package. Grading skips
`%reload_ext` as it skips other magics, and none of this runs there.
"""

from typing import Any


def load_ipython_extension(shell: Any) -> None:
    from .grader import Grader

    shell.user_ns["grader"] = Grader(shell)
