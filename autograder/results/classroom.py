"""A stored class: who is in it, and each one's grade with the manual marks laid over it."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..bundle.format import FOLDER as BUNDLE_FOLDER
from ..bundle.format import Bundle, parse_bundle
from ..errors import AutograderError
from ..files import digest
from ..grading.grade import BONUS, TOTAL
from ..grading.pipeline import grade_submission
from ..lms.attempts import latest
from ..lms.gradebook import gradebook_of
from ..lms.lateness import Lateness, read_policy
from ..lms.roster import Course, assemble
from ..marking.records import Scheme
from ..marking.review import ReviewReason
from ..spreadsheets.sheet import parse_sheet
from ..submissions.people import Submission
from . import run_cache
from .automatic import Automatic, Member, load_grade, packed, release, save_grades
from .manual_marks.apply import ManualMark, marks_in_force, with_manual_marks
from .manual_marks.fingerprints import fingerprint
from .manual_marks.log import DAYS_LATE, Log, Overtaken
from .settings import Settings
from .store import Store
from .stored_attempts import StoredAttempt

_marking = threading.Lock()


@dataclass(frozen=True)
class Adjustments:
    """All that lies between a submission's automatic grade and its result."""

    student: str
    lateness: Lateness
    reasons: tuple[ReviewReason, ...]
    """About the hand-in."""
    counted: Mapping[str, str]
    marks: Sequence[ManualMark]


@dataclass(frozen=True)
class Classroom:
    store: Store
    log: Log
    bundle: Bundle
    scheme: Scheme
    settings: Settings
    attempts: Sequence[StoredAttempt]
    course: Course
    members: Mapping[str, Member]
    """By submission's key."""

    @cached_property
    def submissions(self) -> dict[str, Submission]:
        return {submission.key: submission for submission in self.course.submissions}

    @cached_property
    def maxima(self) -> dict[str, float]:
        return maxima_of(self.scheme)

    @cached_property
    def typed_ids(self) -> list[str]:
        return [self.members[key].typed_id for key in self.submissions]

    @cached_property
    def _hand_ins(self) -> dict[str, tuple[Lateness, tuple[ReviewReason, ...]]]:
        about_ids = self.course.id_reasons(self.typed_ids)
        return {
            one.key: (late, tuple(filter(None, [*one.reasons, late.reason, about_ids.get(index)])))
            for index, (one, late) in enumerate(zip(self.course.submissions, self.course.lateness, strict=True))
        }

    def work(self, key: str) -> str:
        return self.attempts[self.submissions[key].attempt].work

    def adjustments(self, key: str) -> Adjustments:
        marks = marks_in_force(self.log, key, self.maxima)
        return Adjustments(self.submissions[key].student, *self._hand_ins[key], self.log.counted(key), marks)

    def grade(self, key: str, brief: bool = False) -> Automatic:
        return adjusted(self.automatic(key, self.log.counted(key), brief), self.adjustments(key))

    def automatic(self, key: str, counted: Mapping[str, str], brief: bool = False) -> Automatic:
        """With the remedies from these sources, by answer. They take marking it again, from its stored runs."""
        member = self.members[key]
        basis = digest(repr([member.stamp, sorted(counted.items())]))[:32] if counted else member.basis
        if found := load_grade(self.store, basis, brief):
            return found
        if not counted:
            raise Overtaken("The class has been graded again meanwhile.")
        plain = self.automatic(key, {})
        remedies = {
            reason.answer: reason.remedy
            for reason in plain.grade.all_reasons
            if reason.answer and reason.remedy and counted.get(reason.answer) == reason.remedy.source
        }
        cache = run_cache.RunCache(self.store.folder / run_cache.FOLDER, member.conditions, lambda: member.r_packages)
        with _marking:
            values = {answer: remedy.value for answer, remedy in remedies.items()}
            grade = grade_submission(self.submissions[key], self.bundle, self.scheme, cache.stored, counted=values)
        new = {mark.name: fingerprint(mark) for mark in grade.marks if mark.name in remedies}
        grade = replace(grade, counted={answer: remedy.source for answer, remedy in remedies.items()})
        made = Automatic(grade, plain.fingerprints | new)
        save_grades(
            self.store, [packed(made, basis, member.conditions, member.r_packages, member.confined, member.basis)]
        )
        return self.automatic(key, counted, brief)


def adjusted(automatic: Automatic, by: Adjustments) -> Automatic:
    grade = automatic.grade
    grade = replace(grade, student=by.student, reasons=(*grade.reasons, *by.reasons), late_share=by.lateness.share)
    return automatic._replace(grade=with_manual_marks(grade, by.marks, automatic.fingerprints))


def maxima_of(scheme: Scheme) -> dict[str, float]:
    """For all that a person can give points to."""
    return {name: scheme.points(name) for name in scheme.names} | dict.fromkeys(
        (BONUS, TOTAL), scheme.points(*scheme.names)
    )


def course_of(
    store: Store,
    log: Log,
    bundle: Bundle,
    settings: Settings,
    attempts: Sequence[StoredAttempt],
    days_late: Mapping[str, int | None] | None = None,
) -> Course:
    """`days_late`, by submission's key, are given on top of those in the log."""
    submissions = latest([attempt.opened(store) for attempt in attempts])
    logged = {
        one.key: None if marked.points is None else int(marked.points)
        for one in submissions
        for _, marked in log.marks(one.key, DAYS_LATE)
        if marked.fingerprint == attempts[one.attempt].work  # a newer attempt is later
    }
    days = {key: days for key, days in (logged | dict(days_late or {})).items() if days is not None}
    book, roster = (kept and parse_sheet(kept.name, kept.content) for kept in (settings.gradebook, settings.roster))
    gradebook = gradebook_of(book, settings.column, [bundle.name, bundle.title]) if book else None
    policy = replace(read_policy(settings.due, settings.late_penalty), days_late=days)
    newer = {index for index, attempt in enumerate(attempts) if not attempt.in_gradebook}
    return assemble(submissions, gradebook, roster or None, policy, newer_than_book=newer)


def stored_bundle(store: Store, files: Mapping[str, str]) -> Bundle:
    """`files` has the digest of each."""
    return parse_bundle(lambda name: store.file(files[f"{BUNDLE_FOLDER}/{name}"]))


def check_graded(store: Store) -> None:
    if not (graded_by := store.is_ready() and store.get("release", str, "")):
        old = " It is from an earlier release, which kept no submissions." * (store.folder / "grades.csv").exists()
        raise AutograderError(
            f"{store.folder} holds no graded class.{old} Run `autograder grade` with the bundle and the submissions."
        )
    if graded_by != release():
        raise AutograderError(
            f"{store.folder} was graded by another release of regression-autograder. "
            f"Run `autograder grade --out {store.folder}` first, or install the release that graded it."
        )


def open_classroom(store: Store) -> Classroom:
    """As the last `grade` left it."""
    check_graded(store)
    files, settings, attempts, members = store.get_together(
        bundle=dict[str, str], settings=Settings, attempts=list[StoredAttempt], members=dict[str, Member]
    )
    log, bundle = Log(store), stored_bundle(store, files)
    course = course_of(store, log, bundle, settings, attempts)
    return Classroom(store, log, bundle, bundle.scheme(), settings, attempts, course, members)
