"""Read a handout's questions, and finish it as the notebook that students get."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import jupytext
import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ..answers.language import in_language
from ..bundle.variants import Variants
from ..errors import AssignmentError
from ..marking.records import Question, Scheme
from ..runtimes.python import STUB
from .r.fences import FENCE, python_only
from .solution_markers import refuse_solution_markers
from .source_locations import SourceLocations
from .sources import read_text, template

CHECK = re.compile(r"""^grader\.check\(\s*["']([^"']*)["']\s*\)""", re.MULTILINE)
_ANY_CHECK = re.compile(r"""^[^#\n]*\bgrader\.check\(\s*["']([^"']*)["']""", re.MULTILINE)
_HEADING = re.compile(r"^#+ +(.+)$", re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


@dataclass(frozen=True)
class Handout:
    title: str
    cells: list[Any]
    questions: tuple[Question, ...]
    places: SourceLocations
    language: str
    """That of its prose. Its code cells are Python's."""

    @property
    def code(self) -> str:
        return "\n".join(cell.source for cell in self.cells if cell.cell_type == "code")

    @property
    def text(self) -> str:
        """All that a student of either language reads."""
        path = self.places.path
        text = read_text(path) if path.suffix == ".md" else "\n\n".join(cell.source for cell in self.cells)
        return _COMMENT.sub("", text)

    @property
    def passages(self) -> list["Passage"]:
        """The text in stretches that each end with some stubs. Code that is no stub stands in a fence."""
        passages: list[Passage] = []
        texts: list[str] = []
        for cell in self.cells:
            if cell.cell_type == "markdown":
                texts.append(_with_attachments(cell))
                continue
            # A function's stub is part of the task, with its parameters and docstring.
            code = STUB.sub(lambda stub: stub[0] * stub[0].startswith("def "), CHECK.sub("", cell.source)).strip()
            if code and self.language == "python":
                texts.append(f"```python\n{code}\n```")
            if stubs := tuple(STUB.findall(cell.source)):
                passages.append(Passage("\n\n".join(texts), stubs))
                texts = []
        return [*passages, Passage("\n\n".join(texts), ())]

    @property
    def prompts(self) -> dict[str, str]:
        """For each answer, the Markdown that leads up to its stub, from the last heading on."""
        prompts: dict[str, str] = {}
        prompt = ""
        for text, answers in self.passages:
            prose = FENCE.sub(lambda fence: " " * len(fence[0]), text)
            prompt = text[max((found.start() for found in _HEADING.finditer(prose)), default=0) :] or prompt
            prompts |= dict.fromkeys(answers, prompt)
        return prompts


class Passage(NamedTuple):
    markdown: str
    answers: tuple[str, ...]


def _with_attachments(cell: Any) -> str:
    """Its Markdown as it stands on its own, with each pasted picture in the link itself."""
    text = _COMMENT.sub("", cell.source)
    for name, pictures in cell.get("attachments", {}).items():
        for kind, content in pictures.items():
            text = text.replace(f"attachment:{name}", f"data:{kind};base64,{''.join(content.split())}")
    return text


def read_notebook(path: Path, form: str, language: str = "python", with_r: bool = False) -> list[Any]:
    """Its code and Markdown with their pasted pictures. Outputs and all metadata stay behind.

    In a handout for both languages the `r` fences are R's cells. In one for Python alone they are there to be read.
    """
    text = read_text(path)
    both = form == "md" and (with_r or in_language(text, language) != text)
    try:
        cells = jupytext.reads(python_only(text) if both else text, form).cells
    except (ValueError, KeyError, AttributeError, nbformat.ValidationError) as error:
        raise AssignmentError(f"{path.name} cannot be read as a notebook: {error}") from error
    make = {"code": new_code_cell, "markdown": new_markdown_cell}
    return [
        make[cell.cell_type](
            in_language(cell.source, language), **{part: cell[part] for part in {"attachments"} & {*cell}}
        )
        for cell in cells
        if cell.cell_type in make
    ]


def read_handout(path: Path, name: str, language: str = "python", with_r: bool = False) -> Handout:
    """A question is the `name = ...` stubs that come before a `grader.check`."""
    cells, places = read_notebook(path, path.suffix[1:], language, with_r), SourceLocations(path)
    refuse_solution_markers(path)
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
        for check in CHECK.findall(cell.source):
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
    return Handout(headings[0] if headings else name, cells, tuple(questions), places, language)


def student_notebook(handout: Handout, scheme: Scheme, variants: Variants | None = None) -> bytes:
    """The handout, with Otter's set-up, each question's points and the cell that hands in."""
    questions = {question.name: question for question in scheme.questions}
    cells = []
    for cell in handout.cells:
        checks = CHECK.findall(cell.source) if cell.cell_type == "code" else []
        cells += [*(new_markdown_cell(points_line(questions[check], scheme)) for check in checks), cell]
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


def points_line(question: Question, scheme: Scheme) -> str:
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
