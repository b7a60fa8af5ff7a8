"""The options of `grade` that a class keeps until they are changed."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from ..errors import AutograderError
from .store import Store


class KeptFile(Struct, frozen=True):
    """A copy of a gradebook or roster."""

    path: str
    content: bytes

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


class Settings(Struct, frozen=True):
    gradebook: KeptFile | None = None
    column: str | None = None
    roster: KeptFile | None = None
    due: str | None = None
    late_penalty: float = 0
    show_expected: bool = False
    cell_timeout: float = 30

    def changed(self, given: Mapping[str, Any], unset: Collection[str] = ()) -> "Settings":
        """`given` has the options of a command, with None for those that it leaves as they are."""
        defaults = structs.asdict(Settings())
        names = {name.lstrip("-").replace("-", "_") for name in unset}
        if unknown := names - set(defaults):
            choices = ", ".join(name.replace("_", "-") for name in defaults)
            raise AutograderError(f'--unset takes one of {choices}, and not "{min(unknown)}".')
        changes = {name: defaults[name] for name in names | ({"column"} if "gradebook" in names else set())}
        changes |= {name: _kept(value) for name, value in given.items() if value is not None}
        settings = structs.replace(self, **changes)
        if settings.column and not settings.gradebook:
            raise AutograderError("--column goes with --gradebook.")
        return settings

    def __str__(self) -> str:
        """As the options that would set them."""
        words = []
        for name, value in structs.asdict(self).items():
            if value != getattr(Settings(), name):
                text = (
                    value.name if isinstance(value, KeptFile) else f"{value:g}" if isinstance(value, float) else value
                )
                words += [f"--{name.replace('_', '-')}", *([] if value is True else [_quoted(str(text))])]
        return " ".join(words) or "none"

    def notices(self) -> Iterator[str]:
        for option, kept in (("--gradebook", self.gradebook), ("--roster", self.roster)):
            with suppress(OSError):
                if kept and Path(kept.path).read_bytes() != kept.content:
                    yield f"{kept.path} has changed since the class took its copy. To use it, give {option} again."


def stored_settings(store: Store) -> Settings:
    return store.get("settings", Settings, Settings()) if store.is_ready() else Settings()


def _kept(value: object) -> object:
    if not isinstance(value, Path):
        return value
    if not value.is_file():
        raise AutograderError(f"{value} {'is a folder' if value.is_dir() else 'does not exist'}.")
    return KeptFile(value.absolute().as_posix(), value.read_bytes())


def _quoted(text: str) -> str:
    return f'"{text}"' if " " in text else text
