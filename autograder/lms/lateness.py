"""How late each submission is, and what that costs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta

from ..errors import AutograderError
from ..marking.review import ReviewKind, ReviewReason
from ..spreadsheets.columns import Line, number
from ..submissions.people import Submission
from .times import read_time

_GIVE_THE_DAYS = 'Give the days on the marking screen, with --days-late, or in the roster under "days late".'


@dataclass(frozen=True)
class Policy:
    due: datetime | None = None
    percent: float = 0
    """Of the maximum, for each day or part of a day."""
    days_late: Mapping[str, int] = field(default_factory=dict)
    """By a submission's key, what the grader says. It wins over the roster, as that does over the platform."""


@dataclass(frozen=True)
class Lateness:
    days: int = 0
    exact: bool = True
    """If not, the platform said only that it was late, and `days` is the least that it can be."""
    share: float = 0
    """Of the maximum."""
    reason: ReviewReason | None = None

    def __str__(self) -> str:
        return f"{self.days}{'' if self.exact else ' or more'}"


def read_policy(due: str | None, percent: float) -> Policy:
    try:
        return Policy(read_time(due) if due else None, percent)
    except ValueError as error:
        raise AutograderError(f'--due "{due}" {error}') from error


def check_policy(policy: Policy, submissions: Sequence[Submission], days_are_given: bool) -> None:
    """A penalty that could never apply is a mistake in the command."""
    if not policy.percent or any(one.late is not None or (one.submitted and policy.due) for one in submissions):
        return
    if any(one.submitted for one in submissions):
        raise AutograderError("--late-penalty needs --due: this download has times, but not the deadline.")
    if days_are_given:
        return
    raise AutograderError(
        "--late-penalty cannot apply, because nothing tells when these submissions came in. "
        "For Moodle, give its grading worksheet, exported in English, with --gradebook. "
        'Otherwise give --roster a sheet with a column "days late".'
    )


def extension(line: Line, policy: Policy) -> datetime | timedelta | None:
    """The new deadline, or the extra time, that a row of the roster grants."""
    cell = line.cells.get("extension", "")
    if not line["extension"]:
        return None
    if (days := _number_of_days(line["extension"])) is not None:
        if not 0 <= days <= 1000:
            raise line.refusal(f"{days:g} is not a number of extra days. Write a date like 2025-05-18 23:59.")
        return timedelta(days) if days else None
    try:
        # A spreadsheet turns a date alone into its first moment.
        due = read_time(str(cell.date()) if isinstance(cell, datetime) and cell.time() == time() else line["extension"])
    except ValueError as error:
        raise line.refusal(f'"{line["extension"]}" {error}') from error
    return due if due.tzinfo or not policy.due else due.replace(tzinfo=policy.due.tzinfo)


def days_given(line: Line) -> int | None:
    """The days late that a row of the roster states. Part of a day counts as a day."""
    if not line["days late"]:
        return None
    if (days := _number_of_days(line["days late"])) is None or not 0 <= days <= 1000:
        raise line.refusal(f'"{line["days late"]}" is not a number of days late.')
    return math.ceil(days)


def _number_of_days(cell: str) -> float | None:
    return number(cell.casefold().removesuffix("s").removesuffix("day"))


def lateness(
    submission: Submission, policy: Policy, extensions: Sequence[datetime | timedelta], given: int | None
) -> Lateness:
    """`given` are the days after the deadline, by the grader's word. A group has its members' longest extension."""

    def charged(days: int, question: str = "") -> Lateness:
        reason = ReviewReason(ReviewKind.HAND_IN, question) if question and policy.percent else None
        return Lateness(days, share=min(1, days * policy.percent / 100), reason=reason)

    due = policy.due or (None if given is None else datetime(2000, 1, 1))  # only the distance from it matters
    new_deadlines = [grant for grant in extensions if isinstance(grant, datetime)]
    deadlines = [due, *(due + grant for grant in extensions if isinstance(grant, timedelta))] if due else []
    if due and given is not None:
        days = min(_days(due + timedelta(given), end) for end in deadlines + new_deadlines * bool(policy.due))
        unusable = days and new_deadlines and not policy.due
        return charged(days, "Its extension is a date, which needs --due." if unusable else "")
    if submission.submitted and (deadlines := deadlines + new_deadlines):
        days = min(_days(submission.submitted, end) for end in deadlines)
        excused = days and submission.late is False and not extensions
        question = f"{submission.platform} does not call it late. Was it given an extension there?"
        return charged(days, question if excused else "")
    if submission.late:
        question = f"{submission.platform} calls it late, and does not say by how much. {_GIVE_THE_DAYS}"
        return replace(charged(0 if extensions else 1, question), exact=False)
    return charged(0, f"Nothing tells when it came in. {_GIVE_THE_DAYS}" if submission.late is None else "")


def _days(submitted: datetime, due: datetime) -> int:
    if submitted.tzinfo and not due.tzinfo:
        raise AutograderError(
            "This download's times have a time zone, so --due needs one too, such as "
            f'"{due:%Y-%m-%d %H:%M} -04:00". Otherwise the deadline could be hours off.'
        )
    over = submitted.replace(second=0, microsecond=0, tzinfo=submitted.tzinfo or due.tzinfo) - due  # 23:59:30 is 23:59
    return max(0, math.ceil(over / timedelta(days=1)))
