"""Run R scripts, R Markdown and Quarto documents, and R notebooks."""

import re

from ...sandbox.runtime import Runtime
from .documents import read_script
from .installation import environment

STUB = re.compile(
    r"""^(\w+)\ *<-\ *
    (?: NULL (?![^\n]*\n\s*(?:for|while)\b)  # before a loop, it starts a vector
      | r"\(\s*\.\.\.\s*\)"
      | function\([^\n]*\)\ *\{\n (?:\ *\#.*\n)* \ *NULL\n \}
    ) \ *(?:\#.*)?$""",
    re.MULTILINE | re.VERBOSE,
)
"""A handout's place for an answer: `name <- NULL`, a text of three dots, or a function whose body is `NULL`."""


def _mentions(code: str) -> set[str]:
    return set(re.findall(r"(?<![\w.$])[\w.]+", re.sub("#.*", "", code)))


def _imports(code: str) -> set[str]:
    return set(re.findall(r"""\bsource\([^\n)]{0,300}?([^"'/\\\n]{1,200})\.[Rr]["']""", code))


RUNTIME = Runtime(
    (".r", ".rmd", ".qmd"),
    read_script,
    STUB,
    '{name} <- base::get0("{name}", inherits = FALSE)',
    _mentions,
    _imports,
    environment,
)
