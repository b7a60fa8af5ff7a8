"""The checks that a build has to pass. Each failure names the file, the line and what to do."""

import difflib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...answers.as_text import shown
from ...answers.forms import Context
from ...bundle.format import Bundle
from ...errors import AssignmentError
from ...key.graph import Change, NotApplicable, Scenario
from ...key.load import Key, place_of
from ...marking.records import Mark, Outcome, Scheme
from ...marking.submission import mark_submission
from ...sandbox.jobs import Accident, Cell, Run
from ...sandbox.runtime import runtime_named
from ..data.column_types import MANY, DataTable
from ..handout import Handout
from ..languages import Edition
from ..source_locations import SourceLocations
from .data_flaws import fits

_CODE_ERRORS = ("NameError", "SyntaxError", "IndentationError", "KeyError", "AttributeError")
"""Errors that a student's computer would give too."""


def verify_names(handout: Handout, key: Key, source: str) -> None:
    asked = [name for question in handout.questions for name in question.answers]
    unasked = [name for name in key.answers if name not in asked]
    for name in asked:
        if name not in key.answers:
            close = difflib.get_close_matches(name, unasked, n=1)
            hint = f"Is it the key's `{close[0]}`?" if close else f"Add `@number()` and `def {name}(data):` to key.py."
            raise AssignmentError(
                f"{handout.places.of_stub(name)}: the handout asks for `{name}`, which the key does not declare. {hint}"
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


def verify_solution(scheme: Scheme, edition: Edition, run: Run, bundle: Bundle) -> Scenario:
    """Returns the solution's own decisions, such as its formula."""
    places = edition.places
    for accident in run.accidents:
        raise _failure(accident, edition.solution, places, bundle)
    marks = mark_submission(scheme, run.final, run.checks, fits=run.fits, language=edition.language)
    decisions = _decisions(scheme, marks)
    for mark in (mark for mark in marks if mark.outcome is Outcome.KEY_ERROR):
        with suppress(NotApplicable):  # a mark keeps only the text, and this raises the fault with its cause
            scheme.evaluator().values(scheme.key.answers[mark.name], decisions)
        raise AssignmentError(mark.review.text if mark.review else mark.message)
    if lost := [mark for mark in marks if mark.outcome not in (Outcome.CORRECT, Outcome.WRITTEN)]:
        lines = "".join(_disagreement(mark, places) for mark in lost)
        raise AssignmentError(
            f"{places.path.name} does not earn every automatic point, so it or the key is wrong:{lines}"
        )
    return decisions


def _decisions(scheme: Scheme, marks: Sequence[Mark]) -> Scenario:
    values = {mark.name: mark.value for mark in marks if mark.outcome is Outcome.CORRECT}
    read: dict[str, Any] = {}
    decisions = []
    for name, node in scheme.key.answers.items():
        if node.kind and node.is_decision and name in values:
            read[name] = node.kind.form.read(values[name], Context(scheme.data, read))
            decisions.append(Change.to(node, node.kind.adopt(read[name])))
    return tuple(decisions)


def _failure(accident: Accident, cells: Sequence[Cell], places: SourceLocations, bundle: Bundle) -> AssignmentError:
    cell, hint = next((cell.source for cell in cells if cell.place == accident.place), accident.line), ""
    if _lacks_file(accident):
        hint = f"\nStudents get only the files that the handout names: {', '.join(bundle.job(()).files)}."
    elif accident.cause.startswith("ModuleNotFoundError"):
        hint = "\nInstall that package, and list it in requirements.txt. If it is your own, import it in the handout."
    return AssignmentError(f"{places.of_code(accident.line, cell)}: {accident.cause}\n    {accident.line}{hint}")


def _lacks_file(accident: Accident) -> bool:
    """In the words of Python, pyreadr and R."""
    return any(words in accident.cause for words in ("FileNotFoundError", "does not exist", "cannot open"))


def _disagreement(mark: Mark, places: SourceLocations) -> str:
    if mark.outcome is Outcome.MISSING:
        return f"\n  {mark.name} ({mark.outcome}): Compute it in {places.path.name}, under that name."
    place = places.of(rf"^[^#=<]*\b{mark.name}\b[^=<]*(?:=(?!=)|<-)|^def {mark.name}\b", last=True)
    keys = "" if mark.expected is None else f"\n    The key gives: {shown(mark.expected)}"
    return f"\n  {mark.name} ({mark.outcome}): {mark.message}\n    {place} gives: {shown(mark.value)}{keys}"


def verify_public_checks(scheme: Scheme, run: Run, source: str) -> None:
    for question in (asked for asked in scheme.questions if scheme.public_problems(asked, run.final, run.checks)):
        for name in question.answers:
            if found := scheme.public_problems(replace(question, answers=(name,)), run.final, run.checks):
                raise AssignmentError(
                    f"{place_of(name, source)}: the solution fails the public check of "
                    f"{question.name}: {found[0]} Make the declaration allow the right value."
                )


def verify_handout_runs(cells: Sequence[Cell], run: Run, places: SourceLocations, bundle: Bundle) -> None:
    """From the first stub on, a cell may well need what the student has yet to write."""
    for cell in cells:
        if "..." in cell.source or runtime_named(cell.language).stub.search(cell.source):
            return
        for accident in run.accidents:
            certain = not accident.maybe_ours or accident.cause.startswith(_CODE_ERRORS) or _lacks_file(accident)
            if certain and accident.place == cell.place:
                raise _failure(accident, cells, places, bundle)


def verify_handout(scheme: Scheme, run: Run, places: SourceLocations) -> None:
    for mark in mark_submission(scheme, run.final, run.checks):
        if mark.points != 0:
            place = places.of(rf'^[^#=]*\b{mark.name}\b[^=]*= *(?![ =]|\.\.\.|r?"""$)')
            raise AssignmentError(
                f"{place}: the untouched handout earns points for `{mark.name}`. Leave only `{mark.name} = ...`."
            )
