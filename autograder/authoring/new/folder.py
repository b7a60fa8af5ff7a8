"""Fill a new assignment's folder. Nobody's file is ever replaced."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ...answers.data_file import parse_data
from ...errors import AssignmentError, FormulaError
from ...models.formulas.terms import Formula, read_formula
from ...models.formulas.variables import column_variable
from ...models.iv import split_formula
from ..data.clean_copy import clean_copy, is_numeric, keeps_all_as_csv
from ..data.column_types import DataTable
from ..data.read import read_table
from ..handout import read_handout
from ..material import used_files
from ..sources import PACKAGE_LISTS, SIMULATOR, data_sources, find_sources, is_plain
from .examples import ModelWithExamples
from .formula_spelling import with_quoted_names, with_raw_powers
from .model import Model
from .topics import choose_topics
from .write import write_sources


@dataclass(frozen=True)
class Started:
    files: list[str]
    table: DataTable
    model: Model
    topics: list[str]


def new_assignment(
    folder: Path,
    data: Path,
    formula: str,
    decimal: str | None = None,
    *,
    topics: Sequence[str] = ("usual",),
    cluster: str = "",
    weights: str = "",
    language: str = "python",
) -> Started:
    table = read_table(data, decimal)
    names = _row_names(table)
    try:
        text = with_raw_powers(with_quoted_names(formula, table.frame))
        has_instruments = "|" in re.sub(r"\w\((?:[^()]|\([^()]*\))*\)|`[^`]*`", "", text)
        parsed, *instruments = (
            read_formula(part, tuple(table.frame)) for part in (split_formula(text) if has_instruments else [text])
        )
        further = [column_variable(name, table.frame).columns[0] for name in (cluster, weights) if name]
    except FormulaError as error:
        raise FormulaError(f"{error}\nThe columns of {data.name} are {', '.join(table.frame.columns[:40])}.") from error
    columns = list(dict.fromkeys(name for part in (parsed, *instruments) for name in _usable_columns(part, table)))
    table.frame[columns] = table.frame[columns].apply(_with_level_order)
    table.frame = pd.concat([names, table.frame], axis=1)

    stem = re.sub(r"[^\w-]+", "_", data.stem).strip("_") or "data"
    name = stem + (".csv" if keeps_all_as_csv(table.frame) else ".rds")
    in_place = (folder / data.name).resolve() == data.resolve()
    if in_place and data.suffix == ".rds":
        name = data.name
    content = clean_copy(table, name, data if in_place else None)
    columns += [name for name in further if name not in columns]
    model = ModelWithExamples(
        parsed, parse_data(name, content), columns, cluster, weights, next(iter(instruments), None)
    )
    if weights and not (is_numeric(model.rows[weights]) and (model.rows[weights] > 0).all()):
        raise AssignmentError(f"The weights in `{weights}` have to be numbers above 0.")
    chosen = choose_topics(topics, model)
    files = write_sources(model, name, chosen, language) | {name: content}
    _create(folder, files)
    return Started(list(files), table, model, chosen)


def copy_assignment(folder: Path, assignment: str) -> list[str]:
    sources = find_sources(assignment)
    paths = {path.name: path for path in (sources.handout, sources.key)}
    paths |= {f"solution{path.suffix}": path for path in sources.solutions.values()}
    paths |= {SIMULATOR if path.suffix == ".py" else path.name: path for path in sources.data}
    paths |= {name: sources.folder / name for name in PACKAGE_LISTS if (sources.folder / name).exists()}
    files = {name: path.read_bytes() for name, path in paths.items()}
    files |= used_files(sources, read_handout(sources.handout, sources.name))
    _create(folder, files)
    return list(files)


def _row_names(table: DataTable) -> pd.DataFrame:
    """Take row names out of the table, so that `y ~ .` leaves them alone. Mere row numbers are dropped."""
    frame = table.frame
    names = frame.pop("Unnamed: 0") if "Unnamed: 0" in frame and frame["Unnamed: 0"].is_unique else frame.index
    table.frame = frame.reset_index(drop=True)
    if names.dtype.kind in "iuf" or "row_name" in frame:
        return table.frame[[]]
    table.notes.append("The row names are kept as the column `row_name`.")
    return pd.DataFrame({"row_name": list(names)})


def _usable_columns(formula: Formula, table: DataTable) -> list[str]:
    variables = [formula.response, *(variable for term in formula.terms for variable in term)]
    for variable in variables:
        for name in variable.columns:
            if name in table.doubts and not variable.factor:
                raise AssignmentError(f"{table.name}: {table.doubts[name]}")
            table.doubts.pop(name, None)
    (response, *_), frame = formula.response.columns, table.frame
    if pd.api.types.infer_dtype(frame[response]) == "boolean":
        frame[response] = frame[response].astype(float)  # statsmodels would make two columns of it
        table.notes.append(f"The response `{response}` is stored as 1 for true and 0 for false.")
    return list(dict.fromkeys(name for variable in variables for name in variable.columns))


def _with_level_order(column: pd.Series) -> pd.Series:
    """Where R and statsmodels would sort the levels differently, the file has to hold their order."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.remove_unused_categories()
    if pd.api.types.infer_dtype(column) == "string":
        levels = sorted(column.dropna().unique(), key=str.casefold)
        if levels != sorted(levels) and len(levels) < len(column) / 2:
            return column.astype(pd.CategoricalDtype(levels))
    return column


def _create(folder: Path, files: dict[str, bytes]) -> None:
    if folder.exists() and not folder.is_dir():
        raise AssignmentError(f"{folder} is a file. Name a new folder.")
    there = [*folder.glob("handout.*"), *filter(is_plain, data_sources(folder)), *(folder / name for name in files)]
    for path in there:
        kept = path.name in files and path.suffix in (".csv", ".rds") and path.is_file()
        if (path.exists() or path.is_symlink()) and not (kept and path.read_bytes() == files[path.name]):
            raise AssignmentError(f"{folder} already holds {path.name}, and nothing is overwritten. Name a new folder.")
    made = []
    try:
        for name in [name for name in files if not (folder / name).exists()]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("xb") as file:
                made.append(folder / name)
                file.write(files[name])
    except BaseException:  # half an assignment would stand in the way of the next try
        for path in made:
            path.unlink()
        raise
