"""Show points and students' values as text."""

from ..answers.plain import Plain, describe

MAX_ROWS = 60


def points(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):.10g}"


def shown(value: Plain) -> str:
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
        case dict():
            return describe(value)
    return str(value)


def rows(value: Plain) -> list[list[str]]:
    """A labelled value as a table, and nothing for any other."""
    if not (isinstance(value, dict) and "labels" in value):
        return []
    table = [
        [label[:100], *(shown(cell)[:100] for cell in (row[:6] if isinstance(row, list) else [row]))]
        for label, row in zip(value["labels"][:MAX_ROWS], value["values"], strict=False)
    ]
    return table + [["..."]] * (len(value["labels"]) > MAX_ROWS)
