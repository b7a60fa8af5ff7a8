"""The warm process: it imports the scientific stack once, and forks a child for each submission.

It is a fresh interpreter, not a fork of the marker, and all that it is ever told is a folder's name. So
no child inherits a key, a solution or another student's work.
"""

import json
import os
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import psutil

from ..runtimes.python.preload import preload, rehearse
from ..runtimes.python.run_cells import run_job
from ..runtimes.python.shell import Shell
from .confinement import (
    Confinement,
    become,
    library_folders,
    limit_resources,
    restrict_files,
    restrict_server,
    system_call_filter,
)
from .jobs import Limits
from .scratch import remove_folder


def serve(settings: dict[str, Any]) -> None:
    shell = Shell.start()
    if settings["many"]:
        rehearse(shell)
    else:
        preload("scipy.stats")
    root = Path(settings["root"])
    libraries = [*library_folders(), Path(os.environ["MPLCONFIGDIR"])]
    confinement, limits = Confinement(**settings["confinement"]), Limits(**settings["limits"])
    system_calls = system_call_filter() if confinement.calls else None

    def confine(scratch: Path) -> None:
        limit_resources(psutil.Process().memory_info().vms + limits.memory, limits.file_size)
        if confinement.files:
            restrict_files(libraries, scratch)
        if confinement.user:
            become(confinement.user, 2 * limits.threads)
        if system_calls:
            system_calls.load()

    def serve_slot(descriptor: int) -> None:
        os.setpgid(0, 0)
        for other in set(settings["slots"]) - {descriptor}:
            os.close(other)
        if confinement.files:
            restrict_server(libraries, [Path(path) for path in settings["hidden"]], root)
        if confinement.files or confinement.user:
            sys.path[:] = [path for path in sys.path if any(map(Path(path).resolve().is_relative_to, libraries))]
        _fork_on_request(socket.socket(fileno=descriptor), shell, confine)

    slots = [_fork(serve_slot, descriptor) for descriptor in settings["slots"]]
    for descriptor in settings["slots"]:
        os.close(descriptor)
    sys.stdin.buffer.read(1)  # ends when the marker says so, or however it dies
    for slot in slots:
        for kill in (os.killpg, os.kill):
            with suppress(ProcessLookupError):
                kill(slot, signal.SIGKILL)
    remove_folder(root)
    os._exit(0)


def run_once(folder: str) -> NoReturn:
    """Where there is no `fork`, each submission has an interpreter of its own, and no confinement."""
    run_job(Path(folder), Shell.start(), lambda scratch: None)


def _fork(function: Callable[..., None], *arguments: Any) -> int:
    if pid := os.fork():
        return pid
    try:
        function(*arguments)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _fork_on_request(connection: socket.socket, shell: Shell, confine: Callable[[Path], None]) -> None:
    def start(folder: Path) -> None:
        def confine_and_silence(scratch: Path) -> None:
            null = os.open(os.devnull, os.O_RDWR)
            confine(scratch)
            for descriptor in (0, 1, 2):  # last, so that a failure to confine reaches the grader
                os.dup2(null, descriptor)

        connection.close()
        run_job(folder, shell, confine_and_silence)

    while request := connection.recv(8192):
        pid = _fork(start, Path(json.loads(request)))
        connection.send(b"%d" % pid)
        connection.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
