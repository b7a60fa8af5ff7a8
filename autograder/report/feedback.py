"""One self-contained page of feedback for a student."""

import hashlib
import re
from collections.abc import Iterable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..answers.display import as_html
from ..marking.grade import Grade
from ..marking.records import Scheme
from .values import points, rows, shown


def _prose(text: str) -> Markup:
    return Markup(as_html(text))


_TEMPLATES = Environment(
    loader=PackageLoader("autograder.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(prose=_prose, shown=shown, rows=rows, points=points)


def feedback_page(title: str, grade: Grade, scheme: Scheme) -> bytes:
    marks = {mark.name: mark for mark in grade.marks}
    questions: list[dict[str, Any]] = [
        {"title": question.title, "marks": [marks[name] for name in question.answers]}
        for question in (scheme.questions if marks else ())
    ]
    page = _TEMPLATES.get_template("feedback.html").render(title=title, grade=grade, questions=questions)
    return page.encode(errors="replace")


def page_names(students: Iterable[str]) -> dict[str, str]:
    """File names that are safe, and distinct even where the file system ignores case."""
    names: dict[str, str] = {}
    taken = set()
    for student in students:
        name = re.sub(r"[^\w .,'()@+=-]", "_", student).strip(". ")[:60] or "student"
        if name.casefold() in taken:
            name += "-" + hashlib.sha256(student.encode(errors="replace")).hexdigest()[:8]
        taken.add(name.casefold())
        names[student] = f"{name}.html"
    return names
