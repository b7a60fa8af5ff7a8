"""The text of a choice's options. A key knows only their letters, so it is read from the handout's prompt."""

import re
from collections.abc import Mapping
from functools import cache

from ..answers.forms import ChoiceForm, ChoicesForm
from ..errors import Malformed
from ..marking.records import Mark, Scheme

_OPTION = re.compile(r"^[ \t]*(?:[-*+] +)?[*_`(]*(\w)[*_`]*[:.)][*_`]* +(.+(?:\n[ \t]+(?![-*+] )\S.*)*)", re.MULTILINE)


def chosen_options(mark: Mark, scheme: Scheme, prompts: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    """Each chosen letter with its Markdown. Empty for other answers, and where the prompt has no one list of them."""
    form = scheme.forms[mark.name]
    if not isinstance(form, ChoiceForm | ChoicesForm) or mark.value is None:
        return ()
    try:
        read = form.read(mark.value, None)
    except Malformed:
        return ()
    texts = _texts(tuple(form.options), prompts.get(mark.name, ""))
    return tuple(
        (letter, text) for letter, text in texts.items() if letter in ([read] if isinstance(read, str) else read)
    )


@cache
def _texts(options: tuple[str, ...], prompt: str) -> dict[str, str]:
    listed = [(letter, text) for letter, text in _OPTION.findall(prompt) if letter in options]
    if sorted(letter for letter, _ in listed) != sorted(options):
        return {}
    return {letter: " ".join(text.replace("**", "").split()) for letter, text in listed}
