"""Run Python notebooks and scripts as Jupyter does."""

import re

from platformdirs import user_cache_path

from ...sandbox.runtime import Runtime
from .scripts import read_script

STUB = re.compile(
    r"""^(?:def\ (?=\w+\()|(?=\w+\ *=)) (\w+)
    (?: \ *=\ *(?:\.\.\.|r?"{3}\s*\.\.\.\s*"{3})
      | \([^\n]*:\n (?:\ +"{3}[^"]*"{3}\n)? \ +\.\.\. (?![^\n]*\n\s*?^[ \t]+\S)
    ) \ *(?:\#.*)?$""",
    re.MULTILINE | re.VERBOSE,
)
"""A handout's place for an answer: `name = ...`, or a function whose body is `...` and nothing else."""

_VERSION_HABITS = re.compile(
    r"""(?<!select_dtypes\(["'])(?<!include=["'])\bobject_?\b | ["']O["'] | is_object_dtype  # is text an `object`?
      | (?:\]|\w\.\w+) \.\w+\( .{0,200} inplace  # a table is changed through one of its columns
      | (?:\]|\w\.(?!i?loc)\w+) (?:\.i?(?:loc|at))? \[.{0,200}\] \ *[-+*/]?=(?!=)
      | LinearRegression\(  # scikit-learn's default tolerance has changed""",
    re.VERBOSE,
)


def _mentions(code: str) -> set[str]:
    return set(re.findall(r"(?<![\w.])\w+", re.sub("#.*", "", code)))


def _imports(code: str) -> set[str]:
    statements = re.findall(r"(?m)^[ \t]*(?:from (\w+)|import ([^#;\n]+)|%run (.+))", code)
    return {word for groups in statements for word in re.findall(r"\w+", " ".join(groups))}


def _environment() -> dict[str, str]:
    fonts = user_cache_path("regression-autograder") / "matplotlib"  # listing fonts anew takes seconds
    return {"MPLBACKEND": "Agg", "MPLCONFIGDIR": str(fonts), "JOBLIB_MULTIPROCESSING": "0"}


RUNTIME = Runtime((".py",), read_script, STUB, None, _mentions, _imports, _environment, _VERSION_HABITS)
