"""Show points and students' values as text."""

import re
from collections.abc import Sequence

from .values import Calls, Figure, Frame, Other, Series, Value, describe

MAX_ROWS, MAX_COLUMNS = 60, 8
MAX_OBSERVATIONS = 6
"""Of a table whose rows are only numbered."""


def points(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):.10g}"


def is_made(value: Value) -> bool:
    """Whether it is a function or a figure, which no text shows."""
    return isinstance(value, Calls | Figure)


def listed(names: Sequence[str], most: int = 4) -> str:
    return ", ".join(f"`{name[:60]}`" for name in names[:most]) + ", ..." * (len(names) > most)


def shown(value: Value) -> str:
    if table := rows(value):
        return "".join("\n  " + "  ".join(row) for row in table)
    match value:
        case float():
            return f"{value:.8g}"
        case str():
            return value.strip()
        case list():
            items = [shown(item)[:100] for item in value[:MAX_ROWS]] + ["..."] * (len(value) > MAX_ROWS)
            return f"[{', '.join(items)}]"
        case Other() | Calls() | Figure() | Series() | Frame():
            return describe(value)
    return str(value)


def unwrapped(text: str) -> str:
    """Prose without the line breaks that only kept it inside a code cell. Paragraphs and lists keep theirs."""
    return re.sub(r"(?<=[^\n]{60})\n *(?![\s*•#-]|\w[.)] )", " ", text.strip())


def rows(value: Value) -> list[list[str]]:
    """A labelled value as a table, and nothing for any other."""
    if not isinstance(value, Series | Frame):
        return []
    labels, columns = value.labels, value.columns if isinstance(value, Frame) else []
    numbered = len(labels) > 2 * MAX_OBSERVATIONS and all(map(str.isdigit, labels))
    most = MAX_OBSERVATIONS if numbered else MAX_ROWS
    table = [
        [label[:100], *(shown(cell)[:100] for cell in (row[:MAX_COLUMNS] if isinstance(row, list) else [row]))]
        for label, row in zip(labels[:most], value.values, strict=False)
    ]
    if not all(map(str.isdigit, columns)):
        table.insert(0, ["", *(column[:100] for column in columns[:MAX_COLUMNS])])
    return table + [["...", f"{len(labels):,} in all"]] * (len(labels) > most)
