"""Write a handout, a key and the solutions for a model.

Each template in `questions/` holds one section of them all, after the lines `=== handout`, `=== key`, `=== solution`
and `=== r`, so that a question's wording, marking and answers stand side by side.
"""

import ast
import json
import random
import re
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import count

from jinja2 import Environment, PackageLoader, StrictUndefined

from ...answers.language import in_language
from ...models.formulas.terms import term_name
from ...models.formulas.variables import column_variable
from ..r.fences import python_only
from .examples import ModelWithExamples
from .formula_spelling import patsy_variable, spelled
from .model import is_clear

_FILES = {"handout": "handout.md", "key": "key.py", "solution": "solution.py", "r": "solution.R"}
_LEFT_OUT = {"python": "r", "r": "solution"}
_IMPORTS = {
    "plt": "import matplotlib.pyplot as plt",
    "np": "import numpy as np",
    "otter": "import otter",
    "pd": "import pandas as pd",
    "pyreadr": "import pyreadr",
    "sm": "import statsmodels.api as sm",
    "smf": "import statsmodels.formula.api as smf",
    "stats": "from scipy import stats",
}


def write_sources(model: ModelWithExamples, data_name: str, topics: Sequence[str], language: str) -> dict[str, bytes]:
    """`language` is "python", "r" or "both"."""
    templates = _templates(model, language)
    templates.globals.update(file=data_name, topics=topics)
    first = [name for name in topics if name == "describe"]
    parts = dict.fromkeys(_FILES, "")
    for section in ["data", *first, "fit", *(name for name in topics if name not in (*first, "fit"))]:
        pieces = re.split(r"(?m)^=== (\w+)\n", templates.get_template(f"{section}.jinja").render())
        texts = {part: text.strip("\n") for part, text in zip(pieces[1::2], pieces[2::2], strict=True)}
        texts["r"] = _r_section(texts["r"], texts["solution"])
        for part, text in texts.items():
            parts[part] += text + ("\n\n\n" if part == "key" else "\n\n")
    if language == "python":
        parts["handout"] = python_only(parts["handout"])
    parts["solution"] = _with_imports(parts["solution"])
    return {
        _FILES[part]: text.rstrip().encode() + b"\n" for part, text in parts.items() if part != _LEFT_OUT.get(language)
    }


def _templates(model: ModelWithExamples, language: str) -> Environment:
    templates = Environment(
        loader=PackageLoader("autograder.authoring.new", "questions"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    shuffler, numbers = random.Random(f"{model.formula} {model.fit.rss:.6g}"), count(1)

    def letters(*options: str) -> dict[str, str]:
        """The right letter differs from one assignment to the next."""
        return dict(zip(options, shuffler.sample("abcd", len(options)), strict=True))

    def either(python: str, r: str) -> str:
        both = f"{{python: {python} | r: {r}}}" if python != r else python
        return both if language == "both" else in_language(both, language)

    templates.filters.update(py=_python, r=_r, code=_code, listed=_listed, flow=_flow, spelled=spelled)
    templates.filters.update(
        term=lambda name: column_variable(name, [name]).name, term_name=term_name, patsy=patsy_variable
    )
    templates.tests.update(clear=is_clear)
    templates.globals.update(
        model=model, letters=letters, either=either, suffixed=_suffixed, next_number=lambda: next(numbers)
    )
    return templates


def _r_section(code: str, python: str) -> str:
    """R's code, between the explanation and the check of Python's solution."""
    heading = re.findall(r"(?m)^# %% \[markdown\]\n(?:#.*\n)+", python)[-1]
    return f"{heading}\n# %%\n{code}\n{python.splitlines()[-1]}"


def _with_imports(source: str) -> str:
    """Put what the code uses in place of the line `IMPORTS`."""
    names = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    lines = "".join(f"{line}\n" for name, line in _IMPORTS.items() if name in names)
    return source.replace("IMPORTS\n", lines, 1)


def _python(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_python(name)}: {_python(item)}" for name, item in value.items()) + "}"
    if isinstance(value, bool):
        return str(value)
    return f"{value:.12g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def _r(value: object) -> str:
    return str(value).upper() if isinstance(value, bool) else _python(value)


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
    plain = (unicodedata.normalize("NFKD", place).encode("ascii", "ignore").decode() for place in places)
    words = ["_".join(re.findall(r"[a-z0-9]+", text.lower().replace(" -", " minus "))) for text in plain]
    usable = len(set(words)) == 2 and all(0 < len(word) <= 20 for word in words)
    return [f"{noun}_{word}" for word in (words if usable else ["first", "second"])]


def _flow(text: str, indent: str = "") -> str:
    """One paragraph, however the template broke its lines."""
    words = re.sub(r" ([.,:?])(?=[ \"]|$)", r"\1", " ".join(text.split()))
    unbroken = re.sub(r"`[^`]*`", lambda code: code[0].replace(" ", "\0"), words)
    lines = textwrap.wrap(unbroken, 112 - len(indent), break_long_words=False, break_on_hyphens=False)
    return "".join(f"{indent}{line}\n" for line in lines).replace("\0", " ")
