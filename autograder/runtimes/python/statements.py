"""Cut a cell into its top-level statements, so that an error costs only one of them."""

import ast
import linecache
import re
from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

from .scripts import statement_spans

FILE_PREFIX = "<ipython-input-"
_numbers = count(1)
_ASSIGNED = re.compile(r"\s*(?:def +(\w+)|([\w, ]+?) *=(?!=))")


class Statement(NamedTuple):
    source: str
    parsed: ast.stmt | Exception
    """Or why it is not Python."""
    file: str = ""

    @property
    def sets(self) -> set[str]:
        if isinstance(self.parsed, Exception):
            start = _ASSIGNED.match(self.source[:1000])
            return set(re.findall(r"\w+", start[1] or start[2])) if start else set()
        found = set()
        for node in _top_level(self.parsed):
            match node:
                case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                    found.add(name)
                case ast.alias(name, alias):
                    found.add(alias or name.partition(".")[0])
        return found

    @property
    def uses(self) -> set[str]:
        nodes = () if isinstance(self.parsed, Exception) else ast.walk(self.parsed)
        return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}


def statements_of(source: str, from_ipython: Callable[[str], str]) -> Iterator[Statement]:
    """`from_ipython` turns magics and `!command` into Python."""
    try:
        yield from _parsed(source, from_ipython)
    except Exception:  # besides SyntaxError, the parser can run out of stack or meet a null byte
        lines = source.split("\n")
        for start, end in statement_spans(lines):
            piece = "\n".join(lines[start:end])
            try:
                yield from _parsed(piece, from_ipython)
            except Exception as error:
                yield Statement(piece.strip(), error)


def _parsed(source: str, from_ipython: Callable[[str], str]) -> list[Statement]:
    file = f"{FILE_PREFIX}{next(_numbers)}>"
    try:  # IPython's search for its own syntax is slow, and plain Python has none, but for a lone word such as `pwd`
        tree = ast.parse(source, file) if re.search(r"[\n(=]", source.strip()) else None
    except SyntaxError:
        tree = None
    if tree is None:
        tree = ast.parse(source := from_ipython(source), file)
    lines = re.split(r"\r\n?|\n", source)
    linecache.cache[file] = len(source), None, [line + "\n" for line in lines], file
    return [
        Statement("\n".join(lines[node.lineno - 1 : node.end_lineno]), part, file)
        for node in tree.body
        for part in _parts(node)
    ]


def _parts(node: ast.stmt) -> list[ast.stmt]:
    """`import a, b` is two statements."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    return [node]


def _top_level(statement: ast.stmt) -> list[ast.AST]:
    """Its nodes, but for those in a scope of their own."""
    nodes: list[ast.AST] = [statement]
    for node in nodes:
        if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda | ast.comprehension):
            nodes += ast.iter_child_nodes(node)
    return nodes
