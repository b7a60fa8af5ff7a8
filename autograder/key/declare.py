"""The decorators with which a key declares its answers.

A function's name is the student's variable, its parameters name what it depends on, and its docstring
tells a student with a wrong value what to try.
"""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from ..answers.forms import (
    ChoiceForm,
    ChoicesForm,
    ModelForm,
    NamesForm,
    NumberForm,
    RegressorForm,
    TableForm,
    WrittenForm,
)
from ..answers.grids import GridForm, VectorForm
from ..answers.made import FigureForm
from ..errors import AssignmentError
from ..models.formulas.variables import level_name
from .arrays import Interval, Labelled, Vector
from .graph import DATA, Node, Rule
from .kinds import ZERO, Choice, Choices, Kind, ModelChoice, Names, Number, RegressorChoice, Simulated, Written
from .plots import Plot
from .precision import P_SLACK
from .tables import TermTable

Decorator = Callable[[Callable[..., Any]], Node]


def given(function: Callable[..., Any]) -> Node:
    """A value that answers share and that no student hands in."""
    return Node(function.__name__, Rule.of(function))


def _answer(kind: Kind, points: float) -> Decorator:
    return lambda function: Node(function.__name__, Rule.of(function), kind, points)


def number(
    *,
    points: float = 1,
    above: float | None = None,
    below: float | None = None,
    undefined: bool = False,
    zero: float = ZERO,
    printed: int | None = 4,
    review: str | None = None,
) -> Decorator:
    """One number. An `int` from the key is a count, and has to be met exactly.

    `above` and `below` bound the possible values, ends included. `undefined` makes NaN a possible answer.
    Values no larger than `zero` all count as 0. Rounding to `printed` decimals is always enough.
    Where a right value can escape the key, `review` is what the staff are told about an unexplained one.
    """
    kind = Number(NumberForm(above, below, undefined), printed, zero)
    kind.review = review
    return _answer(kind, points)


def p_value(*, points: float = 1) -> Decorator:
    """A probability that is compared relatively however small it is."""
    return _answer(Number(NumberForm(0, 1), printed=3, zero=0, slack=P_SLACK), points)


def names(*, points: float = 1, columns: bool = False) -> Decorator:
    """A set of names or numbers, in any order. With `columns`, the public check knows them to be columns."""
    return _answer(Names(NamesForm(columns)), points)


def choice(*, options: Sequence[Any], points: float = 1) -> Decorator:
    """One of `options`: a list of words, or a string of letters such as "abcd"."""
    return _answer(Choice(ChoiceForm(tuple(map(level_name, options)))), points)


def choices(*, options: Sequence[Any], points: float = 1) -> Decorator:
    """Any number of `options`. The function returns the right ones."""
    return _answer(Choices(ChoicesForm(tuple(map(level_name, options)))), points)


def vector(*, length: int | Literal["rows"] | None = None, points: float = 1) -> Decorator:
    """Numbers in one unit and in a fixed order. The public check knows their `length`."""
    return _answer(Vector(VectorForm(length)), points)


def interval(*, points: float = 1) -> Decorator:
    """A lower and an upper limit."""
    return _answer(Interval(VectorForm(2)), points)


def table(*, rows: Sequence[Any], columns: Sequence[Any] = (), printed: int | None = 4, points: float = 1) -> Decorator:
    """A number for each of the `rows` or, with `columns`, for each pair. `printed` is as for `number`."""
    kind = Labelled(GridForm(tuple(map(str, rows)), tuple(map(str, columns))))
    kind.printed = printed
    return _answer(kind, points)


def plot(*, points: float = 1) -> Decorator:
    """A figure. The function returns the layers that it has to draw."""
    return _answer(Plot(FigureForm()), points)


def simulated(*, points: float = 1, above: float | None = None, below: float | None = None) -> Decorator:
    """The result of a simulation. The function returns `share_of(...)` or `mean_of(...)`."""
    return _answer(Simulated(NumberForm(above, below)), points)


def coefficients(*, points: float = 1) -> Decorator:
    """A Series with a coefficient for every term of the fit that is the function's first parameter."""
    return _answer(TermTable("coef", TableForm()), points)


def intervals(*, points: float = 1) -> Decorator:
    """A DataFrame with two limits for every term of the fit that is the function's first parameter."""
    return _answer(TermTable("interval", TableForm(width=2)), points)


def written(*, points: float = 1) -> Decorator:
    """Text for a person to mark. The function needs no body: its docstring is the rubric."""
    return _answer(Written(WrittenForm()), points)


def model_choice(*, response: str, min_terms: int = 1, points: float = 1) -> Node:
    """The student's own formula for `response` or a transform of it. Other functions receive its text."""
    return Node("", kind=ModelChoice(ModelForm(response, min_terms), (DATA,)), points=points)


def regressor_choice(formula: Node, *, points: float = 1) -> Node:
    """A regressor of the student's formula that has a term of its own. Other functions receive a `Variable`."""
    if not (isinstance(formula, Node) and isinstance(formula.kind, ModelChoice)):
        raise AssignmentError("`regressor_choice` takes the answer that `model_choice` declares.")
    return Node("", kind=RegressorChoice(RegressorForm(), (formula,)), points=points)
