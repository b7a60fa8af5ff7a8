"""Try a key on fake submissions, as in pytest:

homework = load("homework_1")
assert homework.mark(rse=3.21)["rse"].mistake == "divided_by_n"
"""

import os
from dataclasses import dataclass
from typing import Any

import pandas as pd

from .answers.capture import capture_all
from .authoring.build import Options, verify
from .authoring.sources import find_sources
from .bundle.format import Bundle
from .errors import AssignmentError
from .marking.records import Mark, Scheme
from .marking.submission import mark_submission
from .runtimes.python.function_calls import Caller

__all__ = ["Assignment", "load"]


@dataclass(frozen=True)
class Assignment:
    bundle: Bundle
    scheme: Scheme

    @property
    def data(self) -> pd.DataFrame:
        """What students read."""
        return self.scheme.data.copy()

    def mark(self, **answers: Any) -> dict[str, Mark]:
        """The marks of a submission with these variables, by name. A function is called here, outside the sandbox."""
        if unknown := [name for name in answers if name not in self.scheme.names]:
            raise AssignmentError(f"`{unknown[0]}` is none of the answers: {', '.join(self.scheme.names)}.")
        values = capture_all(answers, answers)
        caller = Caller(self.bundle.job(()), {}, answers, lambda step: None)
        for name in {call.function for call in caller.job.calls if callable(answers.get(call.function))}:
            values[name] = caller.results(name, final=True)
        return {mark.name: mark for mark in mark_submission(self.scheme, values, {})}


def load(assignment: str | os.PathLike[str], *, seed: int = 0) -> Assignment:
    """Verify a folder or a shipped assignment as `autograder build` does, so the data and digits are a build's."""
    built = verify(find_sources(os.fspath(assignment)), Options(seed=seed), None)
    return Assignment(built.bundle, built.scheme)
