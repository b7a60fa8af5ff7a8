"""Write the public checks as Otter test files, with the marker's own reading code beside them."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from pprint import pformat
from string import Template
from typing import Any

from ..answers.forms import TableForm, form_to_json
from ..files import zip_bytes
from ..key.graph import Evaluator, World
from ..marking.records import Question, Scheme
from .handout import digits_notice

_PACKAGE = Path(__file__).resolve().parent.parent
_SHARED = ("errors.py", "datafile.py", "answers/*.py", "formula/*.py")

_TEST = Template('''\
"""The public check of $name. It holds no answers."""

import inspect
import sys
from math import inf
from pathlib import Path

from otter.test_files import test_case

OK_FORMAT = False
name = "$name"
points = 0

FOLDER = Path(inspect.currentframe().f_code.co_filename).resolve().parent
DATA = FOLDER.parent / $data_name
ASKED = $asked
FORMS = $forms

if str(FOLDER / "checks.zip") not in sys.path:
    sys.path.append(str(FOLDER / "checks.zip"))


@test_case(name=name, points=0, hidden=False, success_message=$passed)
def test_form(env):
    from public_checks.answers.checks import check

    check(FORMS, ASKED, env, DATA)
''')

Forms = dict[str, dict[str, Any]]


def public_forms(scheme: Scheme, decisions: World) -> Forms:
    """A table is checked against the student's formula only if, for the solution, it is of that very model."""
    evaluator = Evaluator(scheme.data)
    forms = {}
    for name, node in scheme.key.answers.items():
        assert node.kind
        form = node.kind.form
        if isinstance(form, TableForm) and form.model:
            formula = evaluator.value(scheme.key.answers[form.model], decisions)
            design = evaluator.value(node.kind.inputs[0], decisions).design
            if design.formula.text != formula or not design.data.equals(scheme.data):
                form = replace(form, model=None)
        forms[name] = form_to_json(form)
    return forms


def check_files(scheme: Scheme, forms: Forms, data_name: str) -> dict[str, bytes]:
    code = {
        f"public_checks/{path.relative_to(_PACKAGE).as_posix()}": path.read_bytes()
        for pattern in _SHARED
        for path in _PACKAGE.glob(pattern)
    }
    files = {"tests/checks.zip": zip_bytes(code | {"public_checks/__init__.py": b""})}
    for question in scheme.questions:
        passed = "Your answers have the right form. This does not show that their values are right. "
        files[f"tests/{question.name}.py"] = _TEST.substitute(
            name=question.name,
            data_name=repr(data_name),
            asked=list(question.answers),
            forms=pformat(_needed(question, scheme, forms), width=100, sort_dicts=False),
            passed=repr((passed + digits_notice(question, scheme)).strip()),
        ).encode()
    return files


def _needed(question: Question, scheme: Scheme, forms: Mapping[str, Any]) -> Forms:
    wanted = set(question.answers)
    for name, node in reversed(scheme.key.answers.items()):
        if name in wanted and node.kind:
            wanted.update(node.kind.form.needs())
    return {name: form for name, form in forms.items() if name in wanted}
