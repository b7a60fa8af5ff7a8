"""The one way out of the sandbox: a file that the child maps into memory before it is confined.

It starts with the step that is running and the length of the result, and then holds the result as JSON.
A mapping goes on working after a student has closed every descriptor or used them all up.
"""

import json
import mmap
import struct
from collections.abc import Collection
from pathlib import Path
from typing import Any

from .records import MB

SIZE = 16 * MB
MAX_MESSAGE = 500
MAX_MESSAGES = 50
STARTING = -1
OUT_OF_MEMORY = 86
"""The child's exit code."""

_HEADER = struct.Struct("<ii")
_encode = json.JSONEncoder().encode


class Sender:
    def __init__(self, path: Path) -> None:
        with path.open("r+b") as file:
            self.memory = mmap.mmap(file.fileno(), SIZE)

    def step(self, index: int) -> None:
        _HEADER.pack_into(self.memory, 0, index, 0)

    def send(self, result: dict[str, Any]) -> None:
        body = _encode(result).encode()
        if len(body) > SIZE - _HEADER.size:
            snapshots = [result["final"], *result["checks"].values()]
            share = SIZE // 2 // sum(map(len, snapshots))
            for snapshot in snapshots:
                for name in [name for name, value in snapshot.items() if len(_encode(value)) > share]:
                    snapshot[name] = {"other": "a value too large to be an answer"}
            body = _encode(result).encode()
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

    def result(self, names: Collection[str], questions: Collection[str], cells: int) -> dict[str, Any] | None:
        try:
            result = json.loads(self.file.read(min(max(self._header()[1], 0), SIZE)))
        except (ValueError, RecursionError):
            return None
        match result:
            case {"final": dict(final), "checks": dict(checks), "errors": list(errors), "notes": list(notes)}:
                sound = (
                    set(checks) <= set(questions)
                    and all(_is_snapshot(snapshot, names) for snapshot in [final, *checks.values()])
                    and max(len(errors), len(notes)) <= MAX_MESSAGES
                    and all(_is_error(error, cells) for error in errors)
                    and all(map(_is_message, notes))
                )
                return result if sound else None
        return None

    def _header(self) -> tuple[int, int]:
        self.file.seek(0)
        return _HEADER.unpack(self.file.read(_HEADER.size).ljust(_HEADER.size, b"\0"))


def _is_snapshot(snapshot: Any, names: Collection[str]) -> bool:
    from ..answers.plain import is_plain  # late, so that the warm process starts before pandas is loaded here

    return isinstance(snapshot, dict) and set(snapshot) <= set(names) and all(map(is_plain, snapshot.values()))


def _is_message(text: Any) -> bool:
    return isinstance(text, str) and text == message(text)


def _is_error(error: Any, cells: int) -> bool:
    match error:
        case [int(cell), line, cause, bool()]:
            return 0 <= cell < cells and _is_message(line) and _is_message(cause)
    return False


def message(text: str) -> str:
    return text[:MAX_MESSAGE].encode(errors="replace").decode()
