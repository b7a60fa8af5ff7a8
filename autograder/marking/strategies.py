"""The ways to explain a student's value, from the most favourable on. The first that finds something decides."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

from ..answers.capture import capture
from ..answers.scalars import as_number
from ..key.copying import copied_inputs
from ..key.graph import Change
from ..key.precision import ILL_CONDITIONED, Match, Precision, last_place
from ..key.ready_made.regression import Regression
from . import wording
from .findings import Finding, Mix
from .match import Hit
from .own_fits import SharedSlip, Verdict
from .records import Outcome
from .search import Search


def right(search: Search) -> Finding | None:
    """The key's value, or one that follows from the student's earlier answers for all its points."""
    return _given_earlier(search, lambda mix: mix.credit == 1, Match.ROUNDED)


def right_on_own_fit(search: Search) -> Finding | None:
    """The value of a fit that the student made, which is as good as the task's or has been charged for."""
    for own in search.own_fits():
        if (
            search.charged.keys() >= set(own.slips)
            and (hit := search.compare(own.changes))
            and hit.at_least(Match.NEAR)
        ):
            mix = Mix(own.changes, tuple(search.charged[slip] for slip in own.slips))
            return _accepted(search, mix, hit)
    return None


def nearly_right(search: Search) -> Finding | None:
    """Nearer than a rounding that is accepted. But a declared mistake may give this very value."""
    near = _given_earlier(search, lambda mix: mix.credit == 1, Match.NEAR)
    return near and (exact_mistake(search) or rounded_mistake(search) or near)


def follows_from_a_wrong_answer(search: Search) -> Finding | None:
    return _given_earlier(search, lambda mix: mix.credit < 1, Match.NEAR)


def exact_mistake(search: Search) -> Finding | None:
    return _declared_mistake(search, Match.EXACT)


def from_copied_numbers(search: Search) -> Finding | None:
    """An earlier answer may have been assigned exactly, and then typed in as the screen showed it."""
    return _copied(search, replace(search.precision, diagnosing=True), lambda hit: hit.accepted)


def near_copied_numbers(search: Search) -> Finding | None:
    """Each typed number may be rounded in its own way. No declared mistake explains the value."""
    truth, kind = search.compare(), search.kind

    def near(hit: Hit) -> bool:
        value, slip = hit.interpretation.value, hit.interpretation.slip
        return bool(truth and not slip and kind.near_copy(value, truth.expected, hit.expected, search.precision))

    return _copied(search, search.precision, near)


def _copied(search: Search, precision: Precision, accepts: Callable[[Hit], bool]) -> Finding | None:
    if not search.kind.rounds or search.node.signature:
        return None
    sound = Mix.of([one for one in search.carried if one.credit == 1]).changes
    for earlier, copies in product(dict.fromkeys([(), sound]), copied_inputs(search.node, search.precision)):
        if (hit := search.compare((*earlier, *copies), precision)) and accepts(hit):
            mark = search.mark(Outcome.FOLLOW_THROUGH, 1, wording.from_copied([copy.node for copy in copies]))
            return search.finding(mark, hit._replace(changes=(*earlier, *hit.interpretation.changes)), 1)
    return None


def mistake_in_own_fit(search: Search) -> Finding | None:
    for own in search.own_fits() if search.kind.diagnostic else ():
        new = [slip for slip in own.slips if slip not in search.charged]
        if new and (hit := search.compare(own.changes, search.diagnosing)) and _is_evidence(search, hit):
            worst = max(new, key=lambda slip: slip.verdict)
            found = _diagnosed(search, worst.name, " ".join(slip.hint for slip in new), hit, search.diagnosing)
            if worst.verdict is Verdict.CHARGED_ONCE:
                return replace(found, slips=tuple(new))
            doubt = wording.doubtful_fit(worst.hint)
            mark = found.mark.under_review(doubt, own.place) if worst.verdict is Verdict.DOUBTFUL else found.mark
            return Finding(mark, search.read)
    return None


def badly_presented(search: Search) -> Finding | None:
    """The right value, but rounded too far, without labels or with its axes swapped."""
    for hit in filter(None, (search.compare(mix.changes) for mix in search.mixes() if mix.credit == 1)):
        if hit.interpretation.slip and hit.match >= Match.NEAR:
            return _diagnosed(search, *hit.interpretation.slip, hit, search.diagnosing)
        if hit.match is Match.COARSE:
            return _rounded_too_far(search, hit)
    return None


def _rounded_too_far(search: Search, hit: Hit) -> Finding:
    """The habit is charged once. But a 0 shows nothing of a value that does not print as 0.000."""
    slip = SharedSlip("rounded_too_far", wording.rounded_too_far(search.precision.digits))
    hidden = isinstance(search.read, float) and not search.read and abs(as_number(capture(hit.expected)) or 0) >= 5e-4
    if slip in search.charged and not hidden:
        message = wording.rounded_again(search.charged[slip])
        return search.finding(search.mark(Outcome.FOLLOW_THROUGH, 1, message), hit, 1)
    return replace(_diagnosed(search, slip.name, slip.hint, hit, search.precision), slips=(slip,))


def rounded_mistake(search: Search) -> Finding | None:
    return _declared_mistake(search, Match.ROUNDED)


def partly_right(search: Search) -> Finding | None:
    """Some of a figure's layers, or of a choice's options."""
    node, kind = search.node, search.kind
    if not kind.partial:
        return None
    share, best = _largest_share(search, search.precision)
    expected = best and best.expected
    if kind.unclear(search.read, expected, share):
        return Finding(search.mark(Outcome.NEEDS_PERSON, None, wording.UNCLEAR))
    shown = [
        m for m in node.mistakes if (hit := search.compare((m,))) and kind.shows(search.read, expected, hit.expected)
    ]
    hints = [mistake.rule.words for mistake in shown] or [search.advice.words]
    message = "\n".join([f"`{node.name}` {kind.explain(search.read, expected, search.precision)}", *hints]).strip()
    outcome = Outcome.MISTAKE if shown else Outcome.PARTIAL if share else Outcome.WRONG
    return Finding(search.mark(outcome, share, message, shown[0].rule.name if shown else None), search.read)


def wrong(search: Search) -> Finding:
    """A table keeps the share of its rows that is right, if that is most of them."""
    node, kind, hit = search.node, search.kind, search.compare()
    flaw = (kind.form if node.signature else search.scheme.forms[node.name]).flaw(search.read, search.context)
    share, best = _largest_share(search, search.precision)
    if hit is None or (flaw and not share):
        fault = flaw or kind.misfit(search.read, search.evaluator, search.decisions)
        outcome = Outcome.MALFORMED if flaw else Outcome.WRONG
        return Finding(search.mark(outcome, 0, f"`{node.name}` {fault}"), search.read)
    nearest = best if best and share else hit
    fault = flaw or kind.explain(nearest.interpretation.value, nearest.expected, search.precision)
    mark = search.mark(
        Outcome.PARTIAL if share else Outcome.WRONG, share, f"`{node.name}` {fault} {search.advice.words}".strip()
    )
    if kind.rounds and search.condition > ILL_CONDITIONED:
        mark = mark.under_review(wording.BADLY_SCALED)
    elif kind.review:
        mark = mark.under_review(f"`{node.name}` got no points. {kind.review}")
    return search.finding(mark, hit._replace(changes=hit.interpretation.changes), search.scheme.key.follow_through)


STRATEGIES: list[Callable[[Search], Finding | None]] = [
    right,
    right_on_own_fit,
    nearly_right,
    follows_from_a_wrong_answer,
    exact_mistake,
    from_copied_numbers,
    mistake_in_own_fit,
    badly_presented,
    rounded_mistake,
    near_copied_numbers,
    partly_right,
    wrong,
]


def _given_earlier(search: Search, wanted: Callable[[Mix], bool], at_least: Match) -> Finding | None:
    for mix in filter(wanted, search.mixes()):
        if (hit := search.compare(mix.changes)) and hit.at_least(at_least):
            return _accepted(search, mix, hit)
    return None


def _accepted(search: Search, mix: Mix, hit: Hit) -> Finding:
    mark = search.mark(Outcome.CORRECT, 1, wording.CORRECT)
    if mix.sources:
        mark = search.mark(Outcome.FOLLOW_THROUGH, mix.credit, wording.follows_from(mix.sources, mix.credit))
    value, kind = hit.interpretation.value, search.kind
    if kind.partial and (share := kind.share(value, hit.expected, search.precision)) < 1:  # a figure can lack labels
        fault = kind.explain(value, hit.expected, search.precision)
        message = f"{mark.message if mix.sources else ''} `{search.node.name}` {fault}".strip()
        mark = search.mark(Outcome.PARTIAL, mix.credit * share, message)
    return search.finding(mark, hit, mix.credit, right=not mix.sources and hit.match is Match.EXACT)


def _declared_mistake(search: Search, at_least: Match) -> Finding | None:
    for earlier in dict.fromkeys([(), *(one.changes for one in search.carried if one.credit == 1)]):
        for mistake in _mistakes(search):
            if search.only_mistakes is not None and mistake.rule.name not in search.only_mistakes:
                continue
            strict = not earlier and mistake.node is search.node
            hit = search.compare((*earlier, mistake), search.diagnosing, strict)
            if hit and hit.match >= at_least and _is_evidence(search, hit):
                name, hint = mistake.rule.name, wording.hint(search.node, mistake)
                finding = _diagnosed(search, name, hint, hit, search.diagnosing)
                in_a_fit = isinstance(mistake.node, Regression) and mistake.rule.ready_made
                return replace(finding, slips=(SharedSlip(name, hint),) * in_a_fit)
    return None


def _mistakes(search: Search) -> Iterator[Change]:
    yield from search.node.mistakes
    # A choice or a 0 agrees with some earlier slip by chance. A computed number does not.
    if search.kind.diagnostic and not (isinstance(search.read, float) and search.kind.degenerate(search.read)):
        for parent in reversed(search.node.lineage):
            yield from parent.mistakes if parent is not search.node else ()


def _is_evidence(search: Search, hit: Hit) -> bool:
    """A number with one digit, such as 0 or 0.001, is a rounding of too many values to show which was meant."""
    value = search.read
    if hit.accepted and isinstance(value, float) and math.isfinite(value) and abs(value) < 9.5 * last_place(value):
        expected, truth = as_number(capture(hit.expected)), search.compare()
        rounded_truth = truth is not None and truth.match is Match.COARSE
        return not rounded_truth and (expected is None or math.isclose(value, expected, rel_tol=1e-6))
    return hit.accepted


def _diagnosed(search: Search, name: str, hint: str, hit: Hit, precision: Precision) -> Finding:
    share, best = _largest_share(search, precision)
    message = hint
    if best and 0 < share < 1:  # say what the rest of the points were lost for
        value = search.read if search.kind.partial else best.interpretation.value
        message += f" `{search.node.name}` {search.kind.explain(value, best.expected, precision)}"
    return search.finding(replace(search.mark(Outcome.MISTAKE, share, message, name), hint=hint), hit, 1)


def _largest_share(search: Search, precision: Precision) -> tuple[float, Hit | None]:
    """The most that the answer earns in part, as it is or given earlier ones, and in which comparison."""
    shares: list[tuple[float, Hit | None]] = []
    for mix in search.mixes():
        if (hit := search.compare(mix.changes, precision)) and (search.kind.partial or not hit.interpretation.slip):
            value = search.read if search.kind.partial else hit.interpretation.value
            shares.append((mix.credit * search.kind.share(value, hit.expected, precision), hit))
    return max(shares, key=lambda pair: pair[0], default=(0, None))
