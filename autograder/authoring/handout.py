"""Read a handout's questions, and finish it as the notebook that students get."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jupytext
import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ..bundle.variants import Variants
from ..errors import AssignmentError
from ..marking.records import Question, Scheme
from ..submissions.main_file import STUB
from .source_locations import SourceLocations
from .sources import read_text, template

_CHECK = re.compile(r"""^grader\.check\(\s*["']([^"']*)["']\s*\)""", re.MULTILINE)
_ANY_CHECK = re.compile(r"""^[^#\n]*\bgrader\.check\(\s*["']([^"']*)["']""", re.MULTILINE)
_HEADING = re.compile(r"^#+ +(.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Handout:
    title: str
    cells: list[Any]
    questions: tuple[Question, ...]
    places: SourceLocations


def read_notebook(path: Path, form: str) -> list[Any]:
    try:
        cells = jupytext.reads(read_text(path), form).cells
    except (ValueError, KeyError, AttributeError, nbformat.ValidationError) as error:
        raise AssignmentError(f"{path.name} cannot be read as a notebook: {error}") from error
    make = {"code": new_code_cell, "markdown": new_markdown_cell}
    return [make[cell.cell_type](cell.source) for cell in cells if cell.cell_type in make]  # without outputs


def read_handout(path: Path, name: str) -> Handout:
    """A question is the `name = ...` stubs that come before a `grader.check`."""
    cells, places = read_notebook(path, path.suffix[1:]), SourceLocations(path)
    headings: list[str] = []
    questions: list[Question] = []
    stubs: list[str] = []
    mentioned: list[str] = []
    for cell in cells:
        if cell.cell_type == "markdown":
            headings += _HEADING.findall(cell.source)
            continue
        mentioned += _ANY_CHECK.findall(cell.source)
        stubs += STUB.findall(cell.source)
        for check in _CHECK.findall(cell.source):
            if not re.fullmatch(r"\w[\w-]*", check) or check in (question.name for question in questions):
                raise AssignmentError(
                    f'{places.of_check(check, last=True)}: the question name "{check}" is not one word, or is used '
                    f'twice. Give it a name of its own, such as "q{len(questions) + 1}".'
                )
            if not stubs:
                raise AssignmentError(
                    f'{places.of_check(check)}: no `name = ...` comes before `grader.check("{check}")`. '
                    "Put one, unindented and on a line of its own, in a `python` fence above it."
                )
            questions.append(Question(check, headings[-1] if headings else check, tuple(stubs)))
            stubs = []
    for stray in (check for check in mentioned if check not in (question.name for question in questions)):
        place = places.of(rf"grader\.check\(\s*.{re.escape(stray)}\W")
        raise AssignmentError(f'{place}: `grader.check("{stray}")` has to start its line, or it closes no question.')
    if stubs or not questions:
        place, last = (places.of_stub(stubs[0]), stubs[0]) if stubs else (path.name, "name")
        raise AssignmentError(
            f'{place}: no `grader.check("...")` comes after `{last} = ...`. '
            f'Close the question with `grader.check("q{len(questions) + 1}")` in a `python` fence.'
        )
    names = [name for question in questions for name in question.answers]
    if twice := [name for name in names if names.count(name) > 1]:
        raise AssignmentError(
            f"{places.of_stub(twice[0], last=True)}: the handout asks twice for `{twice[0]}`. "
            "Give each answer a name of its own."
        )
    return Handout(headings[0] if headings else name, cells, tuple(questions), places)


def student_notebook(handout: Handout, scheme: Scheme, variants: Variants | None = None) -> bytes:
    """The handout, with Otter's set-up, each question's points and the cell that hands in."""
    questions = {question.name: question for question in scheme.questions}
    cells = []
    for cell in handout.cells:
        checks = _CHECK.findall(cell.source) if cell.cell_type == "code" else []
        cells += [*(new_markdown_cell(_terms(questions[check], scheme)) for check in checks), cell]
    first = next(i for i, cell in enumerate(cells) if cell.cell_type == "code")
    cells[first:first] = [new_code_cell(template("setup_cell.txt").strip()), *id_cells(variants, "...")]
    return notebook_bytes(
        [*cells, new_markdown_cell(template("hand_in.md").strip()), new_code_cell(template("export_cell.txt").strip())]
    )


def id_cells(variants: Variants | None, student_id: str) -> list[Any]:
    if not variants:
        return []
    code = template("id_cell.txt", student_id=student_id, edition=variants.edition)
    return [new_markdown_cell(template("your_data.md").strip()), new_code_cell(code.strip())]


def _terms(question: Question, scheme: Scheme) -> str:
    total = scheme.points(*question.answers)
    shares = [
        f"`{name}` ({scheme.points(name):g}{', marked by a person' * scheme.is_written(name)})"
        for name in question.answers
    ]
    return f"**{total:g} point{'s' * (total != 1)}:** {', '.join(shares)}. {digits_notice(question, scheme)}".strip()


def digits_notice(question: Question, scheme: Scheme) -> str:
    asked = [name for name in question.answers if name in scheme.digits]
    return " ".join(f"Give `{name}` to at least {scheme.digits[name]} significant digits." for name in asked)


def notebook_bytes(cells: Iterable[Any]) -> bytes:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    numbered = [nbformat.from_dict(cell | {"id": f"cell-{number}"}) for number, cell in enumerate(cells, 1)]
    return nbformat.writes(new_notebook(cells=numbered, metadata={"kernelspec": kernel})).encode() + b"\n"
