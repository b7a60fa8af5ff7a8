"""Record the regressions that the student's code fits, by wrapping the libraries' own functions."""

import functools
import inspect
import sys
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from importlib import import_module
from types import FrameType
from typing import Any

import numpy as np
import pandas as pd

from ...answers.capture import formula_of
from ...answers.values import SeenFit
from ...sandbox.channel import message

# Their own fits, such as those behind a variance inflation factor or a plotted line, are not the student's.
_LIBRARIES = {"statsmodels", "seaborn", "scipy", "numpy", "pandas", "matplotlib", "patsy", "formulaic", "autograder"}
_MAX_MATRICES = 8
_MAX_SEARCHES = 200
"""For each cell: a simulation can invert thousands of matrices."""

_lstsq = np.linalg.lstsq


class FitWatcher:
    def __init__(self, code: str) -> None:
        """Wraps the libraries that the code names. That imports them, so it comes before the run's limits."""
        self.report: Callable[[SeenFit], None] = lambda fit: None
        self.by_hand: deque[tuple[Any, list[Any]]] = deque(maxlen=_MAX_MATRICES)
        self.searches = 0
        watched: list[tuple[str, str, Callable[..., None]]] = [
            ("statsmodels.regression.linear_model", "RegressionModel.fit", self._statsmodels),
            ("statsmodels.discrete.discrete_model", "Logit.fit", self._statsmodels),
            ("statsmodels.discrete.discrete_model", "Probit.fit", self._statsmodels),
            ("statsmodels.genmod.generalized_linear_model", "GLM.fit", self._statsmodels),
            ("sklearn.linear_model", "LinearRegression.fit", self._scikit_learn),
            ("scipy.stats", "linregress", lambda x, y, **_: self._seen("SciPy", _with_intercept(x), y)),
            ("scipy.linalg", "lstsq", lambda a, b, **_: self._seen("SciPy", a, b)),
            ("numpy.linalg", "lstsq", lambda a, b, **_: self._seen("NumPy", a, b)),
            ("numpy", "polyfit", lambda x, y, deg, **_: self._seen("NumPy", np.vander(x, deg + 1), y)),
            ("numpy.polynomial.polynomial", "polyfit", self._rising_polynomial),
        ]
        for library in ("numpy.linalg", "scipy.linalg"):
            watched += [(library, name, self._matrix) for name in ("inv", "pinv", "solve", "qr", "cholesky")]
        for module, path, watch in watched:
            if (package := module.partition(".")[0]) in code or package in sys.modules:
                with suppress(ImportError):
                    owner, _, name = path.rpartition(".")
                    _wrap(getattr(import_module(module), owner) if owner else import_module(module), name, watch)

    def after_cell(self, namespace: Mapping[str, Any]) -> None:
        """A fit by hand counts once a variable holds the least-squares coefficients of a response on its matrix."""
        self.searches = 0
        variables = [value for name, value in namespace.items() if not name.startswith("_")] if self.by_hand else []
        for matrix, nearby in list(self.by_hand):
            with suppress(Exception):
                design = np.asarray(matrix, float)
                estimates = [values for _, values in _vectors(variables, design.shape[1])]
                for response, values in _vectors([*nearby, *variables], len(design)) if estimates else ():
                    best = _lstsq(design, values)[0]
                    exact = np.allclose(design @ best, values, rtol=1e-9, atol=0)  # fitted values are no response
                    if not exact and any(np.allclose(one, best, rtol=1e-5, atol=0) for one in estimates):
                        self._seen("NumPy", matrix, response)

    def _statsmodels(self, /, **arguments: Any) -> None:
        model = arguments["self"]
        design = pd.DataFrame(model.exog, columns=model.exog_names)
        response = pd.Series(model.endog, name=str(model.endog_names))
        if not isinstance(model.data.orig_exog, pd.DataFrame | pd.Series):  # its `x1` and `y` are made up
            design, response = model.exog, model.endog
        kind = type(model).__name__
        self._seen("statsmodels" if kind == "OLS" else f"statsmodels {kind}", design, response, formula_of(model))

    def _scikit_learn(self, /, **arguments: Any) -> None:
        design = arguments["X"].toarray() if hasattr(arguments["X"], "toarray") else arguments["X"]
        design = _with_intercept(design) if arguments["self"].fit_intercept else design
        self._seen("scikit-learn", design, arguments["y"])

    def _rising_polynomial(self, x: Any, y: Any, deg: int, **options: Any) -> None:
        self._seen("NumPy", np.vander(x, deg + 1, increasing=True), y)

    def _matrix(self, a: Any, **options: Any) -> None:
        """`a` may be a design matrix X, or X'X for an X among the variables of the code that called."""
        self.searches += 1
        if self.searches > _MAX_SEARCHES:
            return
        nearby, product = _variables(sys._getframe(2)), np.asarray(a, float)
        for matrix in [a, *nearby]:
            if isinstance(matrix, np.ndarray | pd.DataFrame) and matrix.shape[1:] == product.shape[1:] != ():
                with suppress(TypeError, ValueError):
                    design = np.asarray(matrix, float)
                    if len(design) > design.shape[1] and (matrix is a or np.allclose(design.T @ design, product)):
                        self.by_hand.append((matrix.copy(), nearby))
                        return

    def _seen(self, library: str, design: Any, response: Any, formula: str = "") -> None:
        values = np.asarray(response, "<f8").reshape(len(response))  # refuses several responses at once
        matrix = np.asarray(design, "<f8").reshape(len(values), -1)
        columns, (name,) = _names(design, matrix.shape[1]), _names(response, 1)
        self.report(SeenFit(library, "", name, values.tobytes(), columns, matrix.tobytes(), formula))


def _wrap(owner: Any, name: str, watch: Callable[..., None]) -> None:
    """After each call that succeeds, `watch` gets the arguments by name. Nothing that it does can fail the call."""
    real = getattr(owner, name)

    @functools.wraps(real)
    def watched(*args: Any, **kwargs: Any) -> Any:
        result = real(*args, **kwargs)
        caller = str(sys._getframe(1).f_globals.get("__name__"))
        if caller.partition(".")[0] not in _LIBRARIES and not caller.startswith("sklearn.linear_model"):
            with suppress(Exception):
                watch(**inspect.signature(real).bind(*args, **kwargs).arguments)
        return result

    setattr(owner, name, watched)


def _variables(frame: FrameType) -> list[Any]:
    """The arrays and tables that its code can see, its own first."""
    values = (*frame.f_locals.values(), *frame.f_globals.values())
    return list({id(one): one for one in values if isinstance(one, np.ndarray | pd.Series | pd.DataFrame)}.values())


def _vectors(variables: Iterable[Any], length: int) -> list[tuple[Any, Any]]:
    """The variables that hold so many finite numbers, each with those numbers."""
    found = []
    for value in variables:
        if isinstance(value, np.ndarray | pd.Series | pd.DataFrame) and value.shape in ((length,), (length, 1)):
            with suppress(TypeError, ValueError):
                if np.isfinite(numbers := np.asarray(value, float).ravel()).all():
                    found.append((value, numbers))
    return found


def _with_intercept(design: Any) -> pd.DataFrame:
    matrix = np.column_stack([np.ones(len(design)), np.asarray(design, float)])
    return pd.DataFrame(matrix, columns=["Intercept", *_names(design, matrix.shape[1] - 1)])


def _names(table: Any, count: int) -> list[str]:
    labels = table.columns if isinstance(table, pd.DataFrame) else [getattr(table, "name", "")] * count
    return [message(label) if isinstance(label, str) else "" for label in labels]
