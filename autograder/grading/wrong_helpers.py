"""Find an answer that may lose points only because it calls another of the student's answers, a wrong function.

The marker follows one slip through the key's own graph. It cannot follow a call on arguments that the key never sees,
or of a function that gave it no result.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..answers.values import Calls, UsedForbidden
from ..marking.records import Mark, Outcome
from ..marking.review import ReviewKind, ReviewReason
from ..sandbox.runtime import runtime_named
from .attempts import Attempt, is_lost
from .remedies import assigned_names

_UNEXPLAINED = (Outcome.WRONG, Outcome.PARTIAL, Outcome.MALFORMED)
_STATEMENT_START = re.compile(r"\n(?=[^\s#)\]}])")
_CHANGED = re.compile(r"(?m)(?:^|[:;{]) *(\w+)(?:\.append\(|(?:\[.{0,100}\])? *(?:[-+]?=(?!=)|<-))")
_FUNCTION = re.compile(r"(?:def \w+|[\w.]+ *(?:=|<-) *function *)\((.*)")
_LOCAL = re.compile(r"(?m)(?:^|[;{])[ \t]+(?:for \(?([\w, ]+) in\b|([\w, ]+)(?:=(?!=)|<-))")


def calls_of_wrong_functions(attempt: Attempt, marks: Sequence[Mark]) -> Iterator[ReviewReason]:
    """One reason for each wrong function that calls no other. What an error cost is told with that error."""
    answers = attempt.scheme.key.answers
    failed = {name for accident in attempt.run.accidents for name in accident.costs}
    lost = [mark for mark in marks if is_lost(mark) and mark.outcome is not Outcome.MISSING and mark.name not in failed]
    wrong = {mark.name: mark for mark in lost if answers[mark.name].signature}
    definitions = _definitions(attempt) if wrong and len(lost) > 1 else {}
    called = {}
    for mark in lost:
        code = _code_behind(mark.name, definitions, attempt.job.runtime)
        called[mark.name] = [name for name in wrong if name != mark.name and re.search(rf"(?<![\w.]){name}\(", code)]
    for name in (name for name in wrong if not called[name]):
        callers = [
            f"`{mark.name}`"
            for mark in lost
            if mark.outcome in _UNEXPLAINED
            and name in called[mark.name]
            and (answers[name] not in answers[mark.name].lineage or _used_forbidden(wrong[name]))
        ]
        if callers:
            one = len(callers) == 1
            text = f"{', '.join(callers)} {'calls' if one else 'call'} `{name}`, which is wrong, so "
            text += f"{'it' if one else 'they'} may be losing points for the same slip."
            answer = callers[0].strip("`") if one else None
            yield ReviewReason(ReviewKind.ANSWER, text, answer, attempt.run.origins.get(answer or name, ""))


def _used_forbidden(mark: Mark) -> bool:
    return isinstance(mark.value, Calls) and any(isinstance(one, UsedForbidden) for one in mark.value.outcomes)


def _definitions(attempt: Attempt) -> dict[str, list[str]]:
    """By name, the top-level statements that set it. A loop sets whatever it assigns or appends to."""
    found = defaultdict(list)
    for cell in attempt.cells.values():
        for statement in _STATEMENT_START.split(re.sub("#.*", "", cell.source)):
            for name in assigned_names(statement) or {*_CHANGED.findall(statement)}:
                found[name].append(statement)
    return found


def _code_behind(name: str, definitions: dict[str, list[str]], language: str) -> str:
    """The statements that set it, and those behind every name that they take from the notebook."""
    statements = dict.fromkeys(definitions.get(name, ()))
    waiting, seen = list(statements), {name}
    while waiting:
        statement = waiting.pop()
        mentioned = runtime_named(language).mentions(statement) - _local_names(statement) - seen
        seen |= mentioned
        new = {statement: None for other in mentioned for statement in definitions.get(other, ())}
        waiting += new.keys() - statements.keys()
        statements |= new
    return re.sub(r"(?m)^def \w+", "", "\n".join(statements))


def _local_names(statement: str) -> set[str]:
    """A function's parameters, and what it assigns."""
    if not (function := _FUNCTION.match(statement)):
        return set()
    assigned = (name for groups in _LOCAL.findall(statement) for name in groups)
    return set(re.findall(r"\w+", " ".join([function[1].partition(")")[0], *assigned])))
