"""One option of several, or any number of them."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import structs

from ...answers.capture import capture
from ...answers.forms import ChoiceForm, ChoicesForm
from ...answers.forms.names import member
from ...errors import AssignmentError, Malformed
from ...models.formulas.variables import level_name
from ..graph import Change, Node, Rule
from ..precision import Match, Precision
from ..synonyms import synonyms_of
from .base import Kind

Options = Sequence[Any] | Mapping[Any, Sequence[str]]


def choice(right: Any = None, /, *, options: Options, points: float = 1, advice: str = "", **hints: str) -> Any:
    """One of `options`: letters such as "abcd", a list of words, or a dict from each word to its synonyms.

    Given the `right` one, it is the answer. Otherwise it decorates a function that returns the right one.
    `a="..."` is the hint for option a. `some_name="a: ..."` also gives that mistake a name.
    """
    return _declare(Choice(ChoiceForm(*_spellings(options))), right, points, advice, hints)


def choices(right: Any = None, /, *, options: Options, points: float = 1, advice: str = "", **hints: str) -> Any:
    """Any number of `options`, declared as for `choice`. An option's hint is for those who judge it wrongly."""
    return _declare(Choices(ChoicesForm(*_spellings(options))), right, points, advice, hints)


def _spellings(options: Options) -> tuple[tuple[str, ...], dict[str, list[str]]]:
    own = options.items() if isinstance(options, Mapping) else ()
    synonyms = {level_name(option): [words] if isinstance(words, str) else list(words) for option, words in own}
    return tuple(map(level_name, options)), synonyms


def _declare(kind: "Choice | Choices", right: Any, points: float, advice: str, hints: Mapping[str, str]) -> Any:
    def declared(rule: Rule) -> Node:
        node = Node(rule.name, rule, kind, points)
        node.mistakes += [_hinted(node, kind, keyword, hint) for keyword, hint in hints.items()]
        return node

    if right is None:
        return lambda function: declared(Rule(function, function.__globals__, advice))
    try:
        kind.as_answer(right, None)
    except Malformed as error:
        raise AssignmentError(f"The right answer {error}") from error
    return declared(Rule(lambda: right, (), advice))


def _hinted(node: Node, kind: "Choice | Choices", keyword: str, hint: str) -> Change:
    named = keyword not in kind.form.options
    option, _, text = str(hint).partition(": ") if named else (keyword, "", hint)
    if option not in kind.form.options or not (isinstance(hint, str) and text):
        first = kind.form.options[0]
        raise AssignmentError(
            f"`{keyword}=` is no setting of a choice, and no hint. "
            f'Start a hint with its option: `{keyword}="{first}: ..."`.'
        )

    def mistaken(right: Any) -> Any:
        return kind.misjudged(right, option)

    mistaken.__name__ = keyword if named else f"option_{keyword}"
    return Change(node, Rule(mistaken, [node], text))


class _Options(Kind):
    guessable = discrete = True

    def __init__(self, form: ChoiceForm | ChoicesForm) -> None:
        usual = synonyms_of(form.options)
        synonyms = {name: [*usual.get(name, ()), *form.synonyms.get(name, ())] for name in [*usual, *form.synonyms]}
        super().__init__(structs.replace(form, synonyms=synonyms))


class Choice(_Options):
    form: ChoiceForm

    def compare(self, value: str, expected: Any, precision: Precision) -> Match:
        return Match.EXACT if value == self.as_answer(expected, None) else Match.NONE

    def adopt(self, value: str, like: Any = None) -> Any:
        if isinstance(capture(like), bool):
            return value == self.form.read(True, None)
        return value if isinstance(like, str) else member(value)

    def as_answer(self, expected: Any, precision: Precision | None) -> Any:
        return self.form.read(capture(expected), None)

    def misjudged(self, expected: Any, option: str) -> str | None:
        return None if option == self.as_answer(expected, None) else option


class Choices(_Options):
    """Each right option adds a share and each wrong one takes a share away, so ticking all earns nothing."""

    form: ChoicesForm
    partial = True

    def options(self, expected: Any) -> frozenset[str]:
        return self.form.read(capture(expected if isinstance(expected, str) else list(expected)), None)

    def compare(self, value: frozenset[str], expected: Any, precision: Precision) -> Match:
        return Match.EXACT if value == self.options(expected) else Match.NONE

    def share(self, value: frozenset[str], expected: Any, precision: Precision) -> float:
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
        faults += [f"lacks {absent} right option{'s' * (absent != 1)}"] * bool(absent)
        return f"{' and '.join(faults)} (costs {1 - self.share(value, expected, precision):.0%} of the points)."

    def as_answer(self, expected: Any, precision: Precision | None) -> Any:
        return sorted(self.options(expected))

    def misjudged(self, expected: Any, option: str) -> frozenset[str]:
        return self.options(expected) ^ {option}
