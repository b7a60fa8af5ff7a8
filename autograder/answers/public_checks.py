"""The public check of a question: presence, shape, range and identities, never the value."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import Malformed
from .capture import is_given
from .data_file import read_data
from .forms import Context, Form, form_from_json
from .values import Value

WELL_FORMED = "Your answers have the right form. This does not show that their values are right."


class NotReady(Exception):
    """Otter prints this name before the message."""


def problems(
    forms: Mapping[str, Form], asked: Sequence[str], values: Mapping[str, Value], data: pd.DataFrame
) -> list[str]:
    """One sentence for each asked answer that is not ready. `forms` has their earlier answers too."""
    earlier: dict[str, Any] = {}
    context = Context(data, earlier)
    found = []
    for name, form in forms.items():
        problem: str | None = "is not answered yet."
        if name in values and not form.blank(values[name]):
            try:
                earlier[name] = form.read(values[name], context)
                problem = form.flaw(earlier[name], context)
            except Malformed as error:
                problem = str(error)
        if problem and name in asked:
            found.append(f"`{name}` {problem}")
    return found


def check(fields: Mapping[str, Any], asked: Sequence[str], namespace: Mapping[str, Any], data_file: Path) -> None:
    forms = {name: form_from_json(form) for name, form in fields.items()}
    if not data_file.exists():
        raise NotReady(f"`{data_file.name}` has to stay beside the notebook. Unpack the handout again.")
    values = {name: form.capture(namespace[name]) for name, form in forms.items() if is_given(namespace.get(name, ...))}
    if found := problems(forms, asked, values, read_data(data_file)):
        raise NotReady("".join(f"\n  - {problem}" for problem in found))
