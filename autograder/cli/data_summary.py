"""What the commands `new` and `build` share."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from ..authoring.data.column_types import DataTable

LISTED = 40


class Language(StrEnum):
    PYTHON = "python"
    R = "r"
    BOTH = "both"


class Decimal(StrEnum):
    POINT = "point"
    COMMA = "comma"

    @property
    def mark(self) -> str:
        return "." if self is Decimal.POINT else ","


DecimalOption = Annotated[Decimal | None, typer.Option(help="The decimal mark, where the data file leaves it open.")]


def show_table(table: "DataTable") -> None:
    frame = table.frame
    typer.echo(f"Read {table.name}: {len(frame):,} rows, {frame.shape[1]} columns")
    width = min(max(map(len, frame)), 30)
    for name in frame.columns[:LISTED]:
        gaps = frame[name].isna().sum()
        typer.echo(f"  {name:<{width}}  {_contents(frame[name].dropna())}" + f"; {gaps:,} missing" * bool(gaps))
    if frame.shape[1] > LISTED:
        typer.echo(f"  and {frame.shape[1] - LISTED} more")
    for note in table.notes:
        typer.echo(f"  {note}")
    for doubt in table.doubts.values():
        typer.secho(f"  {doubt}", fg="yellow")


def _contents(column: Any) -> str:
    if column.empty:
        return "empty"
    if column.dtype.kind in "iuf":
        return f"numbers from {column.min():.8g} to {column.max():.8g}"
    levels = [repr(str(level)[:20])[1:-1] for level in column.drop_duplicates().sort_values()]
    return f"{len(levels):,} level{'s' * (len(levels) > 1)}: {', '.join(levels[:5])}{', ...' * (len(levels) > 5)}"
