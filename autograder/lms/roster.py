"""Put together who is in the class, from the download, the gradebook and the grader's own list."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from ..marking.review import ReviewReason
from ..spreadsheets.columns import Line, lines
from ..spreadsheets.sheet import Sheet, SpreadsheetError
from ..submissions.people import Person, Submission
from .attempts import MOODLE
from .gradebook import Gradebook
from .lateness import Lateness, Policy, check_policy, days_given, extension, lateness
from .matching import directory_of, match, personal_ids, rows_of
from .typed_ids import check_ids

_COLUMNS = ["group", "extension", "days late", "id"]


@dataclass(frozen=True)
class Course:
    submissions: list[Submission]
    lateness: list[Lateness]
    """For each submission."""
    own_ids: list[list[str]]
    """For each submission, the ids that its students know themselves by."""
    book: Gradebook | None
    notices: list[str]

    @property
    def unlisted(self) -> list[Person]:
        """Who handed in, and has no row in the gradebook that is certainly theirs."""
        return [person for one in self.submissions for person in one.people if self.book and person.row is None]

    @property
    def absent(self) -> list[Person]:
        """Who has a row in the gradebook, and no submission that is certainly theirs."""
        matched = {person.row for one in self.submissions for person in one.people}
        return [one.person for row, one in self.book.students.items() if row not in matched] if self.book else []

    def id_reasons(self, typed: Sequence[str]) -> Mapping[int, ReviewReason]:
        """By submission, why the id that chose its data may not be its own. The texts name other students."""
        return check_ids(typed, self.submissions, self.own_ids, self.absent)[0]

    def id_notices(self, typed: Sequence[str]) -> list[str]:
        return check_ids(typed, self.submissions, self.own_ids, self.absent)[1]


def assemble(
    submissions: list[Submission],
    book: Gradebook | None,
    roster: Sheet | None,
    policy: Policy,
    newer_than_book: Collection[int] = (),
) -> Course:
    """`newer_than_book` has the indices of the attempts that came in a later command than the gradebook."""
    listed = _roster_lines(roster) if roster else []
    submissions = match(submissions, book, listed)
    handed_in, enrolled = directory_of(submissions), rows_of(book) if book else None
    granted: dict[str, list[datetime | timedelta]] = defaultdict(list)
    stated_ids: dict[str, list[str]] = defaultdict(list)
    notices = []
    days: dict[str, int] = {}
    for line in listed:
        found, grant, late = handed_in.find(line["student"]), extension(line, policy), days_given(line)
        rows = enrolled.find(line["student"]) if enrolled else []
        if len(found) > 1 or len(rows) > 1:
            raise line.refusal(f'several students are called "{line["student"]}". Give the id.')
        if book and not rows and not found:
            raise line.refusal(f'"{line["student"]}" is neither in the gradebook nor among the submissions.')
        if found:
            key = submissions[found[0]].key
            granted[key] += [grant] if grant else []
            stated_ids[key] += [line["id"]] if line["id"] else []
            if late is not None and days.setdefault(key, late) != late:
                raise line.refusal(f"another row gives this submission {days[key]} days late.")
        elif (grant or late) and not book:
            what = "has an extension" if grant else "is late"
            notices.append(f'{line.place}: "{line["student"]}" {what} and has no submission. Is the name right?')
    days |= policy.days_late
    check_policy(policy, submissions, bool(days))
    # Where no platform tells of lateness, the grader's list of who was late is the whole of it.
    others = 0 if days and all(one.late is None and not one.submitted for one in submissions) else None
    if policy.due and not days and not any(one.submitted for one in submissions):
        notices.append("--due has no effect, because nothing tells when these submissions came in.")
    if any(one.platform == MOODLE for one in submissions) and not (book and book.platform == MOODLE):
        notices.append("Moodle's download includes drafts. To hold them back, give its worksheet with --gradebook.")
    submissions = [_without_old_time(one) if one.attempt in newer_than_book else one for one in submissions]
    return Course(
        submissions,
        [lateness(one, policy, granted[one.key], days.get(one.key, others)) for one in submissions],
        [stated_ids[one.key] or personal_ids(one, book) for one in submissions],
        book,
        notices,
    )


def _without_old_time(submission: Submission) -> Submission:
    """A Moodle worksheet from before the second attempt has the time of the first."""
    outdated = submission.platform == MOODLE and len(submission.attempts) > 1
    return replace(submission, submitted=None, late=None) if outdated else submission


def _roster_lines(roster: Sheet) -> list[Line]:
    listed = list(lines(roster, ["student"], _COLUMNS))
    if listed and all(len(line.cells) == 1 for line in listed):
        raise SpreadsheetError(f"{roster.name} needs a column headed group, extension, days late or id.")
    listed = [line for line in listed if any(line[column] for column in _COLUMNS)]
    if nameless := [line for line in listed if not line["student"]]:
        raise nameless[0].refusal("it names no student.")
    return listed
