"""The public check of a question: presence, shape, range and identities, never the value."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import Malformed
from .capture import is_given
from .data_file import read_data
from .forms import Context, Form, form_from_json
from .language import in_language
from .near_names import near_name
from .scalars import numbers_in
from .values import Value

WELL_FORMED = "Your answers have the right form. This does not show that their values are right."


class NotReady(Exception):
    """Otter prints this name before the message."""


def problems(
    forms: Mapping[str, Form],
    asked: Sequence[str],
    values: Mapping[str, Value],
    data: pd.DataFrame,
    variables: Iterable[str] = (),
    language: str = "python",
) -> list[str]:
    """One sentence for each asked answer that is not ready.

    `forms` has their earlier answers too. `variables` are the student's other names, among which one may be misspelt.
    """
    earlier: dict[str, Any] = {}
    context, variables = Context(data, earlier), [name for name in variables if name not in forms]
    found = []
    for name, form in forms.items():
        if name not in values or form.blank(values[name]):
            near = near_name(name, variables)
            problem: str | None = "is not answered yet." + f" You have `{near}`: is that meant for it?" * bool(near)
        else:
            try:
                earlier[name] = form.read(values[name], context)
                problem = form.flaw(earlier[name], context)
                for decision in (decision for decision in form.marked_on if decision not in earlier):
                    problem = problem or f"is marked on your `{decision}`. Put that right first."
            except Malformed as error:
                problem = str(error)
        if problem and name in asked:
            found.append(in_language(f"`{name}` {problem}", language))
    return found


def check(
    fields: Mapping[str, Any],
    asked: Sequence[str],
    namespace: Mapping[str, Any],
    data_file: Path,
    digits: Mapping[str, int] | None = None,
    answers: Sequence[str] = (),
) -> str:
    """Raises `NotReady`, or returns a reminder about `digits`, which is usually empty.

    `answers` are the names that the whole assignment asks for. None of them is taken for a misspelling.
    """
    forms = {name: form_from_json(form) for name, form in fields.items()}
    if not data_file.exists():
        raise NotReady(f"`{data_file.name}` has to stay beside the notebook. Unpack the handout again.")
    values = {name: form.capture(namespace[name]) for name, form in forms.items() if is_given(namespace.get(name, ...))}
    variables = [
        name for name, value in namespace.items() if name[:1] != "_" and name not in answers and is_given(value)
    ]
    data = read_data(data_file)
    found = problems(forms, asked, values, data, variables)
    for frame in _own_data(forms, namespace) if found else ():
        found = min(found, problems(forms, asked, values, frame, variables), key=len)
    if found:
        raise NotReady("".join(f"\n  - {problem}" for problem in found))
    return " ".join(
        f"`{name}` shows fewer than the {count} significant digits that it needs. Assign it without rounding."
        for name, count in (digits or {}).items()
        if name in asked and _rounded_further(values[name], count)
    )


def _own_data(forms: Mapping[str, Form], namespace: Mapping[str, Any]) -> Iterator[pd.DataFrame]:
    """A formula of the student's choice may be meant for their own copy of the data, with other columns."""
    responses = {response for form in forms.values() if (response := getattr(form, "response", ""))}
    for name, frame in namespace.items() if responses else ():
        if isinstance(frame, pd.DataFrame) and name[:1] != "_" and frame.columns.is_unique and responses <= {*frame}:
            yield frame.rename(columns=str)


def _rounded_further(value: Value, digits: int) -> bool:
    numbers = [number for number in numbers_in(value) if number and math.isfinite(number)]
    return bool(numbers) and all(float(f"{number:.{digits - 1}g}") == number for number in numbers)
