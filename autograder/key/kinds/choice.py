"""One option of several, or any number of them."""

from collections.abc import Sequence
from typing import Any

from ...answers.capture import capture
from ...answers.forms import ChoiceForm, ChoicesForm
from ...answers.forms.names import member
from ...models.formulas.variables import level_name
from ..precision import Match, Precision
from .base import Decorator, Kind, answer


def choice(*, options: Sequence[Any], points: float = 1) -> Decorator:
    """One of `options`: a list of words, or a string of letters such as "abcd"."""
    return answer(Choice(ChoiceForm(tuple(map(level_name, options)))), points)


def choices(*, options: Sequence[Any], points: float = 1) -> Decorator:
    """Any number of `options`. The function returns the right ones."""
    return answer(Choices(ChoicesForm(tuple(map(level_name, options)))), points)


class Choice(Kind):
    form: ChoiceForm
    guessable = discrete = True

    def compare(self, value: str, expected: Any, precision: Precision) -> Match:
        return Match.EXACT if value == self.form.option(capture(expected)) else Match.NONE

    def adopt(self, value: str, like: Any = None) -> Any:
        if isinstance(capture(like), bool):
            return value == self.form.option(True)
        return value if isinstance(like, str) else member(value)

    def as_answer(self, expected: Any, precision: Precision | None) -> Any:
        return self.form.option(capture(expected))


class Choices(Kind):
    """Each right option adds a share and each wrong one takes a share away, so ticking all earns nothing."""

    form: ChoicesForm
    partial = guessable = discrete = True

    def options(self, expected: Any) -> frozenset[str]:
        return self.form.read(capture(expected if isinstance(expected, str) else list(expected)), None)

    def compare(self, value: frozenset[str], expected: Any, precision: Precision) -> Match:
        return Match.EXACT if value == self.options(expected) else Match.NONE

    def share(self, value: frozenset[str], expected: Any) -> float:
        right = self.options(expected)
        found = len(value & right) / len(right) if right else 1
        return max(found - len(value - right) / max(len(self.form.options) - len(right), 1), 0)

    def shows(self, value: frozenset[str], expected: Any, mistaken: Any) -> bool:
        right = self.options(expected)
        return frozenset() < self.options(mistaken) ^ right <= value ^ right

    def adopt(self, value: frozenset[str], like: Any = None) -> Any:
        return set(value)

    def explain(self, value: frozenset[str], expected: Any, precision: Precision) -> str:
        extra, absent = len(value - self.options(expected)), len(self.options(expected) - value)
        faults = [f"has {extra} wrong option{'s' * (extra != 1)}"] * bool(extra)
        return " and ".join(faults + [f"lacks {absent} right option{'s' * (absent != 1)}"] * bool(absent)) + "."

    def as_answer(self, expected: Any, precision: Precision | None) -> Any:
        return sorted(self.options(expected))
