"""Which answers to one question are alike, and which words two of them share."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

ALIKE = 0.5
"""The cosine of two answers' weighted words and pairs of words, with all numbers taken for one word."""
COPIED_WORDS, COPIED_SHARE, SHORTEST_RUN = 12, 0.7, 3
"""Text is almost word for word if runs of three words or more make up 12 words, and 70% of the shorter answer."""
_MOST_WORDS = 400
"""Of an answer, for comparing it word by word."""
_WORD = re.compile(r"-?\d+(?:[.,]\d+)*(?:[eE][-+]?\d+)?|\w+")


class Piece(NamedTuple):
    text: str
    marked: bool


def words(text: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(text)]


class Likeness:
    def __init__(self, texts: Mapping[str, str]) -> None:
        """`texts` has each submission's answer, by its key."""
        same = defaultdict(list)
        for key, text in texts.items():
            same[" ".join(text.casefold().split())].append(key)
        self._groups = list(same.values())
        self._group_of = {key: index for index, keys in enumerate(self._groups) for key in keys}
        self._vectors = TfidfVectorizer(analyzer=_terms, sublinear_tf=True, dtype=np.float32).fit_transform(same)
        self.order = [key for index in self._chain() for key in self._groups[index]]
        self.position = {key: position for position, key in enumerate(self.order)}

    def _chain(self) -> Iterator[int]:
        """From the commonest answer, always on to the most similar one that is left."""
        taken = np.zeros(len(self._groups), bool)
        index = int(np.argmax([len(keys) for keys in self._groups]))
        for _ in self._groups:
            yield index
            taken[index] = True
            index = int(np.argmax(np.where(taken, -1, self._similarities(index))))

    def _similarities(self, index: int) -> np.ndarray:
        return self._vectors @ self._vectors[index].toarray().ravel()

    def alike(self, key: str) -> Iterator[tuple[list[str], bool]]:
        """The other submissions by their answer, the most similar first, and whether it is the very same answer."""
        own = self._group_of[key]
        if others := [other for other in self._groups[own] if other != key]:
            yield others, True
        similarities = self._similarities(own)
        close = np.flatnonzero(similarities >= ALIKE)
        for index in close[np.argsort(-similarities[close], kind="stable")]:
            if index != own:
                yield self._groups[index], False


def _terms(text: str) -> list[str]:
    plain = ["0" if word[-1].isdigit() and not word[0].isalpha() else word for word in words(text)] or [""]
    return plain + [f"{first} {second}" for first, second in pairwise(plain)]


def _shared(text: str, other: str, shortest: int) -> set[int]:
    """The positions of the words of `text` that lie in a run which `other` has too."""
    matcher = SequenceMatcher(None, words(text)[:_MOST_WORDS], words(other)[:_MOST_WORDS], autojunk=False)
    runs = (run for run in matcher.get_matching_blocks() if run.size >= shortest)
    return {position for run in runs for position in range(run.a, run.a + run.size)}


def copied(text: str, other: str, prompt: str) -> set[int]:
    """The positions of the words that it shares almost word for word, or none. Quoting the prompt does not count."""
    shared = _shared(text, other, SHORTEST_RUN)
    shorter = min(len(words(text)), len(words(other)), _MOST_WORDS)
    if len(shared) < max(COPIED_WORDS, COPIED_SHARE * shorter):
        return set()
    return shared if len(shared - _shared(text, prompt, 2 * SHORTEST_RUN)) >= COPIED_WORDS else set()


def differences(text: str, other: str) -> list[Piece]:
    """The text, with what it says differently from `other` marked, and a mark where it leaves something out."""
    own = words(text)
    opcodes = SequenceMatcher(None, own[:_MOST_WORDS], words(other)[:_MOST_WORDS], autojunk=False).get_opcodes()
    changed = {n for kind, start, end, _, _ in opcodes if kind != "equal" for n in range(start, end)}
    gaps = {start for kind, start, _, _, _ in opcodes if kind == "insert"}
    return pieces(text, changed | set(range(_MOST_WORDS, len(own))), gaps)


def pieces(text: str, marked: set[int], gaps: frozenset[int] | set[int] = frozenset()) -> list[Piece]:
    """Cut the text so that the words at these positions can be marked, with the space between two of them."""
    found, end, position = [], 0, -1
    for position, word in enumerate(_WORD.finditer(text)):
        found.append(Piece(text[end : word.start()], {position - 1, position} <= marked))
        found += [Piece("[…]", True), Piece(" ", False)] * (position in gaps)
        found.append(Piece(word[0], position in marked))
        end = word.end()
    found += [Piece(text[end:], False), *[Piece(" […]", True)] * (position + 1 in gaps)]
    return [Piece("".join(piece.text for piece in run), mark) for mark, run in groupby(found, lambda one: one.marked)]
