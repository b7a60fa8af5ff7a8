"""The ways to explain a student's value, from the most favourable on. The first that finds something decides."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, combinations, product
from typing import Any

from ..key.copying import copied_inputs
from ..key.graph import Change
from ..key.precision import ILL_CONDITIONED, Match
from . import wording
from .match import Hit
from .records import Mark, Outcome
from .search import Finding, Search, joined


def correct(search: Search) -> Finding | None:
    right = tuple(one for one in search.carried if one.right)
    for group in dict.fromkeys([(), *combinations(right, 1), right]):
        if (hit := search.compare(joined(group), strict=not group)) and hit.accepted:
            mark = _matched(search, Outcome.CORRECT, 1, wording.CORRECT, hit)
            return search.finding(mark, hit, 1, right=hit.match is Match.EXACT)
    return None


def follows_through(search: Search) -> Finding | None:
    groups = chain(combinations(search.carried, 1), combinations(search.carried, 2), [tuple(search.carried)])
    slips = (group for group in dict.fromkeys(groups) if not all(one.right for one in group))
    for group in sorted(slips, key=lambda group: -min(one.credit for one in group)):
        if (hit := search.compare(joined(group))) and hit.accepted:
            credit = min(one.credit for one in group)
            message = wording.follows_from((one.source for one in group if not one.right), credit)
            return search.finding(_matched(search, Outcome.FOLLOW_THROUGH, credit, message, hit), hit, credit)
    return None


def exact_mistake(search: Search) -> Finding | None:
    return _declared_mistake(search, Match.EXACT)


def from_copied_numbers(search: Search) -> Finding | None:
    """An earlier answer may have been assigned exactly, and then typed in as the screen showed it."""
    if not search.kind.rounds or search.node.signature:
        return None
    sound = joined(one for one in search.carried if one.credit == 1)
    for earlier, copies in product(dict.fromkeys([(), sound]), copied_inputs(search.node)):
        if (hit := search.compare((*earlier, *copies), replace(search.precision, diagnosing=True))) and hit.accepted:
            message = wording.follows_from((copy.node.name for copy in copies), rounded=True)
            mark = search.mark(Outcome.FOLLOW_THROUGH, 1, message)
            return search.finding(mark, hit._replace(changes=(*earlier, *hit.interpretation.changes)), 1)
    return None


def badly_presented(search: Search) -> Finding | None:
    """The right value, but rounded too far, without labels or with its axes swapped."""
    if (hit := search.compare()) and hit.interpretation.slip and hit.match >= Match.ROUNDED:
        return _diagnosed(search, *hit.interpretation.slip, hit)
    if hit and hit.match is Match.COARSE:
        return _diagnosed(search, "rounded_too_far", wording.rounded_too_far(search.precision.digits), hit)
    return None


def rounded_mistake(search: Search) -> Finding | None:
    return _declared_mistake(search, Match.ROUNDED)


def partly_right(search: Search) -> Finding | None:
    node, kind = search.node, search.kind
    if not kind.partial:
        return None
    share, expected = _largest_share(search)
    if kind.unclear(search.read, expected, share):
        return Finding(search.mark(Outcome.NEEDS_PERSON, None, wording.UNCLEAR))
    shown = [
        m for m in node.mistakes if (hit := search.compare((m,))) and kind.shows(search.read, expected, hit.expected)
    ]
    hints = [mistake.rule.words for mistake in shown] or [node.rule.words if node.rule else ""]
    message = "\n".join([f"`{node.name}` {kind.explain(search.read, expected, search.precision)}", *hints]).strip()
    outcome = Outcome.MISTAKE if shown else Outcome.PARTIAL if share else Outcome.WRONG
    return Finding(search.mark(outcome, share, message, shown[0].rule.name if shown else None), search.read)


def wrong(search: Search) -> Finding:
    node, kind, hit = search.node, search.kind, search.compare()
    flaw = (kind.form if node.signature else search.scheme.forms[node.name]).flaw(search.read, search.context)
    if hit is None:
        flaw = kind.misfit(search.read, search.evaluator, search.decisions)
    if flaw or hit is None:
        return Finding(search.mark(Outcome.MALFORMED, 0, f"`{node.name}` {flaw}"), search.read)
    fault = kind.explain(hit.interpretation.value, hit.expected, search.precision)
    mark = search.mark(Outcome.WRONG, 0, f"`{node.name}` {fault} {node.rule.words if node.rule else ''}".strip())
    if kind.rounds and search.condition > ILL_CONDITIONED:
        mark = mark.under_review(wording.BADLY_SCALED)
    elif kind.review:
        mark = mark.under_review(f"`{node.name}` got no points. {kind.review}")
    return search.finding(mark, hit._replace(changes=hit.interpretation.changes), search.scheme.key.follow_through)


STRATEGIES: list[Callable[[Search], Finding | None]] = [
    correct,
    follows_through,
    exact_mistake,
    from_copied_numbers,
    badly_presented,
    rounded_mistake,
    partly_right,
    wrong,
]


def _matched(search: Search, outcome: Outcome, credit: float, message: str, hit: Hit) -> Mark:
    """A figure that draws all it should can still lack its labels."""
    if not search.kind.partial or (share := search.kind.share(hit.interpretation.value, hit.expected)) == 1:
        return search.mark(outcome, credit, message)
    fault = search.kind.explain(hit.interpretation.value, hit.expected, search.precision)
    return search.mark(Outcome.PARTIAL, credit * share, f"`{search.node.name}` {fault}")


def _declared_mistake(search: Search, at_least: Match) -> Finding | None:
    precision = replace(search.node.usual_precision, diagnosing=True)
    for earlier in [(), *(one.changes for one in search.carried if one.credit == 1)]:
        for mistake in _mistakes(search):
            strict = not earlier and mistake.node is search.node and at_least is Match.EXACT
            if (
                (hit := search.compare((*earlier, mistake), precision, strict))
                and hit.accepted
                and hit.match >= at_least
            ):
                return _diagnosed(search, mistake.rule.name, wording.hint(search.node, mistake), hit)
    return None


def _mistakes(search: Search) -> Iterator[Change]:
    yield from search.node.mistakes
    # A choice or a 0 agrees with some earlier slip by chance. A computed number does not.
    if search.kind.diagnostic and not (isinstance(search.read, float) and search.kind.degenerate(search.read)):
        for parent in reversed(search.node.lineage):
            yield from parent.mistakes if parent is not search.node else ()


def _diagnosed(search: Search, name: str, hint: str, hit: Hit) -> Finding:
    share = _largest_share(search)[0] if search.kind.partial else 0
    return search.finding(search.mark(Outcome.MISTAKE, share, hint, name), hit, 1)


def _largest_share(search: Search) -> tuple[float, Any]:
    """The most that the answer earns, as it is or given earlier ones, and against which value of the key."""
    shares = []
    for group in dict.fromkeys([(), *combinations(search.carried, 1), tuple(search.carried)]):
        if hit := search.compare(joined(group)):
            credit = min((one.credit for one in group), default=1)
            shares.append((credit * search.kind.share(search.read, hit.expected), hit.expected))
    return max(shares, key=lambda pair: pair[0])
