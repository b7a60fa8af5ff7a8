"""Take a formula as an instructor writes it, and spell it so that statsmodels reads it as the key does."""

import ast
import keyword
import re
from collections.abc import Collection
from copy import deepcopy

from ...models.formulas.terms import Formula
from ...models.formulas.variables import Variable

_FUNCTIONS = {
    "I": "I",
    "center": "center",
    "standardize": "standardize",
    "pow": "np.power",
    "pmax": "np.maximum",
    "pmin": "np.minimum",
}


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
    for spelled in sorted(map(patsy_variable, [formula.response, *formula.variables]), key=len, reverse=True):
        rest = rest.replace(spelled, "")
    if re.fullmatch(r"[ ~+*:/()01-]*", rest):
        return text
    terms = [":".join(map(patsy_variable, term)) for term in formula.terms]
    return f"{patsy_variable(formula.response)} ~ {' + '.join(terms if formula.intercept else ['0', *terms])}"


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

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ops[0], ast.In):
            return ast.Call(ast.Attribute(node.left, "isin"), node.comparators, [])
        return node
