"""The stage that publishes a stored class: its feedback, `grades.csv`, the marks sheet, the uploads and the report."""

import pickle
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..answers.as_text import points
from ..files import OutputFolder, digest
from ..grading.grade import TOTAL
from ..grading.pipeline import RunJob
from ..lms.roster import Course
from ..marking.review import ReviewKind
from ..report.class_report import report_page
from ..report.feedback import feedback_page, page_names
from ..report.grades_csv import grades_csv
from ..report.marks_sheet import write_marks_sheet
from ..report.upload import Filled, feedback_zip, filled_gradebook
from ..results.changes import GradeChange, Published, changes, last_published
from ..results.classroom import Adjustments, Classroom, adjusted
from ..results.findings import findings
from ..results.graded_class import Graded
from ..results.manual_marks.log import DAYS_LATE
from ..results.manual_marks.sheets_folder import MarksFolder
from ..results.manual_marks.sheets_to_log import overruled_rows, take_in_sheets
from ..results.notices import list_notice
from ..results.old_folder import old_rows
from ..results.result import Result, offers
from ..results.settings import Settings
from .workers import complete_all

GRADES, REPORT, FEEDBACK, UPLOAD = "grades.csv", "report.html", "feedback", "upload"
FEEDBACK_ZIP = f"{UPLOAD}/feedback.zip"
_PAGES_AT_ONCE = 250
_PAGES_PER_WORKER = 50
"""Fewer are not worth a process."""


@dataclass(frozen=True)
class Summary:
    graded: Graded
    settings: Settings
    changes: list[GradeChange]
    notices: list[str]
    new_sheet: tuple[Path, int] | None
    """A marks sheet that this command wrote, and its number of rows."""
    filled: Filled | None
    packed: Path | None
    reused: int = 0
    arrivals: Mapping[str, list[str]] = field(default_factory=dict)


class _Rendered(NamedTuple):
    key: str
    page: bytes
    result: bytes
    """The fields of its `Result`, from the grade on."""


def output_names(course: Course) -> list[str]:
    pages = [f"{FEEDBACK}/{page}" for own in _pages(course).values() for page in own]
    return [GRADES, REPORT, FEEDBACK_ZIP, *pages, *([f"{UPLOAD}/{course.book.sheet.name}"] if course.book else [])]


def read_sheets_into_log(room: Classroom, sheets: MarksFolder, earlier: Mapping[str, Published]) -> None:
    def fingerprint(key: str, answer: str) -> str:
        return room.automatic(key, room.log.counted(key), brief=True).fingerprints.get(answer, "")

    def doubts_shown(key: str) -> list[str]:
        if key in earlier and (doubts := earlier[key].doubts) is not None:
            return doubts
        reasons = (*room.automatic(key, {}, brief=True).grade.reasons, *room.adjustments(key).reasons)
        return [reason.text for reason in reasons if reason.kind is ReviewKind.HAND_IN]

    room.log.refresh()
    take_in_sheets(sheets, room.log, fingerprint, doubts_shown)


def publish(room: Classroom, sheets: MarksFolder, cores: int) -> Summary:
    store, output, earlier = room.store, room.store.output(), last_published(room.store)
    output.refuse_foreign(output_names(room.course))
    read_sheets_into_log(room, sheets, earlier)
    kept: dict[Path, Path] = {}
    graded = Graded(
        room.bundle.title, room.scheme, room.course, _results(room, output, cores, kept), room.bundle.prompts
    )
    carried = [row for rows in old_rows(store, room.course.submissions).values() for row in rows]
    files = {GRADES: grades_csv(graded, carried)}
    if filled := filled_gradebook(graded):
        files[f"{UPLOAD}/{filled.name}"] = filled.content
    if archive := feedback_zip(graded, store.folder / FEEDBACK):
        files[FEEDBACK_ZIP] = archive
    kept |= output.write(files)
    new_sheet = write_marks_sheet(graded, sheets)

    notices = [*room.course.notices, *sheets.notices(), *_notices(room, graded, [row["student"] for row in carried])]
    for path, new in kept.items():
        advice = f" Only marks in {sheets.path} or on the marking screen count." * (path.name == GRADES)
        notices.append(f"The last {path.name} had been edited, and is kept as {new}.{advice}")
    if older := [name for name in output.written if name.startswith(UPLOAD) and name not in files]:
        paths = [str(store.folder / name) for name in older if (store.folder / name).exists()]
        notices += [f"From an earlier command, and not brought up to date: {', '.join(paths)}"] * bool(paths)
    changed = changes(graded.results, earlier)
    output.write({REPORT: report_page(graded, changed, filled, notices)})
    output.remove(_outdated_pages(graded, earlier))
    sheets.save()
    published = earlier | {result.submission.key: Published.of(result) for result in graded.results}
    store.put(published=published, published_changes=len(room.log.changes))
    packed = store.folder / FEEDBACK_ZIP if archive else None
    return Summary(graded, room.settings, changed, notices, new_sheet, filled, packed)


def _pages(course: Course) -> dict[str, tuple[str, ...]]:
    names = page_names(person.name for submission in course.submissions for person in submission.people)
    return {one.key: tuple(names[person.name] for person in one.people) for one in course.submissions}


def _results(room: Classroom, output: OutputFolder, cores: int, kept: dict[Path, Path]) -> list[Result]:
    """Write the feedback of each submission in which anything has changed. The others' results are stored."""
    store, pages = room.store, _pages(room.course)
    adjustments = {key: room.adjustments(key) for key in pages}
    bases = {
        key: digest(repr([room.members[key], pages[key], one, room.settings.show_expected]))[:32]
        for key, one in adjustments.items()
    }
    stored = dict(store.rows("SELECT key, basis FROM results"))
    stale = [
        key
        for key, basis in bases.items()
        if stored.get(key) != basis or not all((store.folder / FEEDBACK / page).exists() for page in pages[key])
    ]
    waiting: list[_Rendered] = []

    def write() -> None:
        with store.writing() as database:  # after a kill, no page may be taken for that of its old row
            database.executemany("DELETE FROM results WHERE key = ?", [(one.key,) for one in waiting])
        kept.update(output.write({f"{FEEDBACK}/{page}": one.page for one in waiting for page in pages[one.key]}))
        with store.writing() as database:
            rows = [(one.key, bases[one.key], one.result) for one in waiting]
            database.executemany("INSERT INTO results VALUES (?, ?, ?)", rows)
        waiting.clear()

    def keep(rendered: _Rendered, _: bool) -> None:
        waiting.append(rendered)
        if len(waiting) >= _PAGES_AT_ONCE:
            write()

    steps = [partial(_render, room, key, adjustments[key]) for key in stale]
    complete_all(steps, keep, min(cores, 1 + len(steps) // _PAGES_PER_WORKER))
    write()
    store.keep_only("results", "key", set(pages))
    results = dict(store.rows("SELECT key, result FROM results"))
    return [
        Result(submission, adjustments[key].lateness, pages[key], *pickle.loads(results[key]))
        for key, submission in room.submissions.items()
    ]


def _render(room: Classroom, key: str, by: Adjustments, _: RunJob) -> _Rendered:
    grade, fingerprints = adjusted(room.automatic(key, by.counted), by)
    page = feedback_page(
        room.bundle.title,
        grade,
        room.scheme,
        by.lateness,
        show_expected=room.settings.show_expected,
        prompts=room.bundle.prompts,
    )
    fields = (grade.in_brief(), fingerprints, findings(grade, room.scheme), offers(grade, room.scheme))
    return _Rendered(key, page, pickle.dumps(fields))


def _notices(room: Classroom, graded: Graded, carried: list[str]) -> Iterator[str]:
    yield from room.course.id_notices(room.typed_ids)
    yield from room.settings.notices()
    unused = [
        f"{key}, {answer}"
        for key, answer in room.log.subjects()
        if answer != DAYS_LATE and (key not in room.submissions or answer not in room.maxima)
        if any(not marked.sheet for _, marked in room.log.marks(key, answer))
    ]
    totals = [
        f"{result.student} {points(grade.manual_points[TOTAL])} for {points(sum(filter(None, grade.points.values())))}"
        for result in graded.results
        if TOTAL in (grade := result.grade).manual_points and grade.marks
    ]
    for title, entries in {
        "From before the upgrade, so only in grades.csv and as they were, until you name their work again": carried,
        "Marks from the screen for a student or answer that is not here are kept, and not used": unused,
        "Rows that no longer count, because they were changed on the marking screen": [*overruled_rows(room.log)],
        "A total that a person gave stands in for the sum of the answers": totals,
    }.items():
        if entries:
            yield list_notice(title, entries)


def _outdated_pages(graded: Graded, earlier: Mapping[str, Published]) -> set[str]:
    """Those of students who have been removed, or who now go by another name."""
    keys = {result.submission.key for result in graded.results}
    now = {page.casefold() for result in graded.results for page in result.pages}
    before = (page for key, last in earlier.items() if key in keys or last.doubts is not None for page in last.pages)
    return {f"{FEEDBACK}/{page}" for page in before if page.casefold() not in now}
