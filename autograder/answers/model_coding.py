"""Work out how a student coded the model: which column of a design each row of their table stands for.

Any set of columns that spans the same space is the same model. That one test covers every baseline, a
full set of dummies, and the different ways of coding an interaction.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import FormulaError
from ..models.formulas.design import Column, Design, Values, column_term
from ..models.formulas.terms import term_name
from ..models.formulas.variables import Variable
from .as_text import listed
from .tables import LabelledNumbers
from .term_labels import MAX_MEANINGS, labels_of

MAX_BASELINES = 8
"""A factor with more levels is tried with its usual baselines only, unless the labels name the levels."""

_POSITIONAL = re.compile(r"(?:x|b|beta|β|coef)?_?\d+", re.IGNORECASE)


class Reading(NamedTuple):
    columns: tuple[Column, ...]
    """One for each row of the table."""
    unnamed: tuple[int, ...] = ()
    """Rows whose labels are the student's own, so that only their values can tell them apart."""


def readings(table: LabelledNumbers, design: Design) -> Iterator[Reading]:
    """Every natural way to take the table as one for this model, the likeliest first."""
    seen: dict[frozenset[Column], bool] = {}
    for reading in _candidates(table, design):
        columns = frozenset(reading.columns)
        if columns not in seen:
            seen[columns] = len(columns) == len(table.values) and same_model(reading.columns, design)
        if seen[columns]:
            yield reading


def same_model(columns: Sequence[Column], design: Design) -> bool:
    if set(columns) == set(design.columns):
        return True
    if design.lost_intercept and () not in columns:  # without it, each baseline is a model of its own
        columns, design = [(), *columns], design.with_columns([(), *design.columns])
    try:
        theirs = design.with_columns(columns)
        return bool(columns) and len(theirs.kept) == len(design.kept) and design.spans(theirs)
    except FormulaError:
        return False


def explain_mismatch(table: LabelledNumbers, design: Design) -> str:
    """Say why the table has no reading."""
    count, needed = len(table.values), len(design.columns)
    labels = labels_of(design)
    meanings = {label: labels.meanings(label) for label in table.labels or ()}
    found = {column for options in meanings.values() for column in options}
    strangers = [label for label, options in meanings.items() if not options]
    for label in strangers:
        if label in design.formula.response.columns:
            return f"has a row for `{label}`, which is the response. Are x and y swapped? It goes on the left of `~`."
        variable = labels.variable(label)
        if variable and len(levels := design.values[variable].levels) > 2:
            return (
                f"has one row for `{variable.source}`, a factor with {len(levels)} levels. Coding the levels "
                "1, 2, 3 puts them in order at equal distances: give each level but one a dummy of its own."
            )
    if design.has_intercept and () not in found and count == needed - 1:
        return (
            "has no row for the intercept. {python: `sm.OLS` fits one only after `sm.add_constant(X)`, and "
            "scikit-learn keeps it apart, in `intercept_`. | r: Leave `0 +` and `- 1` out of the formula, and keep "
            "all of `coef(fit)`.}"
        )
    text = f"has {count} row{'s' * (count != 1)}, and your formula has {needed} coefficients."
    if table.labels and not all(_POSITIONAL.fullmatch(label) for label in strangers[1:] or [""]):
        terms = {column_term(column) for column in found}
        absent = [term_name(term) for term in design.formula.terms if term not in terms]
        text = "does not match your formula." if count == needed else text
        text += f" It has no row for {listed(absent)}." if absent else ""
        text += f" The formula has no {listed(strangers)}." if strangers else ""
    return text + " Is it from the same model?"


def _candidates(table: LabelledNumbers, design: Design) -> Iterator[Reading]:
    labels = labels_of(design)
    meanings = [labels.meanings(label) for label in table.labels or ()]
    own = [label for label, options in zip(table.labels or (), meanings, strict=True) if not options]
    positional = all(not options or options[0] == () for options in meanings)
    if positional and all(map(_POSITIONAL.fullmatch, own)):
        if table.borrowed:
            yield from _candidates(LabelledNumbers(table.borrowed, table.values), design)
        intercept = next((row for row, options in enumerate(meanings) if options), None)
        for layout in _layouts(design):
            if len(layout) == len(table.values) and (intercept is None or layout[intercept] == ()):
                yield Reading(layout)
        return
    # A label that is another column of the data is a different model, not a name of the student's own.
    used = {name for variable in design.values for name in variable.columns}
    if any(label in design.data.columns and label not in used for label in own):
        return
    choices: list[Sequence[Column | None]] = [options or [None] for options in meanings]
    guessed: list[Sequence[Column | None]] = [
        options or labels.levels_in(label) or [None]
        for label, options in zip(table.labels or (), meanings, strict=True)
    ]
    for chosen in dict.fromkeys(chain(*(islice(product(*each), MAX_MEANINGS) for each in (choices, guessed)))):
        known = _with_omitted_levels(chosen, design)
        unnamed = tuple(row for row, column in enumerate(known) if column is None)
        for spare in _completions([c for c in known if c is not None], len(unnamed), design):
            rest = iter(spare)
            yield Reading(tuple(next(rest) if column is None else column for column in known), unnamed)


def _with_omitted_levels(columns: Sequence[Column | None], design: Design) -> list[Column | None]:
    """Under sum coding, the level that has no row is the one subtracted."""
    summed = {(p.variable, p.level) for column in columns for p in column or () if p.minus is not None}
    omitted = {
        variable: next((level for level in design.values[variable].levels if (variable, level) not in summed), None)
        for variable in {variable for variable, _ in summed}
    }
    return [
        column and tuple(p if p.minus is None else p._replace(minus=omitted[p.variable]) for p in column)
        for column in columns
    ]


def _completions(known: list[Column], count: int, design: Design) -> Iterator[list[Column]]:
    """Ways to supply the `count` columns that the model needs besides the known ones."""
    if not count:
        yield []
        return
    for coding in _codings(design):
        spare = [column for column in coding if column not in known]
        if len(spare) > count:
            kept = design.with_columns([*known, *spare]).kept
            spare = [spare[index - len(known)] for index in kept if index >= len(known)]
        if len(spare) == count:
            yield spare


def _codings(design: Design) -> Iterator[tuple[Column, ...]]:
    """R's coding, then the first or last level dropped from each usual order of levels, then all dummies,
    then any baseline of one factor."""
    yield design.columns
    factors = {variable: values for variable, values in design.values.items() if values.levels}
    if not factors:
        return
    for orders in zip(*map(_level_orders, factors.values()), strict=True):
        yield _reordered(design, dict(zip(factors, orders, strict=True)))
    with suppress(FormulaError):
        yield design.with_all_dummies().columns
    for variable, (_, levels) in factors.items():
        for baseline in levels[1:-1] if len(levels) <= MAX_BASELINES else ():
            yield _reordered(design, {variable: (baseline, *(level for level in levels if level != baseline))})


def _reordered(design: Design, orders: dict[Variable, tuple[str, ...]]) -> tuple[Column, ...]:
    values = {variable: Values(design.values[variable].numbers, order) for variable, order in orders.items()}
    return tuple(column for column in design.with_values(values).columns if column or design.has_intercept)


def _level_orders(values: Values) -> Iterator[tuple[str, ...]]:
    """Sorted, as `unique()` finds them and as `value_counts()` ranks them. The baseline stands first."""
    codes, distinct = pd.factorize(values.numbers)
    counts = Counter(
        dict(zip((values.levels[int(code)] for code in distinct), np.bincount(codes).tolist(), strict=True))
    )
    counts.update(dict.fromkeys(values.levels, 0))
    for order in (sorted(counts), list(counts), [level for level, _ in counts.most_common()]):
        yield tuple(order)
        yield (order[-1], *order[:-1])


def _layouts(design: Design) -> Iterator[tuple[Column, ...]]:
    """The orders that R, patsy and `get_dummies` give, with the intercept first or last."""
    seen = set()
    for coding in _codings(design):
        numeric = [frozenset(part.variable for part in column if part.level is None) for column in coding]
        written = {variable: index for index, variable in enumerate(design.formula.variables)}
        by_patsy = [(max((written[v] for v in group), default=-1), len(group)) for group in numeric]
        dummies_last = [(any(part.level is not None for part in column), 0) for column in coding]
        for keys in ([(0, 0)] * len(coding), by_patsy, dummies_last):
            ordered = [coding[index] for index in np.lexsort(np.transpose(keys)[::-1])]
            for layout in (tuple(ordered), tuple(sorted(ordered, key=lambda column: not column))):
                if layout not in seen:
                    seen.add(layout)
                    yield layout
