"""What the class's marks say about the assignment."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from ..answers.as_text import shown
from ..marking.records import Mark, Outcome
from ..results.findings import SAME, Unexplained, summary_of
from ..results.graded_class import Graded
from ..results.result import Result
from .feedback_answers import ShownError, errors_of, lost
from .feedback_options import chosen_options

FEWEST = 5
"""A correlation of fewer submissions says nothing."""


@dataclass(frozen=True)
class Item:
    """A question or an answer."""

    name: str
    points: float
    marked: int
    mean: float | None
    """As a share of the points."""
    discrimination: float | None
    """The correlation of its marks with the marks for the rest."""
    suspect: bool = False
    """True if more students share one wrong value that no mistake explains than have all the points."""


class Example(NamedTuple):
    """One student's code or value, or the options that they chose."""

    code: str = ""
    options: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Finding:
    """Something that went wrong for one student or more."""

    kind: Literal["mistake", "error", "cluster"]
    name: str
    answers: tuple[str, ...]
    text: str
    example: Example
    results: list[Result]
    lost: float
    """The mean of the points that it cost them."""

    @property
    def answer(self) -> str:
        return self.answers[0]


def concerns(graded: Graded) -> list[list[Result]]:
    """Those to look at, together where the cause is the same in whichever cell. The commonest cause is first."""
    alike = defaultdict(list)
    for result in graded.concerned:
        causes = tuple(reason.text.replace(reason.place, "") for reason in result.grade.open_reasons)
        alike[result.grade.review_label, causes].append(result)
    return sorted(alike.values(), key=lambda results: -len(results))


def distribution(graded: Graded) -> list[tuple[float, int]]:
    """Each bar's lowest total, and its count."""
    width = math.ceil(graded.possible / 40) or 1
    counts = Counter(int(round(total, 4) // width) for total in graded.totals)
    return [(bar * width, counts[bar]) for bar in range(int(graded.possible // width) + 1)]


def items(graded: Graded, clusters: Sequence[Finding]) -> list[tuple[Item, list[Item]]]:
    """Each question with its scored answers. Marks that are pending are left out, and not taken for zeros."""
    scheme, names = graded.scheme, graded.scheme.names
    earned = np.array([list(map(result.grade.points.get, names)) for result in graded.results], float)
    possible = np.where(np.isnan(earned), 0, [scheme.points(name) for name in names])
    shared = Counter[str]()
    for cluster in clusters:
        if _mark(cluster.results[0], cluster.answer).outcome is Outcome.WRONG:
            shared[cluster.answer] = max(shared[cluster.answer], len(cluster.results))

    def item(title: str, answers: Sequence[str]) -> Item:
        own = np.isin(names, answers)
        with np.errstate(invalid="ignore"):
            share, rest = (np.nansum(earned[:, part], axis=1) / possible[:, part].sum(axis=1) for part in (own, ~own))
        marked, both = np.isfinite(share), np.isfinite(share + rest)
        varies = both.sum() >= FEWEST and min(np.ptp(share[both]), np.ptp(rest[both])) > 1e-9
        return Item(
            title,
            scheme.points(*answers),
            int(marked.sum()),
            float(share[marked].mean()) if marked.any() else None,
            float(np.corrcoef(share[both], rest[both])[0, 1]) if varies else None,
            len(answers) == 1 and shared[answers[0]] > max(2, (share == 1).sum()),
        )

    return [
        (
            item(question.title, question.answers),
            [item(name, [name]) for name in question.answers if scheme.points(name)],
        )
        for question in scheme.questions
        if scheme.points(*question.answers)
    ]


def mistakes(graded: Graded) -> list[Finding]:
    """Those that the key names, the commonest first."""
    makers = defaultdict(list)
    for result in graded.results:
        for mark in result.grade.marks:
            if mark.mistake:
                makers[mark.name, mark.mistake].append(result)
    found = []
    for (answer, name), results in sorted(makers.items()):
        marks = [_mark(result, answer) for result in results]
        hint = Counter(map(summary_of, marks)).most_common(1)[0][0]
        found.append(
            Finding("mistake", name, (answer,), hint, _example(graded, results, answer), results, _mean_loss(marks))
        )
    return _commonest_first(found)


def errors(graded: Graded) -> list[Finding]:
    """Those that cost points or that students share. The costliest for the class is first."""
    alike: dict[str, list[tuple[Result, ShownError]]] = defaultdict(list)
    for result in graded.results:
        for error in errors_of(result.grade):
            alike[error.accident.cause].append((result, error))
    found = []
    for cause, own in alike.items():
        results = list({result.student: result for result, _ in own}.values())
        cost = sum(error.points for _, error in own)
        answers = tuple(dict.fromkeys(name for _, error in own for name in error.answers))
        line = Counter(error.accident.line for _, error in own).most_common(1)[0][0]
        if cost or len(results) > 1:
            found.append(Finding("error", "", answers, cause, Example(line), results, cost / len(results)))
    return sorted(found, key=lambda error: (-error.lost * len(error.results), -len(error.results), error.text))


def clusters(graded: Graded) -> list[Finding]:
    """Wrong answers that students share, and that no mistake explains.

    A value is listed once two students share it. In a class of 50 or more, three must, or 0.5% if that is more.
    """
    size = len(graded.results)
    smallest = 2 if size < 50 else max(3, size // 200)
    wrong = defaultdict(list)
    for result in graded.results:
        for one in result.findings.unexplained:
            wrong[one.answer].append((one, result))
    found = []
    for answer, own in wrong.items():
        for text, results in _clusters(own, smallest):
            example = _example(graded, results, answer)
            text = "They chose:" if example.options else text
            lost_each = _mean_loss([_mark(result, answer) for result in results])
            found.append(Finding("cluster", "", (answer,), text, example, results, lost_each))
    return _commonest_first(found)


def _mark(result: Result, answer: str) -> Mark:
    return next(mark for mark in result.grade.marks if mark.name == answer)


def _mean_loss(marks: list[Mark]) -> float:
    return fmean(map(lost, marks))


def _commonest_first(found: list[Finding]) -> list[Finding]:
    return sorted(found, key=lambda finding: (-len(finding.results), -finding.lost))


def _example(graded: Graded, results: list[Result], answer: str) -> Example:
    """The commonest way in which they gave it."""

    def written(result: Result) -> Example:
        mark = _mark(result, answer)
        if options := chosen_options(mark, graded.scheme, graded.prompts):
            return Example(options=options)
        return Example(result.findings.code.get(answer) or ("" if mark.value is None else shown(mark.value)[:200]))

    return Counter(map(written, results[:50])).most_common(1)[0][0]


def _clusters(wrong: list[tuple[Unexplained, Result]], smallest: int) -> Iterator[tuple[str, list[Result]]]:
    values = [one.value for one, _ in wrong]
    texts = defaultdict(list)
    for index, value in enumerate(values):
        if isinstance(value, str):
            texts[value].append(index)
    groups = [(group, False) for group in (*texts.values(), *_near(values))]
    groups += [(group, True) for group in _near([one.ratio for one, _ in wrong])]
    taken: set[int] = set()
    for group, by_ratio in sorted(groups, key=lambda pair: -len(pair[0])):  # at a tie, the value says more
        if len(group := [index for index in group if index not in taken]) >= smallest:
            taken.update(group)
            middle = wrong[group[len(group) // 2]][0]
            ratios = (wrong[index][0].ratio or 0 for index in group)
            shared = by_ratio or all(math.isclose(ratio, middle.ratio or 0, rel_tol=2 * SAME) for ratio in ratios)
            ratio = f"{middle.ratio:.4g} times the right value" if shared and middle.ratio else ""
            text = f"It is {ratio}." if by_ratio else f"{middle.text} That is {ratio}." if ratio else middle.text
            yield text, [wrong[index][1] for index in sorted(group)]


def _near(values: Sequence[float | str | None]) -> Iterator[list[int]]:
    """The indices of numbers that lie together, starting from the most crowded place."""
    ordered = sorted((value, index) for index, value in enumerate(values) if isinstance(value, float))
    numbers = [value for value, _ in ordered]
    spans = {(bisect_left(numbers, x - SAME * abs(x)), bisect_right(numbers, x + SAME * abs(x))) for x in numbers}
    used = bytearray(len(numbers))
    for start, end in sorted(spans, key=lambda span: (span[0] - span[1], span)):
        if not (used[start] or used[end - 1]):
            used[start:end] = b"\1" * (end - start)
            yield [index for _, index in ordered[start:end]]
