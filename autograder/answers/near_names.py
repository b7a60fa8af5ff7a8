"""Find what a student may have meant by a name that is not quite the one asked for."""

import difflib
import re
from collections.abc import Iterable

MIN_ABBREVIATION = 4
MIN_MISSPELT = 6
"""Shorter words that differ in one letter are often two words."""


def near_name(name: str, candidates: Iterable[str]) -> str | None:
    """The candidate that differs from the name only by case, underscores, a slip of the fingers or shortened words."""
    spelled = {_letters(candidate): candidate for candidate in candidates}
    close = difflib.get_close_matches(_letters(name), spelled, n=1, cutoff=0.8)
    return spelled[close[0]] if close else next((one for one in spelled.values() if _abbreviates(one, name)), None)


def is_misspelling(text: str, word: str) -> bool:
    """One letter is wrong, missing, extra or swapped. The first never is, since "asymmetric" is not "symmetric".

    Nor is a digit or a lone letter, as in "model b".
    """
    text, word = (one.strip().casefold() for one in (text, word))
    if (
        len(word) < MIN_MISSPELT
        or text[:1] != word[0]
        or re.search(r"[^a-z _-]|(?<![a-z])[a-z](?![a-z])", f"{text} {word}")
    ):
        return False
    same = next((i for i, pair in enumerate(zip(text, word, strict=False)) if pair[0] != pair[1]), len(text))
    text, word = text[min(same, len(word)) :], word[same:]
    return word in (text[1:], text[:2][::-1] + text[2:]) or word[1:] in (text, text[1:])


def _abbreviates(short: str, name: str) -> bool:
    """As `f_stat` does `f_statistic`: word for word."""
    starts, words = (re.split(r"[_.]", one[:100].casefold()) for one in (short, name))
    enough = len(starts) == len(words) and len(_letters(short)) >= MIN_ABBREVIATION
    return enough and all(starts) and all(map(str.startswith, words, starts))


def _letters(name: str) -> str:
    return name[:100].casefold().replace("_", "").replace(".", "")
