"""Match submissions with the gradebook's rows and with groups. Where two could be meant, neither is taken."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..marking.review import ReviewKind, ReviewReason
from ..spreadsheets.columns import Line
from ..submissions.people import Directory, Person, Submission, id_key, told_apart, words
from .attempts import BLACKBOARD, BRIGHTSPACE, CANVAS, GRADESCOPE, MOODLE
from .gradebook import Enrolled, Gradebook

_NUMBERED = (CANVAS, MOODLE)
"""These know a student by a running number of their own."""


def match(submissions: list[Submission], book: Gradebook | None, roster: Sequence[Line]) -> list[Submission]:
    if book:
        submissions = _with_rows(*_with_teams(submissions, book), book)
    if grouped := [line for line in roster if line["group"]]:
        submissions = _with_groups(submissions, book, grouped)
    return told_apart(submissions)


def directory_of(submissions: Sequence[Submission]) -> Directory[int]:
    people = ((person, index) for index, one in enumerate(submissions) for person in one.people)
    groups = ((Person(one.student), index) for index, one in enumerate(submissions) if len(one.people) > 1)
    return Directory([*people, *groups])


def rows_of(book: Gradebook) -> Directory[int]:
    return Directory((student.person, row) for row, student in book.students.items())


def personal_ids(submission: Submission, book: Gradebook | None) -> list[str]:
    """The ids that its students could type as their own. A platform's running number is none."""
    ids = []
    for person in submission.people:
        if book and person.row is not None:
            listed = book.students[person.row]
            ids += [one for one in listed.person.ids if not _is_running_number(one, listed, book)]
        if submission.platform in (BLACKBOARD, GRADESCOPE):
            ids += person.ids
    return ids


def _is_running_number(text: str, listed: Enrolled, book: Gradebook) -> bool:
    """Moodle's worksheet also has it as "Participant 7"."""
    bare = text.removeprefix("".join(listed.person.aliases))
    return book.platform in _NUMBERED and id_key(bare) == id_key(listed.own_id)


def _with_teams(submissions: list[Submission], book: Gradebook) -> tuple[list[Submission], bool]:
    """Give Moodle's group folders their members, and say whether the assignment is one for groups."""
    folders = [one for one in submissions if one.platform == MOODLE]
    columns = len(next(iter(book.students.values())).groups) if book.students else 0
    readings = [_teams(folders, book, column) for column in range(columns)]
    teams = max(readings, key=lambda teams: sum(map(len, teams.values())), default={})
    taken = {one.key for own in teams.values() for one in own}
    if 2 * len(taken) < len(folders) or not taken:  # the column names markers, and one has a student's name
        return submissions, False
    merged = [
        replace(
            min(own, key=lambda one: one.key),
            people=members,
            replies=sum((one.replies for one in own), ()),
            attempts=sum((one.attempts for one in own), ()),
        )
        for members, own in teams.items()
    ]
    return [*merged, *(one for one in submissions if one.key not in taken)], True


def _teams(folders: list[Submission], book: Gradebook, column: int) -> dict[tuple[Person, ...], list[Submission]]:
    """By a group's members, its folders. Newer Moodle writes one for the group, and older Moodle one a member."""
    members: dict[str, tuple[Person, ...]] = defaultdict(tuple)
    copies = {}
    for student in book.students.values():
        if group := student.groups[column]:
            members[group] += (student.person,)
            for name in (student.person.name, *student.person.aliases):
                copies[_letters(group + name), student.own_id] = group
    alike = defaultdict(list)
    for group in members:
        alike[_letters(group)].append(group)
    names = Counter(one.people[0].name for one in folders)
    teams = defaultdict(list)
    for one in folders:
        name, number = one.people[0].name, "".join(one.people[0].ids)
        groups = [name] if name in members else alike[_letters(name)]
        if group := copies.get((_letters(name), number), groups[0] if len(groups) == names[name] == 1 else ""):
            teams[members[group]].append(one)
    # Two folders with one group's name are two groups, and not copies.
    return {
        people: own
        for people, own in teams.items()
        if len(own) == 1 or not any(alike[_letters(one.people[0].name)] for one in own)
    }


def _with_rows(submissions: list[Submission], teams: bool, book: Gradebook) -> list[Submission]:
    directory, by_own_id = rows_of(book), defaultdict(list)
    for row, student in book.students.items():
        by_own_id[id_key(student.own_id)].append(row)

    def candidates(person: Person, platform: str) -> list[int]:
        if person.row is not None:
            return [person.row]
        if platform == MOODLE and teams:  # the number is a group's, and may equal a participant's
            return []
        if platform == BRIGHTSPACE or not person.ids:  # Brightspace's number is in no export
            names = (person.name, *person.aliases)
            return next(filter(None, (directory.by_id(name) or directory.by_name(name) for name in names)), [])
        if platform != book.platform:  # one platform's running numbers mean nothing on another
            ids = [text for text in person.ids if platform not in _NUMBERED]
            found = ((text, row) for text in ids for row in directory.by_id(text))
            return list({row for text, row in found if not _is_running_number(text, book.students[row], book)})
        rows = by_own_id[id_key(person.ids[0])]
        return [row for row in rows if platform != MOODLE or _may_be(person, book.students[row].person)]

    found = [[candidates(person, one.platform) for person in one.people] for one in submissions]
    claims = Counter(row for own in found for rows in own for row in rows)
    matched = []
    for submission, own in zip(submissions, found, strict=True):
        people = [
            _joined(person, book.students[rows[0]].person, rename=bool(submission.platform))
            if len(rows) == 1 and claims[rows[0]] == 1
            else replace(person, row=None)
            for person, rows in zip(submission.people, own, strict=True)
        ]
        if submission.platform == book.platform == MOODLE and people[0].row is not None:
            submission = _as_in_worksheet(submission, book.students[people[0].row])
        matched.append(replace(submission, people=tuple(people)))
    return matched


def _may_be(person: Person, listed: Person) -> bool:
    """Another assignment's worksheet has the same numbers for other people. An anonymous name is "Participant"."""
    name = (*person.aliases, person.name)[0]  # as Moodle wrote it, without the id that tells namesakes apart
    return bool({*words(name)} & {*words(listed.name)}) or _letters(name) in map(_letters, listed.aliases)


def _as_in_worksheet(submission: Submission, student: Enrolled) -> Submission:
    """Only the worksheet has Moodle's times, and tells a draft from a submission."""
    draft = ReviewReason(ReviewKind.HAND_IN, "Moodle lists it as a draft, which was never submitted. Does it count?")
    reasons = (*submission.reasons, draft) if student.draft else submission.reasons
    return replace(submission, submitted=student.submitted, late=student.late, reasons=reasons)


def _letters(name: str) -> str:
    """Canvas drops the spaces in a name, and Moodle such signs as the slash."""
    return "".join(words(name))


def _joined(person: Person, listed: Person, rename: bool) -> Person:
    name = listed.name if rename and listed.name not in listed.ids else person.name
    aliases = (person.name, listed.name, *person.aliases)
    return Person(name, tuple(dict.fromkeys([*listed.ids, *person.ids])), aliases, listed.row)


def _with_groups(submissions: list[Submission], book: Gradebook | None, lines: Sequence[Line]) -> list[Submission]:
    """A member with no submission gets the one that is named for the group, or else the group's only one."""
    people = {person: index for index, one in enumerate(submissions) for person in one.people}
    by_row = {person.row: person for person in people}
    known, listed = Directory((person, person) for person in people), rows_of(book) if book else None
    named: dict[str, set[int]] = defaultdict(set)
    for person, index in people.items():
        for name in (person.name, *person.aliases, *person.ids):
            named[_letters(name)].add(index)
    groups: dict[str, list[tuple[Line, Person]]] = defaultdict(list)
    seen: dict[Person, str] = {}
    for line in lines:
        found = known.find(line["student"]) or [Person(line["student"])]
        if book and listed and (rows := listed.find(line["student"])):
            found = [by_row.get(row, book.students[row].person) for row in rows]
        elif book and found[0] not in people:
            raise line.refusal(f'"{line["student"]}" is neither in the gradebook nor among the submissions.')
        if len(found) > 1:
            raise line.refusal(f'several students are called "{line["student"]}". Give the id.')
        group = _letters(line["group"])
        if found[0] not in seen:
            groups[group].append((line, found[0]))
        if seen.setdefault(found[0], group) != group:
            raise line.refusal(f'"{line["student"]}" is in two groups.')
    submissions = list(submissions)
    for group, rows_and_members in groups.items():
        members = [member for _, member in rows_and_members]
        without = [member for member in members if member not in people]
        ours = [i for i in named[group] if all(p.row is None or p in members for p in submissions[i].people)]
        targets = ours or list({people[member] for member in members if member in people})
        if len(targets) > 1 and without:
            choices = ", ".join(sorted(submissions[index].student for index in targets))
            raise rows_and_members[0][0].refusal(
                f"this group has several submissions. Name one as its group: {choices}."
            )
        if targets and without:
            target = submissions[targets[0]]
            # Whoever is not a member here is only the group's name.
            kept = [person for person in target.people if not ours or person in seen]
            submissions[targets[0]] = replace(target, people=(*kept, *without))
    return submissions
