"""Hints and prompts that name a function give each language's own: `{python: `np.log` | r: `log`}`."""

import re

_WORDS = r"((?:`[^`]*+`|[^`{}])*?)"
_ALTERNATIVES = re.compile(rf"\{{python:{_WORDS}\|\s*r:{_WORDS}\}}")


def in_language(text: str, language: str) -> str:
    return _ALTERNATIVES.sub(lambda found: found[2 if language == "r" else 1].strip(), text)
