"""Spread work over the cores. Worker processes mark, and ask the command's own process for each run that they lack."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from ..errors import AutograderError
from ..grading.pipeline import RunJob
from ..results.run_cache import RunCache
from ..sandbox.jobs import Job, Run

Done = TypeVar("Done")
Progress = Callable[[int, int], None]

_worker = threading.local()
_marking = threading.Lock()
"""Where the workers are threads, one marks at a time, while the others wait for their runs."""


def complete_all(
    steps: Sequence[Callable[[RunJob], Done]], cache: RunCache, progress: Progress
) -> tuple[list[Done], int]:
    """What each step returns, and how many needed no new run."""
    count = min((3 * cache.runner.slots + 1) // 2, len(steps))  # with spare workers, a job is ready as one ends
    try:
        with ExitStack() as stack:
            workers = _workers(count, steps, cache)
            stack.callback(workers.shutdown, cancel_futures=True)
            stack.enter_context(cache.runner)  # it closes first, which frees the workers that wait for a run
            progress(0, len(steps))
            futures = [workers.submit(_complete, index) for index in range(len(steps))]
            for done, future in enumerate(as_completed(futures), 1):
                future.result()
                progress(done, len(steps))
    except BrokenExecutor as error:
        raise AutograderError("A process that marks was killed. If memory is short, use fewer --jobs.") from error
    return [future.result()[0] for future in futures], sum(future.result()[1] for future in futures)


def _workers(count: int, steps: Sequence[Any], cache: RunCache) -> Executor:
    """Forks inherit the key and the libraries. They are made at once, while this process has a single thread."""
    pipes = [multiprocessing.Pipe() for _ in range(count)]
    setup = (steps, cache, [theirs for _, theirs in pipes], multiprocessing.Value("i"))
    if count == 1 or sys.platform != "linux":
        workers: Executor = ThreadPoolExecutor(count, initializer=_begin, initargs=setup)
    else:
        gc.freeze()
        workers = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _begin, setup)
        workers.submit(int)
    for ours, _ in pipes:
        threading.Thread(target=_serve, args=(ours, cache), daemon=True).start()
    return workers


def _serve(worker: Connection, cache: RunCache) -> None:
    """Run each job that one worker sends. The reply is the error that stopped it, if any."""
    with suppress(EOFError, ConnectionError):
        while job := worker.recv():
            try:
                cache.add(job)
                worker.send(None)
            except Exception as error:
                worker.send(error)


def _begin(steps: Sequence[Any], cache: RunCache, pipes: Sequence[Connection], started: Any) -> None:
    with started.get_lock():
        _worker.steps, _worker.cache, _worker.pipe = steps, cache, pipes[started.value]
        started.value += 1
    if parent := multiprocessing.parent_process():
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the command ends its workers itself

        def end_with_the_command() -> None:
            parent.join()
            os._exit(1)

        threading.Thread(target=end_with_the_command, daemon=True).start()


def _complete(index: int) -> tuple[Any, bool]:
    _worker.all_cached = True
    with _marking:
        return _worker.steps[index](_run), _worker.all_cached


def _run(job: Job) -> Run:
    if (run := _worker.cache.find(job)) is None:
        _worker.all_cached = False
        _marking.release()
        try:
            _worker.pipe.send(job)
            error = _worker.pipe.recv()
        finally:
            _marking.acquire()
        if error or (run := _worker.cache.find(job)) is None:
            raise error or OSError(f"A run that was just stored in {_worker.cache.folder} cannot be read")
    return run
