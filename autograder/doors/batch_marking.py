"""The stage that runs and marks each submission whose automatic grade is not stored yet."""

import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial

from ..errors import AutograderError, SubmissionError
from ..files import digest
from ..grading.pipeline import RunJob, grade_submission
from ..results import run_cache
from ..results.automatic import Automatic, Member, Packed, packed, release, reusable, save_grades, stored_members
from ..results.changes import last_published
from ..results.classroom import Classroom
from ..results.manual_marks.fingerprints import fingerprints
from ..sandbox.confinement import Confinement
from ..sandbox.runner import Runner
from .workers import ProgressBar, complete_all

_SAVE_EVERY = 1
"""Seconds."""


def mark_class(
    room: Classroom, runner: Runner, named: Collection[str], progress_bar: ProgressBar
) -> tuple[dict[str, Member], int]:
    """The members, and how many needed no new run. `named` has the digests of the work that this command names."""
    store, conditions, confined = room.store, run_cache.conditions_of(runner), runner.confinement != Confinement()
    cache = run_cache.RunCache(store.folder / run_cache.FOLDER, conditions)
    if not cache.folder.exists():  # deleting it is the way to run everything afresh
        with store.writing() as database:
            database.execute("UPDATE grades SET reusable = 0")
        cache.folder.mkdir()
    common = digest(repr([release(), sorted((name, digest(data)) for name, data in room.bundle.files().items())]))

    def basis(key: str, conditions: str) -> str:
        return digest(repr([common, key, room.work(key), conditions]))[:32]

    bases = {key: basis(key, conditions) for key in room.submissions}
    protected = {} if confined or not named else _in_the_sandbox(room, named)
    if any(member.basis != basis(key, member.conditions) for key, member in protected.items()):
        raise AutograderError(
            f"The rest of the class ({len(protected)}) was run in the sandbox, and would have to run again without it. "
            "Grade without --no-sandbox first."
        )
    done, earlier = reusable(store), last_published(store)
    in_r = [one for one in stored_members(store).values() if one.r_packages]
    with suppress(SubmissionError):  # on a machine without R, their grades stay
        done -= {one.basis for one in in_r if one.r_packages != run_cache.r_packages()}

    def mark(key: str, run_job: RunJob) -> Packed:
        submission, seen = room.submissions[key], earlier[key].fingerprints if key in earlier else {}
        grade = grade_submission(submission, room.bundle, room.scheme, run_job)
        automatic = Automatic(grade, fingerprints(grade, submission.entry, room.work(key), seen))
        r_packages = run_cache.r_packages() if grade.language == "r" and grade.run else ""
        return packed(automatic, bases[key], conditions, r_packages, confined)

    wanted = [key for key, one in bases.items() if key not in protected and one not in done]
    runner.many = runner.many or len(wanted) > 2  # with one late file, an upgrade may have made all runs stale
    waiting: list[Packed] = []
    ran, saved = 0, time.monotonic()

    def keep(row: Packed, needed_a_run: bool) -> None:
        nonlocal ran, saved
        ran += needed_a_run
        waiting.append(row)
        if time.monotonic() - saved > _SAVE_EVERY:
            save_grades(store, waiting)
            waiting.clear()
            saved = time.monotonic()

    complete_all([partial(mark, key) for key in wanted], keep, runner.slots, progress_bar, (cache, runner))
    save_grades(store, waiting)
    stored = stored_members(store)
    return {key: protected.get(key) or stored[bases[key]] for key in bases}, len(bases) - ran


def _in_the_sandbox(room: Classroom, named: Collection[str]) -> Mapping[str, Member]:
    """Trusting one file with --no-sandbox must not run the rest of the class unconfined."""
    members = room.store.get("members", dict[str, Member], {}).items()
    return {
        key: one for key, one in members if one.confined and key in room.submissions and room.work(key) not in named
    }
