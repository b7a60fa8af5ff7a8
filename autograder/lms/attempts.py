"""Every time that somebody handed in, and which of those attempts counts."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from ..errors import SubmissionError
from ..marking.review import ReviewKind, ReviewReason
from ..submissions.file_tree import Entry, walk
from ..submissions.main_file import holds_code
from ..submissions.people import Person, Submission, told_apart

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE, GRADESCOPE = "Canvas", "Moodle", "Blackboard", "Brightspace", "Gradescope"
UNORDERED = "There are several attempts, and no telling which is the last. One was marked."


@dataclass(frozen=True)
class HandIn:
    """What a download says about one attempt. A results folder stores it, so its fields are stored format."""

    platform: str
    """Empty for a plain file or folder."""
    label: str
    """The part of its name that the platform chose, or the whole name of a plain file."""
    people: tuple[Person, ...]
    keys: tuple[str, ...] = ()
    """One for each of its people, where their first id cannot serve."""
    submitted: datetime | None = None
    late: bool | None = None
    file_number: int = 0
    """Canvas numbers files in the order in which they were uploaded."""
    reply: str = ""
    """The name under which the platform takes feedback back."""
    for_review: tuple[str, ...] = ()

    @property
    def order(self) -> float:
        """Higher for a later attempt, and 0 where the download does not tell."""
        return self.submitted.timestamp() if self.submitted else self.file_number

    @property
    def owners(self) -> tuple[str, ...]:
        """The key of each of its people, which is the same in all of their attempts."""
        return self.keys or tuple(f"{self.platform}:{(*person.ids, person.name)[0]}" for person in self.people)


@dataclass(frozen=True)
class Attempt:
    hand_in: HandIn
    entry: Entry


def latest(attempts: Sequence[Attempt]) -> list[Submission]:
    """Each student's last attempt that has code in it. Where the platform tells no order, that of the list decides."""
    hand_ins = _identified([attempt.hand_in for attempt in attempts])
    tries: dict[str, list[int]] = defaultdict(list)
    for index, hand_in in enumerate(hand_ins):
        for key in hand_in.owners:
            tries[key].append(index)
    owners: dict[int, list[str]] = defaultdict(list)
    reviews: dict[int, list[str]] = defaultdict(list)
    for key, indices in tries.items():
        indices.sort(key=lambda index: hand_ins[index].order)
        with_code = (index for index in reversed(indices) if len(indices) == 1 or _has_code(attempts[index].entry))
        chosen = next(with_code, indices[-1])
        owners[chosen].append(key)
        if chosen != indices[-1]:
            reviews[chosen].append("The last attempt has no notebook or script, so the one before it was marked.")
        reviews[chosen] += _conflicts([hand_ins[index] for index in indices])

    def submission(index: int) -> Submission:
        hand_in, texts = hand_ins[index], dict.fromkeys([*hand_ins[index].for_review, *reviews[index]])
        return Submission(
            hand_in.label,
            attempts[index].entry,
            tuple(person for person, key in zip(hand_in.people, hand_in.owners, strict=True) if key in owners[index]),
            " ".join(sorted(hand_in.owners)),
            hand_in.platform,
            hand_in.submitted,
            hand_in.late,
            (hand_in.reply,) if hand_in.reply else (),
            tuple(ReviewReason(ReviewKind.HAND_IN, text) for text in texts),
            index,
            tuple(sorted({other for key in owners[index] for other in tries[key]})),
        )

    return told_apart(map(submission, owners))


def _has_code(entry: Entry) -> bool:
    with suppress(SubmissionError):
        return any(map(holds_code, walk(entry).values()))
    return True  # its row will name the cause


def _conflicts(own: list[HandIn]) -> list[str]:
    """Why one student's attempts may not be in order, or may not all be theirs."""
    if own[0].platform == CANVAS and len(names := sorted({one.people[0].name for one in own})) > 1:
        return [f"Its Canvas id comes with several names ({', '.join(names)}). Is the last attempt this student's?"]
    timed = own[0].platform in (BLACKBOARD, BRIGHTSPACE, GRADESCOPE)
    if timed and len({(one.label, one.reply) for one in own}) > 1 and not all(one.submitted for one in own):
        return [UNORDERED]
    return []


def _identified(hand_ins: list[HandIn]) -> list[HandIn]:
    """Fill in the ids that one name alone leaves open, and the whole class shows."""
    # On Blackboard both the assignment's title and a username may have underscores.
    blackboard = [one for one in hand_ins if one.platform == BLACKBOARD]
    titles = sorted({one.label.removesuffix(one.people[0].ids[0]) for one in blackboard if one.people}, key=len)
    shared = "".join(os.path.commonprefix([one.label for one in blackboard]).rpartition("_")[:2])  # noqa: RUF071
    # Of Brightspace's two numbers, one is the student's and the other the assignment's, which many share.
    brightspace = [one.people[0] for one in hand_ins if one.platform == BRIGHTSPACE]
    first, second = (len({person.ids[place] for person in brightspace}) for place in (0, 1))
    place = int(first < second and 2 * first <= len({person.name for person in brightspace}))

    def identified(one: HandIn) -> HandIn:
        if one.platform == BLACKBOARD and not one.people:
            title = next((title for title in reversed(titles) if one.label.startswith(title)), shared)
            username = one.label.removeprefix(title) if title else one.label.rpartition("_")[2]
            return replace(one, people=(Person(username, (username,)),))
        if one.platform == BRIGHTSPACE:
            return replace(one, people=(replace(one.people[0], ids=(one.people[0].ids[place],)),))
        return one

    return list(map(identified, hand_ins))
