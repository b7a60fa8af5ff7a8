"""The node of a fit in a key: how it is declared, and how its ready-made answers hang on it."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, Self

import pandas as pd

from ...errors import AssignmentError
from ...models.formulas.design import INTERCEPT
from ...models.formulas.terms import read_formula
from ...models.hypotheses import coefficient_name
from ...models.model import Model, column_names
from ..graph import DATA, Change, Node, Rule, constant
from ..kinds.base import Kind
from .advice import advice_for
from .diagnostics import DIAGNOSTICS
from .inference import INFERENCE
from .recipes import Nodes, advice_of, ask, ask_part
from .statistics import STATISTICS, intercept_from_slopes, passes_through_the_means


class FitNode(Node):
    def __init__(self, rule: Rule, data: Node = DATA, parent: "FitNode | None" = None) -> None:
        """With a `parent`, it is that fit with other standard errors, and shares all that does not depend on them."""

        @wraps(rule.function)
        def checked(*arguments: Any) -> Model:
            if not isinstance(fit := rule.function(*arguments), Model):
                raise TypeError(f"it should return `ols(formula, data)`, not a {type(fit).__name__}")
            for attribute, answer in self._needs.items():
                if not hasattr(type(fit), attribute):
                    raise AssignmentError(f"The key asks for `{answer}`, which a fit by `{fit.family}` does not have.")
            return fit

        super().__init__(rule.name, Rule(checked, rule.scope))
        self._data = data
        self._needs: dict[str, str] = parent._needs if parent else {}
        """The attributes that the model must have, each with the answer that needs it."""
        self._tables: dict[str, Node] = {}
        """The tables that are asked for row by row."""
        self._shared: Nodes = parent._shared if parent else STATISTICS.make(fit=self)
        self._nodes = INFERENCE.make(DIAGNOSTICS.make(self._shared), reported=self)
        self._fit = self._nodes["fit"]

    def rival(self, formula: str, hint: str, *, name: str = "other_model") -> Self:
        """Declare the mistake of fitting another formula. It is charged once, to the first answer that shows it."""

        def refitted(fit: Model) -> Model:
            return fit.refitted(read_formula(formula, column_names(fit.design.data)))

        self._fit.mistakes.append(Change(self._fit, Rule(refitted, [self._fit], hint, name)))
        return self

    def _requiring(self, attribute: str, answer: str = "") -> Nodes:
        self._needs[attribute] = answer or attribute
        return self._nodes

    def _advised(self, node: Node) -> Node:
        node.advice = Node("advice", Rule(wraps(advice_for)(partial(advice_for, node.name)), [self]))
        return node

    def _ask(self, name: str, kind: Kind, points: float) -> Node:
        if name in self._tables:
            raise AssignmentError(f"The key asks twice for the {name} of one fit.")
        return ask(self._advised(self._requiring(name)[name]), kind, points)

    def _part(self, table: Node, term: str, kind: Kind, points: float) -> Node:
        return ask_part(
            table, lambda table, fit: table.loc[coefficient_name(term, fit.design)], kind, points, self._fit
        )

    def _row(self, name: str, term: str, kind: Kind, points: float) -> Node:
        """Later answers see the table with the student's row in it."""

        def with_row(table: pd.Series, value: float, fit: Model) -> pd.Series:
            label = coefficient_name(term, fit.design)
            return table if table[label] == value else table.mask(table.index == label, value)

        table = self._nodes[name]
        whole = self._tables.setdefault(name, table)
        row = self._part(whole if whole.kind or whole.advice else self._advised(whole), term, kind, points)
        if name == "coef" and term in (INTERCEPT, "Intercept"):
            row.rule = Rule(_intercept, [self._fit, table], advice_of(row))
        (self._shared if name == "coef" else self._nodes)[name] = Node(name, Rule(with_row, [table, row, self._fit]))
        return row


def selected(data: Node, rows: str | Node | None, **values: Any) -> Node:
    """The rows that meet a condition in the syntax of `DataFrame.query`, where `@name` is one of the `values`.

    A given holds the rows itself.
    """
    if not isinstance(rows, str):
        return rows or data

    def selected_rows(data: pd.DataFrame, *found: Any) -> pd.DataFrame:
        try:
            return data.query(rows, local_dict=dict(zip(values, found, strict=True)))
        except (NameError, SyntaxError, ValueError, TypeError, KeyError) as error:
            raise AssignmentError(
                f"`{rows}` is no condition on the data's columns, such as `year == 1990 and age > 30`: {error}"
            ) from error

    return Node("rows", Rule(selected_rows, [data, *(constant(name, value) for name, value in values.items())]))


def from_formula(formula: str | Node, model: Callable[..., Model], data: Node, options: dict[str, Any]) -> Rule:
    """An option may be a given too, such as weights that are computed from another fit."""

    def regression(formula: str, data: pd.DataFrame, *values: Any) -> Model:
        if not len(data):
            raise AssignmentError("No row meets the condition in `rows`.")
        return model(formula, data, **dict(zip(options, values, strict=True)))

    given = [constant(name, value) for name, value in options.items()]
    return Rule(regression, [constant("formula", formula), data, *given])


def all_rows(fit: Model, data: pd.DataFrame) -> Model:
    """This comes from a fit to all rows. Fit the model to only the rows that the question names."""
    return fit.refitted(data=data)


def _intercept(fit: Model, table: pd.Series) -> float:
    """By hand it comes from the slopes, since the fit passes through the means."""
    if table is fit.coef or not passes_through_the_means(fit):
        return table[INTERCEPT]
    return intercept_from_slopes(fit, table)
