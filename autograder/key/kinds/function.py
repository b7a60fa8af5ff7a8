"""Answers that are functions. Each case is marked like any other answer, with its arguments in place."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from ...answers.calls import pack
from ...answers.capture import capture
from ...answers.forms import FunctionForm
from ...answers.scalars import numbers_in
from ...errors import AssignmentError
from ..graph import Change, Evaluator, KeyFault, Node, Rule, locate

LIBRARY_FITS = (
    "numpy.polyfit",
    "numpy.linalg.lstsq",
    "scipy.linalg.lstsq",
    "scipy.stats.linregress",
    "scipy.optimize.curve_fit",
    "sklearn.LinearRegression",
    "statsmodels.OLS",
    "statsmodels.WLS",
    "statsmodels.GLS",
    "statsmodels.GLM",
)
QUICK = 0.1
"""The share of a cell's time that a call gets, unless it is a simulation."""


class Case(SimpleNamespace):
    """One set of arguments. Feedback names a failed case by its `about`, as in "with one regressor"."""

    def __init__(self, about: str, **arguments: Any) -> None:
        super().__init__(about=about, **arguments)


class Cases(Node):
    """A given that is each of its cases in turn."""

    def __init__(self, generate: Callable[[np.random.Generator], Iterable[Case]]) -> None:
        super().__init__(generate.__name__)
        self.generate = generate
        self.drawn: dict[int, list[tuple[Case, Change]]] = {}

    def draw(self, seed: int) -> list[tuple[Case, Change]]:
        """Each case, with the change that puts it in place."""
        if seed not in self.drawn:
            try:
                found = list(self.generate(np.random.default_rng([seed, *self.name.encode()])))
            except Exception as error:
                raise AssignmentError(
                    f"{locate(error)}: `{self.name}` raised {type(error).__name__}: {error}"
                ) from error
            if not found or not all(isinstance(case, Case) for case in found):
                raise AssignmentError(
                    f"{Rule.of(self.generate).place}: `{self.name}` should yield one `Case(...)` after another."
                )
            self.drawn[seed] = [(case, replace(Change.to(self, case), lasting=True)) for case in found]
        return self.drawn[seed]


@dataclass(frozen=True)
class Signature:
    """What makes an answer a function."""

    parameters: tuple[str, ...]
    forbidden: tuple[str, ...]

    def cases(self, node: Node) -> Cases:
        found = [parent for parent in node.lineage if isinstance(parent, Cases)]
        if len(found) != 1 or any(parent.kind and not parent.signature for parent in node.lineage):
            raise AssignmentError(
                f"{node.rule and node.rule.place}: the function `{node.name}` should depend on one `@cases`, "
                "and on no answer that is not a function."
            )
        return found[0]

    def arguments(self, node: Node, case: Case) -> list[Any]:
        try:
            return [pack(getattr(case, name)) for name in self.parameters]
        except (AttributeError, TypeError) as error:
            cause = f"it has no `{error.name}`" if isinstance(error, AttributeError) else error
            raise AssignmentError(
                f'{node.rule and node.rule.place}: `{node.name}` cannot be called "{case.about}": {cause}.'
            ) from error

    def public_form(self, node: Node, evaluator: Evaluator, seed: int) -> FunctionForm:
        """Examples are drawn with seeds of their own, so that students' files give no hidden case away.

        On Gradescope the same check looks at the hidden cases. So it asks only for what holds in both.
        """
        assert node.kind
        source = self.cases(node)
        (example, first), (other, second) = (source.draw(2**32 + number)[0] for number in (0, 1))
        hidden = [change for _, change in source.draw(seed)]
        result, hidden_result = (node.kind.public_form(node, evaluator, (case,)) for case in (first, hidden[0]))
        varies = _varies(node, evaluator, [first, second]) and _varies(node, evaluator, hidden)
        return FunctionForm(
            self.parameters,
            result if result == hidden_result else node.kind.form,
            self.arguments(node, example),
            self.forbidden,
            self.arguments(node, other) if varies else (),
        )

    def time_share(self, node: Node) -> float:
        return 1 if node.kind and node.kind.slow else QUICK


def _varies(node: Node, evaluator: Evaluator, changes: Sequence[Change]) -> bool:
    """True if the key's numbers clearly differ between these cases."""
    sums = []
    with suppress(KeyFault):
        for change in changes if node.kind and node.kind.rounds else ():
            sums.append(np.nansum(np.abs(list(numbers_in(capture(evaluator.value(node, (change,))))))))
            if not np.isclose(sums[0], sums[-1], rtol=0.01):
                return True
    return False


def cases(generate: Callable[[np.random.Generator], Iterable[Case]]) -> Cases:
    """The hidden arguments of functions. `generate` takes a random generator and yields each `Case`."""
    return Cases(generate)


def function(*parameters: str, forbid: Sequence[str] = ()) -> Callable[[Node], Node]:
    """Ask for a function that returns this answer. It is passed these attributes of each case, in this order."""

    def declare(node: Node) -> Node:
        if not (isinstance(node, Node) and node.kind) or node.kind.decision or node.kind.by_person:
            raise AssignmentError("`@function(...)` goes above the kind of its result, such as `@number()`.")
        node.signature = Signature(parameters, tuple(forbid))
        return node

    if not all(isinstance(name, str) for name in parameters) or isinstance(forbid, str):
        raise AssignmentError('`@function` takes its parameters\' names and a list to forbid: `@function("x", "y")`.')
    return declare
