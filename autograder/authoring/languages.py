"""What a build does differently in each language."""

import json

from ..bundle.format import Bundle
from ..bundle.variants import Variants
from ..marking.records import Scheme
from ..runtimes.reading import read_cells
from .handout import id_cells, notebook_bytes, read_handout, read_notebook, student_notebook
from .packaging.student_files import student_files
from .r.handout import r_handout
from .r.student_files import r_student_files
from .r.verify import require_r
from .source_locations import SourceLocations
from .sources import Sources, read_text

SOLUTION_ID = "solution"
"""With variants, the student id whose data the written solutions use."""


class Edition:
    """The assignment in one language: its handout, its solution and the files that a build writes for them.

    This is Python's, and another language overrides what differs.
    """

    language = "python"
    suffix = ""
    """Of the names of what it writes, as in student-r.zip."""
    form = "py:percent"
    """Its solution's format, as jupytext calls it."""

    def __init__(self, sources: Sources) -> None:
        self.sources, self.path = sources, sources.solution(self.language)
        self.handout = read_handout(sources.handout, sources.name, self.language, "r" in sources.solutions)
        self.solution = read_cells(self.path.name, self.path.read_bytes())
        self.places = SourceLocations(self.path)

    def blank(self, scheme: Scheme, variants: Variants | None = None) -> tuple[str, bytes]:
        """The document that students get, under a name that shows its format."""
        return "handout.ipynb", student_notebook(self.handout, scheme, variants)

    def given_text(self, scheme: Scheme, variants: Variants | None) -> str:
        name, content = self.blank(scheme, variants)
        if not name.endswith(".ipynb"):
            return content.decode()
        return "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])

    def student_files(self, bundle: Bundle, scheme: Scheme) -> dict[str, bytes]:
        return student_files(self.handout, bundle, scheme, self.sources.requirements)

    def solution_file(self, variants: Variants | None) -> dict[str, bytes]:
        cells = [*id_cells(variants, f'"{SOLUTION_ID}"'), *read_notebook(self.path, self.form)]
        return {"solution.ipynb": notebook_bytes(cells)}


class REdition(Edition):
    language, suffix, form = "r", "-r", "R:percent"

    def __init__(self, sources: Sources) -> None:
        require_r(sources.r_packages)
        super().__init__(sources)

    def blank(self, scheme: Scheme, variants: Variants | None = None) -> tuple[str, bytes]:
        return "handout.Rmd", r_handout(self.sources.handout, scheme, variants)

    def student_files(self, bundle: Bundle, scheme: Scheme) -> dict[str, bytes]:
        return r_student_files(self.sources.handout, bundle, scheme, self.sources.r_packages)

    def solution_file(self, variants: Variants | None) -> dict[str, bytes]:
        choice = (
            f'source("tests/checks.R")\nstudent_id <- "{SOLUTION_ID}"\nchoose_data(student_id)\n\n' if variants else ""
        )
        return {"solution.R": (choice + read_text(self.path)).encode()}


def editions(sources: Sources, language: str | None) -> list[Edition]:
    """`language` is "python", "r" or "both". Without it, it is Python unless there is only an R solution."""
    language = language or next(iter(sources.solutions), "python")
    return [kind(sources) for kind in (Edition, REdition) if language in (kind.language, "both")]
