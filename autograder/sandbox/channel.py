"""The one way out of the sandbox: a file that the child maps into memory before it is confined.

It starts with the step that is running and the length of the result, and then holds the result as MessagePack.
A mapping goes on working after a student has closed every descriptor or used them all up.
"""

import mmap
import struct
from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import msgspec

from ..answers.values import Other, Value
from .jobs import MB

SIZE = 16 * MB
MAX_MESSAGE = 500
MAX_MESSAGES = 50
STARTING = -1
OUT_OF_MEMORY = 86
"""The child's exit code."""

_HEADER = struct.Struct("<ii")
_encode = msgspec.msgpack.encode
Message = Annotated[str, msgspec.Meta(max_length=MAX_MESSAGE)]


class Report(msgspec.Struct):
    final: dict[str, Value]
    checks: dict[str, dict[str, Value]]
    errors: Annotated[list[tuple[int, Message, Message, bool]], msgspec.Meta(max_length=MAX_MESSAGES)]
    notes: Annotated[list[Message], msgspec.Meta(max_length=MAX_MESSAGES)]


class Sender:
    def __init__(self, path: Path) -> None:
        with path.open("r+b") as file:
            self.memory = mmap.mmap(file.fileno(), SIZE)

    def step(self, index: int) -> None:
        _HEADER.pack_into(self.memory, 0, index, 0)

    def send(self, report: Report) -> None:
        body = _encode(report)
        if len(body) > SIZE - _HEADER.size:
            snapshots = [report.final, *report.checks.values()]
            share = SIZE // 2 // sum(map(len, snapshots))
            for snapshot in snapshots:
                for name in [name for name, value in snapshot.items() if len(_encode(value)) > share]:
                    snapshot[name] = Other("a value too large to be an answer")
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

    def report(self, names: Collection[str], questions: Collection[str], cells: int) -> Report | None:
        try:
            report = msgspec.msgpack.decode(self.file.read(min(max(self._header()[1], 0), SIZE)), type=Report)
        except (msgspec.DecodeError, ValueError, RecursionError):
            return None
        sound = (
            set(report.checks) <= set(questions)
            and all(set(snapshot) <= set(names) for snapshot in [report.final, *report.checks.values()])
            and all(0 <= cell < cells for cell, *_ in report.errors)
        )
        return report if sound else None

    def _header(self) -> tuple[int, int]:
        self.file.seek(0)
        return _HEADER.unpack(self.file.read(_HEADER.size).ljust(_HEADER.size, b"\0"))


def message(text: str) -> str:
    return text[:MAX_MESSAGE].encode(errors="replace").decode()
