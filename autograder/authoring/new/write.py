"""Write a handout, a key and a solution for a model.

Each template in `questions/` holds one section of all three, after the lines `=== handout`, `=== key` and
`=== solution`, so that a question's wording, marking and answer stand side by side.
"""

import json
import random
import re
import textwrap
import unicodedata
from collections.abc import Iterable
from itertools import count

from jinja2 import Environment, PackageLoader, StrictUndefined

from .model import Model, is_clear

_SECTIONS = ("data", "fit", "factor", "interaction", "aliased", "test", "reading", "residuals")
_FILES = {"handout": "handout.md", "key": "key.py", "solution": "solution.py"}
_DECLARATIONS = ("AnyOf", "choice", "given", "number", "ols", "p_value", "regression", "written")


def write_sources(model: Model, data_name: str) -> dict[str, bytes]:
    templates = Environment(
        loader=PackageLoader("autograder.authoring.new", "questions"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(py=_python, code=_code, listed=_listed, flow=_flow)
    templates.tests.update(clear=is_clear)
    shuffler, numbers = random.Random(f"{model.formula} {model.fit.rss:.6g}"), count(1)

    def letters(*options: str) -> dict[str, str]:
        """The right letter differs from one assignment to the next."""
        return dict(zip(options, shuffler.sample("abcd", len(options)), strict=True))

    templates.globals.update(
        model=model, file=data_name, letters=letters, suffixed=_suffixed, next_number=lambda: next(numbers)
    )
    parts = dict.fromkeys(_FILES, "")
    for section in _SECTIONS:
        pieces = re.split(r"(?m)^=== (\w+)\n", templates.get_template(f"{section}.jinja").render())
        for file, text in zip(pieces[1::2], pieces[2::2], strict=True):
            parts[file] += text.strip("\n") + ("\n\n\n" if file == "key" else "\n\n")
    used = [name for name in _DECLARATIONS if re.search(rf"(?m)^@{name}\b|return {name}\(", parts["key"])]
    parts["key"] = parts["key"].replace("import DECLARATIONS", f"import {', '.join(used)}")
    for library, alias in (("numpy", "np"), ("pandas", "pd")):
        if not re.search(rf"(?m)^ +return .*\b{alias}\.", parts["key"]):
            parts["key"] = parts["key"].replace(f"import {library} as {alias}\n", "")
    parts["key"] = parts["key"].replace("\n\n\nfrom autograder", "\n\nfrom autograder")
    return {_FILES[file]: text.rstrip().encode() + b"\n" for file, text in parts.items()}


def _python(value: object) -> str:
    return f"{value:.12g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def _code(text: str) -> str:
    """A name from the data, as it can stand in Markdown, in a comment and in a docstring."""
    return "`" + " ".join(re.sub(r'[`"]', "'", text).replace("\\", "/").split()) + "`"


def _listed(names: Iterable[str], most: int = 8) -> str:
    items = list(map(_code, names))
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _suffixed(noun: str, places: list[str]) -> list[str]:
    """Two answers' names, such as `slope_north` and `slope_south`."""
    spelled = (unicodedata.normalize("NFKD", place).encode("ascii", "ignore").decode() for place in places)
    words = ["_".join(re.findall(r"[a-z0-9]+", text.lower().replace(" -", " minus "))) for text in spelled]
    usable = len(set(words)) == 2 and all(0 < len(word) <= 20 for word in words)
    return [f"{noun}_{word}" for word in (words if usable else ["first", "second"])]


def _flow(text: str, indent: str = "") -> str:
    """One paragraph, however the template broke its lines."""
    words = re.sub(r" ([.,:?])(?=[ \"]|$)", r"\1", " ".join(text.split()))
    unbroken = re.sub(r"`[^`]*`", lambda code: code[0].replace(" ", "\0"), words)
    lines = textwrap.wrap(unbroken, 112 - len(indent), break_long_words=False, break_on_hyphens=False)
    return "".join(f"{indent}{line}\n" for line in lines).replace("\0", " ")
