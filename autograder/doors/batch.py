"""Grade a class on all cores, and write its results folder."""

import os
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from ..bundle import read_bundle
from ..collect.students import Submission, find_submissions
from ..errors import AutograderError
from ..files import write_atomically
from ..pipeline import grade_submission
from ..report.feedback import feedback_page, page_names
from ..report.sheet import sheet_row, write_sheet
from ..run import sandbox
from ..run.records import Limits
from ..run.runner import Runner
from ..run.store import Store


@dataclass
class Summary:
    """Only this much of each grade is kept, so memory does not grow with the students' values."""

    rows: list[dict[str, str]] = field(default_factory=list)
    concerns: dict[str, list[str]] = field(default_factory=dict)
    mistakes: Counter[tuple[str, str]] = field(default_factory=Counter)
    pending: int = 0
    reused: int = 0
    kept_sheet: Path | None = None


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def grade_class(
    bundle_path: Path,
    paths: Sequence[Path],
    out: Path,
    *,
    jobs: int | None = None,
    limits: Limits | None = None,
    confined: bool = True,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Summary:
    bundle = read_bundle(bundle_path)
    if out.resolve() in map(Path.resolve, paths):
        raise AutograderError(f"{out} holds the submissions. Give --out a folder of its own.")
    submissions = find_submissions(paths, bundle, ignore=[out, bundle_path])
    slots = min(jobs or cores(), len(submissions))
    confinement = sandbox.required() if confined else sandbox.Confinement()
    runner = Runner(slots, limits or Limits(), confinement, hidden=[bundle_path.parent, out, *paths])
    scheme = bundle.scheme()
    store = Store(out / "runs", runner)
    pages = page_names(submission.student for submission in submissions)
    summary, tally = Summary(), threading.Lock()

    def finish(submission: Submission) -> dict[str, str]:
        grade = grade_submission(submission, bundle, scheme, store.run)
        write_atomically(out / "feedback" / pages[grade.student], feedback_page(bundle.title, grade, scheme))
        with tally:
            summary.pending += len(grade.pending)
            summary.mistakes.update((mark.name, mark.mistake) for mark in grade.marks if mark.mistake)
            if grade.concerns:
                summary.concerns[grade.student] = grade.concerns
        return sheet_row(grade, scheme)

    with ExitStack() as stack:
        _lock(out, stack)
        # One more thread than slots has the next job ready while another thread marks.
        pool = ThreadPoolExecutor(slots + 1)
        stack.callback(pool.shutdown, cancel_futures=True)
        stack.enter_context(runner)
        progress(0, len(submissions))
        futures = [pool.submit(finish, submission) for submission in submissions]
        for done, future in enumerate(as_completed(futures), 1):
            future.result()
            progress(done, len(submissions))
        summary.rows, summary.reused = [future.result() for future in futures], len(store.reused)
        summary.kept_sheet = write_sheet(out / "grades.csv", summary.rows)
    return summary


def _lock(out: Path, stack: ExitStack) -> None:
    out.mkdir(parents=True, exist_ok=True)
    try:
        stack.enter_context(FileLock(out / ".lock", timeout=0))
    except Timeout as error:
        raise AutograderError(f"Another `autograder grade` is writing to {out}. Wait for it to end.") from error
    for leftover in [*out.glob(".*.partial"), *out.glob("runs/.*.partial"), *out.glob("feedback/.*.partial")]:
        leftover.unlink()
