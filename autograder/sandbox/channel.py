"""The one way out of the sandbox: a file that the child maps into memory before it is confined.

It starts with the step that is running and the length of the result, and then holds the result as MessagePack.
A mapping goes on working after a student has closed every descriptor or used them all up.
"""

import mmap
import struct
from pathlib import Path
from typing import Annotated

import msgspec

from ..answers.values import TOO_LARGE, Other, SeenFit, SeenValue, Value
from .jobs import MB, Job

ANSWERS_SIZE = 16 * MB
FITS_SIZE = 32 * MB
SEEN_SIZE = 4 * MB
SIZE = ANSWERS_SIZE + FITS_SIZE + SEEN_SIZE + 4 * MB
MAX_FITS = 40
MAX_SEEN = 200
MAX_MESSAGE = 500
MAX_MESSAGES = 50
STARTING = -1
OUT_OF_MEMORY = 86
"""The child's exit code."""

_HEADER = struct.Struct("<ii")
_encode = msgspec.msgpack.encode
Message = Annotated[str, msgspec.Meta(max_length=MAX_MESSAGE)]


class Error(msgspec.Struct):
    step: int
    line: Message
    cause: Message
    """Empty for a cell that the run was told to leave out."""
    maybe_ours: bool
    costs: list[str]


class Report(msgspec.Struct):
    final: dict[str, Value] = {}
    checks: dict[str, dict[str, Value]] = {}
    errors: Annotated[list[Error], msgspec.Meta(max_length=MAX_MESSAGES)] = []
    notes: Annotated[list[Message], msgspec.Meta(max_length=MAX_MESSAGES)] = []
    origins: dict[str, tuple[int, Message]] = {}
    """By answer, the step and the statement that set it."""
    near_names: dict[str, Message] = {}
    near_values: dict[str, Value] = {}
    fits: Annotated[list[SeenFit], msgspec.Meta(max_length=MAX_FITS)] = []
    seen: Annotated[list[SeenValue], msgspec.Meta(max_length=MAX_SEEN)] = []


class Sender:
    def __init__(self, path: Path) -> None:
        with path.open("r+b") as file:
            self.memory = mmap.mmap(file.fileno(), SIZE)

    def step(self, index: int) -> None:
        _HEADER.pack_into(self.memory, 0, index, 0)

    def send(self, report: Report) -> None:
        snapshots = [report.final, report.near_values, *report.checks.values()]
        if len(_encode(snapshots)) > ANSWERS_SIZE:
            share = ANSWERS_SIZE // 2 // sum(map(len, snapshots))
            for snapshot in snapshots:
                for name in [name for name, value in snapshot.items() if len(_encode(value)) > share]:
                    snapshot[name] = Other(TOO_LARGE)
        body = _encode(report)
        self.memory[_HEADER.size : _HEADER.size + len(body)] = body
        _HEADER.pack_into(self.memory, 0, _HEADER.unpack_from(self.memory)[0], len(body))


class Receiver:
    """Trusts nothing that it reads."""

    def __init__(self, path: Path) -> None:
        self.file = path.open("w+b", buffering=0)
        self.file.write(_HEADER.pack(STARTING, 0))
        self.file.truncate(SIZE)

    def close(self) -> None:
        self.file.close()

    def step(self) -> int:
        return self._header()[0]

    def report(self, job: Job) -> Report | None:
        try:
            report = msgspec.msgpack.decode(self.file.read(min(max(self._header()[1], 0), SIZE)), type=Report)
        except (msgspec.DecodeError, ValueError, RecursionError):
            return None
        names = {*report.final, *report.origins, *report.near_names}.union(*report.checks.values())
        steps = [*(error.step for error in report.errors), *(step for step, _ in report.origins.values())]
        sound = (
            set(report.checks) <= set(job.questions)
            and names.union(*(error.costs for error in report.errors)) <= set(job.names)
            and report.near_names.keys() == report.near_values.keys()
            and all(0 <= step < len(job.cells) for step in steps)
            and {fit.place for fit in report.fits} <= {cell.place for cell in job.cells}
            and {value.place for value in report.seen} <= set(job.watched)
            and (job.fits or not report.fits)
        )
        return report if sound else None

    def _header(self) -> tuple[int, int]:
        self.file.seek(0)
        return _HEADER.unpack(self.file.read(_HEADER.size).ljust(_HEADER.size, b"\0"))


def message(text: str) -> str:
    return text[:MAX_MESSAGE].encode(errors="replace").decode()
