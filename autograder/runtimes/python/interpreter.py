"""Run a submission's cells in an IPython shell, and capture its answers."""

import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from os import _exit
from pathlib import Path

import matplotlib

from ...answers.capture import capture_all
from ...answers.capture_figures import figure_of, picture
from ...answers.values import Figure, Value
from ...sandbox.channel import OUT_OF_MEMORY
from ...sandbox.child import Recorder
from ...sandbox.jobs import Cell, Job
from .function_calls import Caller
from .repair import Repair
from .shell import Shell, failing_line
from .student_machine import accommodate, close_figures, fake_module, nothing

_LIBRARIES = """
    scipy.stats statsmodels.api statsmodels.formula.api seaborn sklearn.linear_model sklearn.metrics
    sklearn.model_selection sklearn.preprocessing
"""

_REHEARSAL = """
import os, matplotlib.pyplot as plt, numpy as np, pandas as pd, pyreadr, seaborn as sns, statsmodels.api as sm
from sklearn.linear_model import LinearRegression
table = pd.DataFrame({"y": np.sqrt(np.arange(30)), "x": np.arange(30), "g": list("abc") * 10})
pyreadr.write_rds("rehearsal.rds", table), pyreadr.read_r("rehearsal.rds"), os.remove("rehearsal.rds")
dummies = pd.get_dummies(table[["x", "g"]], drop_first=True, dtype=float)
str(table.describe()), str(sm.formula.ols("y ~ x + g", table).fit().summary())
sm.OLS(table.y, sm.add_constant(dummies)).fit().conf_int(), LinearRegression().fit(dummies, table.y)
figure, axes = plt.subplots(1, 2)
axes[0].plot(table.x, table.y), axes[1].scatter(table.g, table.y), sns.scatterplot(table, x="x", y="y", ax=axes[0])
plt.close("all")
"""


class Interpreter:
    def __init__(self, many: bool) -> None:
        self.readable: Sequence[Path] = [Path(matplotlib.get_cachedir())]
        self.shell = Shell.start()
        _preload(_LIBRARIES if many else "scipy.stats")
        if many:  # libraries load much of themselves on first use
            self.shell.run(_REHEARSAL)
            self.shell.reset(new_session=False)

    def prepare(self, job: Job) -> None:
        self.code = " ".join(cell.source for cell in job.cells)
        _preload(self.code)  # while none of the student's files is on the path

    def start(self, record: Recorder) -> None:
        class Notebook:  # while grading, `grader.check` only records values, and the rest of Otter does nothing
            __init__ = check_all = export = to_pdf = run_plugin = add_plugin_files = nothing
            check = staticmethod(record.check)

        self.record, self.namespace = record, self.shell.user_ns
        self.caller = Caller(record.job, record.skipped, self.namespace, record.begin)
        sys.path.insert(0, os.getcwd())
        sys.argv, sys.dont_write_bytecode = ["submission"], True
        accommodate(Path.cwd(), record.job.data_name, record.job.seed, record.note)
        self.shell.report_failed_imports(self._failed)
        fake_module("otter", Notebook=Notebook, __version__="7")
        self.namespace["grader"] = Notebook()
        self.repair = Repair(self.code)

    def run(self, cell: Cell) -> None:
        error = self.shell.run(cell.source)
        self.repair.builtins()
        if error is not None:
            self._failed(error)
        self.repair()
        if cell.place.startswith("cell"):  # a script keeps its figure from one statement to the next
            close_figures()

    def values(self, names: list[str], final: bool) -> dict[str, Value]:
        values, job = capture_all(self.namespace, names), self.record.job
        for name, value in values.items():
            if callable(self.namespace.get(name)) and any(call.function == name for call in job.calls):
                values[name] = self.caller.results(name, final)
            elif name in job.pictures and isinstance(value, Figure):
                with suppress(Exception):
                    value.picture = picture(figure_of(self.namespace[name]))
        return values

    def _failed(self, error: BaseException) -> None:
        if isinstance(error, MemoryError):  # what the cell has piled up would starve the later ones
            _exit(OUT_OF_MEMORY)
        self.record.error(*_describe(error), maybe_ours=isinstance(error, ImportError | PermissionError))


def _preload(code: str) -> None:
    """Load those of the usual libraries that the code names, before a run's limits apply."""
    warnings.simplefilter("ignore")
    for name in (name for name in _LIBRARIES.split() if name in code):
        with suppress(ImportError):
            import_module(name)


def _describe(error: BaseException) -> tuple[str, str]:
    try:
        text = error.msg if isinstance(error, SyntaxError) else str(error)
        if isinstance(error, EOFError):
            text = "`input()` waits for typing, and nobody is there while a notebook is graded"
        name = next(kind.__name__ for kind in type(error).__mro__ if not kind.__name__.startswith("_"))
        return failing_line(error), f"{name}: {text}".removesuffix(": ")
    except Exception:  # the exception may be of the student's own class
        return "", "an error that cannot be printed"
