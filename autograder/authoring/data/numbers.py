"""Read numbers as people write them: `16,884.92`, `16.884,92`, `$ 1 200` or `12 %`."""

import re
from collections.abc import Iterable

MARKS = (".", ",")
"""What may stand before the decimals."""

_SYMBOL = r"[$€£¥₹%]|CHF|EUR|USD|GBP"
_DRESSED = re.compile(rf"([-+]?) ?({_SYMBOL})? ?([-+]?)(.*?) ?({_SYMBOL})?", re.DOTALL)
_TYPOGRAPHY = str.maketrans("−–－\xa0\u202f\u2009’．，０１２３４５６７８９", "---   '.,0123456789")
_BARE = {
    mark: re.compile(
        rf"(?=[{mark}]?[0-9])(?:[0-9]*|[1-9][0-9]{{0,2}}([{other} '])(?:[0-9]{{2,3}}\1)*[0-9]{{3}})"
        rf"(?:[{mark}][0-9]*)?(?:[eE][-+]?[0-9]+)?|(?i:inf)"
    )
    for mark, other in (".,", ",.")
}


def number(text: str, mark: str) -> float | None:
    """The number that this text is where `mark` stands before the decimals."""
    if not _BARE[mark].fullmatch(digits := text.removeprefix("-")):
        text = text.translate(_TYPOGRAPHY)
        if text.startswith("(") and text.endswith(")"):  # an accountant's minus
            text = "-" + text[1:-1]
        parts = _DRESSED.fullmatch(text)
        if not parts or (parts[1] and parts[3]) or not _BARE[mark].fullmatch(digits := parts[4]):
            return None
        text = parts[1] + parts[3]
    value = float(re.sub("[ '.]" if mark == "," else "[ ',]", "", digits).replace(",", "."))
    return -value if text.startswith("-") else value


def readings(texts: Iterable[str]) -> dict[str, dict[str, float]]:
    """For each decimal mark, the texts that are numbers with it."""
    texts = [text for text in texts if len(text) < 100]
    return {mark: {t: value for t in texts if (value := number(t, mark)) is not None} for mark in MARKS}


def symbols(texts: Iterable[str]) -> set[str]:
    return set(re.findall(_SYMBOL, " ".join(texts)))
