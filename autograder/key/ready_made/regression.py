"""A fit that comes with the standard regression answers, so that a key asks for each in one line."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import pandas as pd

from ...answers.forms import NumberForm, PlotForm, TermTableForm, VectorForm
from ...errors import AssignmentError
from ...models.fit import Fit
from ...models.formulas.design import INTERCEPT
from ..graph import Node, Rule, constant
from ..kinds.base import Kind
from ..kinds.number import Number
from ..kinds.plot import Plot
from ..kinds.term_table import Quantity, TermTable
from ..kinds.vector import Interval, Vector
from ..precision import P_SLACK
from .partial_f import PARTIAL_F
from .statistics import INTERVALS, STATISTICS

_HEADINGS = {"se": r"se|bse|std.*|standard.*", "t": r"t|t[ _.-]?(?:val|stat).*", "p": r"p|p[ _.-]?val.*|pr?\(?>.*"}


class Regression(Node):
    """As a decorator it is like `given`, for a function that returns a fit."""

    def __init__(self, function: Callable[..., Any]) -> None:
        @wraps(function)
        def checked(*arguments: Any) -> Fit:
            if not isinstance(fit := function(*arguments), Fit):
                raise TypeError(f"it should return `ols(formula, data)`, not a {type(fit).__name__}")
            return fit

        super().__init__(function.__name__, Rule(checked, function.__globals__))
        self._nodes = STATISTICS.make(fit=self)
        self._tests: dict[str, Mapping[str, Node]] = {}
        self._tables: dict[str, Node] = {}  # those that are asked for row by row

    def beta(self, term: str | None = None, *, points: float = 1) -> Node:
        """With a `term`, here and below, the answer is that term's row alone."""
        if term:
            return self._row("coef", term, Number(NumberForm(), printed=4), points)
        return self._ask("coef", TermTable("coef", TermTableForm(), self), points)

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
        node = INTERVALS.make(self._nodes, level=constant("level", level))["conf_int"]
        if term:
            return _row_of(node, term, Interval(VectorForm(2)), points)
        node.kind, node.points = TermTable("interval", TermTableForm(width=2), self), points
        return node

    def fitted(self, *, points: float = 1) -> Node:
        return self._ask("fitted", Vector(VectorForm()), points)

    def residuals(self, *, points: float = 1) -> Node:
        return self._ask("residuals", Vector(VectorForm()), points)

    def residual_plot(self, *, points: float = 1) -> Node:
        return self._ask("residual_plot", Plot(PlotForm()), points)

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
        return self._ask(quantity, TermTable(quantity, TermTableForm(heading=_HEADINGS[quantity]), self), points)

    def _row(self, name: str, term: str, kind: Kind, points: float) -> Node:
        """Later answers see the table with the student's row in it."""
        table = self._nodes[name]
        row = _row_of(self._tables.setdefault(name, table), term, kind, points)
        assert row.rule
        if (name, term) == ("coef", INTERCEPT):
            row.rule = Rule(_intercept, [self, table], row.rule.doc)
        merge = Rule(lambda old, new: old if old[term] == new else old.mask(old.index == term, new), [table, row])
        self._nodes[name] = Node(name, merge)
        return row

    def _test(self, term: str) -> Mapping[str, Node]:
        return self._tests.setdefault(term, PARTIAL_F.make(fit=self, term=constant("term", term)))

    def _ask(self, name: str, kind: Kind, points: float, nodes: Mapping[str, Node] | None = None) -> Node:
        node = (nodes or self._nodes)[name]
        if node.kind or name in self._tables:
            raise AssignmentError(f"The key asks twice for the {name} of `{self.name}`.")
        node.kind, node.points = kind, points
        return node


regression = Regression


def _row_of(whole: Node, term: str, kind: Kind, points: float) -> Node:
    rule = Rule(lambda table: table.loc[term], [whole], whole.rule.function.__doc__ if whole.rule else None)
    return Node("", rule, kind, points, whole=whole)


def _intercept(fit: Fit, table: pd.Series) -> float:
    """By hand it comes from the slopes, since the fit passes through the means."""
    if table is fit.coef or not fit.design.has_intercept:
        return table[INTERCEPT]
    means = pd.Series(fit.design.matrix.mean(axis=0), fit.design.names)
    return fit.design.response.mean() - (table * means).drop(INTERCEPT).sum()
