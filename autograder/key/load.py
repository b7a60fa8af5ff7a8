"""Load a key from its source."""

import difflib
import graphlib
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

import autograder as package

from ..errors import AssignmentError
from .data_files import DataFile
from .graph import KEY_FILE, Node, locate

RESERVED = ("data", "grader", "student", "total", "max", "status")
FOLLOW_THROUGH = 0.5


@dataclass(frozen=True)
class Key:
    answers: dict[str, Node]
    """Each after those that it depends on."""
    follow_through: float
    """The share earned by an answer that follows from a wrong but plausible one."""
    data_files: tuple[DataFile, ...] = ()
    raw_file: str = ""
    """The data file that students get as it is, because cleaning it is their task."""
    draw_by: str = ""
    """The column whose groups of rows stay together in a variant."""


def load_key(source: str, files: Mapping[str, bytes] = MappingProxyType({})) -> Key:
    """`files` are those that are handed out besides the main data."""
    namespace: dict[str, object] = {"__name__": "key"}
    try:
        exec(compile(source, KEY_FILE, "exec"), namespace)
    except Exception as error:
        kind = "" if isinstance(error, AssignmentError) else f"{type(error).__name__}: "
        raise AssignmentError(f"{locate(error)}: {kind}{error}{_hint(error, namespace)}") from error
    nodes = _name_nodes(namespace, source)
    _refuse_cycles(nodes, source)
    data_files = dict.fromkeys(n for node in nodes for n in node.lineage if isinstance(n, DataFile))
    for data_file in data_files:
        data_file.content = files.get(data_file.file)
    answers = list(dict.fromkeys(n for node in nodes for n in node.lineage if n.kind))
    if not answers:
        raise AssignmentError(f"{KEY_FILE} declares no answer. Put `@number()` or the like above a function.")
    for answer in answers:
        if answer not in nodes:
            raise AssignmentError(f"{KEY_FILE}: an answer has no name. Assign each to the student's variable.")
        if not isinstance(answer.points, int | float) or not 0 <= answer.points < math.inf:
            raise AssignmentError(
                f"{place_of(answer.name, source)}: the points of `{answer.name}` should be a number, 0 or more."
            )
        assert answer.kind
        answer.kind.bind(answer, answers)
    share = namespace.get("follow_through", FOLLOW_THROUGH)
    if not isinstance(share, int | float) or not 0 <= share <= 1:
        raise AssignmentError(
            f"{place_of('follow_through', source)}: `follow_through` should be a share between 0 and 1."
        )
    raw_file, draw_by = (str(namespace.get(name) or "") for name in ("raw_file", "draw_by"))
    return Key({answer.name: answer for answer in answers}, share, tuple(data_files), raw_file, draw_by)


def _hint(error: Exception, namespace: dict[str, object]) -> str:
    if isinstance(error, NameError):
        if error.name in package.__all__:
            return f". Add `from autograder import {error.name}`."
        close = difflib.get_close_matches(error.name or "", namespace, n=1)
        return f". Did you mean `{close[0]}`?" if close else ". Define or import it above this line."
    if isinstance(error, AttributeError) and type(error.obj) is Node:
        return ". The ready-made answers need `@regression` in place of `@given`."
    if isinstance(error, TypeError) and str(error).startswith(tuple(package.__all__)):  # Python names the function
        return ". Write the brackets, and name each option as the page Keys spells it: `@number(points=2)`."
    return ""


def place_of(name: str, source: str) -> str:
    """Where the key defines this name."""
    found = list(re.finditer(rf"(?m)^(?:def {re.escape(name)}\b|{re.escape(name)} *=)", source))
    line = found and source.count("\n", 0, found[-1].start()) + 1
    return f"{KEY_FILE}, line {line}" if line else KEY_FILE


def _name_nodes(namespace: dict[str, object], source: str) -> list[Node]:
    nodes: list[Node] = []
    for name, node in namespace.items():
        if isinstance(getattr(node, "__self__", None), Node):
            raise AssignmentError(f"{place_of(name, source)}: `{name}` is a method that was not called. Add `()`.")
        if isinstance(node, Node):
            if node in nodes:
                raise AssignmentError(
                    f"{place_of(name, source)}: `{name}` and `{node.name}` are one value under two names. Keep one."
                )
            if name in (RESERVED if node.kind else ["data"]):
                raise AssignmentError(f"{place_of(name, source)}: the name `{name}` is taken. Choose another.")
            node.name = name
            nodes.append(node)
    return nodes


def _refuse_cycles(nodes: list[Node], source: str) -> None:
    graph, waiting = {}, list(nodes)
    while waiting:
        if (node := waiting.pop()) not in graph:
            graph[node] = node.inputs
            waiting += graph[node]
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        circle = " → ".join(f"`{node.name}`" for node in error.args[1])
        raise AssignmentError(
            f"{place_of(error.args[1][0].name, source)}: these depend on one another in a circle: {circle}. "
            "Take one of those parameters out."
        ) from error
