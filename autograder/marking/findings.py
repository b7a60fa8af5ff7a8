"""What marking one answer hands on to later ones, and the mixes of earlier answers that a later one can rest on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations, islice
from typing import Any, NamedTuple

from ..key.graph import Change, Scenario
from .own_fits import SharedSlip
from .records import Mark

MAX_MIXES = 200


@dataclass(frozen=True)
class CarriedAnswer:
    """An earlier answer of the student's, which a later one may have been built on."""

    source: str
    changes: Scenario
    credit: float = 1
    right: bool = False
    """True if it is only another way of being right, such as another baseline."""


@dataclass(frozen=True)
class Finding:
    """A mark, and what later answers need to know about its answer."""

    mark: Mark
    read: Any = None
    """The value in its form, if it had one."""
    decision: Scenario = ()
    carried: tuple[CarriedAnswer, ...] = ()
    held: Change | None = None
    """Keeps a right answer at its value, although the key would compute it from a wrong one."""
    slips: tuple[SharedSlip, ...] = ()
    """Those that were charged to this answer, and that later ones are not charged for."""
    cases: Mapping[Change, "Finding"] = field(default_factory=dict)
    """For a function, the finding in each hidden case."""


class Mix(NamedTuple):
    changes: Scenario = ()
    sources: tuple[str, ...] = ()
    """The answers in it that were not exactly right."""
    credit: float = 1

    @classmethod
    def of(cls, carried: Sequence[CarriedAnswer]) -> "Mix":
        changes = tuple(dict.fromkeys(change for one in carried for change in one.changes))
        sources = tuple(one.source for one in carried if not one.right)
        return cls(changes, sources, min((one.credit for one in carried), default=1))


def mixes(carried: Sequence[CarriedAnswer], held: Sequence[Change]) -> list[Mix]:
    """The small mixes and the whole, those that earn most first. Each is also tried with right answers held."""
    small = islice(chain.from_iterable(combinations(carried, size) for size in range(1, 5)), MAX_MIXES)
    right = [one for one in carried if one.right]
    plain = list(dict.fromkeys(map(Mix.of, [(), *small, right, carried])))
    with_held = islice((one for mix in plain if mix.sources for one in _holding(mix, held)), MAX_MIXES)
    return sorted([*plain, *with_held], key=lambda mix: (-mix.credit, bool(mix.sources)))


def _holding(mix: Mix, held: Sequence[Change]) -> Iterator[Mix]:
    affected = tuple(one for one in held if any(change.node in one.node.lineage for change in mix.changes))
    for group in dict.fromkeys([affected, *combinations(affected, 1)]) if affected else ():
        yield mix._replace(changes=(*mix.changes, *group))
