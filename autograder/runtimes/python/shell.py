"""An IPython shell that runs cells as Jupyter does, and spends nothing on output that nobody reads."""

import ast
import builtins
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from .student_machine import nothing

# These can set a variable or write a file. Any other magic concerns the student's own machine or display.
_LINE_MAGICS = {"time", "run", "env", "set_env", "reset", "reset_selective", "xdel", "pwd", "who_ls"}
_CELL_MAGICS = {"time", "capture", "writefile", "file", "prun"}
_IMPORT_FAILED = "__import_failed__"


class _Unformatted(DisplayHook):
    def compute_format_data(self, result: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return {}, {}


def _guarded(statement: ast.stmt) -> list[ast.stmt]:
    """A package that only the student has must not cost the imports after it in the same cell."""
    if isinstance(statement, ast.Import):
        parts: list[ast.stmt] = [ast.Import([alias]) for alias in statement.names]
    elif isinstance(statement, ast.ImportFrom) and statement.module != "__future__":
        parts = [statement]
    else:
        return [statement]
    report = ast.Expr(ast.Call(ast.Name(_IMPORT_FAILED, ast.Load()), [], []))
    handler = ast.ExceptHandler(ast.Name("ImportError", ast.Load()), None, [report])
    return [
        ast.fix_missing_locations(ast.copy_location(ast.Try([part], [handler], [], []), statement)) for part in parts
    ]


class Shell(InteractiveShell):
    @classmethod
    def start(cls) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(config=config, displayhook_class=_Unformatted)
        shell.display_formatter.active_types = []  # type: ignore[union-attr]
        return shell

    def report_failed_imports(self, on_error: Callable[[BaseException], None]) -> None:
        setattr(builtins, _IMPORT_FAILED, lambda: on_error(sys.exception() or ImportError()))

    def run(self, source: str) -> BaseException | None:
        try:
            result = self.run_cell(source, store_history=False)
        except BaseException as escaped:
            return escaped
        return result.error_in_exec if result.error_before_exec is None else result.error_before_exec

    def transform_cell(self, raw_cell: str) -> str:
        """IPython's search for its own syntax is slow, and plain Python has none, but for a lone word such as `pwd`."""
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            if "\n" in raw_cell.strip() or "(" in raw_cell or "=" in raw_cell:
                ast.parse(raw_cell)
                return raw_cell + "\n"
        return super().transform_cell(raw_cell)

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        return ("await" in raw_cell or "async" in raw_cell) and super().should_run_async(raw_cell, **options)

    def transform_ast(self, node: ast.Module) -> ast.Module:
        node.body = [new for statement in node.body for new in _guarded(statement)]
        return node

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name == "cd":
            return os.chdir(line.strip("'\" ") or ".")
        if magic_name == "pylab":
            return self.ex("import numpy as np, matplotlib.pyplot as plt; from pylab import *")
        if magic_name == "reset":
            line += " -f"
        return super().run_line_magic(magic_name, line, _stack_depth + 1) if magic_name in _LINE_MAGICS else None

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        return super().run_cell_magic(magic_name, line, cell) if magic_name in _CELL_MAGICS else None

    def system(self, cmd: str) -> None:
        """`!command` is skipped: a run can start no program."""

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        return [] if split else ""

    def ask_exit(self) -> None:
        raise SystemExit

    def init_virtualenv(self) -> None:
        """The path is already the grader's."""

    showtraceback = showsyntaxerror = showindentationerror = show_usage_error = enable_gui = nothing


def failing_line(error: BaseException) -> str:
    """The student's own line that the error came from."""
    if isinstance(error, SyntaxError) and error.text:
        return str(error.text).strip()
    frames = traceback.StackSummary.extract(traceback.walk_tb(error.__traceback__), limit=200, lookup_lines=False)
    own = [frame for frame in frames if frame.filename.startswith("<ipython-input")]
    return (own[-1].line or "") if own else ""
