"""Read an answer of the wrong form as its author meant it: words that lack their quotes, or an answer inside a text."""

import re
from collections.abc import Iterator

from ..answers.public_checks import problems
from ..answers.values import Value
from ..marking.review import Remedy, ReviewKind, ReviewReason
from .attempts import Attempt

MAX_LENGTH = 200

_WORD = re.compile(r"[A-Za-z]\w*")
_NUMBER = re.compile(r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?")
_CURLY_QUOTES = re.compile("[\u2018\u2019\u201c\u201d\u201e]")
_BARE_LIST = re.compile(r"(?:c\(|[\[({])? *([A-Za-z]\w*(?: *, *[A-Za-z]\w*)*) *[\])}]?")
_COLUMN = re.compile(r"""\w+(?:[.$]|\[+["'])([A-Za-z]\w*)(?:["']\]+)?""")


def misquoted_answer(attempt: Attempt, name: str) -> ReviewReason | None:
    """The first reading that has the answer's form. Whether it is right plays no part in choosing it."""
    line = re.compile(rf"(?m)^{name} *(?:=|<-) *([^#\n]{{1,{MAX_LENGTH}}})")
    stated = [(cell.place, code.strip()) for cell in attempt.cells.values() for code in line.findall(cell.source)]
    place, code = next(((place, code) for place, code in reversed(stated) if code.strip(". ")), ("", ""))
    scheme, final = attempt.scheme, attempt.run.final
    for value in (*_in_text(final.get(name)), *_in_code(code)):
        if not problems(scheme.forms, [name], {**final, name: value}, scheme.data):
            text = f"`{name}` has no usable value, but {place or 'its text'} seems to mean `{value!r}`."
            return ReviewReason(ReviewKind.ANSWER, text, name, place, Remedy(value, f"a reading of `{name}`"))
    return None


def _in_text(value: Value) -> Iterator[Value]:
    """As in "651.2 dollars", "6.04 to 9.07", "d) Nothing" and ["a, b"]."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, str) and len(value) <= MAX_LENGTH:
        numbers, words = [float(number) for number in _NUMBER.findall(value)], _WORD.findall(value)
        for items in filter(None, (numbers, words)):
            yield items[0] if len(items) == 1 else list(items)
        yield from words[:1]


def _in_code(code: str) -> Iterator[Value]:
    """As in `d`, `[a, c]`, a word in curly quotes, and a column in place of its name."""
    if found := _BARE_LIST.fullmatch(_CURLY_QUOTES.sub("", code)) or _COLUMN.fullmatch(code):
        words = _WORD.findall(found[1])
        yield words[0] if len(words) == 1 else words
