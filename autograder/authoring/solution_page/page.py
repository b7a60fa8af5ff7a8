"""Set each part of the solution below its question. Nothing of the key goes into the page but the points."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from ...bundle.format import Bundle
from ...bundle.my_data import number_of
from ...marking.records import Question, Scheme
from ...report.markdown import markdown_html
from ...report.pages import environment
from ...sandbox.jobs import Job, Run
from ..handout import read_notebook
from ..languages import SOLUTION_ID, Edition
from .outputs import Output, recorded

_GRADER = re.compile(r"(?m)^(?:import otter|grader *(?:=|<-).*|grader\.check\(.*\))[ \t]*$\n?")


@dataclass
class Block:
    """A cell of the solution."""

    source: str
    is_code: bool
    question: str | None = None
    outputs: list[Output] = field(default_factory=list)


def solution_page(
    edition: Edition, bundle: Bundle, scheme: Scheme, run_job: Callable[[Job], Run]
) -> tuple[bytes, list[str]]:
    """The page, and a notice if an output is missing from it."""
    blocks = _blocks(read_notebook(edition.path, edition.form), bundle.questions)
    code = [block for block in blocks if block.is_code]
    number = number_of(SOLUTION_ID, bundle.variants.count) if bundle.variants else 0
    job_of = partial(bundle.job, data=bundle.variants.data(number) if bundle.variants else None)
    outputs, run = recorded([block.source for block in code], edition.language, job_of, run_job)
    for block, found in zip(code, outputs, strict=True):
        block.outputs = found or []
    passages = edition.handout.passages
    sections = [
        (
            question,
            "\n\n".join(text for text, answers in passages if set(answers) & set(question.answers)),
            [block for block in blocks if block.question == question.name],
        )
        for question in bundle.questions
    ]
    page = (
        environment()
        .from_string(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
        .render(
            markdown=partial(markdown_html, files=bundle.other_files, raw_html=True),
            title=bundle.title,
            sections=sections,
            last=passages[-1].markdown,
            scheme=scheme,
            values=run.final,
            data_set=number,
        )
    )
    lost = [block.source.partition("\n")[0] for block, found in zip(code, outputs, strict=True) if found is None]
    return page.encode(), [f"The solution's page lacks the output of the cell that starts `{line}`." for line in lost]


def _blocks(cells: Sequence[Any], questions: Sequence[Question]) -> list[Block]:
    """A cell belongs to the last question that it answers or checks. Any other leads up to the next one."""
    blocks = []
    for cell in cells:
        if cell.cell_type == "markdown":  # the handout has the headings
            blocks.append(Block(re.sub(r"(?m)^#+ .*", "", cell.source).strip(), is_code=False))
            continue
        for source in _pieces(cell.source):
            own = [question.name for question in questions if _answers(source, question)]
            blocks.append(Block(_GRADER.sub("", source).strip(), True, own[-1] if own else None))
    following = questions[-1].name
    for block in reversed(blocks):
        following = block.question = block.question or following
    return [block for block in blocks if block.source]


def _pieces(source: str) -> Iterator[str]:
    """A script may have no cells. A check ends a piece, and a comment below an empty line starts one."""
    return (found[0] for found in re.finditer(r"(?ms).+?(?:^grader\.check\([^\n]*|\n\n(?=# )|\Z)", source))


def _answers(source: str, question: Question) -> bool:
    names, check = "|".join(question.answers), re.escape(question.name)
    assigned = rf"^(?:def (?:{names})\(|(?:\w+, *)*(?:{names})(?:, *\w+)* *(?:=|<-))"
    return bool(re.search(rf"""(?m){assigned}|^grader\.check\(\s*["']{check}["']""", source))
