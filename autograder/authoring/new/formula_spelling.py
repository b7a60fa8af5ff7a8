"""Take a formula as an instructor writes it, and spell it so that statsmodels and R read it as the key does."""

import ast
import keyword
import re
from collections.abc import Collection
from copy import deepcopy
from functools import reduce

from ...models.formulas.expressions import parse, spell
from ...models.formulas.terms import Formula
from ...models.formulas.variables import Variable

_FUNCTIONS = {
    "I": "I",
    "center": "center",
    "standardize": "standardize",
    "pow": "np.power",
    "pmax": "np.maximum",
    "pmin": "np.minimum",
    "ifelse": "np.where",
    "as.numeric": "np.float64",
    "as.integer": "np.int64",
}
_IN_R = {
    "center": "I(({0}) - mean({0}))",
    "std": "sqrt(mean((({0}) - mean({0}))**2))",
    "standardize": "I((({0}) - mean({0})) / sqrt(mean((({0}) - mean({0}))**2)))",
    "square": "I(({0})**2)",
    "power": "I(({0})**({1}))",
    "pow": "I(({0})**({1}))",
    "cbrt": "I(sign({0}) * abs({0})**(1 / 3))",
    "reciprocal": "I(1 / ({0}))",
    "maximum": "pmax({0}, {1})",
    "minimum": "pmin({0}, {1})",
}
"""The transforms that R lacks."""


def with_quoted_names(text: str, columns: Collection[str]) -> str:
    """Nobody should need backticks to say `body mass ~ flipper length`."""
    odd = sorted((name for name in columns if not _is_plain(name) and re.search(r"[^\W\d]", name)), key=len)
    if not odd:
        return text
    names = "|".join(map(re.escape, reversed(odd)))
    pattern = rf"""(?<![\w.])({names})(?![\w.(])|`[^`]*`|"[^"]*"|'[^']*'"""
    return re.sub(pattern, lambda found: f"`{found[1]}`" if found[1] else found[0], text)


def patsy_formula(formula: Formula) -> str:
    """The instructor's own text where patsy reads it alike, and otherwise term by term."""
    text = re.sub(r"""`([^`]*)`|Q\("([^"]*)"\)""", lambda found: _quoted(found[1] or found[2]), formula.text.strip())
    text = re.sub(r"(?<![\w.])(?=(?:log|log2|log10|sqrt|exp)\()", "np.", text)
    text = re.sub(r" ?(?:\^|\*\*) ?(?=[\d.]+\))", " ** ", text)
    rest = text = re.sub(r"\b(?:as\.)?factor\(", "C(", text)
    for variable in sorted(map(patsy_variable, [formula.response, *formula.variables]), key=len, reverse=True):
        rest = rest.replace(variable, "")
    if re.fullmatch(r"[ ~+*:/()01-]*", rest):
        return text
    return spelled(formula, "python")


def spelled(formula: Formula, language: str) -> str:
    """Term by term."""
    spell_variable = r_variable if language == "r" else patsy_variable
    terms = [":".join(map(spell_variable, term)) for term in formula.terms]
    return f"{spell_variable(formula.response)} ~ {' + '.join(terms if formula.intercept else ['0', *terms]) or 1}"


def with_raw_powers(text: str) -> str:
    """statsmodels has no `poly`, and raw powers give the same fit in both languages."""

    def powers(found: re.Match[str]) -> str:
        inner = found[1] if re.fullmatch(r"[\w.]+|`.*`|\w+\([^()]*\)", found[1]) else f"({found[1]})"
        first = inner if inner == found[1] else f"I{inner}"
        return f"({' + '.join([first, *(f'I({inner}^{power})' for power in range(2, int(found[2]) + 1))])})"

    return re.sub(r"\bpoly\(\s*((?:[^(),]|\([^()]*\))+?)\s*,\s*(?:degree *= *)?(\d\d?)\b[^()]*\)", powers, text)


def r_variable(variable: Variable) -> str:
    text = spell(_ForR().visit(deepcopy(variable.tree)))
    if not variable.factor:
        return text
    levels = ", ".join(f'"{level}"' for level in variable.levels)
    text = f"factor({text}, levels = c({levels}))" if levels else f"factor({text})"
    if variable.sum_coded:
        return f"C({text}, contr.sum)"
    return text if variable.baseline is None else f'relevel({text}, ref = "{variable.baseline}")'


def patsy_variable(variable: Variable) -> str:
    inner = ast.unparse(_ForPatsy().visit(deepcopy(variable.tree)))
    if not variable.factor:
        return inner
    baseline = "" if variable.baseline is None else repr(_level(variable.baseline))
    coding = f"Sum({baseline})".removesuffix("()") if variable.sum_coded else baseline and f"Treatment({baseline})"
    levels = f"levels={list(map(_level, variable.levels))}" if variable.levels else ""
    return f"C({', '.join(filter(None, [inner, coding, levels]))})"


def _level(level: str | int) -> str | int:
    return int(level) if re.fullmatch(r"-?[1-9]\d*|0", str(level)) else level


def _is_plain(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)


def _quoted(name: str) -> str:
    return name if _is_plain(name) else f"Q({name!r})"


class _ForPatsy(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Name(_quoted(node.id.strip("`")))

    def visit_Call(self, node: ast.Call) -> ast.expr:
        function, arguments = ast.unparse(node.func), [self.visit(argument) for argument in node.args]
        if function == "sd":
            return ast.Call(ast.Attribute(arguments[0], "std"), [], [])
        if function == "scale":  # patsy's own divides by n, and R's by n - 1
            spread = ast.Call(ast.Attribute(arguments[0], "std"), [], [])
            centred = ast.Call(ast.Name("center"), arguments, [])
            return ast.Call(ast.Name("I"), [ast.BinOp(centred, ast.Div(), spread)], [])
        return ast.Call(ast.Name(_FUNCTIONS.get(function, f"np.{function}")), arguments, [])

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        join = ast.BitOr() if isinstance(node.op, ast.Or) else ast.BitAnd()
        return reduce(lambda left, right: ast.BinOp(left, join, right), map(self.visit, node.values))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        return ast.UnaryOp(ast.Invert() if isinstance(node.op, ast.Not) else node.op, self.visit(node.operand))

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ops[0], ast.In):
            return ast.Call(ast.Attribute(node.left, "isin"), node.comparators, [])
        return node


class _ForR(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if pattern := _IN_R.get(ast.unparse(node.func)):
            places = {f"_{number}": argument for number, argument in enumerate(node.args)}
            return _Filled(places).visit(parse(pattern.format(*places)))
        return node


class _Filled(ast.NodeTransformer):
    def __init__(self, places: dict[str, ast.expr]) -> None:
        self.places = places

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.places.get(node.id, node)
