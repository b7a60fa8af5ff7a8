"""The checks that a build has to pass. Each failure names the file, the line and the mend."""

import difflib
import re
from collections.abc import Iterable
from typing import Any

from ...answers.as_text import shown
from ...answers.forms import Context
from ...errors import AssignmentError
from ...key.graph import Change, Scenario
from ...key.load import Key, place_of
from ...marking.records import Mark, Outcome, Scheme
from ...marking.submission import mark_submission
from ...sandbox.jobs import Accident, Cell, Run
from ..data.column_types import MANY, DataTable
from ..handout import Handout
from ..source_locations import SourceLocations
from .data_flaws import fits

_SLIPS = ("NameError", "SyntaxError", "IndentationError", "FileNotFoundError", "KeyError", "AttributeError")
"""Errors that a student's computer would give too."""


def verify_names(handout: Handout, key: Key, source: str) -> None:
    asked = [name for question in handout.questions for name in question.answers]
    unasked = [name for name in key.answers if name not in asked]
    for name in asked:
        if name not in key.answers:
            close = difflib.get_close_matches(name, unasked, n=1)
            mend = f"Is it the key's `{close[0]}`?" if close else f"Add `@number()` and `def {name}(data):` to key.py."
            raise AssignmentError(
                f"{handout.places.of_stub(name)}: the handout asks for `{name}`, which the key does not declare. {mend}"
            )
    for name in unasked:
        raise AssignmentError(
            f"{place_of(name, source)}: the key declares `{name}`, but the handout has no `{name} = ...`. "
            "Add that line to a code cell before a `grader.check`, or make it a `@given`."
        )


def verify_factors(scheme: Scheme, decisions: Scenario, table: DataTable) -> None:
    """One stray word makes a factor of a measurement, and the solution and the key would agree on that."""
    for fit in fits(scheme, decisions, scheme.evaluator()).values():
        for variable, values in fit.design.values.items():
            if len(values.levels) > MANY and (doubt := table.doubts.get(variable.columns[0])):
                raise AssignmentError(f"{table.name}: {doubt}")


def verify_solution(scheme: Scheme, run: Run, places: SourceLocations, data_name: str) -> Scenario:
    """Returns the solution's own decisions, such as its formula."""
    for accident in run.accidents:
        start = re.fullmatch(r"line (\d+)", accident.place)
        raise AssignmentError(
            _failure(places.of_code(accident.line, int(start[1]) if start else 1), accident, data_name)
        )
    marks = mark_submission(scheme, run.final, run.checks)
    if faults := [mark.review.text for mark in marks if mark.review and mark.outcome is Outcome.KEY_ERROR]:
        raise AssignmentError(faults[0])
    if lost := [mark for mark in marks if mark.outcome not in (Outcome.CORRECT, Outcome.WRITTEN)]:
        lines = "".join(_disagreement(mark, places) for mark in lost)
        raise AssignmentError(
            f"{places.path.name} does not earn every automatic point, so it or the key is wrong:{lines}"
        )
    values = {mark.name: mark.value for mark in marks}
    read: dict[str, Any] = {}
    decisions = []
    for name, node in scheme.key.answers.items():
        if node.kind and node.kind.decision:
            read[name] = node.kind.form.read(values[name], Context(scheme.data, read))
            decisions.append(Change.to(node, node.kind.adopt(read[name])))
    return tuple(decisions)


def _failure(place: str, accident: Accident, data_name: str) -> str:
    mend = ""
    if re.search(r"FileNotFoundError|does not exist", accident.cause):
        mend = f"\nThe data is handed out as {data_name}."
    elif accident.cause.startswith("ModuleNotFoundError"):
        mend = "\nInstall that package, and list it in the assignment's requirements.txt."
    return f"{place}: {accident.cause}\n    {accident.line}{mend}"


def _disagreement(mark: Mark, places: SourceLocations) -> str:
    if mark.outcome is Outcome.MISSING:
        return f"\n  {mark.name} ({mark.outcome}): Compute it in {places.path.name}, under that name."
    place = places.of(rf"^[^#=]*\b{mark.name}\b[^=]*=(?!=)|^def {mark.name}\b", last=True)
    keys = "" if mark.expected is None else f"\n    The key gives: {shown(mark.expected)}"
    return f"\n  {mark.name} ({mark.outcome}): {mark.message}\n    {place} gives: {shown(mark.value)}{keys}"


def verify_public_checks(scheme: Scheme, run: Run, source: str) -> None:
    for question in scheme.questions:
        if found := scheme.public_problems(question, run.final, run.checks):
            raise AssignmentError(
                f"{place_of(found[0].split('`')[1], source)}: the solution fails the public check of "
                f"{question.name}: {found[0]} Make the declaration allow the right value."
            )


def verify_handout_runs(cells: Iterable[Cell], run: Run, places: SourceLocations, data_name: str) -> None:
    """From the first `...` on, a cell may well need what the student has yet to write."""
    for cell in cells:
        if "..." in cell.source and "choose_data(" not in cell.source:
            return
        for accident in run.accidents:
            if accident.place == cell.place and (accident.cause.startswith(_SLIPS) or "not exist" in accident.cause):
                raise AssignmentError(_failure(places.of_code(accident.line), accident, data_name))


def verify_handout(scheme: Scheme, run: Run, places: SourceLocations) -> None:
    for mark in mark_submission(scheme, run.final, run.checks):
        if mark.points != 0:
            place = places.of(rf'^[^#=]*\b{mark.name}\b[^=]*= *(?![ =]|\.\.\.|r?"""$)')
            raise AssignmentError(
                f"{place}: the untouched handout earns points for `{mark.name}`. Leave only `{mark.name} = ...`."
            )
