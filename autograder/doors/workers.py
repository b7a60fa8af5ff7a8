"""Spread a class over the cores: worker processes mark from the stored runs, and this process adds those they lack."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from contextlib import ExitStack

from ..errors import AutograderError, SandboxError
from ..grading.pipeline import RunJob
from ..results.record import Record
from ..results.run_cache import RunCache
from ..sandbox.jobs import Job, Run

Progress = Callable[[int, int], None]
Step = Callable[[RunJob], Record]
"""All the work for one submission. It is begun anew after each run that it lacked."""

_worker = threading.local()


class _NotRun(SandboxError):
    pass


def complete_all(steps: Sequence[Step], store: RunCache, progress: Progress) -> tuple[list[Record], int]:
    """The records, and how many needed no new run."""
    slots = min(store.runner.slots, len(steps))

    def complete(index: int) -> tuple[Record, bool]:
        added: list[Job] = []
        while isinstance(outcome := markers.submit(_attempt, index).result(), Job):
            if outcome in added:
                raise AutograderError(f"A run that was just stored in {store.folder} cannot be read.")
            store.add(outcome)
            added.append(outcome)
        return outcome, not added

    try:
        with ExitStack() as stack:
            markers = stack.enter_context(_markers(slots, steps, store))
            # With two threads for each core, the next job is ready as soon as one ends.
            threads = ThreadPoolExecutor(2 * slots)
            stack.callback(threads.shutdown, cancel_futures=True)
            stack.enter_context(store.runner)  # it closes first, which ends the threads that wait for a run
            progress(0, len(steps))
            futures = [threads.submit(complete, index) for index in range(len(steps))]
            for done, future in enumerate(as_completed(futures), 1):
                future.result()
                progress(done, len(steps))
    except BrokenExecutor as error:
        raise AutograderError("A process that marks was killed. If memory is short, use fewer --jobs.") from error
    outcomes = [future.result() for future in futures]
    return [record for record, _ in outcomes], sum(stored for _, stored in outcomes)


def _markers(count: int, steps: Sequence[Step], store: RunCache) -> Executor:
    """Forks inherit the key and the libraries. They are made at once, while this process has a single thread."""
    if count == 1 or sys.platform != "linux":
        return ThreadPoolExecutor(1, initializer=_begin, initargs=(steps, store))
    gc.freeze()
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _begin, (steps, store))
    pool.submit(int)
    return pool


def _begin(steps: Sequence[Step], store: RunCache) -> None:
    _worker.steps, _worker.store = steps, store
    if parent := multiprocessing.parent_process():
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the command ends its workers itself

        def end_with_the_command() -> None:
            parent.join()
            os._exit(1)

        threading.Thread(target=end_with_the_command, daemon=True).start()


def _attempt(index: int) -> Record | Job:
    def stored(job: Job) -> Run:
        if (run := _worker.store.find(job)) is None:
            raise _NotRun(job)
        return run

    try:
        return _worker.steps[index](stored)
    except _NotRun as lack:
        return lack.args[0]
