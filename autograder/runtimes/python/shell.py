"""An IPython shell for the magics and `display`. It spends nothing on output that nobody reads."""

import os
from collections.abc import Callable
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from .student_machine import nothing

# These can set a variable or write a file. Any other magic concerns the student's own machine or display.
_LINE_MAGICS = {"time", "run", "env", "set_env", "reset", "reset_selective", "xdel", "pwd", "who_ls"}
_FILE_MAGICS = {"writefile", "file"}
_WRAPPING_MAGICS = {"time", "capture", "prun"}


class Shell(InteractiveShell):
    run_body: Callable[[str], None]
    """Runs the code under a cell magic such as `%%time`."""

    @classmethod
    def start(cls) -> "Shell":
        shell = cls.instance(config=Config({"HistoryManager": {"enabled": False}}))
        shell.display_formatter.active_types = []  # type: ignore[union-attr]
        shell.builtin_trap.activate()
        del shell.user_ns["open"]  # IPython's own would pass by `StudentFiles`
        return shell

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name == "cd":
            return os.chdir(line.strip("'\" ") or ".")
        if magic_name == "pylab":
            return self.ex("import numpy as np, matplotlib.pyplot as plt; from pylab import *")
        if magic_name == "reset":
            line += " -f"
        return super().run_line_magic(magic_name, line, _stack_depth + 1) if magic_name in _LINE_MAGICS else None

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name in _WRAPPING_MAGICS:
            return self.run_body(cell)
        return super().run_cell_magic(magic_name, line, cell) if magic_name in _FILE_MAGICS else None

    def system(self, cmd: str) -> None:
        """`!command` is skipped: a run can start no program."""

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        return [] if split else ""

    def ask_exit(self) -> None:
        raise SystemExit

    def init_virtualenv(self) -> None:
        """The path is already the grader's."""

    showtraceback = showsyntaxerror = showindentationerror = show_usage_error = enable_gui = nothing
