"""`report.html`: the class on one page."""

import hashlib
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from statistics import fmean, median

from markupsafe import Markup

from ..grading.grade import BONUS
from ..marking.records import Question
from ..results.changes import GradeChange
from ..results.graded_class import Graded
from ..results.result import Result
from . import analysis
from .pages import render, score
from .upload import Filled


@dataclass(frozen=True)
class StudentRow:
    result: Result
    ids: str
    by_question: list[str]
    status: str
    states: str
    """The words that the page's filter looks for."""


@dataclass(frozen=True)
class ChangedMark:
    result: Result
    answer: str
    text: str
    who: str = ""
    comment: str = ""


def report_page(graded: Graded, changes: Sequence[GradeChange], filled: Filled | None, notices: Sequence[str]) -> bytes:
    totals, clusters = graded.totals, analysis.clusters(graded)
    waiting = Counter(mark.name for result in graded.results for mark in result.grade.pending)
    scored = [question for question in graded.scheme.questions if graded.scheme.points(*question.answers)]
    script = (files(__package__) / "templates/report.js").read_text(encoding="utf-8")
    return render(
        "report.html",
        graded=graded,
        mean=fmean(totals) if totals else None,
        median=median(totals) if totals else None,
        waiting=[(name, waiting[name]) for name in graded.scheme.names if waiting[name]],
        concerns=analysis.concerns(graded),
        bars=analysis.distribution(graded),
        questions=analysis.items(graded, clusters),
        mistakes=analysis.mistakes(graded),
        errors=analysis.errors(graded),
        clusters=clusters,
        overrides=[change for result in graded.results for change in _changed_marks(result)],
        scored=scored,
        students=[_row(result, scored) for result in graded.results],
        changes=changes,
        filled=filled,
        notices=notices,
        script=Markup(script),
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),  # no other script can run
    )


def _row(result: Result, questions: Sequence[Question]) -> StudentRow:
    grade, points = result.grade, result.grade.points
    states = {"review": grade.open_reasons, "mark": grade.pending, "final": grade.final, "late": result.lateness.days}
    status = [grade.review_label] * bool(grade.open_reasons) + [f"{len(grade.pending)} to mark"] * bool(grade.pending)
    given = ([one for name in question.answers if (one := points.get(name)) is not None] for question in questions)
    return StudentRow(
        result,
        " ".join(one for person in result.submission.people for one in person.ids),
        [score(sum(own)) if own else "–" for own in given],
        ", ".join(status) or "ok",
        " ".join(state for state, holds in states.items() if holds),
    )


def _changed_marks(result: Result) -> Iterator[ChangedMark]:
    """Where a person overruled the machine. Marking a written answer is not that."""
    grade = result.grade
    for answer, (automatic, who) in grade.overrides.items():
        given, comment = score(grade.manual_points[answer]), grade.comments.get(answer, "")
        if answer == BONUS:
            yield ChangedMark(result, answer, f"+{given}", who, comment)
        elif automatic is not None and score(automatic) != given:
            yield ChangedMark(result, answer, f"{score(automatic)} → {given}", who, comment)
    for answer, source in grade.counted.items():
        yield ChangedMark(result, answer, f"was taken from {source}")
