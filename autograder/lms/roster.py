"""Put together who is in the class, from the download, the gradebook and the grader's own list."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..spreadsheets.columns import lines
from ..spreadsheets.sheet import SpreadsheetError, read_sheet
from ..submissions.people import Directory, Person, Submission
from .gradebook import Gradebook
from .lateness import Lateness, Policy, check_policy, extension, lateness
from .matching import directory_of, match, rows_of


@dataclass(frozen=True)
class Course:
    submissions: list[Submission]
    lateness: list[Lateness]
    """For each submission."""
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

    def id_doubts(self, typed: Sequence[str]) -> Mapping[int, str]:
        """For each submission's typed id, which chose its data: whether another has it too, or it is another's."""
        users = defaultdict(list)
        for index, text in enumerate(typed):
            if text:
                users[text].append(index)
        if not users:
            return {}
        people = [(person, index) for index, one in enumerate(self.submissions) for person in one.people]
        owners = Directory(
            (person, (index, person.name)) for person, index in [*people, *((p, -1) for p in self.absent)]
        )
        doubts = {}
        for text, indices in users.items():
            owned = dict(owners.by_id(text))
            for index in indices:
                if owned and index not in owned:
                    doubts[index] = f"The id that chose its data, {text}, belongs to {next(iter(owned.values()))}."
                elif len(indices) > 1:
                    others = [self.submissions[other].student for other in indices[:4] if other != index][:3]
                    more = f" and {len(indices) - 4} more" * (len(indices) > 4)
                    doubts[index] = f"The id that chose its data, {text}, was also used by {', '.join(others)}{more}."
        return doubts


def assemble(submissions: list[Submission], book: Gradebook | None, roster: Path | None, policy: Policy) -> Course:
    listed = list(lines(read_sheet(roster), ["student"], ["group", "extension"])) if roster else []
    if roster and listed and len(listed[0].cells) == 1:
        raise SpreadsheetError(f"{roster.name} needs a column headed group or extension.")
    listed = [line for line in listed if line["group"] or line["extension"]]
    if nameless := [line for line in listed if not line["student"]]:
        raise nameless[0].refusal("it names no student.")
    submissions = match(submissions, book, listed)
    check_policy(policy, submissions)
    handed_in, enrolled = directory_of(submissions), rows_of(book) if book else None
    granted, notices = defaultdict(list), []
    for line in listed:
        found, grant = handed_in.find(line["student"]), extension(line, policy)
        rows = enrolled.find(line["student"]) if enrolled else []
        if len(found) > 1 or len(rows) > 1:
            raise line.refusal(f'several students are called "{line["student"]}". Give the id.')
        if book and not rows and not found:
            raise line.refusal(f'"{line["student"]}" is neither in the gradebook nor among the submissions.')
        if grant and found:
            granted[found[0]].append(grant)
        elif grant and not book:
            notices.append(f'{line.place}: "{line["student"]}" has an extension and no submission. Is the name right?')
    if policy.due and not any(one.submitted for one in submissions):
        flagged = " What the platform calls late counts as one day." * any(one.late for one in submissions)
        notices.append(f"--due has no effect, because nothing tells when these submissions came in.{flagged}")
    late = [lateness(one, policy, granted[index]) for index, one in enumerate(submissions)]
    return Course(submissions, late, book, notices)
