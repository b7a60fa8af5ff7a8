"""Expand a formula into its terms, as R's `terms()` does.

formulaic supplies the syntax tree. The algebra is done here because it has to follow R's order, and has
to stop at a size limit: `(a + b + ...)^20` from a student must be refused, not expanded.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any

from formulaic.errors import FormulaicError
from formulaic.parser import DefaultOperatorResolver
from formulaic.parser.algos import tokenize, tokens_to_ast
from formulaic.parser.types import Token

from ...errors import FormulaError
from .variables import Variable, column_variable, read_variable

MAX_LENGTH = 10_000
MAX_NESTING = 20
MAX_TERMS = 1_000
MAX_PRODUCTS = 200_000

Term = tuple[Variable, ...]
_Terms = dict[frozenset[int], None]  # an ordered set; a term is its variables' positions

_SPELLINGS = re.compile(
    r"""(?P<text>'[^']*'|"[^"]*")|`(?P<name>[^`]*)`|(?P<caret>\^)|(?<=\w)(?P<gap>\s+)(?=\()|\bas\.factor\b"""
    r"|(?P<frame>(?<![\w.])[\w.]+\$)"
)


@dataclass(frozen=True)
class Formula:
    text: str
    response: Variable
    terms: tuple[Term, ...]
    intercept: bool
    variables: tuple[Variable, ...]
    """Every variable that the right side mentions, in order, even if `-` took it out again."""


def term_name(term: Term) -> str:
    return ":".join(variable.name for variable in term)


@lru_cache(64)
def read_formula(text: str, columns: tuple[str, ...], *, xor: bool = False) -> Formula:
    """Read R's or patsy's spelling. With `xor`, a `^` inside `I(...)` means what it does to patsy."""
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"The formula is longer than the limit of {MAX_LENGTH:,} characters.")
    if max(accumulate((c in "([{") - (c in ")]}") for c in text), default=0) > MAX_NESTING:
        raise FormulaError(f"The formula's brackets are nested more than {MAX_NESTING} deep.")
    try:
        tree: Any = tokens_to_ast(tokenize(python_spelling(text, xor=xor)), DefaultOperatorResolver())
    except Exception as error:  # on some unbalanced brackets formulaic fails with an error of another kind
        cause = str(error).partition("\n")[0][:150] if isinstance(error, FormulaicError) else "Check its brackets."
        raise FormulaError(f"The formula cannot be read. {cause}") from error
    if tree is None or isinstance(tree, Token) or tree.operator.symbol != "~" or len(tree.args) != 2:
        raise FormulaError("A formula has a response, a `~` and regressors, as in `y ~ a + b`.")
    left, right = tree.args
    if not isinstance(left, Token):
        raise FormulaError("The left of `~` should be one response. Put arithmetic inside `I(...)`.")
    expansion = _Expansion(_token_variable(left, columns), columns)
    try:
        terms = sorted(expansion.expand(right), key=len)
    except RecursionError as error:
        raise FormulaError("The formula is nested too deeply.") from error
    variables = tuple(expansion.positions)
    named = (tuple(variables[position] for position in sorted(term)) for term in terms)
    regressors = tuple(term for term in named if term and term != (expansion.response,))
    return Formula(text, expansion.response, regressors, expansion.intercept, variables)


def python_spelling(text: str, *, xor: bool = False) -> str:
    def respell(match: re.Match[str]) -> str:
        if match["name"] is not None:
            return f"Q({match['name']!r})"
        if match["caret"]:
            return "^" if xor else "**"
        return "" if match["gap"] or match["frame"] else match["text"] or "as_factor"

    return _SPELLINGS.sub(respell, " ".join(text.splitlines()))


def _token_variable(token: Token, columns: Sequence[str]) -> Variable:
    if token.kind is Token.Kind.PYTHON:
        return read_variable(token.token, columns)
    return column_variable(token.token, columns)


class _Expansion:
    def __init__(self, response: Variable, columns: Sequence[str]) -> None:
        self.response = response
        self.columns = columns
        self.positions: dict[Variable, int] = {}
        self.intercept = True
        self.products = 0

    def expand(self, node: Any, adding: bool = True) -> _Terms:
        # A long sum is a tree as deep as it is long, so its left edge is walked in a loop.
        steps = []
        while not isinstance(node, Token) and len(node.args) == 2:
            steps.append((node.operator.symbol, node.args[1]))
            node = node.args[0]
        terms = self._operand(node, adding)
        for symbol, right in reversed(steps):
            terms = self._combine(terms, symbol, right, adding)
            if len(terms) > MAX_TERMS:
                raise _too_many()
        return terms

    def _operand(self, node: Any, adding: bool) -> _Terms:
        if not isinstance(node, Token):
            if node.operator.symbol == "+":
                return self.expand(node.args[0], adding)
            if node.operator.symbol == "-":
                self.expand(node.args[0], not adding)
                return {}
            if node.operator.symbol != ".":
                raise _unknown(node.operator.symbol)
        elif node.token in ("0", "1") and node.kind is Token.Kind.VALUE:
            self.intercept = (node.token == "1") == adding
            return {}
        elif node.token != ".":
            return self._singles([_token_variable(node, self.columns)])
        others = (name for name in self.columns if name not in self.response.columns)
        return self._singles(column_variable(name, [name]) for name in others)

    def _singles(self, variables: Iterable[Variable]) -> _Terms:
        return {frozenset([self.positions.setdefault(v, len(self.positions))]): None for v in variables}

    def _combine(self, left: _Terms, symbol: str, node: Any, adding: bool) -> _Terms:
        if symbol in ("**", "^"):
            return self._power(left, node)
        right = self.expand(node, adding != (symbol == "-"))
        match symbol:
            case "+":
                return left | right
            case "-":
                return {term: None for term in left if term not in right}
            case ":":
                return self._cross(left, right)
            case "*":
                return left | right | self._cross(left, right)
            case "/":
                return left | self._cross([frozenset().union(*left)], right)
            case "in":
                return self._cross(left, [frozenset().union(*right)])
        raise _unknown(symbol)

    def _power(self, base: _Terms, exponent: Any) -> _Terms:
        if not (isinstance(exponent, Token) and re.fullmatch("[1-9][0-9]?", exponent.token)):
            raise FormulaError("A power of terms must be a small whole number. To raise x, write `I(x**0.5)`.")
        terms = base
        for _ in range(min(int(exponent.token), len(base)) - 1):
            terms = self._cross(base, terms)
        return terms

    def _cross(self, left: Iterable[frozenset[int]], right: Iterable[frozenset[int]]) -> _Terms:
        left, right = list(left), list(right)
        self.products += len(left) * len(right)
        if self.products > MAX_PRODUCTS:
            raise _too_many()
        return {a | b: None for a in left for b in right}


def _too_many() -> FormulaError:
    return FormulaError(f"The formula expands past the limit of {MAX_TERMS:,} terms.")


def _unknown(symbol: str) -> FormulaError:
    return FormulaError(f"`{symbol}` cannot stand there in a formula. Join regressors with `+`, `*` or `:`.")
