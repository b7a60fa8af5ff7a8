"""Run a submission's cells, statement by statement, and capture its answers."""

import ast
import builtins
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from inspect import CO_COROUTINE, ismodule
from os import _exit
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
from IPython.core.compilerop import PyCF_MASK
from matplotlib._pylab_helpers import Gcf

from ...answers.capture import capture_all, is_given
from ...answers.capture_figures import figure_of, picture
from ...answers.values import Figure, Value
from ...sandbox.channel import OUT_OF_MEMORY
from ...sandbox.child import Recorder
from ...sandbox.jobs import Cell, Job
from . import STUB
from .describe_error import describe
from .fits import FitWatcher
from .function_calls import Caller
from .older_libraries import OlderMeaning, restore_habits
from .repair import Repair
from .shell import Shell
from .statements import Statement, statements_of
from .student_machine import accommodate, fake_module, nothing
from .value_watcher import HOOK, ValueWatcher, watching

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
        self.flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        _preload(_LIBRARIES if many else "scipy.stats")
        if many:  # libraries load much of themselves on first use
            with suppress(Exception):
                exec(_REHEARSAL, {})

    def prepare(self, job: Job) -> None:
        self.code = " ".join(cell.source for cell in job.cells)
        _preload(self.code)  # while none of the student's files is on the path
        if "requests" in self.code:  # `StudentFiles` answers in place of the web
            with suppress(ImportError):
                import_module("requests")
        self.fits = FitWatcher(self.code) if job.fits else None
        if job.older_libraries:
            restore_habits()

    def start(self, record: Recorder) -> None:
        class Notebook:  # while grading, `grader.check` only records values, and the rest of Otter does nothing
            __init__ = check_all = export = to_pdf = run_plugin = add_plugin_files = nothing
            check = staticmethod(record.check)

        self.record, self.namespace = record, self.shell.user_ns
        self.caller = Caller(record.job, record.skipped, self.namespace, record.begin)
        sys.path.insert(0, os.getcwd())
        sys.argv, sys.dont_write_bytecode = ["submission"], True
        accommodate(Path.cwd(), record)
        self.watcher = ValueWatcher(record)
        vars(plt)["show"] = lambda *args, **kwargs: self._show()  # pyplot sets attributes on it
        if record.job.watched:
            vars(builtins)[HOOK] = self.watcher.see
        self.functions: dict[str, Any] = {}
        """The answers that are functions, as they were last defined."""
        self.shell.run_body = self._run_source
        if self.fits:
            self.fits.report = record.fit
        fake_module("otter", Notebook=Notebook, __version__="7")
        self.namespace["grader"] = Notebook()
        self.repair = Repair(self.code)

    def run(self, cell: Cell) -> None:
        self._run_source(cell.source)
        if self.fits:
            self.fits.after_cell(self.namespace)
        if not cell.place.startswith("line"):  # a script keeps its figure from one statement to the next
            self._show()

    def variables(self) -> list[str]:
        own = self.namespace.keys() - self.shell.user_ns_hidden.keys()
        return sorted(name for name in own if isinstance(name, str) and not ismodule(self.namespace[name]))

    def values(self, names: list[str], final: bool) -> dict[str, Value]:
        """After `slope = slope(x, y)` the answer is still the function, also for the others that call it."""
        results = {name: self.namespace[name] for name in self.functions if not callable(self.namespace.get(name, id))}
        for name in results:
            self.record.note(f"You stored a value under the name of your function `{name}`. The function was marked.")
        self.namespace |= {name: self.functions[name] for name in results}
        values = self._captured(names, final)
        self.namespace |= results
        return values

    def _show(self) -> None:
        """Jupyter starts a new figure after each cell and each `plt.show()`."""
        self.watcher.see_figures()
        Gcf.destroy_all()

    def _captured(self, names: list[str], final: bool) -> dict[str, Value]:
        values, job = capture_all(self.namespace, names), self.record.job
        for name, value in values.items():
            if callable(self.namespace.get(name)) and any(call.function == name for call in job.calls):
                values[name] = self.caller.results(name, final)
            elif name in job.pictures and isinstance(value, Figure):
                with suppress(Exception):
                    value.picture = picture(figure_of(self.namespace[name]))
        return values

    def _run_source(self, source: str) -> None:
        for statement in statements_of(source, self.shell.transform_cell):
            if self._skip_stub(statement):
                continue
            before = [(name, self.namespace.get(name, ...)) for name in self.record.job.names]
            error = self._execute(statement)
            self.repair.builtins()
            if isinstance(error, MemoryError):  # what the cell has piled up would starve the later ones
                _exit(OUT_OF_MEMORY)
            if error is not None:
                self._report(error, statement)
            if changed := [name for name, value in before if self.namespace.get(name, ...) is not value]:
                self.record.assigned(filter(self._has_value, changed), statement.source)
                self._keep_functions(changed)
            for name in sorted(statement.sets) if self.watcher.place and error is None else ():
                self.watcher.see(self.namespace.get(name), name)
        self.repair()

    def _keep_functions(self, names: list[str]) -> None:
        for name in names:
            called = any(call.function == name for call in self.record.job.calls)
            if called and self._has_value(name) and callable(self.namespace[name]):
                self.functions[name] = self.namespace[name]

    def _skip_stub(self, statement: Statement) -> bool:
        """A student who answers in a cell of their own, above the stub, may never have run the stub."""
        stub = STUB.match(statement.source) if "..." in statement.source else None
        if not stub or stub[1] not in self.record.job.names:
            return False
        self.namespace.setdefault(stub[1], ...)
        return self._has_value(stub[1]) or not isinstance(statement.parsed, ast.FunctionDef)

    def _execute(self, statement: Statement) -> BaseException | None:
        if isinstance(node := statement.parsed, Exception):
            return node
        try:
            if self.record.job.older_libraries:
                node = ast.fix_missing_locations(OlderMeaning().visit(node))
            if self.watcher.place:
                node = watching(node)
            tree = ast.Expression(node.value) if isinstance(node, ast.Expr) else ast.Module([node], [])
            mode = "eval" if isinstance(node, ast.Expr) else "exec"
            code = compile(tree, statement.file, mode, self.flags, dont_inherit=True)
            self.flags |= code.co_flags & PyCF_MASK  # `from __future__ import annotations` lasts
            result = eval(code, self.namespace)
            if code.co_flags & CO_COROUTINE:
                result = self.shell.loop_runner(result)
            if result is not None:
                self.namespace["_"] = result
        except BaseException as error:
            return error
        return None

    def _report(self, error: BaseException, statement: Statement) -> None:
        """A statement that uses a variable with no value fails on any machine."""
        line, cause, maybe_ours = describe(error)
        stubs = {name for name in statement.uses if name in self.namespace and not self._has_value(name)}
        unknown = error.__cause__ or error  # patsy wraps a formula's NameError
        lacks = stubs | ({unknown.name} if isinstance(unknown, NameError) and unknown.name else set())
        self.record.error(line, cause, maybe_ours and not lacks, statement.sets, lacks)

    def _has_value(self, name: str) -> bool:
        return is_given(self.namespace.get(name, ...))


def _preload(code: str) -> None:
    """Load those of the usual libraries that the code names, before a run's limits apply."""
    warnings.simplefilter("ignore")
    for name in (name for name in _LIBRARIES.split() if name in code):
        with suppress(ImportError):
            import_module(name)
