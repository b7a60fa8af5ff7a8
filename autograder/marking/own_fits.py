"""Turn the fits that a student really made into scenarios, which the marker tries like a key's own mistakes."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto

import numpy as np
import pandas as pd

from ..answers.values import SeenFit
from ..errors import FormulaError
from ..key.graph import DATA, Change, Evaluator, KeyFault, Node, NotApplicable, Scenario
from ..key.ready_made.regression import Regression
from ..models.fit import Fit
from ..models.formulas.design import INTERCEPT, Design
from ..models.formulas.terms import Formula, read_formula
from . import wording
from .fit_differences import Differences, as_it_stands, differences, own_name, untraced
from .fit_tracing import DataColumns, StudentFit, read_fit, same, spans

MAX_FITS = 40
"""The last so many are looked at."""


class Verdict(IntEnum):
    CHARGED_ONCE = auto()
    NO_CREDIT = auto()
    DOUBTFUL = auto()
    """No credit, but a person should look: the fit may be sound, on data that was changed or sampled."""


@dataclass(frozen=True)
class SharedSlip:
    """A slip that is charged once, in however many answers it shows. A fit's declared mistakes count by their names."""

    name: str
    hint: str = field(compare=False)
    terms: tuple[str, ...] = ()
    """Those that are lacking or too many."""
    verdict: Verdict = field(default=Verdict.CHARGED_ONCE, compare=False)


@dataclass(frozen=True)
class OwnFit:
    changes: Scenario
    slips: tuple[SharedSlip, ...]
    """Empty if it is the task's model in another form, or one that the student was free to choose."""
    place: str = ""


class OwnFits:
    """The fits of one submission. All is worked out on first use, since most answers need none of it."""

    def __init__(self, seen: Sequence[SeenFit], evaluator: Evaluator) -> None:
        self.fits = list(filter(None, map(read_fit, reversed(seen[-MAX_FITS:]))))
        self.evaluator = evaluator
        self.changes: set[Change] = set()
        self._traced: list[tuple[DataColumns, dict[StudentFit, StudentFit | None]]] = []
        self._scenarios: dict[tuple[Node, Scenario], list[OwnFit]] = {}

    def scenarios(self, answer: Node, decisions: Scenario) -> list[OwnFit]:
        """Those that could explain this answer, the smallest departure from the task first."""
        found = []
        for node in answer.lineage if self.fits else ():
            if node is DATA or isinstance(node, Regression):
                key = node, tuple(change for change in decisions if change.node in node.lineage)
                if key not in self._scenarios:
                    self._scenarios[key] = self._of(*key)
                    self.changes.update(change for one in self._scenarios[key] for change in one.changes)
                found += self._scenarios[key]
        return sorted(found, key=lambda one: (max((slip.verdict for slip in one.slips), default=0), len(one.slips)))

    def models_of(self, response: str) -> Iterator[tuple[str, pd.DataFrame, str]]:
        """For each fit of this response: its formula, the data with its own columns added, and a formula of ours."""
        data = self.evaluator.data
        columns, traced = self._trace(data)
        for fit in filter(None, traced.values()):
            for left in (f"`{response}`", f"log(`{response}`)"):
                with suppress(FormulaError):
                    found = differences(fit, read_formula(f"{left} ~ 1", tuple(data)), data.iloc[fit.rows])
                    if found and not untraced(fit, found.own_columns, columns, [response]):
                        assert fit.rows is not None
                        named = {name: x for name, x in fit.varying.items() if name not in data} | found.own_columns
                        whole = {name: np.full(len(data), x.mean()) for name, x in named.items()}
                        for name, x in named.items():  # rows that the fit lacks are charged for later
                            whole[name][fit.rows] = x
                        yield fit.seen.formula, data.assign(**whole), found.design.formula.text

    def _trace(self, data: pd.DataFrame) -> tuple[DataColumns, dict[StudentFit, StudentFit | None]]:
        for known in self._traced:
            if known[0].data is data or known[0].data.equals(data):
                return known
        columns = DataColumns(data)
        self._traced.append((columns, {fit: columns.trace(fit) for fit in self.fits}))
        return self._traced[-1]

    def _of(self, node: Node, decisions: Scenario) -> list[OwnFit]:
        data = self.evaluator.value(DATA, decisions)
        if node is DATA:
            columns, traced = self._trace(data)
            found = (_changed_data(fit, columns) for fit in traced.values() if fit)
            return list(
                {key: OwnFit((Change.to(DATA, frame),), slips) for key, frame, slips in found if slips}.values()
            )
        scenarios: list[OwnFit] = []
        with suppress(KeyFault, NotApplicable):
            task = self.evaluator.value(node, decisions)
            columns, traced = self._trace(task.design.data)
            for fit, found_in_data in traced.items():
                with suppress(FormulaError, np.linalg.LinAlgError):
                    designs, slips = _judged(found_in_data or fit, task, node, columns)
                    # A table that compares models may have this fit on other rows, and the rest on the right ones.
                    in_data: list[Scenario] = [()]
                    if found_in_data and columns is self._trace(data)[0]:
                        _, frame, differs = _changed_data(found_in_data, columns)
                        in_data[:0] = [(Change.to(DATA, frame),)] * bool(differs)
                    refits = [Change.to(node, replace(task, design=design)) for design in designs]
                    scenarios += [OwnFit((*rest, refit), slips, fit.seen.place) for rest in in_data for refit in refits]
        return scenarios


def _changed_data(fit: StudentFit, columns: DataColumns) -> tuple[bytes, pd.DataFrame, tuple[SharedSlip, ...]]:
    """The data as the student had it for this fit: what tells it from others, the frame, and how it differs."""
    assert fit.rows is not None
    units = {
        name: mine
        for name, numbers in columns.numbers.items()
        for mine in (fit.response, *fit.varying.values())
        if len(np.unique(mine)) > 2 and spans(numbers[fit.rows], mine) and not same(mine, numbers[fit.rows])
    }
    slips = [*_row_slips(len(fit.rows), len(columns.data)), *_unit_slips(list(units))]
    if (
        (response := fit.seen.response_name) in columns.numbers
        and columns.is_transform(response, fit)
        and not spans(columns.numbers[response][fit.rows], fit.response)
    ):
        units[response] = fit.response  # the column itself was overwritten, as with its logarithm
        slips.append(_transformed(response))
    frame = columns.data.iloc[fit.rows].assign(**units)
    key = b"".join([fit.rows.tobytes(), *(mine.tobytes() for mine in units.values())])
    return key, frame, tuple(slips)


def _row_slips(used: int, available: int) -> list[SharedSlip]:
    verdict = Verdict.DOUBTFUL if 2 * used < available else Verdict.CHARGED_ONCE
    return [SharedSlip("rows_left_out", wording.rows_left_out(used, available), verdict=verdict)] * (used < available)


def _transformed(response: str) -> SharedSlip:
    return SharedSlip("other_response", wording.transformed_response(response))


def _unit_slips(names: list[str]) -> list[SharedSlip]:
    return [SharedSlip("rescaled", wording.rescaled(names))] if names else []


def _judged(
    fit: StudentFit, task: Fit, node: Node, columns: DataColumns
) -> tuple[list[Design], tuple[SharedSlip, ...]]:
    """The designs that stand for the student's fit, and its slips."""

    def refused(
        name: str, hint: str, verdict: Verdict = Verdict.NO_CREDIT
    ) -> tuple[list[Design], tuple[SharedSlip, ...]]:
        return [as_it_stands(fit)], (SharedSlip(name, hint, verdict=verdict),)

    formula, response = task.design.formula, task.design.formula.response
    if fit.rows is None:
        return refused("other_data", wording.OTHER_DATA, Verdict.DOUBTFUL)
    rows = columns.data.iloc[fit.rows]
    try:
        found = differences(fit, formula, rows)
    except FormulaError:
        return refused("other_data", wording.OTHER_DATA, Verdict.DOUBTFUL)
    if found is None:
        swapped = spans(fit.matrix, rows[response.columns[0]].to_numpy(float))
        hint = wording.another_response(response.name, swapped)
        if columns.is_transform(response.columns[0], fit):
            return [as_it_stands(fit, rows.index)], (_transformed(response.name), *_row_slips(len(rows), task.n))
        return refused("x_and_y_swapped" if swapped and len(fit.varying) == 1 else "another_response", hint)
    if strange := untraced(fit, found.own_columns, columns, response.columns):
        if untraced(fit, found.own_columns, columns, ()):
            return refused("other_data", wording.untraced_columns(strange), Verdict.DOUBTFUL)
        return refused("response_among_regressors", wording.response_among_regressors(response.name))
    free = any(parent.kind and parent.kind.formula_for for parent in node.lineage)
    slips = [
        *_row_slips(len(rows), task.n),
        *_term_slips(found, formula, free),
        *_unit_slips([] if free else found.rescaled),
    ]
    return [found.design, as_it_stands(fit, rows.index)], tuple(slips)


def _term_slips(found: Differences, formula: Formula, free: bool) -> list[SharedSlip]:
    """A student's own `y ~ .` means the columns that they had."""
    differing = {*found.lacking, *found.further}
    if free:  # a factor that they turned into numbers under its own name
        differing -= {n for name in found.lacking if own_name(name) in found.further for n in (name, own_name(name))}
    if not differing or (free and re.search(r"[~+]\s*\.(?!\w)", formula.text) and INTERCEPT not in differing):
        return []
    unrelated = 2 * len(set(found.lacking) - {INTERCEPT}) > len(formula.terms)
    verdict = Verdict.NO_CREDIT if unrelated else Verdict.CHARGED_ONCE
    return [
        SharedSlip(
            "other_terms", wording.other_terms(found.lacking, found.further, free), tuple(sorted(differing)), verdict
        )
    ]
