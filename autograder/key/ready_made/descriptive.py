"""Ready-made answers about the data itself: counts, summaries, correlations and first plots."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ...answers.forms import PlotForm
from ...errors import AssignmentError
from ...models.model import column_names
from ...models.standard_errors import side_variable
from ..graph import DATA, Node
from ..kinds.plot import Plot
from ..kinds.plot_layers import Boxes, Histogram, Pairs, Points
from .fit_node import selected
from .recipes import Nodes, Recipes, ask, ask_each, ask_part, labelled, number, one_of

_RECIPES = Recipes()
_SUMMARIES = ("mean", "median", "std", "var", "min", "max", "sum")

Selection = str | Node | None


def _nodes(data: Node, rows: Selection, *columns: str, **options: Any) -> Nodes:
    return _RECIPES.make(whole=data, rows=selected(data, rows), columns=list(columns), **options)


def count(rows: Selection = None, *, data: Node = DATA, points: float = 1, **values: Any) -> Node:
    """How many rows there are or, here and below, how many meet a condition in the syntax of `DataFrame.query`.

    `@name` in the condition is one of the `values`, which may be an earlier answer.
    """
    return ask(_nodes(data, selected(data, rows, **values))["row_count"], number(above=0), points)


def share(rows: Selection, *, percent: bool = False, data: Node = DATA, points: float = 1) -> Node:
    node = _nodes(data, rows, scale=100 if percent else 1)["row_share"]
    return ask(node, number(0, 100 if percent else 1, printed=1 if percent else 3), points)


def describe(column: str, *summaries: str, rows: Selection = None, data: Node = DATA, points: float = 1) -> Node:
    """One summary of a column, or of a transform of one, or a table of several."""
    if not summaries:
        raise AssignmentError(f'Name the summaries to ask for, as in `describe("{column}", "mean", "std")`.')
    names = [one_of("summary", name, *_SUMMARIES) for name in summaries]
    return ask_each(_nodes(data, rows, column, names=names)["summary"], names, points)


def correlation(first: str, second: str, *, rows: Selection = None, data: Node = DATA, points: float = 1) -> Node:
    table = _nodes(data, rows, first, second)["correlations"]
    return ask_part(table, lambda table: table.iloc[0, 1], number(-1, 1, printed=2), points)


def correlation_matrix(columns: Sequence[str], *, rows: Selection = None, data: Node = DATA, points: float = 1) -> Node:
    return ask(_nodes(data, rows, *columns)["correlations"], labelled(columns, columns, printed=2), points)


def histogram(column: str, *, rows: Selection = None, data: Node = DATA, points: float = 1) -> Node:
    return ask(_nodes(data, rows, column)["bins"], Plot(PlotForm()), points)


def scatter_plot(x: str, y: str, *, rows: Selection = None, data: Node = DATA, points: float = 1) -> Node:
    return ask(_nodes(data, rows, x, y)["scatter"], Plot(PlotForm()), points)


def scatter_matrix(columns: Sequence[str], *, rows: Selection = None, data: Node = DATA, points: float = 1) -> Node:
    return ask(_nodes(data, rows, *columns)["pairs"], Plot(PlotForm()), points)


def box_plot(column: str, *, by: str, rows: Selection = None, data: Node = DATA, points: float = 1) -> Node:
    return ask(_nodes(data, rows, column, by)["boxes"], Plot(PlotForm()), points)


@_RECIPES.add
def table(rows: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    return pd.DataFrame({name: side_variable(name, column_names(rows)).evaluate(rows) for name in columns})


@_RECIPES.add
def row_count(rows: pd.DataFrame) -> int:
    """Count the rows that the question names in the file as it comes, before you drop or add anything."""
    return len(rows)


@row_count.mistake
def other_rows_counted(rows: pd.DataFrame, whole: pd.DataFrame) -> int | None:
    """That counts the rows that do not meet the condition."""
    return len(whole) - len(rows) or None


@row_count.mistake
def columns_for_rows(rows: pd.DataFrame, whole: pd.DataFrame) -> int | None:
    """That is the number of columns. {python: `shape` | r: `dim`} gives the rows first."""
    return whole.shape[1] if len(rows) == len(whole) else None


@_RECIPES.add
def row_share(rows: pd.DataFrame, whole: pd.DataFrame, scale: int) -> float:
    """Count the rows that meet the condition, and divide by the number of all rows."""
    return scale * len(rows) / len(whole)


@row_share.mistake
def other_unit(row_share: float, scale: int) -> float:
    """That is 100 times too large or too small. Check whether the question asks for a proportion or a percentage."""
    return row_share * 100 if scale == 1 else row_share / 100


@row_share.mistake
def other_rows(row_share: float, scale: int) -> float:
    """That is the share of the rows that do not meet the condition."""
    return scale - row_share


@_RECIPES.add
def summary(table: pd.DataFrame, names: list[str]) -> pd.Series:
    """Summarise the column that the question names, in the rows that it names, and leave out missing values."""
    return table.iloc[:, 0].astype(float).agg(names)


@summary.also
def numpy_divides_by_n(summary: pd.Series, table: pd.DataFrame) -> pd.Series | None:
    shrink = 1 - 1 / table.iloc[:, 0].count()
    factors = pd.Series({"var": shrink, "std": shrink**0.5}).reindex(summary.index)
    return summary * factors.fillna(1) if factors.notna().any() else None


@summary.mistake
def other_summary(table: pd.DataFrame, names: list[str]) -> pd.Series | None:
    """That is a related summary: the mean for the median, or the variance for the standard deviation, or the other
    way round."""
    others = {"mean": "median", "median": "mean", "std": "var", "var": "std"}
    if len(names) > 1 or names[0] not in others:
        return None
    return table.iloc[:, 0].astype(float).agg([others[names[0]]]).set_axis(names)


@_RECIPES.add
def correlations(table: pd.DataFrame) -> pd.DataFrame:
    """Select these columns, and call {python: `.corr()` | r: `cor()`} on them."""
    return table.corr()


@correlations.also
def of_the_complete_rows(table: pd.DataFrame) -> pd.DataFrame | None:
    return table.dropna().corr() if table.isna().any(axis=None) else None


@correlations.mistake
def covariances(table: pd.DataFrame) -> pd.DataFrame:
    """Those are covariances, which depend on the units. Correlations lie between −1 and 1."""
    return table.cov()


@correlations.mistake
def rank_correlations(table: pd.DataFrame) -> pd.DataFrame:
    """Those are correlations of ranks. A regression rests on the ordinary ones, Pearson's."""
    return table.corr("spearman")


@_RECIPES.add
def bins(table: pd.DataFrame) -> Histogram:
    return Histogram(table.iloc[:, 0], f"a histogram of `{table.columns[0]}`")


@_RECIPES.add
def scatter(table: pd.DataFrame) -> Points:
    return Points(table.iloc[:, 0], table.iloc[:, 1], f"`{table.columns[1]}` against `{table.columns[0]}`")


@_RECIPES.add
def pairs(table: pd.DataFrame) -> Pairs:
    """Draw each column against each other: {python: `pd.plotting.scatter_matrix` or `sns.pairplot` | r: `pairs`}."""
    return Pairs(table.dropna())


@_RECIPES.add
def boxes(table: pd.DataFrame) -> Boxes:
    return Boxes(group for _, group in table.iloc[:, 0].groupby(table.iloc[:, 1], observed=True))
