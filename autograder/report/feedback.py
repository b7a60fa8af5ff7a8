"""One self-contained page of feedback for a student."""

import re
from collections.abc import Iterable

from ..files import digest
from ..grading.grade import Grade
from ..lms.lateness import Lateness
from ..marking.records import Scheme
from . import interval_sketch
from .pages import render


def feedback_page(title: str, grade: Grade, scheme: Scheme, lateness: Lateness, *, show_expected: bool) -> bytes:
    marks = {mark.name: mark for mark in grade.marks}
    questions = [(one.title, [marks[name] for name in one.answers]) for one in (scheme.questions if marks else ())]
    return render(
        "feedback.html",
        title=title,
        grade=grade,
        questions=questions,
        lateness=lateness,
        show_expected=show_expected,
        reference=(interval_sketch.LOWER, interval_sketch.UPPER),
    )


def page_names(students: Iterable[str]) -> dict[str, str]:
    """File names that are safe, and distinct even where the file system ignores case."""
    names: dict[str, str] = {}
    taken = set()
    for student in students:
        name = re.sub(r"[^\w .,'()@+=-]", "_", student).strip(". ")[:60] or "student"
        if name.casefold() in taken:
            name += "-" + digest(student)[:8]
        taken.add(name.casefold())
        names[student] = f"{name}.html"
    return names
