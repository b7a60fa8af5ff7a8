"""How late each submission is, and what that costs. Nothing of it is stored."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from ..errors import AutograderError
from ..spreadsheets.columns import Line, number
from ..submissions.people import Submission
from .times import read_time


@dataclass(frozen=True)
class Policy:
    due: datetime | None = None
    percent: float = 0
    """Of the maximum, for each day or part of a day."""


@dataclass(frozen=True)
class Lateness:
    days: int = 0
    exact: bool = True
    """If not, the platform said only that it was late, and it is charged the least that it can be: one day."""
    share: float = 0
    """Of the maximum."""
    doubt: str = ""

    def __str__(self) -> str:
        return f"{self.days}{'' if self.exact else ' or more'}"


def read_policy(due: str | None, percent: float) -> Policy:
    try:
        return Policy(read_time(due) if due else None, percent)
    except ValueError as error:
        raise AutograderError(f'--due "{due}" {error}') from error


def check_policy(policy: Policy, submissions: Sequence[Submission]) -> None:
    """A penalty that could never apply is a mistake in the command."""
    if not policy.percent or any(one.late is not None or (one.submitted and policy.due) for one in submissions):
        return
    if any(one.submitted for one in submissions):
        raise AutograderError("--late-penalty needs --due: this download has times, but not the deadline.")
    raise AutograderError(
        "--late-penalty cannot apply, because nothing tells when these submissions came in. "
        "For Moodle, give its grading worksheet, exported in English, with --gradebook."
    )


def extension(line: Line, policy: Policy) -> datetime | timedelta | None:
    """The new deadline, or the extra time, that a row of the roster grants."""
    cell = line.cells.get("extension", "")
    if not line["extension"]:
        return None
    if (days := number(line["extension"].casefold().removesuffix("s").removesuffix("day"))) is not None:
        if not 0 <= days <= 1000:
            raise line.refusal(f"{days:g} is not a number of extra days. Write a date like 2025-05-18 23:59.")
        return timedelta(days) if days else None
    try:
        # A spreadsheet turns a date alone into its first moment.
        due = read_time(str(cell.date()) if isinstance(cell, datetime) and cell.time() == time() else line["extension"])
    except ValueError as error:
        raise line.refusal(f'"{line["extension"]}" {error}') from error
    return due if due.tzinfo or not policy.due else due.replace(tzinfo=policy.due.tzinfo)


def lateness(submission: Submission, policy: Policy, extensions: Sequence[datetime | timedelta]) -> Lateness:
    """A group has the longest of its members' extensions."""
    submitted = submission.submitted
    deadlines = [policy.due] if policy.due else []
    deadlines += [grant for grant in extensions if isinstance(grant, datetime)]
    deadlines += [policy.due + grant for grant in extensions if isinstance(grant, timedelta) and policy.due]
    if submitted and deadlines:
        days = min(_days(submitted, due) for due in deadlines)
        excused = days and policy.percent and submission.late is False and not extensions
        doubt = f"{submission.platform} does not call it late. Was it given an extension there?" if excused else ""
        return Lateness(days, share=min(1, days * policy.percent / 100), doubt=doubt)
    if submission.late and not extensions:
        return Lateness(1, exact=False, share=policy.percent / 100)
    if submission.late is None and policy.percent:
        return Lateness(doubt="Nothing tells when it came in, so it has no late penalty.")
    return Lateness()


def _days(submitted: datetime, due: datetime) -> int:
    if submitted.tzinfo and not due.tzinfo:
        raise AutograderError(
            "This download's times have a time zone, so --due needs one too, such as "
            f'"{due:%Y-%m-%d %H:%M} -04:00". Otherwise the deadline could be hours off.'
        )
    over = submitted.replace(second=0, microsecond=0, tzinfo=submitted.tzinfo or due.tzinfo) - due  # 23:59:30 is 23:59
    return max(0, math.ceil(over / timedelta(days=1)))
