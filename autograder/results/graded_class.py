"""A graded class: what the sheets, the report and the upload are all made from."""

from dataclasses import dataclass

from ..lms.lateness import Lateness
from ..lms.roster import Course
from ..marking.records import Scheme
from ..submissions.people import Submission
from .record import Record


@dataclass(frozen=True)
class Result:
    submission: Submission
    lateness: Lateness
    pages: tuple[str, ...]
    """The file names of its people's feedback."""
    record: Record

    @property
    def student(self) -> str:
        return self.submission.student


@dataclass(frozen=True)
class Graded:
    title: str
    scheme: Scheme
    course: Course
    results: list[Result]

    @property
    def possible(self) -> float:
        return self.scheme.points(*self.scheme.names)

    @property
    def totals(self) -> list[float]:
        return [result.record.total for result in self.results if result.record.total is not None]

    @property
    def concerned(self) -> list[Result]:
        return [result for result in self.results if result.record.reasons]
