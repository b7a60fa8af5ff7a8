"""Pick draws of the data on which every question is fair."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...answers.data_file import parse_data
from ...errors import AssignmentError
from ...key.graph import Evaluator, KeyFault, Scenario
from ...key.precision import Precision
from ...marking.records import Scheme
from ..data.data_source import DataSource
from ..data.subsample import panel_unit
from .data_flaws import confusions, edges, fits, shapes
from .mistakes import MAX_DIGITS, Trial, survey_mistakes

PILOT = 5
"""So many draws, or a fifth of the variants up to twice as many, show what is usual for an assignment."""
ATTEMPTS = 20


@dataclass(frozen=True)
class Draw:
    content: bytes
    scheme: Scheme
    flaws: frozenset[str] = frozenset()
    fault: str = ""
    """Why it cannot be used at all."""


class Draws:
    def __init__(
        self, source: DataSource, scheme: Scheme, decisions: Scenario, count: int, earlier: Sequence[bytes]
    ) -> None:
        """A `count` of 0 is a plain build. `earlier` holds what an earlier build drew, which students may have."""
        self.source, self.scheme, self.decisions, self.earlier = source, scheme, decisions, list(earlier)
        self.numbers = range(1, count + 1) if count else range(1)
        evaluator = Evaluator(scheme.data)
        source.cluster = cluster = "" if source.simulator else self._cluster(evaluator)
        self.shapes = shapes(scheme, decisions, evaluator, cluster)
        # The public checks count a model's coefficients, so with a dummy for each cluster all need as many.
        source.same_size = bool(cluster) and self.shapes != shapes(scheme, decisions, evaluator, "")
        self.notices = [f"Each data set has all the rows of some values of `{cluster}`."] if cluster else []
        self.redrawn = 0
        self._suspects: Counter[str] = Counter()
        """How many draws each answer has spoiled. The worst are examined first."""
        self._first: Scheme | None = None
        self._known: dict[tuple[int, int], Draw] = {}
        # One handout has to serve all variants, so their digits come first. A plain build's follow from its draw.
        self.precision = None if count else Precision(MAX_DIGITS)
        if count:
            self.scheme = replace(scheme, digits=self._digits())

    def __iter__(self) -> Iterator[Draw]:
        taken: set[bytes] = set()
        for index, number in enumerate(self.numbers):
            draw = self._kept(index, number) or self._best(number, taken)
            taken.add(draw.content)
            self._first = self._first or draw.scheme
            self.notices += [f"{self.place(number).capitalize()}, {flaw}." for flaw in sorted(self._unusual(draw))]
            yield draw

    def _cluster(self, evaluator: Evaluator) -> str:
        """The column that the key names, or that its errors are clustered by, or that holds a panel's units."""
        stated, data = self.scheme.key.draw_by, self.scheme.data
        if stated and stated not in ("row", *data):
            raise AssignmentError(f'key.py: `draw_by` should be "row" or a column of the data: {", ".join(data)}.')
        if stated:
            return stated if stated in data else ""
        clustered = (fit.errors.cluster for fit in fits(self.scheme, self.decisions, evaluator).values())
        columns = (name for variable in clustered if variable for name in variable.columns)
        cluster = next((name for name in columns if name in data), "") or panel_unit(data)
        by_rows = (self.source.draw(1, attempt) for attempt in range(ATTEMPTS))
        return "" if cluster and self.earlier and self.earlier[0] in by_rows else cluster  # students have those

    def place(self, number: int) -> str:
        return f"in data set {number}" if number else "in this draw"

    def _kept(self, index: int, number: int) -> Draw | None:
        """A mended key must not change the data under students' hands."""
        for attempt in range(ATTEMPTS if self.earlier else 0):
            if self.source.draw(number, attempt) == self.earlier[index]:
                draw = self._examine(number, attempt)
                return None if draw.fault else draw
        self.earlier = []  # they come from another source
        return None

    def _best(self, number: int, taken: set[bytes]) -> Draw:
        flawed, fault = [], ""
        for attempt in range(ATTEMPTS):
            draw = self._examine(number, attempt, until_flawed=True)
            if cause := draw.fault or self._clash(draw, taken):
                fault = cause
            elif self._unusual(draw):
                flawed.append(attempt)
            else:
                self.redrawn += attempt > 0
                return draw
        examined = [self._examine(number, attempt) for attempt in flawed]
        if not (usable := [draw for draw in examined if not draw.fault]):
            fault = examined[0].fault if examined else fault
            raise AssignmentError(
                f"None of {ATTEMPTS} draws can be used {self.place(number)}: {fault}. "
                "Use more rows, a smaller model or fewer variants."
                + ' To draw single rows, put `draw_by = "row"` in the key.'
                * bool(self.source.cluster)
            )
        self.redrawn += 1
        return min(usable, key=lambda draw: len(self._unusual(draw)))

    def _clash(self, draw: Draw, taken: set[bytes]) -> str:
        if self.source.same_size and self._first and draw.scheme.forms != self._first.forms:
            return "it needs other public checks than the first"
        return "it is the same as an earlier one" * (draw.content in taken)

    def _unusual(self, draw: Draw) -> frozenset[str]:
        return draw.flaws and draw.flaws - self.usual

    @cached_property
    def usual(self) -> set[str]:
        """A flaw of every pilot draw is the assignment's, such as a mistake that equals the truth in theory."""
        for place in self._pilot:
            self._known[place] = self._examine(*place)
        flaws = [set(draw.flaws) for draw in self._known.values() if not draw.fault]
        return set.intersection(*flaws) if flaws else set()

    @property
    def _pilot(self) -> list[tuple[int, int]]:
        count = len(self.numbers)
        return [(self.numbers[i % count], i // count) for i in range(min(max(count // 5, PILOT), 2 * PILOT))]

    def _digits(self) -> dict[str, int]:
        """Those that all but the unluckiest pilot draw need. A draw that needs more is redrawn."""
        needs = []
        for place in self._pilot:
            draw = self._drawn(*place)
            if not self._fault(draw.scheme, Evaluator(draw.scheme.data)):
                try:
                    needs.append(survey_mistakes(draw.scheme, self.decisions).digits)
                except KeyFault:
                    continue
        second = {name: sorted([0, 0, *(need.get(name, 0) for need in needs)])[-2] for name in self.scheme.names}
        return {name: digits for name, digits in second.items() if digits}

    def _drawn(self, number: int, attempt: int) -> Draw:
        content = self.source.draw(number, attempt)
        return Draw(content, replace(self.scheme, data=parse_data(self.source.name, content)))

    def _fault(self, scheme: Scheme, evaluator: Evaluator) -> str:
        found = shapes(scheme, self.decisions, evaluator, self.source.cluster)
        if changed := [name for name, shape in self.shapes.items() if found.get(name) != shape]:
            return f"`{changed[0]}` cannot estimate the same coefficients on it"
        return ""

    def _examine(self, number: int, attempt: int, until_flawed: bool = False) -> Draw:
        if known := self._known.get((number, attempt)):
            return known
        draw = self._drawn(number, attempt)
        scheme, evaluator = draw.scheme, Evaluator(draw.scheme.data)
        if fault := self._fault(scheme, evaluator):
            return replace(draw, fault=fault)
        flaws: set[str] = set()
        try:
            for name in sorted(scheme.key.answers, key=lambda name: -self._suspects[name]):
                trial = Trial(scheme, evaluator, scheme.key.answers[name], self.decisions)
                found = {*edges(trial.node, self.decisions, evaluator)}
                found |= {*confusions(trial, self.precision or scheme.precision(name))}
                flaws |= found
                if until_flawed and found and found - self.usual:
                    self._suspects[name] += 1
                    break
        except KeyFault as error:
            return replace(draw, fault=str(error).rstrip("."))
        return replace(draw, flaws=frozenset(flaws))
