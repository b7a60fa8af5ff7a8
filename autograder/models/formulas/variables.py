"""One variable of a formula, such as `x`, `log(x)`, `poly(x, 2)` or `C(g)`."""

import ast
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...errors import FormulaError
from .expressions import Evaluation, checked, column, function_name, literal, parse, spell

FACTORS = ("C", "factor", "as.factor", "relevel")
MAX_DEGREE = 25


@dataclass(frozen=True)
class Variable:
    """Two variables are the same when their names, in R's spelling, are."""

    name: str
    tree: ast.expr = field(compare=False)
    factor: bool = field(default=False, compare=False)
    levels: tuple[str, ...] = field(default=(), compare=False)
    baseline: str | int | None = field(default=None, compare=False)
    sum_coded: bool = field(default=False, compare=False)
    degree: int = field(default=0, compare=False)
    """Of a `poly(...)`, whose columns are orthogonal polynomials in `tree` or, if it is `raw`, its powers."""
    raw: bool = field(default=False, compare=False)

    @cached_property
    def source(self) -> str:
        """The name without any `C(...)`, `factor(...)` or `poly(...)` around it."""
        return spell(self.tree)

    @cached_property
    def columns(self) -> list[str]:
        nodes = list(ast.walk(self.tree))
        functions = [node.func for node in nodes if isinstance(node, ast.Call)]
        names = (node.id for node in nodes if isinstance(node, ast.Name) and node not in functions)
        return list(dict.fromkeys(name.strip("`") for name in names))

    def evaluate(self, data: pd.DataFrame, strict: bool = True, sample: pd.DataFrame | None = None) -> pd.Series:
        """In R, comparing a missing value gives a missing value. In Python, and without `strict`, it gives False.

        Where `data` holds new rows, `sample` is the data of the fit.
        """
        if absent := [name for name in self.columns if name not in data]:
            raise FormulaError(f"The rows have no value for `{absent[0]}`.")
        if isinstance(self.tree, ast.Name):
            return data[self.columns[0]]
        evaluation = Evaluation(data, data if sample is None else sample)
        try:
            with np.errstate(all="ignore"):
                values = evaluation.value(self.tree, text=True)
                gaps = strict and any(data[name].hasnans for name in self.columns) and evaluation.missing(self.tree)
        except (TypeError, ValueError) as error:
            raise FormulaError(f"`{self.name}` does arithmetic on something that is not a number.") from error
        if np.ndim(values) == 0:
            raise FormulaError(f"`{self.name}` is one number, not a value for each row.")
        result = pd.Series(values, index=data.index)
        return (result.astype("boolean") if result.dtype == bool else result).mask(gaps) if np.any(gaps) else result


def level_name(value: Any) -> str:
    """A factor level as R prints it: 4.0 is `4`, and True is `TRUE`."""
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    return f"{value:.15g}" if isinstance(value, float | np.floating) else str(value)


def column_variable(name: str, columns: Collection[str]) -> Variable:
    tree = column(name, columns)
    return Variable(tree.id, tree)


def read_variable(text: str, columns: Collection[str]) -> Variable:
    try:
        return _variable(parse(text), columns)
    except (SyntaxError, ValueError, OverflowError, RecursionError, MemoryError) as error:
        raise FormulaError(f"`{text[:60]}` cannot be read as a column or a transform of one.") from error


def _variable(node: ast.expr, columns: Collection[str]) -> Variable:
    if isinstance(node, ast.Call) and function_name(node) == "poly" and node.args:
        return _polynomial(node, columns)
    if not (isinstance(node, ast.Call) and function_name(node) in FACTORS and node.args):
        tree = checked(node, columns)
        return Variable(spell(tree), tree)
    function = function_name(node)
    inner = _variable(node.args[0], columns)
    variable = replace(inner, name=f"{function}({inner.name})", factor=True, degree=0)
    options = [(None, value) for value in node.args[1:]] + [(kw.arg, kw.value) for kw in node.keywords]
    for keyword, value in options:
        match keyword, value:
            case _, ast.Constant(value=str() | int() as level) if function == "relevel":
                name = f'relevel({inner.name}, ref = "{level}")'
                variable = replace(variable, name=name, baseline=str(level))
            case (("levels" | None), (ast.List(elts=items) | ast.Call(func=ast.Name(id="c"), args=items))):
                variable = replace(variable, levels=tuple(level_name(literal(item)) for item in items))
            case _:
                variable = _with_contrast(variable, value)
    return variable


def _with_contrast(variable: Variable, node: ast.expr) -> Variable:
    call = node if isinstance(node, ast.Call) else ast.Call(node, [], [])
    coding = function_name(call).removeprefix("contr.").lower()
    arguments = [literal(value) for value in [*call.args, *(keyword.value for keyword in call.keywords)]]
    if coding not in ("treatment", "sum") or len(arguments) > 1:
        raise FormulaError(
            f"`{ast.unparse(node)[:60]}` is not a coding that a formula here may use. "
            "Use `Treatment`, `Treatment('baseline')` or `Sum`."
        )
    variable = replace(variable, sum_coded=coding == "sum")
    for level in arguments:
        variable = replace(variable, baseline=level if type(level) is int else level_name(level))
    return variable


def _polynomial(node: ast.Call, columns: Collection[str]) -> Variable:
    written = [(None, value) for value in node.args[1:]] + [(kw.arg, kw.value) for kw in node.keywords]
    options: list[tuple[str | None, Any]] = [(None, None)]
    with suppress(FormulaError):
        options = [(keyword, literal(value)) for keyword, value in written]
    given = {keyword or "degree": value for keyword, value in options}
    degree, raw = given.get("degree", 1), bool(given.get("raw"))
    if len(given) < len(options) or set(given) - {"degree", "raw"} or degree not in range(1, MAX_DEGREE + 1):
        raise FormulaError(
            f"Write a polynomial as `poly(x, 2)` or `poly(x, 2, raw = TRUE)`, with a degree from 1 to {MAX_DEGREE}."
        )
    tree = checked(node.args[0], columns)
    spelled = "".join(f", {keyword + ' = ' if keyword else ''}{level_name(value)}" for keyword, value in options)
    return Variable(f"poly({spell(tree)}{spelled})", tree, degree=int(degree), raw=raw)
