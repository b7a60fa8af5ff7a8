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
PACKAGE_LISTS = ("requirements.txt", "r-packages.txt")
SOLUTION_SUFFIXES = {"python": ".py", "r": ".R"}
_TEMPLATES = Environment(
    loader=PackageLoader("autograder.authoring.packaging"), undefined=StrictUndefined, keep_trailing_newline=True
)


@dataclass(frozen=True)
class Sources:
    name: str
    handout: Path
    key: Path
    solutions: dict[str, Path]
    """By language, for those that have one."""
    data: list[Path]
    """The data files, or the script that simulates one."""
    requirements: list[str]
    """Packages that the assignment needs besides the usual ones."""
    r_packages: list[str]

    @property
    def folder(self) -> Path:
        return self.key.parent

    def solution(self, language: str) -> Path:
        if language not in self.solutions:
            raise AssignmentError(f"{self.folder} has no solution{SOLUTION_SUFFIXES[language]}.")
        return self.solutions[language]

    @property
    def is_shipped(self) -> bool:
        return self.folder.parent == SHIPPED / "assignments"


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
    handout = _first(folder, "handout.md", [folder / "handout.md", folder / "handout.ipynb"])
    key = _first(folder, "key.py", [folder / "key.py"])
    solutions = {
        language: path
        for language, suffix in SOLUTION_SUFFIXES.items()
        for path in (course / "solutions" / (name + suffix), folder / f"solution{suffix}")  # the folder's own wins
        if path.is_file()
    }
    shared_data = [course / "datasets" / (name + suffix) for suffix in (".py", *SUFFIXES)]
    data = data_sources(folder) or [_first(folder, f"data file and no {SIMULATOR}", shared_data)]
    packages = [_listed_in(folder / file) for file in PACKAGE_LISTS]
    return Sources(name, handout, key, solutions, data, *packages)


def _listed_in(path: Path) -> list[str]:
    lines = read_text(path).splitlines() if path.exists() else []
    return [line for line in map(str.strip, lines) if line and not line.startswith("#")]


def find_shipped() -> list[Sources]:
    return [find_sources(str(folder)) for folder in _shipped_folders()]


def _shipped_folders() -> list[Path]:
    return sorted(path.parent for path in SHIPPED.glob("assignments/*/key.py"))


def data_sources(folder: Path) -> list[Path]:
    files = sorted(path for path in folder.glob("*") if not path.name.startswith((".", "~$")))
    return [path for path in files if path.suffix.lower() in CLEAN_SUFFIX or path.name == SIMULATOR]


def is_plain(data: Path) -> bool:
    """Whether it is a simulator, or a file in a format that students get."""
    return data.suffix.lower() in (*SUFFIXES, ".py")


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
