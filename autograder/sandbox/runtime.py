"""What a language provides. `runtimes.NAME` has a `RUNTIME`, and `runtimes.NAME.interpreter` an `Interpreter`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module

from .jobs import Cell


@dataclass(frozen=True)
class Runtime:
    """The part that the marker uses. It reads code and runs none."""

    suffixes: tuple[str, ...]
    read_script: Callable[[str, bytes], Sequence[Cell]]
    stub: re.Pattern[str]
    """A handout's empty place for an answer. Its group is the answer's name."""
    harmless_stub: str | None
    """Code to run in place of a stub, which keeps any value that `{name}` has. None if the interpreter does so."""
    mentions: Callable[[str], set[str]]
    imports: Callable[[str], set[str]]
    """The stems of the other files that some code may load."""
    environment: Callable[[], dict[str, str]]
    """For its processes. Raises `SubmissionError` if the language is not installed."""
    version_habits: re.Pattern[str] | None = None
    """Code that runs on all allowed versions of the libraries, with different results. None if the interpreter
    ignores `Job.older_libraries`."""


def runtime_named(name: str) -> Runtime:
    return import_module(f"autograder.runtimes.{name}").RUNTIME
