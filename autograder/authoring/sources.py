"""Find an assignment's files."""

from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..answers.data_file import SUFFIXES
from ..errors import AssignmentError
from ..files import PACKAGE
from .data.read import CLEAN_SUFFIX

SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parent
"""A wheel carries the assignments inside the package. In a checkout they stand beside it."""
SIMULATOR = "simulate.py"
_TEMPLATES = Environment(
    loader=PackageLoader("autograder.authoring.packaging"), undefined=StrictUndefined, keep_trailing_newline=True
)


@dataclass(frozen=True)
class Sources:
    name: str
    handout: Path
    key: Path
    solution: Path
    data: Path
    """A data file, or the script that simulates one."""
    requirements: list[str]
    """Packages that the assignment needs besides the usual ones."""

    @property
    def is_shipped(self) -> bool:
        return self.key.parent.parent == SHIPPED / "assignments"


def find_sources(assignment: str) -> Sources:
    """`assignment` is a folder or a shipped assignment's name."""
    folder = Path(assignment).resolve()
    shipped = [path.name for path in _shipped_folders()]
    # An earlier `--out car_prices` must not hide the assignment of that name.
    if assignment in shipped and not any([*folder.glob("key.py"), *folder.glob("handout.*")]):
        folder = SHIPPED / "assignments" / assignment
    if not folder.is_dir():
        raise AssignmentError(f"{assignment} is neither a folder nor a shipped assignment ({', '.join(shipped)}).")
    name, course = folder.name, folder.parent.parent
    own_data = data_sources(folder, clean=True) or data_sources(folder, clean=False)
    if len(own_data) > 1:
        raise AssignmentError(
            f"{folder} has several sources of data ({', '.join(p.name for p in own_data)}). Keep one."
        )
    shared_data = [course / "datasets" / (name + suffix) for suffix in (".py", *SUFFIXES)]
    extra = folder / "requirements.txt"
    lines = read_text(extra).splitlines() if extra.exists() else []
    return Sources(
        name,
        _first(folder, "handout.md", [folder / "handout.md", folder / "handout.ipynb"]),
        _first(folder, "key.py", [folder / "key.py"]),
        _first(folder, "solution.py", [folder / "solution.py", course / "solutions" / f"{name}.py"]),
        _first(folder, f"data file and no {SIMULATOR}", [*own_data, *shared_data]),
        [line for line in map(str.strip, lines) if line and not line.startswith("#")],
    )


def find_shipped() -> list[Sources]:
    return [find_sources(str(folder)) for folder in _shipped_folders()]


def _shipped_folders() -> list[Path]:
    return sorted(path.parent for path in SHIPPED.glob("assignments/*/key.py"))


def data_sources(folder: Path, *, clean: bool) -> list[Path]:
    """A simulator or a file in a format that students get comes first: a workbook may lie beside its clean copy."""
    files = sorted(path for path in folder.glob("*") if not path.name.startswith((".", "~$")))
    return [
        path for path in files if path.suffix.lower() in (SUFFIXES if clean else CLEAN_SUFFIX) or path.name == SIMULATOR
    ]


def _first(folder: Path, what: str, candidates: list[Path]) -> Path:
    for path in candidates:
        if path.is_file():
            return path
    raise AssignmentError(f"{folder} has no {what}.")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise AssignmentError(f"{path.name} is not UTF-8 text. Save it as UTF-8.") from error


def template(file: str, **fields: object) -> str:
    return _TEMPLATES.get_template(file).render(fields)
