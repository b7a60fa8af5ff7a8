"""The folder that students get. It needs Otter and the scientific stack, and not this package."""

from pathlib import Path
from pprint import pformat

from ...answers.forms import form_to_json
from ...answers.public_checks import WELL_FORMED
from ...bundle.format import Bundle
from ...bundle.my_data import ARCHIVE
from ...bundle.variants import MODULE
from ...files import PACKAGE, zip_bytes
from ...marking.records import Question, Scheme
from ..handout import Handout, student_notebook
from ..sources import template
from .requirements import colab_requirements, student_requirements

_READERS = ("errors.py", "answers/**/*.py", "models/__init__.py", "models/formulas/*.py")
"""The marker's own code for reading values, so that a public check cannot disagree with it about form."""


def student_files(handout: Handout, bundle: Bundle, scheme: Scheme, requirements: list[str]) -> dict[str, bytes]:
    readers = {
        f"public_checks/{path.relative_to(PACKAGE).as_posix()}": path.read_bytes()
        for pattern in _READERS
        for path in PACKAGE.glob(pattern)
    }
    extension = {
        f"public_checks/notebook/{path.name}": path.read_bytes() for path in Path(__file__).parent.glob("notebook/*.py")
    }
    data = {bundle.data_name: bundle.data}
    if bundle.variants:  # until an id is typed there is no data file, so nobody works on the wrong one
        data = {MODULE: (PACKAGE / "bundle" / MODULE).read_bytes(), ARCHIVE: bundle.variants.archive}
    return {
        f"{bundle.name}.ipynb": student_notebook(handout, scheme, bundle.variants),
        **data,
        "README.md": template("student_readme.md", bundle=bundle).encode(),
        "requirements.txt": student_requirements(requirements).encode(),
        "tests/colab_requirements.txt": colab_requirements(requirements).encode(),
        "tests/checks.zip": zip_bytes(readers | extension | {"public_checks/__init__.py": b""}),
        **{f"tests/{question.name}.py": public_check(question, bundle, scheme) for question in scheme.questions},
    }


def public_check(question: Question, bundle: Bundle, scheme: Scheme) -> bytes:
    wanted = set(question.answers)
    for name, form in reversed(scheme.forms.items()):
        if name in wanted:
            wanted.update(form.needs())
    forms = {name: form_to_json(form) for name, form in scheme.forms.items() if name in wanted}
    source = template(
        "public_check.txt",
        name=question.name,
        data_name=repr(bundle.data_name),
        variants=bool(bundle.variants),
        asked=list(question.answers),
        forms=pformat(forms, width=100, sort_dicts=False),
        digits={name: count for name, count in scheme.digits.items() if name in question.answers},
        all_answers=pformat(scheme.names, width=100, compact=True),
        passed=repr(WELL_FORMED),
    )
    return source.encode("ascii", "backslashreplace")  # Otter reads it in the student's own locale
