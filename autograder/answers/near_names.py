"""Find what a student may have meant by a name that is not quite the one asked for."""

import difflib
from collections.abc import Iterable


def near_name(name: str, candidates: Iterable[str]) -> str | None:
    """The candidate that differs from the name only by case, underscores or a slip of the fingers."""
    spelled = {_letters(candidate): candidate for candidate in candidates}
    close = difflib.get_close_matches(_letters(name), spelled, n=1, cutoff=0.8)
    return spelled[close[0]] if close else None


def _letters(name: str) -> str:
    return name[:100].casefold().replace("_", "").replace(".", "")
