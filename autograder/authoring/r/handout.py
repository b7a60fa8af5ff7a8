"""Write the R Markdown handout. Its prose is the Python handout's, and its stubs and checks are derived."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import dedent

from ...answers.language import in_language
from ...bundle.variants import Variants
from ...errors import AssignmentError
from ...marking.records import Scheme
from ...runtimes.python import STUB
from ..handout import CHECK, points_line
from ..sources import read_text, template
from .fences import FENCE
from .files import r_template

_CHECK_LINE = re.compile(f"{CHECK.pattern}.*", re.MULTILINE)
_TITLE = re.compile(r"\A\s*# +(.+)\n")
_HEADER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)


def r_handout(path: Path, scheme: Scheme, variants: Variants | None = None) -> bytes:
    if path.suffix != ".md":
        raise AssignmentError(f"{path.name} is for Python only. To build for R, write the handout as handout.md.")
    questions = {question.name: question for question in scheme.questions}
    opening = [_chunk(r_template("setup.R")), *_id_parts(variants)]
    parts: list[str] = []
    for is_code, text in _pieces(path):
        if is_code:
            checked = [questions[name] for name in CHECK.findall(text) if name in questions]
            parts += [*opening, *(points_line(question, scheme) for question in checked), _chunk(text)]
            opening = []
        else:
            parts.append(in_language(text, "r").strip("\n"))
    body = _HEADER.sub("", "\n\n".join([*parts, r_template("hand_in.md")]))
    title = _TITLE.match(body)
    header = f"title: {json.dumps(title[1], ensure_ascii=False)}\n" if title else ""
    return f"---\n{header}output: html_document\n---\n{body[title.end() if title else 0 :]}".encode()


def _id_parts(variants: Variants | None) -> list[str]:
    if not variants:
        return []
    code = f'student_id <- NULL\nchoose_data(student_id, edition = "{variants.edition}")'
    return [in_language(template("your_data.md"), "r").strip().replace("cell", "chunk"), _chunk(code)]


def _chunk(code: str) -> str:
    return f"```{{r}}\n{code.strip()}\n```"


def _pieces(path: Path) -> Iterator[tuple[bool, str]]:
    """Prose and R code in turn, each with whether it is code."""
    text = read_text(path)
    fences = [fence for fence in FENCE.finditer(text) if fence["language"].lower() in ("python", "r")]
    end = 0
    for fence, following in zip(fences, [*fences[1:], None], strict=True):
        if prose := text[end : fence.start()].strip():
            yield False, prose
        end, code = fence.end(), fence["code"]
        if fence["language"].lower() == "python":
            twin = following and following["language"].lower() == "r" and not text[end : following.start()].strip()
            code = _derived(code, f"{path.name}, line {text.count(chr(10), 0, fence.start()) + 1}", bool(twin))
        if code.strip():
            yield True, code


def _derived(python: str, place: str, has_twin: bool) -> str:
    """The stubs, checks and comments of a `python` fence, in R. Its other code is for its twin to replace."""
    other_code = re.sub(r"(?m)^\s*#.*", "", _CHECK_LINE.sub("", STUB.sub("", python))).strip()
    if not other_code:
        only_comments = not (STUB.search(python) or CHECK.search(python))
        return "" if has_twin and only_comments else in_language(STUB.sub(_stub, python), "r").replace("\n\n\n", "\n\n")
    if not has_twin:
        raise AssignmentError(
            f"{place}: this `python` fence has code with no R version (`{other_code.splitlines()[0][:60]}`). "
            "Put an `r` fence right below it, or an empty one if R needs nothing there."
        )
    if STUB.search(python) or CHECK.search(python):
        raise AssignmentError(
            f"{place}: this `python` fence has other code beside a `name = ...` or a `grader.check`. "
            "To build for R, move those into a `python` fence of their own."
        )
    return ""


def _stub(stub: re.Match[str]) -> str:
    name, text = stub[1], stub[0]
    if function := re.match(r'def \w+\((.*)\).*:\n(?: +"""([^"]*)""")?', text):
        parameters = ", ".join(re.findall(r"(?:^|,)\s*(\w+)", function[1]))
        first, _, rest = in_language(function[2] or "", "r").strip().partition("\n")
        comments = "".join(f"  # {line}".rstrip() + "\n" for line in [first, *dedent(rest).splitlines()] if first)
        return f"{name} <- function({parameters}) {{\n{comments}  NULL\n}}"
    comment = "".join(re.findall(r" *#.*", text))
    return f'{name} <- r"(\n...\n)"{comment}' if '"""' in text else f"{name} <- NULL{comment}"
