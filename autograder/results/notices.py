"""Keep a notice for the grader short, however many students it is about."""

from collections.abc import Sequence

MOST_ENTRIES = 5


def first_few(entries: Sequence[str]) -> str:
    return "; ".join(entries[:MOST_ENTRIES]) + "; ..." * (len(entries) > MOST_ENTRIES)


def list_notice(title: str, entries: Sequence[str]) -> str:
    return f"{title} ({len(entries)}): {first_few(entries)}"
