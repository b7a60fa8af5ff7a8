"""`report.html`: the class on one page."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median

from ..results.changes import GradeChange
from ..results.graded_class import Graded
from . import analysis
from .pages import render
from .upload import Filled


def report_page(graded: Graded, changes: Sequence[GradeChange], filled: Filled | None, notices: Sequence[str]) -> bytes:
    totals = graded.totals
    waiting = Counter(mark.name for result in graded.results for mark in result.grade.pending)
    return render(
        "report.html",
        graded=graded,
        mean=fmean(totals) if totals else None,
        median=median(totals) if totals else None,
        waiting=[(name, waiting[name]) for name in graded.scheme.names if waiting[name]],
        concerns=analysis.concerns(graded),
        bars=analysis.distribution(graded),
        questions=analysis.items(graded),
        mistakes=analysis.mistakes(graded),
        clusters=analysis.clusters(graded),
        changes=changes,
        filled=filled,
        notices=notices,
    )
