"""Find an answer that may lose points only because it calls another of the student's answers, a wrong function.

The marker follows one slip through the key's own graph. It cannot follow a call on arguments that the key never sees.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..marking.records import Mark, Outcome
from ..marking.review import ReviewKind, ReviewReason
from ..sandbox.runtime import runtime_named
from .attempts import Attempt, is_lost
from .remedies import assigned_names

_UNEXPLAINED = (Outcome.WRONG, Outcome.PARTIAL, Outcome.MALFORMED)
_STATEMENT_START = re.compile(r"\n(?=[^\s#)\]}])")
_CHANGED = re.compile(r"\b(\w+)(?:\.append\(|(?:\[.{0,100}\])? *(?:[-+]?=(?!=)|<-))")


def calls_of_wrong_functions(attempt: Attempt, marks: Sequence[Mark]) -> Iterator[ReviewReason]:
    answers = attempt.scheme.key.answers
    lost = [mark for mark in marks if is_lost(mark) and mark.outcome is not Outcome.MISSING]
    wrong = [mark.name for mark in lost if answers[mark.name].signature]
    definitions = _definitions(attempt) if wrong and len(lost) > 1 else {}
    for name in (mark.name for mark in lost if mark.outcome in _UNEXPLAINED):
        code = _code_behind(name, definitions, attempt.job.runtime)
        unfollowed = (other for other in wrong if other != name and answers[other] not in answers[name].lineage)
        if called := next((other for other in unfollowed if re.search(rf"(?<![\w.]){other}\(", code)), None):
            text = f"`{name}` calls `{called}`, which is wrong, so it may be losing points for the same slip."
            yield ReviewReason(ReviewKind.ANSWER, text, name, attempt.run.origins.get(name, ""))


def _definitions(attempt: Attempt) -> dict[str, list[str]]:
    """By name, the top-level statements that set it. A loop sets whatever it assigns or appends to."""
    found = defaultdict(list)
    for cell in attempt.cells.values():
        for statement in _STATEMENT_START.split(re.sub("#.*", "", cell.source)):
            for name in assigned_names(statement) or {*_CHANGED.findall(statement)}:
                found[name].append(statement)
    return found


def _code_behind(name: str, definitions: dict[str, list[str]], language: str) -> str:
    """The statements that set it, and those behind every name that they mention."""
    statements = dict.fromkeys(definitions.get(name, ()))
    waiting, seen = list(statements), {name}
    while waiting:
        mentioned = runtime_named(language).mentions(waiting.pop()) - seen
        seen |= mentioned
        new = {statement: None for other in mentioned for statement in definitions.get(other, ())}
        waiting += new.keys() - statements.keys()
        statements |= new
    return re.sub(r"(?m)^def \w+", "", "\n".join(statements))
