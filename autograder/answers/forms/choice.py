"""One option of several, or any number of them."""

import re
from collections.abc import Sequence

from msgspec import field

from ...errors import Malformed
from ...models.formulas.design import MAX_COLUMNS
from ...models.formulas.variables import level_name
from ..labels import Synonyms, column_named, is_intercept, match_labels
from ..near_names import is_misspelling, near_name
from ..scalars import unwrap
from ..values import Value, describe
from .base import Context, Form
from .names import member, members

_EXPLAINED = re.compile(r"\(?(.{1,40}?)(?:[).:,]| -| because) +(?!(?:or|and)\b)(\w+ .+)", re.DOTALL)
"""An option with its reason, or with its text from the prompt: "b) one dummy for each level"."""


class _Options(Form):
    options: Sequence[str] = ()
    synonyms: Synonyms = field(default_factory=dict)

    def find(self, value: Value, context: Context | None = None) -> str | None:
        """The option that the value names. A dummy, such as `smoker[T.yes]`, names its column."""
        if not isinstance(value, str | int | float):
            return None
        text = re.sub(r"^\(?(\w+)[).]$", r"\1", level_name(value).strip())
        same = [option for option in self.options if member(option) == member(text)]
        if len(same) == 1:
            return same[0]
        positions = match_labels(self.options, [text], self.synonyms)
        if 0 in positions:
            return self.options[positions.index(0)]
        column = column_named(text, context.data) if context else None
        if column:
            return column if column in self.options else None
        meant = [option for option in self.options if is_misspelling(text, option)]
        return meant[0] if len(meant) == 1 else None

    def _advice(self, value: Value) -> str:
        near = isinstance(value, str) and near_name(value, self.options)
        return f' Did you mean "{near}"?' if near else ""

    @property
    def _listed(self) -> str:
        return ", ".join(f'"{option}"' for option in self.options)


class ChoiceForm(_Options):
    def read(self, value: Value, context: Context | None) -> str:
        value = unwrap(value)
        option = self.find(value, context)
        if option is None and isinstance(value, str) and (explained := _EXPLAINED.fullmatch(value.strip())):
            # In "a, b or c" the rest is no reason. The article "a" is no option, though.
            rest = [word for word in re.findall(r"\w+", explained[2])[:50] if word != "a"]
            option = self.find(explained[1]) if len(rest) > 1 and not any(map(self.find, rest[:3])) else None
        if option is None:
            raise Malformed(f"should be one of {self._listed}, but it is {describe(value)}.{self._advice(value)}")
        return option


class ChoicesForm(_Options):
    def read(self, value: Value, context: Context | None) -> frozenset[str]:
        if isinstance(value, str):  # "a, c", "a and c" or "ac"
            letters = all(len(option) == 1 for option in self.options)
            words = re.findall(r"\w" if letters else r"[^,;\s][^,;]*", re.sub(r"\band\b", ",", value))
            value = [value] if self.find(value) else [] if value.strip().casefold() == "none" else words
        if len(items := members(value)) > MAX_COLUMNS:
            raise Malformed(f"should be a list of options, but it is {describe(value)}.")
        found = [self.find(item, context) for item in items]
        for item, option in zip(items, found, strict=True):
            if option is None and not _another_term(item, context):
                raise Malformed(f"holds {describe(item)}, which is none of {self._listed}.{self._advice(item)}")
        return frozenset(option for option in found if option is not None)


def _another_term(item: Value, context: Context | None) -> bool:
    """A list taken from a fit also holds the intercept, and dummies that the question does not ask about."""
    if not (isinstance(item, str) and context):
        return False
    return is_intercept(item) or len(column_named(item, context.data) or item) < len(item.strip())
