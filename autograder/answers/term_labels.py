"""Tell which column of a design a student's label means, whichever library wrote the label."""

import re
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from itertools import islice, product

from ..errors import FormulaError
from ..models.formulas.design import Column, Design, Part
from ..models.formulas.terms import python_spelling
from ..models.formulas.variables import Variable, read_variable

MAX_LABEL = 300
MAX_MEANINGS = 16

_INTERCEPTS = re.compile(r"intercept|const|constant|1|ones?|bias|b0|beta0|β0|.+,sum.*\[mean\]")
_BRACKETED = re.compile(r"(?P<head>.+)\[(?:(?P<coding>[TS])\.)?(?P<level>.*)\]")
_PREFIX = re.compile(r"^(?:(?:[A-Za-z][\w-]*?_|b|beta|coef|slope)_|X(?=\D))(?=.)")
"""As in `num__horsepower`, `b_horsepower`, and `Xhorsepower` from R's `lm(y ~ X)`."""
_JOINS = (r":", r"\*", r"_x_| x | ?× ?", r" ")


@lru_cache(4096)
def _squash(text: str) -> str:
    """Drop what varies between spellings of one name, apart from its case. In R, `cars$price` is `price`."""
    text = re.sub(r"\b(?:np|numpy)\.|\b[IQ](?=\()|[\w.]{1,40}\$(?=[\w`])", "", text).replace("**", "^")
    return re.sub(r"""[\s_()`'"=]""", "", text)


@lru_cache(4096)
def term_key(label: str) -> str:
    """The same for the usual spellings of one term, where there is no design to go by."""
    if _INTERCEPTS.fullmatch(_squash(label).casefold()):
        return "1"
    label = re.sub(
        r"\b(?:C|factor)\(([^,()]+)(?:,[^\[]*)?\)|\[(?:T\.)?|\]", r"\1", label[:MAX_LABEL], flags=re.IGNORECASE
    )
    return ":".join(sorted(_squash(label).casefold().split(":")))


def _level_spellings(level: str) -> list[str]:
    truth = {"TRUE": ["True"], "FALSE": ["False"]}.get(level, [])
    return [level, *truth, *([level + ".0"] if level.lstrip("-").isdigit() else [])]


class Labels:
    def __init__(self, design: Design) -> None:
        self.design = design
        self._meanings = {name: [column] for name, column in zip(design.names, design.columns, strict=True)}
        self.order = {variable: index for index, variable in enumerate(design.formula.variables)}
        self.aliases: list[dict[str, list[Part]]] = [defaultdict(list), defaultdict(list)]
        for variable, (_, levels) in design.values.items():
            for name in dict.fromkeys([variable.name, variable.source]):
                if len(levels) <= 2:  # the student may have coded either level as 1
                    for level in levels[::-1] or [None]:
                        self._learn(name, Part(variable, level))
                for level in levels:
                    for spelling, join in product(_level_spellings(level), ["", "."]):
                        self._learn(name + join + spelling, Part(variable, level))
        for variable, (_, levels) in design.values.items():
            for level in levels:  # `get_dummies` on one column names the dummies by level alone
                self._learn(level, Part(variable, level))

    def meanings(self, label: str) -> list[Column]:
        """The columns that the label could name, the likeliest first."""
        if label not in self._meanings:
            self._meanings[label] = self._read(label)
        return self._meanings[label]

    def _read(self, label: str) -> list[Column]:
        if len(label) > MAX_LABEL:
            return []
        whole = self._parts(label)
        if _INTERCEPTS.fullmatch(_squash(label).casefold()):
            return [(), *((part,) for part in whole)]
        if whole:
            return [(part,) for part in whole]
        for join in _JOINS:
            pieces = re.split(rf"(?:{join})(?![^\[]*\])(?![^(]*\))", label)
            if len(pieces) > 1 and all(parts := [self._parts(piece) for piece in pieces]):
                products = islice(product(*parts), MAX_MEANINGS)
                return [tuple(sorted(column, key=lambda part: self.order[part.variable])) for column in products]
        return []

    def levels_in(self, label: str) -> list[Column]:
        """The dummies whose level is a word of the label, as in `is_sedan`. That is only a guess."""
        words = re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", label[:MAX_LABEL])
        return [(part,) for word in words for part in self.aliases[1].get(word.casefold(), ()) if part.level]

    def variable(self, text: str) -> Variable | None:
        """The variable that this text names, with or without its `C(...)` or its transform."""
        with suppress(FormulaError):
            named = read_variable(python_spelling(text[:MAX_LABEL]), self.design.data.columns)
            if named in self.design.values:
                return next(variable for variable in self.design.values if variable == named)
            text = named.source
        key = _squash(text).casefold()
        return next((v for v in self.design.values if _squash(v.source).casefold() == key), None)

    def _learn(self, alias: str, part: Part) -> None:
        key = _squash(alias)
        for parts in (self.aliases[0][key], self.aliases[1][key.casefold()]):
            if part not in parts:
                parts.append(part)

    def _parts(self, piece: str) -> list[Part]:
        for text in (piece.strip(), _PREFIX.sub("", piece.strip())):
            key = _squash(text)
            if parts := self.aliases[0].get(key) or self.aliases[1].get(key.casefold()):
                return parts
        match = _BRACKETED.fullmatch(piece.strip())
        variable = match and self.variable(match["head"])
        if not (match and variable):
            return []
        levels = self.design.values[variable].levels
        level = next((level for level in levels if match["level"] in _level_spellings(level)), None)
        # Which level sum coding subtracts shows only in the whole table, so it is left open here.
        return [Part(variable, level, "" if match["coding"] == "S" else None)] if level is not None else []


labels_of = lru_cache(32)(Labels)
"""A wrong table is read again in every scenario, and most of them share their design."""
