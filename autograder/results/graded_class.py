"""A graded class: what the sheets, the report and the upload are all made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..lms.roster import Course
from ..marking.records import Scheme
from .result import Result


@dataclass(frozen=True)
class Graded:
    title: str
    scheme: Scheme
    course: Course
    results: list[Result]
    prompts: Mapping[str, str] = field(default_factory=dict)

    @property
    def possible(self) -> float:
        return self.scheme.points(*self.scheme.names)

    @property
    def totals(self) -> list[float]:
        return [result.grade.total for result in self.results if result.grade.total is not None]

    @property
    def concerned(self) -> list[Result]:
        return [result for result in self.results if result.grade.open_reasons]
