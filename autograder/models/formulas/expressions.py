"""The arithmetic and logic inside one variable of a formula, such as `log(x + 1)` or `ifelse(x > 0, 1, 0)`.

The text is parsed as a Python expression but never evaluated as one. Only the nodes listed here survive `checked`,
and `Evaluation` interprets those itself.
"""

import ast
import difflib
import operator
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...errors import FormulaError

TRANSFORMS: dict[str, Callable[..., Any]] = {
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
    "as.numeric": np.positive,
    "as.integer": np.trunc,
}
FROM_THE_SAMPLE: dict[str, Callable[[Any, Any], Any]] = {
    "mean": lambda x, sample: np.nanmean(sample),
    "median": lambda x, sample: np.nanmedian(sample),
    "std": lambda x, sample: np.nanstd(sample),
    "sd": lambda x, sample: np.nanstd(sample, ddof=1),
    "scale": lambda x, sample: (x - np.nanmean(sample)) / np.nanstd(sample, ddof=1),
    "center": lambda x, sample: x - np.nanmean(sample),
    "standardize": lambda x, sample: (x - np.nanmean(sample)) / np.nanstd(sample),
}
"""For a new row, these keep the mean and the spread of the rows that were fitted."""
_METHODS = {"mean": "mean", "median": "median", "std": "sd"}  # pandas divides by n - 1, and NumPy by n
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.BitXor: lambda a, b: (np.int64(a) ^ np.int64(b)).astype(float),
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: np.logical_not,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_TRUTHS = {"TRUE": True, "T": True, "FALSE": False, "F": False}
# Python's `and`, `or` and `not` bind as loosely as R's `&`, `|` and `!`, so `a > 1 & b > 2` needs no brackets.
_READ_AS = {"&": " and ", "|": " or ", "!": " not ", "%in%": " in ", "as.": "as_"}
_PRINTED_AS = {
    " ** ": "^",
    " / ": "/",
    " and ": " & ",
    " or ": " | ",
    "not ": "!",
    " in [": " %in% c(",
    "]": ")",
    "True": "TRUE",
    "False": "FALSE",
}


def parse(text: str) -> ast.expr:
    return ast.parse(_outside_quotes(r"&|\||!(?!=)|%in%|\bas\.", _READ_AS, text).strip(), mode="eval").body


def spell(tree: ast.expr) -> str:
    """The expression as R prints it."""
    symbols = r" \*\* | / | and | or |\bnot | in \[|\]|\bTrue\b|\bFalse\b"
    return _outside_quotes(symbols, _PRINTED_AS, ast.unparse(tree)).replace("'", '"')


def _outside_quotes(pattern: str, replacements: dict[str, str], text: str) -> str:
    return re.sub(rf"""'[^']*'|"[^"]*"|`[^`]*`|{pattern}""", lambda found: replacements.get(found[0], found[0]), text)


def function_name(call: ast.Call) -> str:
    return re.sub("^as_", "as.", ast.unparse(call.func).removeprefix("np.").removeprefix("numpy."))


def literal(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value=str() | int() | float() as value):
            return value
        case ast.Name(id=truth) if truth in _TRUTHS:
            return _TRUTHS[truth]
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
            return -number
    raise FormulaError(f"`{ast.unparse(node)[:60]}` should be a level, written in quotes or as a number.")


def column(name: str, columns: Collection[str]) -> ast.Name:
    if name not in columns:
        close = difflib.get_close_matches(name[:60], list(columns), n=1)
        advice = f" Did you mean `{close[0]}`?" if close else ""
        if any(re.fullmatch(rf"(?:log|ln|sqrt)_?{c}|{c}_?(?:log|sq|squared|2)", name) for c in map(re.escape, columns)):
            examples = "{python: `np.log(x)` or `I(x**2)` | r: `log(x)` or `I(x^2)`}"
            advice = f" If you made it yourself, write its transform in the formula, as in {examples}."
        raise FormulaError(f"The data has no column `{name[:60]}`.{advice}")
    return ast.Name(name if name.replace(".", "_").isidentifier() else f"`{name}`")


def checked(node: ast.expr, columns: Collection[str]) -> ast.expr:
    """Rebuild the expression from allowed nodes alone."""
    match node:
        case ast.Name(id=truth) if truth in _TRUTHS and truth not in columns:
            return ast.Constant(_TRUTHS[truth])
        case ast.Name() | ast.Attribute():
            return column(ast.unparse(node), columns)
        case ast.Constant(value=int() | float() | str() as value):
            if not isinstance(value, str):
                float(value)  # refuses an integer too large for arithmetic
            return ast.Constant(value)
        case ast.Call(func=ast.Name(id="Q"), args=[ast.Constant(value=str() as name)], keywords=[]):
            return column(name, columns)
        case ast.Call(func=ast.Attribute(value=owner, attr=method), args=[], keywords=[]) if method in _METHODS:
            return ast.Call(ast.Name(_METHODS[method]), [checked(owner, columns)], [])
        case (
            ast.Call(func=ast.Attribute(value=owner, attr="isin"), args=[ast.List(elts=items)], keywords=[])
            | ast.Compare(
                left=owner,
                ops=[ast.In()],
                comparators=[ast.List(elts=items) | ast.Call(func=ast.Name(id="c"), args=items)],
            )
        ):
            levels = ast.List([ast.Constant(literal(item)) for item in items])
            return ast.Compare(checked(owner, columns), [ast.In()], [levels])
        case ast.Call(args=[_, _, _] as args, keywords=[]) if function_name(node) in ("ifelse", "where"):
            return ast.Call(ast.Name("ifelse"), [checked(arg, columns) for arg in args], [])
        case ast.Call(args=args, keywords=[]) if function_name(node) in {"I", *TRANSFORMS, *FROM_THE_SAMPLE}:
            if len(args) == getattr(TRANSFORMS.get(function_name(node)), "nin", 1):
                return ast.Call(ast.Name(function_name(node)), [checked(arg, columns) for arg in args], [])
        case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
            return ast.BinOp(checked(left, columns), op, checked(right, columns))
        case ast.BoolOp(op=join, values=parts):
            return ast.BoolOp(join, [checked(part, columns) for part in parts])
        case ast.UnaryOp(op=sign, operand=operand):
            return ast.UnaryOp(ast.Not() if isinstance(sign, ast.Invert) else sign, checked(operand, columns))
        case ast.Compare(left=left, ops=[test], comparators=[right]) if type(test) in OPERATORS:
            return ast.Compare(checked(left, columns), [test], [checked(right, columns)])
    raise FormulaError(
        f"`{ast.unparse(node)[:60]}` is not allowed in a formula. Use column names, arithmetic inside `I(...)`, "
        f"and these transforms: C, factor, poly, ifelse, {', '.join([*TRANSFORMS, *FROM_THE_SAMPLE])}."
    )


@dataclass(frozen=True)
class Evaluation:
    """Interprets a checked expression on `rows`. The model was fitted to `sample`."""

    rows: pd.DataFrame
    sample: pd.DataFrame

    def value(self, node: ast.expr, text: bool = False) -> Any:
        """Only a comparison or a choice may see text. Numbers are floats, so that a huge power overflows at once."""
        match node:
            case ast.Name(id=name):
                values = self.rows[name.strip("`")]
                if pd.api.types.is_numeric_dtype(values):
                    return values.to_numpy(float, na_value=np.nan)
                if text:
                    return values.to_numpy(object, na_value="")
            case ast.Constant(value=int() | float() as number):
                return np.float64(number)
            case ast.Constant(value=word) if text:
                return word
            case ast.Call(func=ast.Name(id="I"), args=[inside]):
                return self.value(inside)
            case ast.Call(func=ast.Name(id="ifelse"), args=[test, yes, no]):
                return np.where(self._number(test) != 0, self.value(yes, text), self.value(no, text))
            case ast.Call(func=ast.Name(id=function), args=[inside]) if function in FROM_THE_SAMPLE:
                x = self._number(inside)
                sample = x if self.rows is self.sample else Evaluation(self.sample, self.sample)._number(inside)
                return FROM_THE_SAMPLE[function](x, sample)
            case ast.Call(func=ast.Name(id=function), args=args):
                return TRANSFORMS[function](*map(self._number, args))
            case ast.BinOp(left=left, op=op, right=right):
                return OPERATORS[type(op)](self._number(left), self._number(right))
            case ast.BoolOp(op=join, values=parts):
                truths = np.broadcast_arrays(*map(self._number, parts))
                return np.any(truths, axis=0) if isinstance(join, ast.Or) else np.all(truths, axis=0)
            case ast.UnaryOp(op=sign, operand=operand):
                return OPERATORS[type(sign)](self._number(operand))
            case ast.Compare(left=left, ops=[ast.In()], comparators=[ast.List(elts=items)]):
                return pd.Series(self.value(left, True)).isin(map(literal, items)).to_numpy()
            case ast.Compare(left=left, ops=[test], comparators=[right]):
                return OPERATORS[type(test)](self.value(left, True), self.value(right, True))
        raise TypeError("text where a number belongs")

    def missing(self, node: ast.AST) -> Any:
        """The rows in which R gives NA. A gap does not matter where the rest decides, as in `FALSE & NA`."""
        match node:
            case ast.Name(id=name):
                return pd.isna(self.rows[name.strip("`")].array)
            case ast.Call(func=ast.Name(id="ifelse"), args=[test, yes, no]):
                return self.missing(test) | np.where(self._number(test) != 0, self.missing(yes), self.missing(no))
            case ast.BoolOp(op=join, values=parts):
                gaps = list(map(self.missing, parts))
                deciding = ((self._number(part) != 0) == isinstance(join, ast.Or) for part in parts)
                return np.any(gaps, axis=0) & ~np.any([d & ~gap for d, gap in zip(deciding, gaps, strict=True)], axis=0)
        children = node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
        return np.any([np.zeros(len(self.rows), bool), *map(self.missing, children)], axis=0)

    def _number(self, node: ast.expr) -> Any:
        return 1.0 * self.value(node)
