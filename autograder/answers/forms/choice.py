"""One option of several, or any number of them."""

import re
from collections.abc import Sequence

from ...errors import Malformed
from ...models.formulas.variables import level_name
from ..scalars import unwrap
from ..values import Value, describe
from .base import Context, Form
from .names import member, members


class ChoiceForm(Form):
    options: Sequence[str] = ()

    def read(self, value: Value, context: Context) -> str:
        return self.option(value)

    def option(self, value: Value) -> str:
        value = unwrap(value)
        text = _option(value)
        synonyms: list[set[str | float]] = [{"true", "yes", "y"}, {"false", "no", "n"}]
        for accepted in [{text}, *(words for words in synonyms if text in words)]:
            for option in self.options:
                if _option(option) in accepted:
                    return option
        options = ", ".join(f'"{option}"' for option in self.options)
        raise Malformed(f"should be one of {options}, but it is {describe(value)}.")


class ChoicesForm(Form):
    options: Sequence[str] = ()

    def read(self, value: Value, context: Context | None) -> frozenset[str]:
        one = ChoiceForm(self.options)
        if isinstance(value, str):  # "a, c", "a and c" or "ac"
            letters = all(len(option) == 1 for option in self.options)
            known = _option(value) in map(_option, self.options)
            words = re.findall(r"\w" if letters else r"[^,;\s][^,;]*", re.sub(r"\band\b", ",", value))
            value = [value] if known else [] if value.strip().casefold() == "none" else words
        try:
            return frozenset(map(one.option, members(value)))
        except Malformed as error:
            raise Malformed(f"should be a list, and each of its items {error}") from error


def _option(value: Value) -> str | float:
    """Both "(b)" and "b." are the option "b"."""
    return member(re.sub(r"^\(?(\w+)[).]$", r"\1", level_name(value).strip()))
