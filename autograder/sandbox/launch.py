"""Start children: by asking the warm process to fork, or where there is no fork, as fresh interpreters."""

import json
import os
import queue
import select
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from ..errors import SandboxError
from ..files import PACKAGE
from .confinement import Confinement
from .jobs import Limits
from .runtime import runtime_named
from .scratch import remove_folder

_BOOT = (
    "import gc, json, sys; gc.disable(); "  # imports leave little garbage, and looking for it is slow
    "settings = json.loads(sys.stdin.buffer.readline()); sys.path[:] = settings['path']; "
    "from autograder.sandbox import warm_process; "
)


class Child(NamedTuple):
    pid: int
    wait: Callable[[float | None], int | None]
    """The exit code, or None if it is still running after so many seconds."""


class Launcher:
    """Starts a fresh, unconfined interpreter for each run."""

    def __init__(self, runtime: str) -> None:
        self.runtime, self.variables = runtime, runtime_named(runtime).environment()
        self.root = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        self.closed = False

    @contextmanager
    def start(self, folder: Path) -> Iterator[Child]:
        with self.python("warm_process.run_once(settings)", {"folder": str(folder)}) as process:

            def wait(seconds: float | None) -> int | None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(seconds)
                if self.closed:
                    raise self.failure()
                return process.poll()

            try:
                yield Child(process.pid, wait)
            finally:
                process.kill()

    def close(self) -> None:
        self.closed = True
        remove_folder(self.root)

    def failure(self) -> SandboxError:
        self.log.seek(0)
        lines = self.log.read(100_000).decode(errors="replace").strip().splitlines()
        return SandboxError(f"The process that runs student code stopped. {lines[-1] if lines else ''}".strip())

    def python(self, code: str, settings: dict[str, object], keep: Sequence[int] = ()) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOT + code],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=self.log,
            cwd=self.root,
            env=_environment(self.root) | self.variables,
            pass_fds=keep,
            start_new_session=True,  # Ctrl-C is for the grader's process, and must not fail a student's cell
        )
        assert process.stdin
        path = [*(entry for entry in sys.path if os.path.isabs(entry)), str(PACKAGE.parent)]
        process.stdin.write(json.dumps(settings | {"path": path, "runtime": self.runtime}).encode() + b"\n")
        process.stdin.flush()
        return process


class WarmLauncher(Launcher):
    def __init__(
        self, runtime: str, slots: int, limits: Limits, confinement: Confinement, hidden: Sequence[Path], many: bool
    ) -> None:
        super().__init__(runtime)
        pairs = [socket.socketpair(type=socket.SOCK_SEQPACKET) for _ in range(slots)]
        descriptors = [theirs.fileno() for _, theirs in pairs]
        settings: dict[str, object] = {
            "root": str(self.root),
            "slots": descriptors,
            "confinement": asdict(confinement),
            "hidden": [str(path.resolve()) for path in (PACKAGE, *hidden)],
            "limits": asdict(limits),
            "many": many,
        }
        self.process = self.python("warm_process.serve(settings)", settings, descriptors)
        self.ready = False
        self.slots = [ours for ours, _ in pairs]
        self.free: queue.SimpleQueue[socket.socket] = queue.SimpleQueue()
        for ours, theirs in pairs:
            theirs.close()
            self.free.put(ours)

    @contextmanager
    def start(self, folder: Path) -> Iterator[Child]:
        slot = self.free.get()
        codes: list[int] = []

        def wait(seconds: float | None) -> int | None:
            poll = select.poll()
            poll.register(slot, select.POLLIN)
            if not codes and poll.poll(None if seconds is None else 1000 * seconds):
                codes.append(self._receive(slot))
            return codes[0] if codes else None

        try:
            with suppress(ConnectionError):
                slot.send(json.dumps(str(folder)).encode())
            pid = self._receive(slot)
            self.ready = True
            try:
                yield Child(pid, wait)
            finally:
                if wait(0) is None:  # the slot's next answer must be about the next child
                    with suppress(ProcessLookupError):
                        os.kill(pid, 9)
                    wait(None)
        finally:
            self.free.put(slot)

    def close(self) -> None:
        assert self.process.stdin
        with suppress(BrokenPipeError), self.process.stdin as pipe:
            pipe.write(b"!")  # closing alone would not do: the marker's forks hold the pipe too
        if not self.ready:
            self.process.kill()
        self.process.wait()
        for slot in self.slots:
            with suppress(OSError):
                slot.shutdown(socket.SHUT_RDWR)
        super().close()

    def _receive(self, slot: socket.socket) -> int:
        try:
            return int(slot.recv(32))
        except (ValueError, OSError) as error:
            raise self.failure() from error


def _environment(root: Path) -> dict[str, str]:
    """None of the grader's variables, apart from those that libraries need in order to load."""
    needed = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    return {name: os.environ[name] for name in needed if name in os.environ} | {
        "PATH": os.defpath,
        "HOME": str(root),
        "USERPROFILE": str(root),
        "TMPDIR": str(root),
        "USER": "student",
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "MALLOC_ARENA_MAX": "1",
        "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # a heap of huge pages is quicker to fork, and to grow
        "ARROW_DEFAULT_MEMORY_POOL": "system",
        **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMEXPR")},
    }
