"""Which assignment a results folder is for."""

from msgspec import Struct

from ..bundle.format import Bundle
from ..files import digest


class Identity(Struct):
    name: str = ""
    title: str = ""
    data: str = ""
    """A digest."""
    answers: list[str] = []

    @classmethod
    def of(cls, bundle: Bundle) -> "Identity":
        return cls(bundle.name, bundle.title, digest(bundle.data)[:16], list(bundle.names))

    def admits(self, new: "Identity") -> bool:
        """A mended assignment keeps its name, some of its answers, and its title or its data."""
        rewritten = self.title not in ("", new.title) and self.data != new.data
        return not self.name or (self.name == new.name and not rewritten and bool({*self.answers} & {*new.answers}))

    def __str__(self) -> str:
        return f'{self.name} ("{self.title}")' if self.title else self.name
