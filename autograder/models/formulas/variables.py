"""One variable of a formula, such as `x`, `log(x)` or `C(g)`.

The text is parsed as a Python expression but never evaluated as one. Only the nodes listed here
survive `read_variable`, and `Variable.evaluate` interprets those itself.
"""

import ast
import difflib
import operator
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...errors import FormulaError

TRANSFORMS: dict[str, Callable[..., Any]] = {
    "I": lambda x: x,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "square": np.square,
    "power": np.power,
    "pow": np.power,
    "cbrt": np.cbrt,
    "reciprocal": np.reciprocal,
    "maximum": np.maximum,
    "minimum": np.minimum,
    "pmax": np.maximum,
    "pmin": np.minimum,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
    "mean": np.nanmean,
    "median": np.nanmedian,
    "std": np.nanstd,
    "sd": lambda x: np.nanstd(x, ddof=1),
    "scale": lambda x: (x - np.nanmean(x)) / np.nanstd(x, ddof=1),
    "center": lambda x: x - np.nanmean(x),
    "standardize": lambda x: (x - np.nanmean(x)) / np.nanstd(x),
}
_METHODS = {"mean": "mean", "median": "median", "std": "sd"}  # pandas divides by n - 1, and NumPy by n
FACTORS = ("C", "factor", "as_factor", "relevel")
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.BitXor: lambda a, b: (np.int64(a) ^ np.int64(b)).astype(float),
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


@dataclass(frozen=True)
class Variable:
    """Two variables are the same when their names, in R's spelling, are."""

    name: str
    tree: ast.expr = field(compare=False)
    factor: bool = field(default=False, compare=False)
    levels: tuple[str, ...] = field(default=(), compare=False)
    baseline: str | int | None = field(default=None, compare=False)
    sum_coded: bool = field(default=False, compare=False)

    @property
    def source(self) -> str:
        """The name without any `C(...)` or `factor(...)` around it."""
        return _spell(self.tree)

    @cached_property
    def columns(self) -> list[str]:
        nodes = list(ast.walk(self.tree))
        functions = [node.func for node in nodes if isinstance(node, ast.Call)]
        names = (node.id for node in nodes if isinstance(node, ast.Name) and node not in functions)
        return list(dict.fromkeys(name.strip("`") for name in names))

    def evaluate(self, data: pd.DataFrame, strict: bool = True) -> pd.Series:
        """In R, comparing a missing value gives a missing value. In Python, and without `strict`, it gives False."""
        if isinstance(self.tree, ast.Name):
            return data[self.columns[0]]
        try:
            with np.errstate(all="ignore"):
                values = _evaluate(self.tree, data)
        except (TypeError, ValueError) as error:
            raise FormulaError(f"`{self.name}` does arithmetic on something that is not a number.") from error
        if np.ndim(values) == 0:
            raise FormulaError(f"`{self.name}` is one number, not a value for each row.")
        result = pd.Series(values, index=data.index)
        gaps = np.any([pd.isna(data[name].array) for name in self.columns], axis=0)
        if strict and gaps.any():
            return result.astype("boolean" if result.dtype == bool else float).mask(gaps)
        return result


def level_name(value: Any) -> str:
    """A factor level as R prints it: 4.0 is `4`, and True is `TRUE`."""
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    return f"{value:.15g}" if isinstance(value, float | np.floating) else str(value)


def column_variable(name: str, columns: Collection[str]) -> Variable:
    tree = _column(name, columns)
    return Variable(tree.id, tree)


def read_variable(text: str, columns: Collection[str]) -> Variable:
    try:
        return _variable(ast.parse(text.strip(), mode="eval").body, columns)
    except (SyntaxError, ValueError, OverflowError, RecursionError, MemoryError) as error:
        raise FormulaError(f"`{text[:60]}` cannot be read as a column or a transform of one.") from error


def _variable(node: ast.expr, columns: Collection[str]) -> Variable:
    if not (isinstance(node, ast.Call) and _function(node) in FACTORS and node.args):
        tree = _checked(node, columns)
        return Variable(_spell(tree), tree)
    function = _function(node).replace("_", ".")
    inner = _variable(node.args[0], columns)
    variable = replace(inner, name=f"{function}({inner.name})", factor=True)
    options = [(None, value) for value in node.args[1:]] + [(kw.arg, kw.value) for kw in node.keywords]
    for keyword, value in options:
        match keyword, value:
            case _, ast.Constant(value=str() | int() as level) if function == "relevel":
                name = f'relevel({inner.name}, ref = "{level}")'
                variable = replace(variable, name=name, baseline=str(level))
            case (("levels" | None), (ast.List(elts=items) | ast.Call(func=ast.Name(id="c"), args=items))):
                variable = replace(variable, levels=tuple(level_name(_literal(item)) for item in items))
            case _:
                variable = _with_contrast(variable, value)
    return variable


def _with_contrast(variable: Variable, node: ast.expr) -> Variable:
    call = node if isinstance(node, ast.Call) else ast.Call(node, [], [])
    coding = _function(call).removeprefix("contr.").lower()
    arguments = [_literal(value) for value in [*call.args, *(keyword.value for keyword in call.keywords)]]
    if coding not in ("treatment", "sum") or len(arguments) > 1:
        raise FormulaError(
            f"`{ast.unparse(node)[:60]}` is not a coding that a formula here may use. "
            "Use `Treatment`, `Treatment('baseline')` or `Sum`."
        )
    variable = replace(variable, sum_coded=coding == "sum")
    for level in arguments:
        variable = replace(variable, baseline=level if type(level) is int else level_name(level))
    return variable


def _literal(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value=str() | int() | float() as value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
            return -number
    raise FormulaError(f"`{ast.unparse(node)[:60]}` should be a level, written in quotes or as a number.")


def _function(call: ast.Call) -> str:
    return ast.unparse(call.func).removeprefix("np.").removeprefix("numpy.")


def _column(name: str, columns: Collection[str]) -> ast.Name:
    if name not in columns:
        close = difflib.get_close_matches(name[:60], list(columns), n=1)
        advice = f" Did you mean `{close[0]}`?" if close else ""
        if any(re.fullmatch(rf"(?:log|ln|sqrt)_?{c}|{c}_?(?:log|sq|squared|2)", name) for c in map(re.escape, columns)):
            advice = " If you made it yourself, write its transform in the formula, as in `np.log(x)` or `I(x**2)`."
        raise FormulaError(f"The data has no column `{name[:60]}`.{advice}")
    return ast.Name(name if name.replace(".", "_").isidentifier() else f"`{name}`")


def _checked(node: ast.expr, columns: Collection[str]) -> ast.expr:
    """Rebuild the expression from allowed nodes alone."""
    match node:
        case ast.Name(id="TRUE" | "FALSE" as truth) if truth not in columns:
            return ast.Constant(truth == "TRUE")
        case ast.Name() | ast.Attribute():
            return _column(ast.unparse(node), columns)
        case ast.Constant(value=int() | float() | str() as value):
            if not isinstance(value, str):
                float(value)  # refuses an integer too large for arithmetic
            return ast.Constant(value)
        case ast.Call(func=ast.Name(id="Q"), args=[ast.Constant(value=str() as name)], keywords=[]):
            return _column(name, columns)
        case ast.Call(func=ast.Attribute(value=owner, attr=method), args=[], keywords=[]) if method in _METHODS:
            return ast.Call(ast.Name(_METHODS[method]), [_checked(owner, columns)], [])
        case ast.Call(func=ast.Attribute(value=owner, attr="isin"), args=[ast.List(elts=items)], keywords=[]):
            levels = ast.List([ast.Constant(_literal(item)) for item in items])
            return ast.Compare(_checked(owner, columns), [ast.In()], [levels])
        case ast.Call(args=args, keywords=[]) if _function(node) in TRANSFORMS:
            if len(args) == getattr(TRANSFORMS[_function(node)], "nin", 1):
                return ast.Call(ast.Name(_function(node)), [_checked(arg, columns) for arg in args], [])
        case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
            return ast.BinOp(_checked(left, columns), op, _checked(right, columns))
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in OPERATORS:
            return ast.UnaryOp(sign, _checked(operand, columns))
        case ast.Compare(left=left, ops=[test], comparators=[right]) if type(test) in OPERATORS:
            return ast.Compare(_checked(left, columns), [test], [_checked(right, columns)])
    raise FormulaError(
        f"`{ast.unparse(node)[:60]}` is not allowed in a formula. Use column names, arithmetic inside "
        f"`I(...)`, and these transforms: C, factor, {', '.join(list(TRANSFORMS)[1:])}."
    )


def _evaluate(node: ast.expr, data: pd.DataFrame, text: bool = False) -> Any:
    """Only a comparison may see text. Numbers are floats, so that a huge power overflows at once."""
    match node:
        case ast.Name(id=name):
            column = data[name.strip("`")]
            if pd.api.types.is_numeric_dtype(column):
                return column.to_numpy(float, na_value=np.nan)
            if text:
                return column.to_numpy(object, na_value="")
        case ast.Constant(value=int() | float() as number):
            return np.float64(number)
        case ast.Constant(value=word) if text:
            return word
        case ast.Call(func=ast.Name(id="I"), args=[inside]):
            return _evaluate(inside, data)
        case ast.Call(func=ast.Name(id=function), args=args):
            return TRANSFORMS[function](*(1.0 * _evaluate(arg, data) for arg in args))
        case ast.BinOp(left=left, op=op, right=right):
            return OPERATORS[type(op)](1.0 * _evaluate(left, data), 1.0 * _evaluate(right, data))
        case ast.UnaryOp(op=sign, operand=operand):
            return OPERATORS[type(sign)](1.0 * _evaluate(operand, data))
        case ast.Compare(left=left, ops=[ast.In()], comparators=[ast.List(elts=items)]):
            return pd.Series(_evaluate(left, data, True)).isin(map(_literal, items)).to_numpy()
        case ast.Compare(left=left, ops=[test], comparators=[right]):
            return OPERATORS[type(test)](_evaluate(left, data, True), _evaluate(right, data, True))
    raise TypeError("text where a number belongs")


def _spell(tree: ast.expr) -> str:
    """The expression as R prints it."""
    return ast.unparse(tree).replace(" ** ", "^").replace(" / ", "/").replace("'", '"')
