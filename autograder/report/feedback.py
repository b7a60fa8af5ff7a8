"""One self-contained page of feedback for a student."""

import re
from collections.abc import Iterable, Mapping

from ..files import digest
from ..grading.grade import BONUS, TOTAL, Grade
from ..lms.lateness import Lateness
from ..marking.records import Scheme
from . import interval_sketch
from .feedback_answers import Loss, errors_of, losses, shown_answer
from .pages import render, score


def feedback_page(
    title: str,
    grade: Grade,
    scheme: Scheme,
    lateness: Lateness,
    *,
    show_expected: bool,
    prompts: Mapping[str, str] | None = None,
) -> bytes:
    errors = errors_of(grade)
    error_of = {name: error.number for error in errors for name in error.answers}
    answers = {
        mark.name: shown_answer(mark, grade, scheme, prompts or {}, error_of.get(mark.name, 0), show_expected)
        for mark in grade.marks
    }
    late = f"It came in {lateness.days} day{'s' * (lateness.days != 1)} late" if lateness.exact else "It came in late"
    # A mark for the whole submission replaces the answers' marks, so their losses do not add up to its own.
    lost = [] if TOTAL in grade.manual_points else losses(list(answers.values()), errors, grade)
    if grade.penalty:
        text = f"{late}, which cost {score(grade.penalty)} of the {score(grade.earned)} points that it earned."
        lost.append(Loss(grade.penalty, text))
    return render(
        "feedback.html",
        title=title,
        grade=grade,
        losses=lost,
        errors=errors,
        notes=[*grade.told_to_student, *grade.run.notes] if grade.run else [],
        questions=[(one.title, [answers[name] for name in one.answers]) for one in scheme.questions if answers],
        lateness=lateness,
        late=late,
        reference=(interval_sketch.LOWER, interval_sketch.UPPER),
        TOTAL=TOTAL,
        BONUS=BONUS,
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
