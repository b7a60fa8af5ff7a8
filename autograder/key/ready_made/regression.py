"""A fit that comes with the standard regression answers, so that a key asks for each in one line."""

from collections import ChainMap
from collections.abc import Callable, Mapping
from functools import wraps
from types import ModuleType
from typing import Any

import pandas as pd

from ...answers.forms import NumberForm, TableForm
from ...answers.grids import VectorForm
from ...answers.made import FigureForm
from ...errors import AssignmentError
from ...models.fit import Fit
from ...models.formulas.design import INTERCEPT
from ..arrays import Interval, Vector
from ..graph import Change, Node, Rule
from ..kinds import Kind, Number
from ..plots import Plot
from ..precision import P_SLACK
from ..tables import Quantity, TermTable
from . import partial_f as usual_tests
from . import statistics as usual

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
        self._nodes = _copies(usual, fit=self)
        self._tests: dict[str, dict[str, Node]] = {}
        self._tables: dict[str, Node] = {}
        """Those that are asked for row by row."""
        _copy(usual.fit, self, self._nodes)

    def beta(self, term: str | None = None, *, points: float = 1) -> Node:
        """With a `term`, here and below, the answer is that term's row alone."""
        if term:
            return self._row("coef", term, Number(NumberForm(), printed=4), points)
        return self._ask("coef", TermTable("coef", TableForm(), self), points)

    def se(self, term: str | None = None, *, points: float = 1) -> Node:
        return self._row("se", term, Number(NumberForm(above=0), 3), points) if term else self._table("se", points)

    def t(self, term: str | None = None, *, points: float = 1) -> Node:
        return self._row("t", term, Number(NumberForm(), 3), points) if term else self._table("t", points)

    def p(self, term: str | None = None, *, points: float = 1) -> Node:
        kind = Number(NumberForm(0, 1), 3, zero=0, slack=P_SLACK)
        return self._row("p", term, kind, points) if term else self._table("p", points)

    def conf_int(self, term: str | None = None, *, level: float | Node = 0.95, points: float = 1) -> Node:
        """The `level` may be a given, such as one that reads it from a case."""
        if not (isinstance(level, Node) or 0 < level < 1):
            raise AssignmentError(f"The level is a probability, such as 0.95, not {level}.")
        node = Node("conf_int")
        given = level if isinstance(level, Node) else Node("level", Rule(lambda: level, {}))
        _copy(usual.conf_int, node, ChainMap({"level": given}, self._nodes))
        if term:
            return _row_of(node, term, Interval(VectorForm(2)), points)
        node.kind, node.points = TermTable("interval", TableForm(width=2), self), points
        return node

    def fitted(self, *, points: float = 1) -> Node:
        return self._ask("fitted", Vector(VectorForm()), points)

    def residuals(self, *, points: float = 1) -> Node:
        return self._ask("residuals", Vector(VectorForm()), points)

    def residual_plot(self, *, points: float = 1) -> Node:
        return self._ask("residual_plot", Plot(FigureForm()), points)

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

    def partial_f(self, term: str, *, points: float = 1) -> Node:
        return self._ask("partial_f", Number(NumberForm(above=0), None), points, self._test(term))

    def partial_p(self, term: str, *, points: float = 1) -> Node:
        return self._ask("f_p_value", Number(NumberForm(0, 1), None, zero=0, slack=P_SLACK), points, self._test(term))

    def aic(self, *, points: float = 1) -> Node:
        return self._ask("aic", Number(NumberForm(), None), points)

    def bic(self, *, points: float = 1) -> Node:
        return self._ask("bic", Number(NumberForm(), None), points)

    def _table(self, quantity: Quantity, points: float) -> Node:
        return self._ask(quantity, TermTable(quantity, TableForm(heading=_HEADINGS[quantity]), self), points)

    def _row(self, name: str, term: str, kind: Kind, points: float) -> Node:
        """Later answers see the table with the student's row in it."""
        table = self._nodes[name]
        row = _row_of(self._tables.setdefault(name, table), term, kind, points)
        assert row.rule
        if (name, term) == ("coef", INTERCEPT):
            row.rule = Rule(_intercept, {"fit": self, "table": table}, row.rule.doc)
        merge = Rule(lambda table, value: _with_row(table, term, value), {"table": table, "value": row})
        self._nodes[name] = Node(name, merge)
        return row

    def _test(self, term: str) -> dict[str, Node]:
        return self._tests.setdefault(term, _copies(usual_tests, fit=self, term=Node("term", Rule(lambda: term, {}))))

    def _ask(self, name: str, kind: Kind, points: float, nodes: Mapping[str, Node] | None = None) -> Node:
        node = (nodes or self._nodes)[name]
        if node.kind or name in self._tables:
            raise AssignmentError(f"The key asks twice for the {name} of `{self.name}`.")
        node.kind, node.points = kind, points
        return node


def _row_of(whole: Node, term: str, kind: Kind, points: float) -> Node:
    assert whole.rule
    rule = Rule(lambda table: table.loc[term], {"table": whole}, whole.rule.function.__doc__)
    return Node("", rule, kind, points, whole=whole)


def _with_row(table: pd.Series, term: str, value: float) -> pd.Series:
    return table if table[term] == value else table.mask(table.index == term, value)


def _intercept(fit: Fit, table: pd.Series) -> float:
    """By hand it comes from the slopes, since the fit passes through the means."""
    if table is fit.coef or not fit.design.has_intercept:
        return table[INTERCEPT]
    means = pd.Series(fit.design.matrix.mean(axis=0), fit.design.names)
    return fit.design.response.mean() - (table * means).drop(INTERCEPT).sum()


def _copies(module: ModuleType, **given: Node) -> dict[str, Node]:
    templates = {name: node for name, node in vars(module).items() if isinstance(node, Node) and name not in given}
    nodes = {name: Node(name) for name in templates} | given
    for name, template in templates.items():
        _copy(template, nodes[name], nodes)
    return nodes


def _copy(template: Node, node: Node, nodes: Mapping[str, Node]) -> None:
    scope = ChainMap({template.name: node}, nodes)  # type: ignore[arg-type]
    if template.rule:
        node.rule = Rule(template.rule.function, scope)
    node.conventions += [Change(node, Rule(change.rule.function, scope)) for change in template.conventions]
    node.mistakes += [Change(node, Rule(change.rule.function, scope)) for change in template.mistakes]
