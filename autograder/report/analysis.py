"""What the class's marks say about the assignment."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..results.graded_class import Graded, Result
from ..results.result import SAME, Unexplained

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
    """Whether more answers are wrong for no known reason than have all their points."""


@dataclass(frozen=True)
class Mistake:
    answer: str
    name: str
    hint: str
    results: list[Result]


@dataclass(frozen=True)
class Cluster:
    answer: str
    value: str
    """Empty if they share only the ratio."""
    ratio: float | None
    """To the right value, if they share that."""
    results: list[Result]


def concerns(graded: Graded) -> list[list[Result]]:
    """Those to look at, together where the cause is the same in whichever cell. The commonest cause is first."""
    alike = defaultdict(list)
    for result in graded.concerned:
        causes = tuple(re.sub(r"^(?:cell|line) \d+: ", "", concern) for concern in result.grade.reason_texts)
        alike[result.grade.review_label, causes].append(result)
    return sorted(alike.values(), key=lambda results: -len(results))


def distribution(graded: Graded) -> list[tuple[float, int]]:
    """Each bar's lowest total, and its count."""
    width = math.ceil(graded.possible / 40) or 1
    counts = Counter(int(round(total, 4) // width) for total in graded.totals)
    return [(bar * width, counts[bar]) for bar in range(int(graded.possible // width) + 1)]


def items(graded: Graded) -> list[tuple[Item, list[Item]]]:
    """Each question with its scored answers. Marks that are pending are left out, and not taken for zeros."""
    scheme, names = graded.scheme, graded.scheme.names
    earned = np.array([list(map(result.grade.points.get, names)) for result in graded.results], float)
    possible = np.where(np.isnan(earned), 0, [scheme.points(name) for name in names])
    unexplained = Counter(wrong.answer for result in graded.results for wrong in result.unexplained)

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
            len(answers) == 1 and unexplained[answers[0]] > max(2, (share == 1).sum()),
        )

    return [
        (
            item(question.title, question.answers),
            [item(name, [name]) for name in question.answers if scheme.points(name)],
        )
        for question in scheme.questions
        if scheme.points(*question.answers)
    ]


def mistakes(graded: Graded) -> list[Mistake]:
    """The commonest first."""
    found: dict[tuple[str, str], Mistake] = {}
    for result in graded.results:
        for answer, name, hint in ((m.name, m.mistake, m.message) for m in result.grade.marks if m.mistake):
            found.setdefault((answer, name), Mistake(answer, name, hint, [])).results.append(result)
    return sorted(found.values(), key=lambda mistake: (-len(mistake.results), mistake.answer, mistake.name))


def clusters(graded: Graded) -> list[Cluster]:
    """The largest first. In a large class a few wrong values agree by chance, so a cluster there takes more."""
    size = len(graded.results)
    smallest = 2 if size < 50 else max(3, size // 200)
    wrong = defaultdict(list)
    for result in graded.results:
        for one in result.unexplained:
            wrong[one.answer].append((one, result))
    found = [cluster for own in wrong.values() for cluster in _clusters(own, smallest)]
    return sorted(found, key=lambda cluster: -len(cluster.results))


def _clusters(wrong: list[tuple[Unexplained, Result]], smallest: int) -> Iterator[Cluster]:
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
            results = [wrong[index][1] for index in sorted(group)]
            ratios = (wrong[index][0].ratio or 0 for index in group)
            shared = by_ratio or all(math.isclose(ratio, middle.ratio or 0, rel_tol=2 * SAME) for ratio in ratios)
            yield Cluster(middle.answer, "" if by_ratio else middle.text, middle.ratio if shared else None, results)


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
