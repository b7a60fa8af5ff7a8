"""Watch the cells that the kernel runs."""

import sys
import time
from functools import cache
from typing import Any


def normalised(source: str) -> str:
    """Editors differ in line ends, and in the blank space around a cell."""
    return "\n".join(line.rstrip() for line in source.strip().splitlines())


class RunCells:
    """The code that each cell last ran, and when."""

    def __init__(self, history: list[str]) -> None:
        self._cells = {code: (code, time.time()) for code in map(normalised, history) if code}
        self.edits = 0
        """How often a cell has run again with other code."""

    def record(self, info: Any) -> None:
        if info.store_history:  # editors run code of their own without it
            code = normalised(info.raw_cell)
            cell = getattr(info, "cell_id", None) or code
            self.edits += self._cells.get(cell, (code,))[0] != code
            self._cells[cell] = code, time.time()

    def missing_from(self, sources: set[str]) -> dict[str, float]:
        return {code: when for code, when in self._cells.values() if code not in sources}


@cache
def watch(shell: Any) -> RunCells:
    """The first cell may run many times, and the watch starts once."""
    cells = RunCells(shell.history_manager.input_hist_raw)
    shell.events.register("pre_run_cell", cells.record)
    shell.events.register("pre_run_cell", lambda info: _explain_unquoted_id(shell, info.raw_cell))
    return cells


def _explain_unquoted_id(shell: Any, source: str) -> None:
    """Python stops at `student_id = ab1234` before `choose_data` can say anything."""

    def explain(*error: Any, **options: Any) -> None:
        print('Put your student id in quotes, as in `student_id = "ab1234"`, and run this cell again.', file=sys.stderr)

    def restore(result: Any) -> None:
        shell.custom_exceptions, shell.CustomTB = before
        shell.events.unregister("post_run_cell", restore)

    if source.startswith("from my_data import choose_data"):
        before = shell.custom_exceptions, shell.CustomTB
        shell.set_custom_exc((NameError, SyntaxError), explain)
        shell.events.register("post_run_cell", restore)
