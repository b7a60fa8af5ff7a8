"""What a feedback page says about each answer, and about where the points went."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from ..answers.as_text import is_made, shown, unwrapped
from ..answers.values import Calls, Figure, Frame, Other, Series, Value
from ..grading.grade import Grade
from ..marking.records import Mark, Outcome, Scheme
from ..results.findings import own_lines, summary_of
from ..sandbox.jobs import Accident
from .feedback_options import chosen_options
from .interval_sketch import Sketch, compared

SHORT = 110
"""The characters of a value that fits beside its name."""

_FOR_A_PERSON = (Outcome.WRITTEN, Outcome.NEEDS_PERSON, Outcome.KEY_ERROR)


@dataclass(frozen=True)
class ShownError:
    number: int
    accident: Accident
    answers: tuple[str, ...]
    """Those that it cost points."""
    points: float


@dataclass(frozen=True)
class ShownAnswer:
    mark: Mark
    tone: str
    verdict: str
    message: str = ""
    error: int = 0
    """The number of the error that explains its loss."""
    brief: str = ""
    """A short value, for the same line as the name."""
    text: str = ""
    """A written answer."""
    options: tuple[tuple[str, str], ...] = ()
    """The letter and text of each option that was chosen."""
    value: Value = None
    folded: bool = False
    expected: Value = None
    place: str = ""
    code: str = ""
    sketches: Mapping[Sketch, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Loss:
    points: float
    text: str
    answers: tuple[str, ...] = ()
    error: int = 0
    """The number of the error behind it. Then the text goes on from "An error"."""


def lost(mark: Mark) -> float:
    return 0 if mark.points is None else max(mark.possible - mark.points, 0)


def errors_of(grade: Grade) -> list[ShownError]:
    """A loss is put down to one error at most, and to none once a person has marked the answer."""
    unexplained = {mark.name: lost(mark) for mark in grade.marks if lost(mark) and mark.name not in grade.manual_points}
    errors = []
    for number, accident in enumerate(grade.run.accidents if grade.run else (), 1):
        names = tuple(name for name in unexplained if name in accident.costs)
        errors.append(ShownError(number, accident, names, sum(unexplained.pop(name) for name in names)))
    return sorted(errors, key=lambda error: not error.points)


def shown_answer(
    mark: Mark, grade: Grade, scheme: Scheme, prompts: Mapping[str, str], error: int, show_expected: bool
) -> ShownAnswer:
    by_person = mark.name in grade.manual_points
    answer = ShownAnswer(mark, *_judged(mark, by_person))
    if error and (mark.value is None or is_made(mark.value)) and not mark.picture and not mark.points:
        return replace(answer, verdict="Stopped by an error", error=error)
    silent = mark.outcome in (Outcome.CORRECT, Outcome.WRITTEN) or (mark.points is None and mark.name in grade.disputed)
    overruled = by_person and (not lost(mark) or mark.outcome in _FOR_A_PERSON)
    plainly_missing = mark.outcome is Outcome.MISSING and mark.message == f"`{mark.name}` was not answered."
    if not (silent or overruled or plainly_missing):
        answer = replace(answer, message=mark.message, sketches=compared(mark, scheme.precision(mark.name)))
    if answer.message and answer.tone != "full" and grade.run and (place := grade.run.origins.get(mark.name)):
        answer = replace(answer, place=place, code=own_lines(mark, grade))
    if mark.value is None or isinstance(mark.value, Calls | Figure | Other) or mark.outcome is Outcome.MISSING:
        return answer

    if options := chosen_options(mark, scheme, prompts):
        return replace(answer, options=options, code="", expected=mark.expected if show_expected else None)
    if isinstance(mark.value, str) and (scheme.is_written(mark.name) or len(mark.value) > 200):
        return replace(answer, text=unwrapped(mark.value))
    labelled = isinstance(mark.value, Series | Frame) and not show_expected
    answer = replace(answer, value=mark.value if labelled or not mark.aligned else mark.aligned)
    if answer.message and answer.tone != "full":
        return replace(answer, expected=mark.expected if show_expected else None)
    text = shown(answer.value)
    is_short = "\n" not in text and len(text) <= SHORT
    return replace(answer, brief=text, value=None) if is_short else replace(answer, folded=True)


def _judged(mark: Mark, by_person: bool) -> tuple[str, str]:
    """The tone, and a few words."""
    if mark.points is None:
        return "", "Waiting for a marker"
    is_right = mark.outcome in (Outcome.CORRECT, Outcome.FOLLOW_THROUGH)
    tone = "full" if not lost(mark) and (mark.possible or is_right or by_person) else "part" if mark.points else "none"
    if by_person:
        return tone, "Marked by a person"
    words = {
        Outcome.MISSING: "No answer",
        Outcome.MALFORMED: "Not in the form asked for",
        Outcome.FOLLOW_THROUGH: "Follows from an earlier slip" if lost(mark) else "Right",
    }
    return tone, words.get(mark.outcome, {"full": "Right", "part": "Partly right", "none": "Not right"}[tone])


def losses(answers: list[ShownAnswer], errors: list[ShownError], grade: Grade) -> list[Loss]:
    """Every point that the answers lost, once, with the largest loss first."""
    return sorted(_losses(answers, errors, grade), key=lambda loss: -round(loss.points, 4))


def _losses(answers: list[ShownAnswer], errors: list[ShownError], grade: Grade) -> Iterator[Loss]:
    for error in (error for error in errors if error.points):
        text = f"in {error.accident.place} cost you {'these answers' if error.answers[1:] else 'this answer'}."
        yield Loss(error.points, text, error.answers, error.number)
    stopped = {name for error in errors for name in error.answers}
    alike: dict[str, list[Mark]] = {}
    for answer in answers:
        if lost(answer.mark) and answer.mark.name not in stopped:
            alike.setdefault(_cause(answer, grade), []).append(answer.mark)
    for text, marks in alike.items():
        yield Loss(sum(map(lost, marks)), text, tuple(mark.name for mark in marks))


def _cause(answer: ShownAnswer, grade: Grade) -> str:
    """Why it lost points, in short."""
    name = answer.mark.name
    rubric = grade.rubrics.get(name, ())
    costly = {
        "Not earned": [line.text.rstrip(".") for line in rubric if line.points > 0 and not line.earned],
        "Taken off": [line.text.rstrip(".") for line in rubric if line.points < 0 and line.earned],
    }
    if causes := [f"{title}: {'; '.join(texts)}." for title, texts in costly.items() if texts]:
        return " ".join(causes)
    if name in grade.manual_points:
        return "See your marker's comment." if name in grade.comments else "A marker gave this mark."
    if not answer.message:
        return "No answer."
    message = summary_of(answer.mark)
    first = re.match(r"(?:`[^`\n]*`|[^`\n]){30,}?[.?](?=\s|$)", message)
    return first[0] if first else message.partition("\n")[0]
