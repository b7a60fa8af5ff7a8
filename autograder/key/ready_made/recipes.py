"""The factory that makes the nodes of ready-made answers, a separate set for each fit of a key."""

from collections import ChainMap
from collections.abc import Callable
from typing import Any

from ..graph import Change, Node, Rule


class Recipes(dict[str, Node]):
    """Values whose parameters name one another, declared with their conventions and mistakes as in a key."""

    def add(self, function: Callable[..., Any]) -> Node:
        return self.setdefault(function.__name__, Node(function.__name__, Rule(function, {})))

    def make(self, *outer: ChainMap[str, Node], **given: Node) -> ChainMap[str, Node]:
        """A new node for each recipe. Parameters may also name the `given` nodes, and the `outer` ones."""
        nodes = ChainMap(given, *outer)
        for name, recipe in self.items():
            node = given.setdefault(name, Node(name))
            scope = nodes.new_child({name: node})
            node.rule = node.rule or (recipe.rule and Rule(recipe.rule.function, scope))
            node.conventions += [Change(node, Rule(change.rule.function, scope)) for change in recipe.conventions]
            node.mistakes += [Change(node, Rule(change.rule.function, scope)) for change in recipe.mistakes]
        return nodes
