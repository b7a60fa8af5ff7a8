"""Read linear hypotheses about a model's coefficients, such as `educ = 0.1`, `a + b = 1` or `region`."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from formulaic.utils.constraints import LinearConstraints

from ..errors import FormulaError
from .formulas.design import Design, column_term
from .formulas.rank import Floats
from .formulas.terms import Term, term_name


class Restrictions(NamedTuple):
    """They say that `weights @ coefficients == values`."""

    weights: Floats
    values: Floats


def read_hypotheses(hypotheses: Sequence[str], design: Design) -> Restrictions:
    """A term's name says that all its coefficients are 0, and any other text without `=` that it equals 0."""
    if not hypotheses:
        raise FormulaError('A test needs a hypothesis, such as "x = 0".')
    rows: list[Floats] = []
    for text in hypotheses:
        if terms := whole_terms([text], design):
            own = [index for index in design.kept if column_term(design.columns[index]) in terms]
            found = np.eye(len(design.columns) + 1)[own]
        else:
            found = _equations(text, design)
        if not len(found) or np.delete(found[:, :-1], design.kept, axis=1).any():
            raise FormulaError(f"`{text}` is about a coefficient that is aliased, so it cannot be tested.")
        rows += list(found)
    table = np.array(rows)
    return Restrictions(table[:, :-1], table[:, -1])


def whole_terms(hypotheses: Sequence[str], design: Design) -> list[Term] | None:
    """The terms, if each hypothesis says that a whole term is 0."""
    known = {_squash(term_name(term)): term for term in design.formula.terms}
    names = [_squash(text).removesuffix("=0") for text in hypotheses]
    return [known[name] for name in names] if set(names) <= set(known) else None


def coefficient_name(text: str, design: Design) -> str:
    """R's name of the coefficient, which may be spelled with `np.` and `**`."""
    if text in design.names:
        return text
    if (position := _positions(design).get(_squash(text))) is None:
        raise FormulaError(f"The model has no coefficient `{text}`. {_listing(design)}")
    return design.names[position]


def _equations(text: str, design: Design) -> Floats:
    positions = _positions(design)
    names = "|".join(map(re.escape, sorted(positions, key=len, reverse=True)))
    plain = re.sub(rf"(?<![\w.])(?:{names})(?![\w.(])", lambda found: f"b{positions[found[0]]}_", _squash(text))
    # formulaic reads neither an exponent nor a sign after an operator.
    plain = re.sub(r"(?<![\w.])[\d.]+e[-+]?\d+", lambda found: np.format_float_positional(float(found[0])), plain)
    plain = re.sub(r"(?<=[-+*/])-[\d.]+", r"(\g<0>)", plain)
    sides = re.split("=+", plain if "=" in plain else plain + "=0")
    try:
        read = LinearConstraints.from_spec(
            [f"({left})-({right})" for left, right in pairwise(sides)], [f"b{i}_" for i in range(len(design.names))]
        )
    except Exception as error:  # formulaic raises errors of several kinds
        raise FormulaError(f"`{text}` is no linear equation in the coefficients. {_listing(design)}") from error
    if not read.constraint_matrix.any(axis=1).all():
        raise FormulaError(f"`{text}` says nothing about a coefficient. {_listing(design)}")
    return np.column_stack([read.constraint_matrix, read.constraint_values])


def _positions(design: Design) -> dict[str, int]:
    """A term with a single column, such as a factor with two levels, may stand for its coefficient."""
    terms = [term_name(column_term(column)) or "Intercept" for column in design.columns]
    counts = Counter(terms)
    single = {_squash(term): index for index, term in enumerate(terms) if counts[term] == 1}
    return single | {_squash(name): index for index, name in enumerate(design.names)}


def _squash(text: str) -> str:
    return re.sub(r"\s|`|\bnp\.", "", text).replace("**", "^").replace("'", '"')


def _listing(design: Design) -> str:
    return f"They are {', '.join(design.names[:30])}."
