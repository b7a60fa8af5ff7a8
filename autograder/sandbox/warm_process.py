"""The warm process: it loads one language and its libraries once, and forks a child for each submission.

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
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

import psutil

from . import confinement as kernel
from .child import Interpreter, run_job
from .jobs import Limits
from .scratch import remove_folder


def serve(settings: dict[str, Any]) -> None:
    interpreter = _interpreter(settings["runtime"], settings["many"])
    root = Path(settings["root"])
    libraries = [*kernel.library_folders(), *interpreter.readable]
    confinement, limits = kernel.Confinement(**settings["confinement"]), Limits(**settings["limits"])
    restrict_calls = kernel.system_call_filter() if confinement.calls else None

    def confine(scratch: Path) -> None:
        kernel.limit_resources(psutil.Process().memory_info().vms + limits.memory, limits.file_size)
        if confinement.files:
            kernel.restrict_files(libraries, scratch)
        if confinement.user:
            kernel.become(confinement.user, 2 * limits.threads)
        if restrict_calls:
            restrict_calls()

    def serve_slot(descriptor: int) -> None:
        os.setpgid(0, 0)
        for other in set(settings["slots"]) - {descriptor}:
            os.close(other)
        if confinement.files:
            kernel.restrict_server(libraries, [Path(path) for path in settings["hidden"]], root)
        if confinement.files or confinement.user:
            sys.path[:] = [path for path in sys.path if any(map(Path(path).resolve().is_relative_to, libraries))]
        _fork_on_request(socket.socket(fileno=descriptor), interpreter, confine)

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


def _interpreter(runtime: str, many: bool) -> Interpreter:
    return import_module(f"autograder.runtimes.{runtime}.interpreter").Interpreter(many)


def run_once(settings: dict[str, Any]) -> NoReturn:
    """Where there is no `fork`, each submission has an interpreter of its own, and no confinement."""
    run_job(Path(settings["folder"]), _interpreter(settings["runtime"], many=False), lambda scratch: None)


def _fork(function: Callable[..., None], *arguments: Any) -> int:
    if pid := os.fork():
        return pid
    try:
        function(*arguments)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _fork_on_request(connection: socket.socket, interpreter: Interpreter, confine: Callable[[Path], None]) -> None:
    def start(folder: Path) -> None:
        def confine_and_silence(scratch: Path) -> None:
            null = os.open(os.devnull, os.O_RDWR)
            confine(scratch)
            for descriptor in (0, 1, 2):  # last, so that a failure to confine reaches the grader
                os.dup2(null, descriptor)

        connection.close()
        run_job(folder, interpreter, confine_and_silence)

    while request := connection.recv(8192):
        pid = _fork(start, Path(json.loads(request)))
        connection.send(b"%d" % pid)
        connection.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
