"""What every form can do. A form is public: it holds nothing about the right value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from msgspec import Struct

from ..capture import capture
from ..values import Value

NOT_FINITE = "holds {python: NaN | r: NA} or infinity. Look for the step where the calculation broke down."


@dataclass(frozen=True)
class Context:
    data: pd.DataFrame
    earlier: Mapping[str, Any] = field(default_factory=dict)
    """The student's earlier answers that could be read."""


class Form(Struct, tag=True, tag_field="form", kw_only=True):
    marked_on: Sequence[str] = ()
    """The student's own decisions, such as their formula, without which it cannot be marked."""

    def capture(self, value: Any) -> Value:
        """For the public check, which has no run to take values from."""
        return capture(value)

    def blank(self, value: Value) -> bool:
        return value is None or (isinstance(value, str) and not value.strip(" \t\r\n.…"))

    def read(self, value: Value, context: Context) -> Any:
        """The value in the one shape that the marker compares. Raises `Malformed`."""
        raise NotImplementedError

    def flaw(self, value: Any, context: Context) -> str | None:
        """Why a value that could be read cannot be right, whatever the key's value is."""
        return None

    def needs(self) -> list[str]:
        """The earlier answers that this form looks at."""
        return [*self.marked_on]
