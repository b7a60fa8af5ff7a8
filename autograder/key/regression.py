"""A fit that comes with the standard regression answers, so that a key asks for each in one line."""

from collections import ChainMap
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from ..answers.forms import NumberForm, TableForm
from ..errors import AssignmentError
from ..reference.fit import Fit
from . import usual
from .graph import Change, Node, Rule
from .kinds import Kind, Number
from .precision import P_SLACK
from .tables import Quantity, TermTable

_HEADINGS = {"se": r"se|bse|std.*|standard.*", "t": r"t|t[ _.-]?(?:val|stat).*", "p": r"p|p[ _.-]?val.*|pr?\(?>.*"}


def regression(function: Callable[..., Any]) -> "Regression":
    """Like `given`, for a function that returns a fit."""
    return Regression(function)


class Regression(Node):
    def __init__(self, function: Callable[..., Any]) -> None:
        @wraps(function)
        def checked(*arguments: Any) -> Fit:
            if not isinstance(fit := function(*arguments), Fit):
                raise TypeError(f"it should return `ols(formula, data)`, not a {type(fit).__name__}")
            return fit

        super().__init__(function.__name__, Rule(checked, function.__globals__))
        templates = {name: node for name, node in vars(usual).items() if isinstance(node, Node)}
        self._nodes: dict[str, Node] = {name: Node(name) for name in templates} | {"fit": self}
        for name, template in templates.items():
            _copy(template, self._nodes[name], self._nodes)

    def beta(self, *, points: float = 1) -> Node:
        return self._ask("coef", TermTable("coef", TableForm(), self), points)

    def se(self, *, points: float = 1) -> Node:
        return self._table("se", points)

    def t(self, *, points: float = 1) -> Node:
        return self._table("t", points)

    def p(self, *, points: float = 1) -> Node:
        return self._table("p", points)

    def conf_int(self, *, level: float = 0.95, points: float = 1) -> Node:
        if not 0 < level < 1:
            raise AssignmentError(f"The level is a probability, such as 0.95, not {level}.")
        node = Node("", kind=TermTable("interval", TableForm(width=2), self), points=points)
        own = {"conf_int": node, "level": Node("level", Rule(lambda: level, {}))}
        _copy(usual.conf_int, node, ChainMap(own, self._nodes))
        return node

    def rss(self, *, points: float = 1) -> Node:
        return self._ask("rss", Number(NumberForm(above=0), None), points)

    def tss(self, *, points: float = 1) -> Node:
        return self._ask("tss", Number(NumberForm(above=0), None), points)

    def rse(self, *, points: float = 1) -> Node:
        return self._ask("rse", Number(NumberForm(above=0), None), points)

    def r_squared(self, *, points: float = 1) -> Node:
        return self._ask("r_squared", Number(NumberForm(0, 1), printed=3), points)

    def adj_r_squared(self, *, points: float = 1) -> Node:
        return self._ask("adj_r_squared", Number(NumberForm(below=1), printed=3), points)

    def f_statistic(self, *, points: float = 1) -> Node:
        return self._ask("f_statistic", Number(NumberForm(above=0), None), points)

    def f_p_value(self, *, points: float = 1) -> Node:
        return self._ask("f_p_value", Number(NumberForm(0, 1), None, zero=0, slack=P_SLACK), points)

    def aic(self, *, points: float = 1) -> Node:
        return self._ask("aic", Number(NumberForm(), None), points)

    def bic(self, *, points: float = 1) -> Node:
        return self._ask("bic", Number(NumberForm(), None), points)

    def _table(self, quantity: Quantity, points: float) -> Node:
        return self._ask(quantity, TermTable(quantity, TableForm(heading=_HEADINGS[quantity]), self), points)

    def _ask(self, name: str, kind: Kind, points: float) -> Node:
        node = self._nodes[name]
        if node.kind:
            raise AssignmentError(f"The key asks twice for the {name} of `{self.name}`.")
        node.kind, node.points = kind, points
        return node


def _copy(template: Node, node: Node, scope: Mapping[str, Node]) -> None:
    if template.rule:
        node.rule = Rule(template.rule.function, scope)
    node.conventions += [Change(node, Rule(change.rule.function, scope)) for change in template.conventions]
    node.mistakes += [Change(node, Rule(change.rule.function, scope)) for change in template.mistakes]
