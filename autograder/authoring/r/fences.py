"""One handout holds both languages: an `r` fence takes the place of the `python` fence just above it."""

import re

FENCE = re.compile(
    r"^(?P<marks>`{3,}|~{3,}) *(?P<language>\w*)[^\n]*\n(?P<code>.*?)^(?P=marks)[ \t]*$\n?", re.MULTILINE | re.DOTALL
)


def python_only(text: str) -> str:
    """The Markdown without its `r` fences, and without the blank line below each."""
    kept, end = [], 0
    for fence in FENCE.finditer(text):
        if fence["language"].lower() == "r":
            kept.append(text[end : fence.start()])
            end = fence.end() + text.startswith("\n", fence.end())
    return "".join(kept) + text[end:]
