"""Look for an answer that seems to be in the notebook, though its variable has none: a near name, prose, or
quotes that are missing or too many."""

import ast
import re
from contextlib import suppress
from functools import cached_property
from itertools import takewhile

from ..answers.capture import capture
from ..answers.public_checks import problems
from ..answers.values import MAX_TEXT, Other, Value
from ..marking.records import Outcome
from ..marking.review import Remedy, ReviewKind, ReviewReason
from ..sandbox.jobs import MARKDOWN, Cell
from ..sandbox.runtime import runtime_named
from .attempts import Attempt, is_lost
from .misquoted import misquoted_answer

MIN_LETTERS = 15
"""Of a written answer. Fewer are a remark such as "to do"."""
MAX_LITERAL = 500
MAX_CELLS = 20
MAX_LINES = 200

_WORD = re.compile(r"\w+")
_COMMENT_LINE = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_ASSIGNMENT = re.compile(r"^(?:# *)?(?:def (\w+)\(|(\w+(?:, ?\w+)*) *(?:=(?!=)|<-))", re.MULTILINE)
_BAD_SYNTAX = re.compile("SyntaxError|Error: unexpected")
_FUNCTION = re.compile(r"^(?:def (\w+)\(|(\w+) *(?:=|<-) *function\b)", re.MULTILINE)
_QUOTED = re.compile(r"""\s*(?:print\(\s*)?[rf]?["']+[^"']{30}""")


def possible_answers(attempt: Attempt, handout: str) -> dict[str, ReviewReason]:
    """For the answers that were not given. `handout` is all the text that students were given, if that is known.

    A reason has no remedy if only running more code could tell the value.
    """
    prose = _Prose(attempt, handout)
    lost = filter(is_lost, attempt.marks)
    names = [mark.name for mark in lost if mark.outcome is Outcome.MISSING or attempt.scheme.is_written(mark.name)]
    found = {name: reason for name in names if (reason := _under_a_near_name(attempt, name) or _in_prose(prose, name))}
    return {name: reason for name in _unusable(attempt) if (reason := misquoted_answer(attempt, name))} | found


def places_to_watch(attempt: Attempt, handout: str) -> dict[str, list[str]]:
    """For each answer with no usable value, the code cells around it, if the student has worked there."""
    prose = _Prose(attempt, handout)
    return {name: places for name in _unusable(attempt) if (places := prose.code_beside(name))}


def _unusable(attempt: Attempt) -> list[str]:
    """The answers, but for functions and written ones, that are blank or whose value has the wrong form."""
    scheme, final = attempt.scheme, attempt.run.final
    return [
        mark.name
        for mark in filter(is_lost, attempt.marks)
        if mark.outcome in (Outcome.MISSING, Outcome.MALFORMED)
        and not (scheme.is_written(mark.name) or scheme.key.answers[mark.name].signature)
        and problems(scheme.forms, [mark.name], final, scheme.data)
    ]


def _under_a_near_name(attempt: Attempt, name: str) -> ReviewReason | None:
    if not (near := attempt.run.near_names.get(name)):
        return None
    function = any(call.function == name for call in attempt.job.calls)
    if not isinstance(near.value, Other if function else str if attempt.scheme.is_written(name) else object):
        return None
    remedy = None if function else Remedy(near.value, f"the variable `{near.name}`")
    place = next(
        (cell.place for cell in reversed(attempt.cells.values()) if near.name in assigned_names(cell.source)), ""
    )
    return ReviewReason(ReviewKind.ANSWER, f"`{name}` was not given, but `{near.name}` was.", name, place, remedy)


def _in_prose(prose: "_Prose", name: str) -> ReviewReason | None:
    if beside := prose.beside(name):
        place, words = beside[0][0], "\n\n".join(text for _, text in beside)[:MAX_TEXT]
        written = prose.attempt.scheme.is_written(name)
        value = (words if _letters(words) >= MIN_LETTERS else None) if written else _stated_value(name, words)
        if value is not None:
            text = f"`{name}` was not given, but {place} may hold it."
            return ReviewReason(ReviewKind.ANSWER, text, name, place, Remedy(value, f"the text in {place}"))
    if spare := prose.spare_function(name):
        text = f"`{name}` was not given, but `{spare[1]}` stands in its place."
        return ReviewReason(ReviewKind.ANSWER, text, name, spare[0])
    if place := prose.unrun_code(name):
        return ReviewReason(ReviewKind.ANSWER, f"`{name}` is set in {place}, which is not run as code.", name, place)
    return None


def _stated_value(name: str, text: str) -> Value:
    """As in "**Answer:** c" or "rse = 3120"."""
    plain = re.sub(r"[*`$]", "", text[:MAX_LITERAL]).strip()
    stated = re.search(rf"(?i)(?:\b{name}|answer) *(?:is\b|=|:|<-)+ *(.+)", plain)
    value = (stated[1] if stated else plain).strip().rstrip(".")
    with suppress(Exception):
        return capture(ast.literal_eval(value))
    return value if _WORD.fullmatch(value) or (stated and "~" in value) else None


def assigned_names(code: str) -> list[str]:
    return [name for start in _ASSIGNMENT.findall(code) for name in _WORD.findall("".join(start))]


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


class _Prose:
    """The student's own words: all that is neither code that ran nor in the handout."""

    def __init__(self, attempt: Attempt, handout: str) -> None:
        self.attempt, self.cells, self.handout = attempt, attempt.document, handout
        self.names = attempt.scheme.names

    def beside(self, name: str) -> list[tuple[str, str]]:
        """With their places."""
        own, around = self._cells_of_answers.get(name), self._around(name) if self.cells else []
        found = [(self.cells[i].place, self._own_words(i, name, own)) for i in around]
        return [(place, text) for place, text in found if text]

    def code_beside(self, name: str) -> list[str]:
        """The places of the code cells around an answer, unless they hold nothing but the handout and other answers."""
        numbers = set(self._around(name) if self.cells else [])
        if name not in self._cells_of_answers:  # its stub is gone, and may have stood in a neighbour's cell
            asked = next(one for one in self.attempt.scheme.questions if name in one.answers)
            question = asked.answers
            if self._cells_of_answers.keys().isdisjoint(question) and asked.name not in self.attempt.run.checks:
                return []  # nothing shows that the question was attempted, or where
            beside = question[max(question.index(name) - 1, 0) : question.index(name) + 2]
            numbers |= {self._cells_of_answers[other] for other in beside if other in self._cells_of_answers}
        cells = [self.cells[i] for i in sorted(numbers) if self.cells[i].language != MARKDOWN]
        stub, others = runtime_named(self.attempt.job.runtime).stub, set(self.names) - {name}
        lines = (line for cell in cells for line in stub.sub("", cell.source).splitlines()[:MAX_LINES])
        code = (line.partition("#")[0] for line in lines if "grader." not in line)
        worked = any(self._is_own(line) and others.isdisjoint(assigned_names(line)) for line in code)
        return [cell.place for cell in cells] if worked else []

    def spare_function(self, name: str) -> tuple[str, str] | None:
        """For an answer that is a function, the place and name of one beside it that no other function calls."""
        if not self.attempt.scheme.key.answers[name].signature:
            return None
        cells = self.attempt.cells
        bodies = "\n".join(line for cell in cells.values() for line in cell.source.splitlines() if line[:1].isspace())
        taken = {*self.names, *_WORD.findall(bodies)}
        defined = ((at, "".join(one)) for at in self.code_beside(name) for one in _FUNCTION.findall(cells[at].source))
        return next(((place, other) for place, other in defined if other not in taken), None)

    def unrun_code(self, name: str) -> str:
        """The place of a text cell that assigns the answer, as when a code cell was turned into Markdown."""
        return next((place for place, assigned in self._assigned_in_text if name in assigned), "")

    @cached_property
    def _assigned_in_text(self) -> list[tuple[str, list[str]]]:
        stub = runtime_named(self.attempt.job.runtime).stub
        return [
            (cell.place, names)
            for cell in self.cells
            if cell.language == MARKDOWN
            for line in stub.sub("", cell.source).splitlines()[:MAX_LINES]
            if (names := assigned_names(line)) and self._is_own(line)
        ]

    def _around(self, name: str) -> list[int]:
        """The numbers of its own cell and of those between the neighbouring answers' cells."""
        index, own = self.names.index(name), self._cells_of_answers.get(name)
        earlier, later = (
            [self._cells_of_answers[other] for other in names if self._cells_of_answers.get(other, own) != own]
            for names in (self.names[:index], self.names[index + 1 :])
        )
        start, end = earlier[-1] + 1 if earlier else 0, later[0] if later else len(self.cells)
        if own is None:
            last = len(self.cells) - (self.cells[-1].language != MARKDOWN)  # a script can end in a comment
            return list(range(min(start, last), end))[:MAX_CELLS]
        breaks = [i for i in range(start, end) if self._starts_a_question(self.cells[i])]
        start = max([min(start, own - 1), 0, own - MAX_CELLS, *(i for i in breaks if i < own)])
        end = min([max(end, own + 1), own + MAX_CELLS, *(i for i in breaks if i > own)])
        if not self._given.strip():  # nothing tells the handout's words, which stand above a stub and below a check
            checks = (i for i in range(own + 1, end) if "grader.check" in self.cells[i].source)
            below = range(own + 1, min(checks, default=end))
            return [own, *(i for i in below if not any(f"`{other}`" in self.cells[i].source for other in self.names))]
        return list(range(start, end))

    @cached_property
    def _cells_of_answers(self) -> dict[str, int]:
        """The number of the first cell that assigns each, if only as the handout's stub."""
        found: dict[str, int] = {}
        for number, cell in enumerate(self.cells):
            for name in assigned_names(cell.source):
                if name in self.names:
                    found.setdefault(name, number)
        return found

    @cached_property
    def _given(self) -> str:
        """The handout's words. An older bundle lacks them, and then the cells that came with the handout stand in."""
        cells = (cell.source for cell in self.cells if cell.saved.from_handout and cell.language == MARKDOWN)
        return _spaced(self.handout or " ".join(cell for cell in cells if not self._holds_an_answer(cell)))

    def _holds_an_answer(self, source: str) -> bool:
        return source.partition("=")[0].strip() in self.names  # a stub that was turned into Markdown

    def _starts_a_question(self, cell: Cell) -> bool:
        heading = cell.source.partition("\n")[0]
        return cell.language == MARKDOWN and heading.startswith("#") and not self._is_own(heading)

    def _own_words(self, number: int, name: str, own: int | None) -> str:
        cell = self.cells[number]
        text = cell.source if cell.language == MARKDOWN else self._prose_in_code(cell, name, number, own)
        text = re.sub(rf"(?m)^[ \t]*{name} *(?:=|<-) *(?:r(?=[\"']))?", "", text)
        brief = len(_WORD.findall(text)) <= 2 and not text.startswith("#")  # "c" stands somewhere in any handout
        lines = [line.strip() for line in text.splitlines()[:MAX_LINES] if brief or self._is_own(line)]
        return "\n".join(lines).strip("\"' \n")

    def _prose_in_code(self, cell: Cell, name: str, number: int, own: int | None) -> str:
        """Text in quotes that is assigned to nothing, text that failed as code, and comments at the answer's place."""
        text = runtime_named(cell.language).stub.sub(lambda stub: "".join(stub[0].partition("#")[1:]), cell.source)
        code = _COMMENT_LINE.sub("", text)
        failed = self.attempt.scheme.is_written(name) and any(
            accident.place == cell.place
            and (name in accident.costs or (_BAD_SYNTAX.match(accident.cause) and (number == own or "(" not in code)))
            for accident in self.attempt.run.accidents
        )
        if failed or _QUOTED.match(code):
            return re.sub(r"(?m)^[ \t]*#+", "", text)
        if number == own or not code.strip():
            return "\n".join(re.findall(r"#+(.*)", text))
        above = number + 1 == (len(self.cells) if own is None else own)  # its place, or the end of the file
        closing = takewhile(_COMMENT_LINE.match, reversed(text.rstrip().split("\n"))) if above else ()
        return "\n".join(line.lstrip("# \t") for line in reversed(list(closing)))

    def _is_own(self, line: str) -> bool:
        words = _spaced(line)
        return bool(words.strip()) and words not in self._given


def _spaced(text: str) -> str:
    """Editors wrap lines anew and change Markdown's marks, so only the words are compared."""
    return f" {' '.join(_WORD.findall(text))} "
