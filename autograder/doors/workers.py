"""Spread work over the cores. Worker processes mark, and ask the command's own process for each run that they lack."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager, ExitStack, nullcontext
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from ..errors import AutograderError
from ..grading.pipeline import RunJob
from ..results.run_cache import RunCache
from ..sandbox.jobs import Job, Run
from ..sandbox.runner import Runner

Done = TypeVar("Done")
Progress = Callable[[int, int], None]
ProgressBar = Callable[[], AbstractContextManager[Progress]]

_worker = threading.local()
_marking = threading.Lock()
"""Where the workers are threads, one marks at a time, while the others wait for their runs."""


def no_progress_bar() -> AbstractContextManager[Progress]:
    return nullcontext(lambda done, total: None)


def complete_all(
    steps: Sequence[Callable[[RunJob], Done]],
    keep: Callable[[Done, bool], None],
    cores: int,
    progress_bar: ProgressBar = no_progress_bar,
    runs: tuple[RunCache, Runner] | None = None,
) -> None:
    """`keep` is given what each step returns, and whether it needed a new run. The runner is closed at the end."""
    if not steps:
        return
    count = min((3 * cores + 1) // 2 if runs else cores, len(steps))  # with spare workers, a job is ready as one ends
    pipes = [multiprocessing.Pipe() for _ in range(count)]
    try:
        with ExitStack() as stack:
            workers = _workers(count, (steps, runs and runs[0], [theirs for _, theirs in pipes]))
            for ours, theirs in pipes if runs else ():
                (server := threading.Thread(target=_serve, args=(ours, runs), daemon=True)).start()
                stack.callback(server.join, 5)  # a killed worker may have left half a message
                stack.callback(theirs.send, None)
            stack.callback(workers.shutdown, cancel_futures=True)
            if runs:
                stack.enter_context(runs[1])  # it closes first, which frees the workers that wait for a run
            progress = stack.enter_context(progress_bar())
            progress(0, len(steps))
            # No list of the futures is kept, so each result is freed once it has been passed on.
            for done, future in enumerate(as_completed(workers.submit(_complete, n) for n in range(len(steps))), 1):
                keep(*future.result())
                progress(done, len(steps))
    except BrokenExecutor as error:
        raise AutograderError("A process that marks was killed. If memory is short, use fewer --jobs.") from error


def _workers(count: int, setup: tuple[Any, ...]) -> Executor:
    """Forks inherit the key and the libraries. They are made at once, while this process has a single thread."""
    setup = (*setup, multiprocessing.Value("i"))
    if count == 1 or sys.platform != "linux":
        return ThreadPoolExecutor(count, initializer=_begin, initargs=setup)
    gc.freeze()
    workers = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _begin, setup)
    workers.submit(int)
    return workers


def _serve(worker: Connection, runs: tuple[RunCache, Runner]) -> None:
    """Run each job that one worker sends, until None comes. The reply is the error that stopped it, if any."""
    cache, runner = runs
    while job := worker.recv():
        try:
            cache.add(job, runner)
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
    _worker.needed_a_run = False
    with _marking:
        return _worker.steps[index](_run), _worker.needed_a_run


def _run(job: Job) -> Run:
    if run := _worker.cache.find(job):
        return run
    _worker.needed_a_run = True
    _marking.release()
    try:
        _worker.pipe.send(job)
        if error := _worker.pipe.recv():
            raise error
    finally:
        _marking.acquire()
    return _worker.cache.stored(job)
