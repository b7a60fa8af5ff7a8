"""With variants, the id that a student types chooses their data. Check it against who handed in."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ..bundle.variants import foreign_id
from ..marking.review import ReviewKind, ReviewReason
from ..submissions.people import Directory, Person, Submission, words

ENOUGH_TO_TELL = 5
"""From this many students on, a class in which hardly anyone typed a known id was asked for another kind of id."""


def check_ids(
    typed: Sequence[str], submissions: Sequence[Submission], own_ids: Sequence[Sequence[str]], absent: Sequence[Person]
) -> tuple[dict[int, ReviewReason], list[str]]:
    """By submission, why its id holds its grade; and a notice, if ids could not be checked."""
    users = defaultdict(list)
    for index, text in enumerate(typed):
        if text:
            users[text].append(index)
    if not users:
        return {}, []
    reasons, unchecked = _not_their_own(typed, submissions, own_ids)
    people = [(person, index) for index, one in enumerate(submissions) for person in one.people]
    owners = Directory((person, (index, person.name)) for person, index in [*people, *((p, -1) for p in absent)])
    for text, indices in users.items():
        owned = dict(owners.by_id(text))
        for index in indices:
            if owned and index not in owned:
                finding = f"belongs to {next(iter(owned.values()))}"
            elif len(indices) > 1:
                others = [submissions[other].student for other in indices[:4] if other != index][:3]
                finding = f"was also used by {', '.join(others)}" + f" and {len(indices) - 4} more" * (len(indices) > 4)
            else:
                continue
            reasons[index] = ReviewReason(ReviewKind.HAND_IN, f"The id that chose its data, {text}, {finding}.")
    notice = (
        f"Typed ids that could not be checked against who handed in: {unchecked}. "
        'Give a --gradebook that has them, or a --roster with a column "id".'
    )
    return reasons, [notice] * bool(unchecked)


def _not_their_own(
    typed: Sequence[str], submissions: Sequence[Submission], own_ids: Sequence[Sequence[str]]
) -> tuple[dict[int, ReviewReason], int]:
    """The reasons, and the number of ids with nothing to check them against."""
    # A spreadsheet drops the zeros in front of a listed id. The class shows how long an id is.
    width, count = max(
        Counter(len(text) for text in typed if text.isdigit()).items(), key=lambda n: n[1], default=(0, 0)
    )
    found, named = {}, {}
    for index, text in enumerate(typed):
        padded = [own.zfill(width) for own in own_ids[index] if own.isdigit() and count > 1]
        if text and own_ids[index]:
            found[index] = foreign_id(text, [*own_ids[index], *padded])
        elif text and not submissions[index].platform:
            named[index] = foreign_id(text, [person.name for person in submissions[index].people])
    if len(found) >= ENOUGH_TO_TELL and 5 * list(found.values()).count(None) < len(found):
        found = {index: reason for index, reason in found.items() if _is_respelled(typed[index], own_ids[index])}
    # A plain file's name is its student's id only where the class shows that files are named so.
    if 2 * list(named.values()).count(None) < len(named):
        named = {i: reason for i, reason in named.items() if _is_respelled(typed[i], [submissions[i].student])}
    checked = found | named
    return {index: reason for index, reason in checked.items() if reason}, sum(map(bool, typed)) - len(checked)


def _is_respelled(text: str, own_ids: Sequence[str]) -> bool:
    """True if it is one of these ids but for its signs and leading zeros."""

    def bare(one: str) -> str:
        return "".join(words(one.partition("@")[0])).lstrip("0")

    return bare(text) in map(bare, own_ids)
