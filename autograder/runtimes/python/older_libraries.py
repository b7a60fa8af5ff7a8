"""Make the libraries behave as the oldest versions that a handout allows, such as those on Colab.

Only common habits are restored. Any other difference raises an error, and so comes before a person.
"""

import ast
import builtins
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

_COLUMN = "__column__"


def restore_habits() -> None:
    vars(builtins).update(__written_back__=_written_back, __scalar__=_scalar)
    vars(np).setdefault("trapz", np.trapezoid)
    vars(np).setdefault("in1d", np.isin)
    if linear_model := sys.modules.get("sklearn.linear_model"):  # later ones drop a rank of a badly scaled design
        linear_model.LinearRegression.__init__.__kwdefaults__["tol"] = 1e-13
    if pd.__version__.startswith("2."):
        return
    pd.set_option("future.infer_string", False)
    for kind, name, method in [
        (pd.Series, "__getitem__", _by_label_or_position(pd.Series.__getitem__)),
        (pd.Series, "__float__", lambda series: float(series.item())),
        (pd.Series, "__int__", lambda series: int(series.item())),
        (pd.Series, "ravel", pd.Series.to_numpy),
        (pd.DataFrame, "applymap", pd.DataFrame.map),
    ]:
        setattr(kind, name, method)


def _by_label_or_position(by_label: Callable[..., Any]) -> Callable[..., Any]:
    def get(series: pd.Series, key: Any) -> Any:
        try:
            return by_label(series, key)
        except KeyError:
            if np.asarray(key).dtype.kind != "i" or pd.api.types.is_numeric_dtype(series.index):
                raise
            return series.iloc[key]

    return get


def _scalar(value: Any) -> Any:
    return value.item() if isinstance(value, np.ndarray) and value.size == 1 else value


@contextmanager
def _written_back(table: Any, key: Any, attribute: bool) -> Iterator[Any]:
    yield (column := getattr(table, key) if attribute else table[key])
    if isinstance(table, pd.DataFrame) and isinstance(key, str) and key in table:
        table[key] = column


class OlderMeaning(ast.NodeTransformer):
    """Rewrites what no patch can restore: `float(array)`, and a change to a table through one of its columns."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("float" | "int"), [argument]) if not isinstance(argument, ast.Starred):
                node.args = [_call("__scalar__", argument)]
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        match node.value:
            case ast.Call(ast.Attribute() as method, keywords=options) if any(o.arg == "inplace" for o in options):
                return self._through_column(node, method)
        return self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign | ast.AugAssign) -> ast.AST:
        match node.targets[0] if isinstance(node, ast.Assign) else node.target:
            case ast.Subscript(ast.Attribute(attr="loc" | "iloc" | "at" | "iat") as user) | (ast.Subscript() as user):
                return self._through_column(node, user)
        return self.generic_visit(node)

    visit_AugAssign = visit_Assign

    def _through_column(self, statement: ast.stmt, user: ast.Attribute | ast.Subscript) -> ast.AST:
        """`user.value` may be a column, such as `cars["price"]` or `cars.price`."""
        self.generic_visit(statement)
        match user.value:
            case ast.Subscript(ast.Name() as table, ast.Constant() | ast.Name() as key):
                column = _call("__written_back__", table, key, ast.Constant(False))
            case ast.Attribute(ast.Name() as table, name):
                column = _call("__written_back__", table, ast.Constant(name), ast.Constant(True))
            case _:
                return statement
        user.value = ast.Name(_COLUMN, ast.Load())
        return ast.copy_location(
            ast.With([ast.withitem(column, ast.Name(_COLUMN, ast.Store()))], [statement]), statement
        )


def _call(function: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(function, ast.Load()), list(arguments), [])
