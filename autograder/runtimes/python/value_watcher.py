"""Record what a watched cell prints, shows, draws or keeps, in case an answer that it did not assign is among that."""

import ast
from contextlib import suppress
from typing import Any

from matplotlib._pylab_helpers import Gcf

from ...answers.capture import capture
from ...answers.capture_figures import figure_of, picture
from ...answers.values import Figure
from ..seen_values import SeenValues

HOOK = "__seen__"
"""The name under which the student's code finds `ValueWatcher.see`."""
MAX_SHOWN = 1_000
"""A loop may print without end."""


class ValueWatcher(SeenValues):
    shown = 0

    def see(self, value: Any, code: str) -> Any:
        self.shown += 1
        with suppress(Exception):
            if self.place and self.shown <= MAX_SHOWN and value is not None and not figure_of(value):
                self.keep(capture(value), code)
        return value

    def see_figures(self) -> None:
        for manager in Gcf.get_all_fig_managers() if self.place else ():
            with suppress(Exception):
                if isinstance(drawn := capture(manager.canvas.figure), Figure):
                    self.keep(Figure(drawn.panels, picture(manager.canvas.figure)), "")


def watching(statement: ast.stmt) -> ast.stmt:
    """The statement, changed to pass to the hook its result, what it prints, and its outermost call's arguments."""
    match statement:
        case ast.Expr(ast.Compare(ast.Name(), [ast.Eq()], [meant])):  # `==` for `=`
            statement.value = meant
    outermost = statement.value if isinstance(statement, ast.Expr | ast.Assign) else None
    named = isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name)  # seen under its name
    shown = [outermost] if outermost and not named else []
    for node in ast.walk(statement):
        match node:
            case ast.FormattedValue(value):
                shown.append(value)
            case ast.Call(function, args) if node is outermost or getattr(function, "id", "") in ("print", "display"):
                shown += [one for one in args if not isinstance(one, ast.Starred)]
    return ast.fix_missing_locations(_Hooks({node: ast.unparse(node) for node in shown}).visit(statement))


class _Hooks(ast.NodeTransformer):
    def __init__(self, codes: dict[ast.AST, str]) -> None:
        self.codes = codes

    def visit(self, node: ast.AST) -> Any:
        self.generic_visit(node)
        if not isinstance(node, ast.expr) or node not in self.codes:
            return node
        return ast.copy_location(ast.Call(ast.Name(HOOK, ast.Load()), [node, ast.Constant(self.codes[node])], []), node)
