"""Add to the class in a results folder. It goes in stages: collect, run and mark, store, and publish.

Until the stage that stores, the class stays as it was. So a command that is refused or killed changes no grade.
"""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from msgspec import structs

from ..bundle.format import Bundle, read_bundle
from ..errors import AutograderError
from ..files import digest
from ..lms.find_submissions import find_attempts
from ..lms.matching import directory_of
from ..lms.roster import Course
from ..results import old_folder
from ..results.automatic import Member, release
from ..results.changes import last_published
from ..results.classroom import Classroom, course_of, maxima_of, open_classroom, stored_bundle
from ..results.identity import Identity
from ..results.manual_marks.log import DAYS_LATE, Log, Marked
from ..results.manual_marks.rubrics import take_in_rubrics
from ..results.manual_marks.sheets_folder import MarksFolder
from ..results.settings import Settings, stored_settings
from ..results.store import Store
from ..results.stored_attempts import StoredAttempt, merged, store_attempts
from ..runtimes.reading import is_code
from ..sandbox.runner import Runner
from ..submissions.people import Submission
from .batch_marking import mark_class
from .batch_output import Summary, output_names, publish, read_sheets_into_log
from .workers import ProgressBar, no_progress_bar

COMMAND_LINE = "The command line"
"""Who gave a mark that came as an option."""


@dataclass(frozen=True)
class Request:
    """What one command adds to a class, or changes in it."""

    bundle: Path | None = None
    submissions: Sequence[Path] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    unset: Sequence[str] = ()
    remove: Sequence[str] = ()
    days_late: Mapping[str, int | None] = field(default_factory=dict)
    """By student. None withdraws the days that were given."""
    same_assignment: bool = False


def grade_class(request: Request, out: Path, runner: Runner, progress_bar: ProgressBar = no_progress_bar) -> Summary:
    """All that the grader supplies is read and checked before anything runs or is replaced."""
    store = Store(out)
    request = _checked(request, store)
    bundle = read_bundle(request.bundle) if request.bundle else stored_bundle(store, _bundle_files(store))
    scheme = bundle.scheme()
    kept = stored_settings(store)
    ours = [out, *filter(None, [request.bundle]), *_tables(request)]
    ours += [Path(table.path) for table in (kept.gradebook, kept.roster) if table]
    found = find_attempts(request.submissions, bundle, ours) if request.submissions else []
    with _locked(out):
        store.create()
        old_folder.take_in_old_files(store)
        _check_identity(store, bundle, request)
        settings = stored_settings(store).changed(request.settings, request.unset)
        if not store.get("members", dict[str, Member], {}):
            old_folder.check_late_penalty(store, request.settings.get("late_penalty"))

        before = store.get("attempts", list[StoredAttempt], [])
        sources = [*store.get("sources", list[list[str]], []), [str(path.resolve()) for path in request.submissions]]
        named = store_attempts(found, store, len(sources) - 1)
        attempts, log = merged(before, named, sources), Log(store)
        if settings.gradebook and settings.gradebook.content != (kept.gradebook and kept.gradebook.content):
            attempts = [structs.replace(attempt, in_gradebook=True) for attempt in attempts]
        attempts, days, old_rows = _without_removed(request, store, log, bundle, settings, attempts)
        course = course_of(store, log, bundle, settings, attempts, days)
        if course.book:  # next week's export will have our own grades in it
            settings = structs.replace(settings, column=course.book.title(course.book.column))
        store.output().refuse_foreign(output_names(course))
        sheets = MarksFolder(store, course.submissions, maxima_of(scheme), last_published(store))

        room = Classroom(store, log, bundle, scheme, settings, attempts, course, {})
        members, reused = mark_class(room, runner, {attempt.work for attempt in named}, progress_bar)
        room = replace(room, members=members)
        private = sorted({str(path.resolve()) for path in runner.hidden})  # later runs must not read them either
        _store(room, days, sources=sources if named else sources[:-1], old_rows=old_rows, private=private)
        summary = publish(room, sheets, runner.slots)
        old_folder.delete_old_files(store)
        return replace(summary, reused=reused, arrivals=_arrivals(room, before, named))


def publish_stored(store: Store) -> Summary:
    """Write the class's files as it stands. It runs no student code, and forks nothing."""
    with _locked(store.folder):
        return publish(*_with_sheets(store), cores=1)


def take_in_stored_sheets(store: Store) -> list[str]:
    """Returns what the grader should know about them."""
    with _locked(store.folder):
        room, sheets = _with_sheets(store)
        read_sheets_into_log(room, sheets, last_published(store))
        sheets.save()
        return sheets.notices()


def _with_sheets(store: Store) -> tuple[Classroom, MarksFolder]:
    room = open_classroom(store)
    return room, MarksFolder(store, room.course.submissions, room.maxima, last_published(store))


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    """Only one command at a time may add to a class or write its files. Marking on the screen needs no lock."""
    out.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(out / ".lock", timeout=0):
            for leftover in list(out.rglob(".[0-9]*.partial")):
                leftover.unlink()
            yield
    except Timeout as error:
        raise AutograderError(f"Another `autograder grade` is writing to {out}. Wait for it to end.") from error


def _tables(request: Request) -> list[Path]:
    return [value for value in request.settings.values() if isinstance(value, Path)]


def _bundle_files(store: Store) -> dict[str, str]:
    return store.get("bundle", dict[str, str], {}) if store.is_ready() else {}


def _checked(request: Request, store: Store) -> Request:
    if request.bundle and is_code(request.bundle.name) and _bundle_files(store):  # the class has its bundle already
        request = replace(request, bundle=None, submissions=[request.bundle, *request.submissions])
    out, paths = store.folder.resolve(), request.submissions
    if len(paths) > 1 and (store.path.exists() or (out / "grades.csv").exists()):
        paths = [path for path in paths if path.resolve() != out]  # a shell's `class/*` lists `class/results` too
    inside = [path for path in paths if path.resolve().parent == out]
    if out in map(Path.resolve, paths) or len(inside) > 1 or any(is_code(path.name) for path in inside):
        raise AutograderError(f"{store.folder} holds the submissions. Give --out a folder of its own.")
    for table in _tables(request):
        if table.resolve().parent in (out / "upload", out / "marks"):
            raise AutograderError(f"{table.parent} is for this command's own files. Move {table.name} out of it.")
    if not (request.bundle and paths) and not _bundle_files(store):
        old = " An earlier release wrote it, and kept no submissions." * (out / "grades.csv").exists()
        raise AutograderError(f"{store.folder} holds no class yet.{old} Name the bundle and the submissions.")
    return replace(request, submissions=paths)


def _check_identity(store: Store, bundle: Bundle, request: Request) -> None:
    identity, new = store.get("identity", Identity, Identity()), Identity.of(bundle)
    if not (identity.admits(new) or request.same_assignment):
        raise AutograderError(
            f"{store.folder} holds the class of {identity}, and this bundle is another assignment's: {new}. "
            "Give --out another folder. If it is the same assignment, renamed or rewritten, add --same-assignment."
        )


def _without_removed(
    request: Request, store: Store, log: Log, bundle: Bundle, settings: Settings, attempts: list[StoredAttempt]
) -> tuple[list[StoredAttempt], dict[str, int | None], old_folder.OldRows]:
    """The attempts and the old rows that stay, and the days late by submission's key."""
    old_rows = old_folder.old_rows(store)
    if not (request.remove or request.days_late):
        return attempts, {}, old_rows
    course = course_of(store, log, bundle, structs.replace(settings, late_penalty=0), attempts)
    gone: set[int] = set()
    for name in request.remove:
        if old := [
            key for key, rows in old_folder.old_rows(store, course.submissions).items() if rows[0]["student"] == name
        ]:
            del old_rows[old[0]]
        else:
            gone.update(_called(name, course, "--remove").attempts)
    if len(gone) == len(attempts):
        raise AutograderError(f"That would leave nobody in the class. To start over, delete {store.folder}.")
    days = {_called(name, course, "--days-late").key: days for name, days in request.days_late.items()}
    return [attempt for index, attempt in enumerate(attempts) if index not in gone], days, old_rows


def _called(name: str, course: Course, option: str) -> Submission:
    if len(found := directory_of(course.submissions).find(name)) != 1:
        cause = "several students are" if found else "nobody in the class is"
        raise AutograderError(f'{option}: {cause} called "{name}". Give the name as grades.csv has it, or the id.')
    return course.submissions[found[0]]


def _store(room: Classroom, days: Mapping[str, int | None], **more: object) -> None:
    """One transaction makes this the class. Then what it no longer needs is deleted."""
    store, files = room.store, room.bundle.files()
    store.add_files(list(files.values()))
    bundle = {name: digest(content) for name, content in files.items()}
    store.put(
        identity=Identity.of(room.bundle),
        bundle=bundle,
        settings=room.settings,
        attempts=room.attempts,
        members=room.members,
        release=release(),
        generation=uuid.uuid4().hex,
        **more,
    )
    take_in_rubrics(room.log, room.scheme)
    given = [(key, Marked(room.work(key), number)) for key, number in days.items() if key in room.submissions]
    room.log.record([(COMMAND_LINE, key, DAYS_LATE, marked) for key, marked in given], together=False)
    store.keep_only("files", "digest", {*bundle.values(), *(f.digest for one in room.attempts for f in one.files)})
    store.keep_only("grades", "base", {member.basis for member in room.members.values()})


def _arrivals(room: Classroom, before: Sequence[StoredAttempt], named: Sequence[StoredAttempt]) -> dict[str, list[str]]:
    """For a class that was there already: the students whose work this command named, by what became of it."""
    known, given = ({(one.hand_in, one.work) for one in attempts} for attempts in (before, named))
    identities = [(one.hand_in, one.work) for one in room.attempts]
    found: dict[str, list[str]] = {}
    for one in room.course.submissions if before else ():
        own, marked = {identities[index] for index in one.attempts}, identities[one.attempt]
        if marked not in known:
            title = "A newer attempt replaces the one before" if own & known else "New in the class"
            found.setdefault(title, []).append(one.student)
        elif marked not in given and own & given:
            found.setdefault("Not taken, since the class has a newer attempt", []).append(one.student)
    return found
