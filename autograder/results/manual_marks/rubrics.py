"""Rubrics start as the key declares them. Marks name their items by id, so a changed item changes every such mark."""

from collections.abc import Sequence
from itertools import count

from ...marking.records import Scheme
from .log import EVERYONE, Item, Log, Rubric

KEY = "The key"


def take_in_rubrics(log: Log, scheme: Scheme) -> None:
    """Log each rubric that is new or has changed in the key. What markers have added or edited otherwise stays."""
    for name, node in scheme.key.answers.items():
        stated = [(item.points, item.text) for item in (node.kind.rubric if node.kind else ())]
        logged = (change.what for change in reversed(log.history(EVERYONE, name)) if isinstance(change.what, Rubric))
        before = next((rubric.declared for rubric in logged if rubric.declared is not None), ())
        if stated != [(item.points, item.text) for item in before]:
            declared = _with_ids(stated, before, next_id(log, name))
            current = {item.id: item for item in items_now(log.rubric(name), node.points)}
            items = [current.get(item.id, item) if item in before else item for item in declared]
            items += [item for item in current.values() if item.id not in {old.id for old in before}]
            log.record([(KEY, EVERYONE, name, Rubric(tuple(items), node.points, declared))])


def _with_ids(stated: Sequence[tuple[float, str]], before: Sequence[Item], unused: int) -> tuple[Item, ...]:
    """An item keeps the id of the one with its text. Reworded items keep theirs if none was added or removed."""
    by_text = {item.text: item.id for item in before}
    ids = [by_text.pop(text, None) for _, text in stated]
    spare = iter(by_text.values()) if len(by_text) == ids.count(None) else count(unused)
    return tuple(Item(next(spare) if found is None else found, *item) for found, item in zip(ids, stated, strict=True))


def next_id(log: Log, answer: str) -> int:
    """One that no item of this answer ever had."""
    rubrics = (change.what for change in log.history(EVERYONE, answer) if isinstance(change.what, Rubric))
    return 1 + max((item.id for rubric in rubrics for item in rubric.items), default=0)


def items_now(rubric: Rubric, most: float) -> list[Item]:
    """Items keep their share when the answer's points change."""
    scale = most / rubric.out_of if rubric.out_of else 1
    return [Item(item.id, item.points * scale, item.text) for item in rubric.items]
