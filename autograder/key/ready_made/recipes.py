"""The factory that makes the nodes of ready-made answers, a separate set for each fit of a key."""

from collections import ChainMap
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import structs

from ...answers.forms import ChoiceForm, ChoicesForm, LabelledTableForm, NumberForm
from ...errors import AssignmentError
from ..graph import Change, Node, Rule, constant
from ..kinds.base import Kind
from ..kinds.choice import Choice, Choices
from ..kinds.number import Number
from ..kinds.table import LabelledTable

Nodes = ChainMap[str, Node]


class Recipes(dict[str, Node]):
    """Values whose parameters name one another, declared with their conventions and mistakes as in a key."""

    def add(self, function: Callable[..., Any]) -> Node:
        return self.setdefault(function.__name__, Node(function.__name__, Rule(function, {})))

    def make(self, *outer: Nodes, **values: Any) -> Nodes:
        """A new node for each recipe. Parameters may also name the `outer` nodes, and the `values`."""
        given = {name: constant(name, value) for name, value in values.items()}
        nodes = ChainMap(given, *outer)
        for name, recipe in self.items():
            node = given.setdefault(name, Node(name))
            scope = nodes.new_child({name: node})
            node.rule = node.rule or (recipe.rule and Rule(recipe.rule.function, scope))
            node.conventions += [Change(node, Rule(change.rule.function, scope)) for change in recipe.conventions]
            node.mistakes += [Change(node, Rule(change.rule.function, scope)) for change in recipe.mistakes]
        return nodes


def ask(node: Node, kind: Kind, points: float) -> Node:
    """Make a value an answer."""
    if node.kind:
        raise AssignmentError(f"The key asks twice for the {node.name} of one fit.")
    node.kind, node.points = kind, points
    return node


def advice_of(node: Node) -> str:
    return (node.rule and (node.rule.doc or node.rule.function.__doc__)) or ""


def ask_part(whole: Node, part: Callable[..., Any], kind: Kind, points: float, *others: Node) -> Node:
    """An answer that is a part of a table, with the table's mistakes and advice. `part` gets it, and the `others`."""
    rule = Rule(part, [whole, *others], advice_of(whole))
    return Node("", rule, kind, points, whole=whole, advice=whole.advice)


def number(above: float | None = None, below: float | None = None, printed: int | None = None) -> Kind:
    return Number(NumberForm(above, below), printed)


def labelled(
    rows: Sequence[str], columns: Sequence[str] = (), printed: int | None = 4, headings: Sequence[str] = ()
) -> Kind:
    """With one number a row, a student may hand in a library's wider table, where it has one of the `headings`."""
    kind = LabelledTable(LabelledTableForm(tuple(rows), tuple(columns)))
    if headings:
        kind.form = structs.replace(kind.form, synonyms={**kind.form.synonyms, "": list(headings)})
    kind.printed = printed
    return kind


def options(names: Sequence[str] = ("yes", "no"), several: bool = False) -> Kind:
    return Choices(ChoicesForm(tuple(names))) if several else Choice(ChoiceForm(tuple(names)))


def ask_each(node: Node, names: Sequence[str], points: float, headings: Sequence[str] = ()) -> Node:
    """`node` has a number for each name. The answer is that table or, for one name, its number."""
    if not names:
        raise AssignmentError(f'Name the terms to ask for, as in `{node.name}("age")`.')
    if len(names) > 1:
        return ask(node, labelled(names, headings=headings), points)
    return ask_part(node, lambda table: table.iloc[0], number(printed=4), points)


def one_of(option: str, value: Any, *allowed: Any) -> Any:
    if value not in allowed:
        raise AssignmentError(f"`{option}` should be one of {', '.join(map(repr, allowed))}, not {value!r}.")
    return value


def checked_level(level: float | Node, usual: float) -> float | Node:
    if not (isinstance(level, Node) or 0 < level < 1):
        raise AssignmentError(f"The level is a probability, such as {usual}, not {level}.")
    return level
