"""A key as a graph of named values, and its evaluation under changes.

One mechanism serves everything that the marker asks. The expected value is a node evaluated with the
student's decisions in place. Follow-through replaces an earlier node by the student's answer. A
convention or a mistake replaces a node's rule by another one.
"""

import inspect
import re
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, product
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from ..errors import AssignmentError, AutograderError
from ..models.model import Model
from .precision import Precision, read_tolerance
from .ready_made.stock_mistakes import STOCK_MISTAKES

if TYPE_CHECKING:
    from .kinds.base import Kind
    from .kinds.function import Signature

Function = TypeVar("Function", bound=Callable[..., Any])
KEY_FILE = "key.py"
MAX_ALTERNATIVES = 64
MAX_SHARED_ROWS = 5_000
"""With more, the mistaken fits are too large to keep for a whole class."""

_CHANGEABLE = (pd.DataFrame, pd.Series, np.ndarray, set, Model)
_FORMULA = re.compile(r"\$\$(.+?)\$\$", re.DOTALL)


class AnyOf(tuple[Any, ...]):
    """Several values, each of which counts."""

    def __new__(cls, *values: Any) -> "AnyOf":
        return super().__new__(cls, values)


class NotApplicable(Exception):
    """A convention or mistake returned None: it cannot arise with these inputs."""


class KeyFault(AssignmentError):
    """A function of the key failed."""


def _line_being_run() -> int | None:
    """The line of the key that is running now, if one is."""
    frames = traceback.walk_stack(inspect.currentframe())
    return next((line for frame, line in frames if frame.f_code.co_filename == KEY_FILE), None)


@dataclass(frozen=True, eq=False)
class Rule:
    """A function and its inputs: a list of nodes, or a namespace in which its parameters name them."""

    function: Callable[..., Any]
    scope: Mapping[str, Any] | Sequence["Node"]
    doc: str | None = None
    """In place of the function's docstring."""
    label: str = ""
    """In place of the function's name, for a rule that the key declares in one line."""
    line: int | None = field(default_factory=_line_being_run)

    @classmethod
    def of(cls, function: Callable[..., Any]) -> "Rule":
        return cls(function, function.__globals__)

    @property
    def name(self) -> str:
        return self.label or self.function.__name__

    @property
    def ready_made(self) -> bool:
        return not self.label and self.function.__module__.startswith("autograder.")

    @property
    def words(self) -> str:
        return " ".join(_FORMULA.sub("", self.doc or self.function.__doc__ or "").split())

    @property
    def formula(self) -> str:
        """The LaTeX that the docstring has between `$$` and `$$`."""
        found = _FORMULA.search(self.doc or self.function.__doc__ or "")
        return " ".join(found[1].split()) if found else ""

    @property
    def place(self) -> str:
        """Where the key defines it or, if it is ready-made, asks for it."""
        code = getattr(inspect.unwrap(self.function), "__code__", None)
        line = code.co_firstlineno if code and code.co_filename == KEY_FILE else self.line
        return f"{KEY_FILE}, line {line}" if line else KEY_FILE

    @cached_property
    def inputs(self) -> tuple["Node", ...]:
        if isinstance(self.scope, Sequence):
            return tuple(self.scope)
        return tuple(self._resolve(name, self.scope) for name in inspect.signature(self.function).parameters)

    def _resolve(self, name: str, scope: Mapping[str, Any]) -> "Node":
        node = DATA if name == "data" else scope.get(name)
        if not isinstance(node, Node):
            raise AssignmentError(
                f"{self.place}: `{self.name}` takes `{name}`, "
                "which is neither `data` nor an answer or a given of this key."
            )
        return node


@dataclass(eq=False, repr=False)
class Node:
    """A named value. With a `kind` it is an answer; with a kind and no rule, the student's own decision."""

    name: str
    rule: Rule | None = None
    kind: "Kind | None" = None
    points: float = 0
    conventions: list["Change"] = field(default_factory=list)
    mistakes: list["Change"] = field(default_factory=list)
    signature: "Signature | None" = None
    """Set if the student hands in a function that returns the value."""
    whole: "Node | None" = None
    """The table that this is one row of, whose mistakes count as its own."""
    advice: "Node | None" = None
    """Computes the advice, where that depends on the kind of model. An empty text leaves the rule's docstring."""
    known: "Known" = field(default_factory=dict)
    """Cached values of a node that does not depend on the data. All variants share them."""

    def advise(self, text: str) -> "Node":
        """Replace what a ready-made answer tells a student with a wrong value."""
        self.rule = self.rule and replace(self.rule, doc=text)
        self.advice = None
        return self

    def within(self, tolerance: float | str) -> "Node":
        """Accept values this close to the key's: a distance, or a percentage such as "2%"."""
        if not self.kind:
            raise AssignmentError(f"`{self.name}` is no answer, so it has no tolerance.")
        self.kind.tolerance = read_tolerance(tolerance)
        return self

    def also(self, function: Function) -> Function:
        """Declare another value that is just as right. A parameter with this node's name is its usual value."""
        self.conventions.append(Change(self, Rule.of(function)))
        return function

    def mistake(self, function: Function) -> Function:
        """Declare a usual mistake: the function computes the wrong value, and its docstring is the hint."""
        if not function.__doc__:
            raise AssignmentError(f"The mistake `{function.__name__}` needs a docstring: the student's hint.")
        if function.__name__ == self.name:
            raise AssignmentError(f"A mistake of `{self.name}` needs a name of its own.")
        self.mistakes.append(Change(self, Rule.of(function)))
        return function

    def wrong(self, name: str, value: Any, hint: str) -> "Node":
        """Declare a mistake in one line. `value` is the wrong value, or a `lambda` whose parameters name nodes."""
        function = value if inspect.isfunction(value) else lambda: value
        self.mistakes.append(Change(self, Rule(function, function.__globals__, hint, name)))
        return self

    def usual_mistakes(self, *names: str, **hints: str) -> "Node":
        """Declare stock mistakes, such as "sign". One that is passed as a keyword gets that text as its hint."""
        for name, hint in (dict.fromkeys(names, "") | hints).items():
            if not (stock := STOCK_MISTAKES.get(name)):
                raise AssignmentError(f"There is no stock mistake `{name}`. There are {', '.join(STOCK_MISTAKES)}.")
            self.mistakes.append(Change(self, Rule(stock.apply, [self], hint or stock.hint, stock.name)))
        return self

    @property
    def is_decision(self) -> bool:
        return bool(self.kind and self.kind.decision)

    @property
    def is_written(self) -> bool:
        return bool(self.kind and self.kind.by_person)

    @property
    def usual_precision(self) -> Precision:
        return self.kind.precision if self.kind else Precision()

    @property
    def inputs(self) -> list["Node"]:
        rules = [self.rule, *(change.rule for change in self.conventions + self.mistakes)]
        needed = [node for rule in rules if rule for node in rule.inputs if node is not self or rule is self.rule]
        return list(dict.fromkeys([*needed, *(self.kind.inputs if self.kind else ())]))

    @cached_property
    def lineage(self) -> dict["Node", None]:
        """Everything that this node depends on, earliest first, and then itself."""
        return dict.fromkeys([*(node for parent in self.inputs for node in parent.lineage), self])

    @cached_property
    def declared_mistakes(self) -> set["Change"]:
        """Its own mistakes, and those of every node that it depends on."""
        return {mistake for node in self.lineage for mistake in node.mistakes}

    def __repr__(self) -> str:
        return f"<{self.name}>"


def constant(name: str, value: Any) -> Node:
    """A node for an option of a ready-made answer, which the key may also compute in a given."""
    return value if isinstance(value, Node) else Node(name, Rule(lambda: value, ()))


@dataclass(frozen=True, eq=False)
class Change:
    """Compute a node by another rule."""

    node: Node
    rule: Rule
    lasting: bool = True
    """True if the key declares this change. Its results can then be cached for the class."""

    @classmethod
    def to(cls, node: Node, value: Any) -> "Change":
        return cls(node, Rule(lambda: value, (), line=None), lasting=False)


Scenario = tuple[Change, ...]
"""Changes in force. Several on one node apply in order."""

Known = dict[tuple[Node, Scenario], Any]

DATA = Node("data")


class Evaluator:
    """Evaluates nodes on one dataset, each at most once in each scenario."""

    def __init__(self, data: pd.DataFrame, shared: Known | None = None) -> None:
        self.data = data
        self.own: Known = {}
        self.shared = self.own if shared is None else shared
        """Cached values that depend on no student's answer. The whole class shares them."""
        self.changes: dict[Any, Change] = {}
        """Changes made while marking, such as a recoding. Reusing one finds its cached values."""

    def value(self, node: Node, scenario: Scenario) -> Any:
        return self.values(node, scenario)[0]

    def values(self, node: Node, scenario: Scenario) -> AnyOf:
        scenario = tuple(change for change in dict.fromkeys(scenario) if change.node in node.lineage)
        if node is DATA and not scenario:
            return AnyOf(self.data)
        lasts = all(change.lasting for change in scenario) and (not scenario or len(self.data) <= MAX_SHARED_ROWS)
        known = self.own if not lasts else self.shared if DATA in node.lineage else node.known
        if (node, scenario) not in known:
            try:
                known[node, scenario] = self._apply(node, scenario)
            except (NotApplicable, KeyFault) as error:
                known[node, scenario] = error
        result = known[node, scenario]
        if isinstance(result, Exception):
            raise result.with_traceback(None)
        return result

    def advice(self, node: Node, scenario: Scenario) -> Rule:
        """A rule whose `words` and `formula` tell a student with a wrong value what to try."""
        with suppress(NotApplicable, KeyFault):
            if node.rule and node.advice and (text := self.value(node.advice, scenario)):
                return replace(node.rule, doc=text)
        return node.rule or Rule(lambda: None, ())

    def _apply(self, node: Node, scenario: Scenario) -> Any:
        change = next((change for change in reversed(scenario) if change.node is node), None)
        rule = change.rule if change else node.rule
        if rule is None:
            raise NotApplicable
        rest = tuple(other for other in scenario if other is not change)
        # Try each alternative value of a given. An answer has just one, the student's or the key's first.
        options = [[self.value(p, rest)] if p.kind else self.values(p, rest) for p in rule.inputs]
        results = [_call(rule, arguments) for arguments in islice(product(*options), MAX_ALTERNATIVES)]
        values = [v for found in results if found is not None for v in (found if isinstance(found, AnyOf) else [found])]
        if not values:
            fault = f"{rule.place}: `{rule.name}` returns nothing. End it with `return` and the right value."
            raise NotApplicable if change else KeyFault(fault)
        return AnyOf(*values)


def _call(rule: Rule, arguments: tuple[Any, ...]) -> Any:
    if not rule.ready_made:
        arguments = tuple(map(_copied, arguments))
    try:
        with np.errstate(all="ignore"):
            return rule.function(*arguments)
    except Exception as error:
        if rule.ready_made and isinstance(error, AutograderError):  # the rule's name would mean nothing to the author
            raise KeyFault(f"{rule.place}: {error}") from error
        place = rule.place if locate(error) == KEY_FILE else locate(error)
        raise KeyFault(f"{place}: `{rule.name}` raised {type(error).__name__}: {error}") from error


def _copied(value: Any) -> Any:
    """A key may change its arguments in place, and no other answer or student must see that."""
    if type(value) in (list, tuple):
        return type(value)(map(_copied, value))
    if type(value) is dict:
        return {name: _copied(item) for name, item in value.items()}
    return copy(value) if isinstance(value, _CHANGEABLE) else value


def locate(error: BaseException) -> str:
    """The last line of the key that the error passed through."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == KEY_FILE]
    if isinstance(error, SyntaxError) and error.filename == KEY_FILE:
        lines.append(error.lineno)
    return f"{KEY_FILE}, line {lines[-1]}" if lines else KEY_FILE
