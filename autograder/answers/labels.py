"""Pair a student's labels with the prompt's, whatever their spelling."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import pandas as pd

from ..models.formulas.variables import level_name
from .term_labels import MAX_LABEL, term_key

Synonyms = Mapping[str, Sequence[str]]

MAX_LEVELS = 200
_FILLER = re.compile(r"\b(?:the|it|is|of|answer|option|model|line|assumption|variable|regressor)\b")


@lru_cache(4096)
def plain(label: str) -> str:
    """Without case, spacing and quotes, and without the dots and hyphens that join words."""
    return re.sub(r"""[\s_'"`]|(?<=[^\W\d])[.-]""", "", label[:MAX_LABEL].casefold())


def match_labels(wanted: Sequence[str], given: Sequence[str], synonyms: Synonyms | None = None) -> list[int | None]:
    """For each wanted label, the position of the given one that means it.

    The closest spellings pair first. A looser one counts only where it can mean just one of the labels that are
    left, so `intercept` and `bias` stay apart when the prompt has both. With `synonyms`, even empty ones, labels are
    taken for prose: "The curved model" is "curved".
    """
    spellings: list[Callable[[str], str]] = [str, plain, term_key]
    if synonyms is not None:
        meant = {_gist(word): _gist(label) for label, words in synonyms.items() for word in words}
        spellings.append(lambda label: meant.get(_gist(label), _gist(label)))
    found: dict[int, int] = {}
    for spelled in spellings:
        if len(found) == min(len(wanted), len(given)):
            break
        keys = {index: spelled(label) for index, label in enumerate(wanted) if index not in found}
        taken, counts = set(found.values()), Counter(keys.values())
        free = {spelled(label): position for position, label in enumerate(given) if position not in taken}
        found |= {index: free[key] for index, key in keys.items() if key in free and counts[key] == 1}
    return [found.get(index) for index in range(len(wanted))]


@lru_cache(4096)
def _gist(label: str) -> str:
    return plain(_FILLER.sub("", label[:MAX_LABEL].casefold().replace("_", " ").rstrip(". "))) or plain(label)


def is_intercept(label: str) -> bool:
    """True for the label that a library gives it."""
    return label.casefold() in ("intercept", "(intercept)", "const")


def column_named(label: str, data: pd.DataFrame) -> str | None:
    """The column that the label names, itself or by one of its dummies: `US[T.Yes]` and `USYes` are `US`."""
    columns: list[str] = data.columns.tolist()
    if 0 in (positions := match_labels(columns, [label])):
        return columns[positions.index(0)]
    key = term_key(label)
    for column in sorted(columns, key=len, reverse=True):
        could_be_dummy = data[column].dtype.kind not in "iuf" or label.endswith("]") or "(" in label
        if could_be_dummy and key.startswith(term_key(column)):
            levels = data[column].dropna().unique()[:MAX_LEVELS]
            if any(key == term_key(column + level_name(level)) for level in levels):
                return column
    return None
