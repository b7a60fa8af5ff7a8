"""Gradescope's `results.json`. Every text is plain, so nothing that a student wrote is rendered."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..answers.as_text import shown
from ..answers.public_checks import WELL_FORMED
from ..grading.grade import Grade
from ..marking.records import Mark, Outcome, Scheme
from .rubric_text import rubric_text

OUR_FAULT = "Grading failed on our side, so this 0 is not your mark. Please tell the course staff."

Test = dict[str, Any]


def results_json(
    grade: Grade, public: Grade, scheme: Scheme, *, practice: bool, notices: Sequence[str] = ()
) -> dict[str, Any]:
    """All that students see at once comes from `public`. `notices` are for the staff.

    Gradescope keeps the total from students while any test is out of their sight. So a practice build has no test for
    the staff, and its caller prints `extra_data["for_the_staff"]` to the output that only they see.
    """
    if grade.failure:
        output = OUR_FAULT if grade.our_fault else f"Your submission could not be graded. {grade.failure}"
        tests = []
    else:
        output = f"Graded {grade.file}. " + ("" if practice else "Marks and hints appear when grades are published.")
        later = "visible" if practice else "after_published"
        tests = [] if public.failure else [*_while_running(public, "visible"), *_public_checks(public, scheme)]
        if public.failure or _remarks(public) != _remarks(grade):
            tests += _while_running(grade, later, "When your code ran on the hidden cases")
        written = {mark.name: mark for mark in public.marks if scheme.is_written(mark.name)}
        for mark in grade.marks:
            tests.append(_answer(written.get(mark.name, mark), scheme, "visible" if mark.name in written else later))
    for_the_staff = "\n\n".join([*(reason.text for reason in grade.open_reasons), *notices, *_rubrics(grade, scheme)])
    if for_the_staff and not practice:
        tests.append(_test("For the staff", for_the_staff, "hidden"))
    return {
        "score": round(grade.total or 0, 4),
        "output": output.strip(),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": grade.status, "for_the_staff": for_the_staff},
        "tests": tests,
    }


def _test(name: str, output: str, visibility: str, passed: bool | None = None, **fields: float) -> Test:
    status = {} if passed is None else {"status": "passed" if passed else "failed"}
    return {"name": name, "output": output, "visibility": visibility, **status, **fields}


def _remarks(grade: Grade) -> list[str]:
    assert grade.run
    lines = [f"{a.place}: {a.cause}\n    {a.line}".strip() for a in grade.run.accidents]
    return [*lines, *grade.told_to_student, *grade.run.notes]


def _while_running(grade: Grade, visibility: str, name: str = "When your code ran") -> Iterator[Test]:
    assert grade.run
    if remarks := _remarks(grade):
        yield _test(name, "\n\n".join(remarks), visibility, not grade.run.accidents)


def _public_checks(grade: Grade, scheme: Scheme) -> Iterator[Test]:
    assert grade.run
    for question in scheme.questions:
        found = scheme.public_problems(question, grade.run.final, grade.run.checks, grade.marks, grade.language)
        text = "\n".join(found) or WELL_FORMED
        yield _test(f"Public check: {question.title}", text, "visible", not found)


def _answer(mark: Mark, scheme: Scheme, visibility: str) -> Test:
    if scheme.is_written(mark.name):  # its points belong to a manually graded question
        text = shown(mark.value) if mark.outcome is Outcome.WRITTEN else mark.message
        return _test(f"{mark.name} (written, {mark.possible:g} points by hand)", text, visibility)
    text = (
        mark.message
        if mark.outcome is Outcome.MISSING
        else f"{mark.message}\n\nYour answer: {shown(mark.value)[:2000]}"
    )
    if mark.points is None:
        return _test(mark.name, text, visibility, max_score=mark.possible)
    passed = mark.points == mark.possible and mark.outcome in (Outcome.CORRECT, Outcome.FOLLOW_THROUGH)
    return _test(mark.name, text, visibility, passed, score=round(mark.points, 4), max_score=mark.possible)


def _rubrics(grade: Grade, scheme: Scheme) -> Iterator[str]:
    for mark in grade.marks:
        for_a_person = mark.outcome in (Outcome.WRITTEN, Outcome.NEEDS_PERSON)
        if for_a_person and (text := rubric_text(scheme.key.answers[mark.name], grade.language)):
            yield f"Rubric for {mark.name}:\n{text}"
