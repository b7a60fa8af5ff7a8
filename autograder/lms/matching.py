"""Match submissions with the gradebook's rows and with groups. Where two could be meant, neither is taken."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..spreadsheets.columns import Line
from ..submissions.people import Directory, Person, Submission, id_key, told_apart, words
from .downloads import BRIGHTSPACE, CANVAS, MOODLE
from .gradebook import Gradebook

_NUMBERED = (CANVAS, MOODLE)
"""These know a student by a running number of their own."""


def match(submissions: list[Submission], book: Gradebook | None, roster: Sequence[Line]) -> list[Submission]:
    if book:
        submissions = _with_rows(_moodle_groups(submissions, book), book)
    if grouped := [line for line in roster if line["group"]]:
        submissions = _with_groups(submissions, book, grouped)
    return told_apart(submissions)


def directory_of(submissions: Sequence[Submission]) -> Directory[int]:
    people = ((person, index) for index, one in enumerate(submissions) for person in one.people)
    groups = ((Person(one.student), index) for index, one in enumerate(submissions) if len(one.people) > 1)
    return Directory([*people, *groups])


def rows_of(book: Gradebook) -> Directory[int]:
    return Directory((student.person, row) for row, student in book.students.items())


def _moodle_groups(submissions: list[Submission], book: Gradebook) -> list[Submission]:
    """Moodle names a folder for the group, with the group's id. Older releases repeat it for every member."""
    members = defaultdict(list)
    for student in book.students.values():
        if student.group:
            members[tuple(words(student.group))].append(student.person)
    folders: dict[tuple[str, ...], list[Submission]] = defaultdict(list)
    names = {(*group, *words(person.name)): group for group, people in members.items() for person in people}
    for submission in submissions:
        name = tuple(words(submission.people[0].name))
        folders[names.get(name, name) if submission.platform == MOODLE else ()].append(submission)
    matched = []
    for name, own in folders.items():
        copies = len(own) == 1 or all(tuple(words(one.people[0].name)) != name for one in own)
        if name and name in members and copies:
            matched.append(replace(min(own, key=lambda one: one.key), people=tuple(members[name])))
        else:
            matched += own
    return matched


def _with_rows(submissions: list[Submission], book: Gradebook) -> list[Submission]:
    directory, by_own_id = rows_of(book), defaultdict(list)
    for row, student in book.students.items():
        by_own_id[id_key(student.own_id)].append(row)

    def candidates(person: Person, platform: str) -> list[int]:
        if person.row is not None:
            return [person.row]
        if platform == BRIGHTSPACE or not person.ids:  # Brightspace's number is in no export
            names = (person.name, *person.aliases)
            return next(filter(None, (directory.by_id(name) or directory.by_name(name) for name in names)), [])
        if platform != book.platform:  # one platform's running numbers mean nothing on another
            ids = [text for text in person.ids if platform not in _NUMBERED]
            return list({row for text in ids for row in directory.by_id(text) if not is_running_number(text, row)})
        rows = by_own_id[id_key(person.ids[0])]
        if platform == MOODLE:  # a group's id can equal a participant's
            known = {row: book.students[row].person for row in rows}
            rows = [row for row, p in known.items() if {*words(person.name)} & {*words(f"{p.name} {p.aliases}")}]
        return rows

    def is_running_number(text: str, row: int) -> bool:
        return book.platform in _NUMBERED and id_key(text) == id_key(book.students[row].own_id)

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
            student = book.students[people[0].row]  # only the worksheet has Moodle's times
            submission = replace(submission, submitted=student.submitted, late=student.late)
        matched.append(replace(submission, people=tuple(people)))
    return matched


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
            named["".join(words(name))].add(index)  # Canvas drops the spaces in a group's name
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
        group = "".join(words(line["group"]))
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
