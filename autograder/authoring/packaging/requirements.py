"""The packages that the grader and the students install. pip resolves them, held to the versions of this build."""

import re
import sys
from collections.abc import Iterable
from importlib import metadata

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from ...errors import AssignmentError

OTTER = "otter-grader"
CONSTRAINTS = "requirements.lock"
"""`otter grade` copies only files called `requirements.*` into its image before it runs `setup.sh`."""

_STUDENTS_LIBRARIES = (
    *("formulaic", "matplotlib", "msgspec", "numpy", "pandas"),
    *("pyreadr", "scikit-learn", "scipy", "seaborn", "statsmodels"),
)
_FOR_THE_MARKING_SCREEN = ("flask", "pygments", "waitress", "werkzeug")
_COMMENT = re.compile(r"(?:^|\s)#.*")


def parse(lines: Iterable[str]) -> list[Requirement]:
    """The lines of an assignment's `requirements.txt`."""
    found = []
    for line in filter(None, (_COMMENT.sub("", line).strip() for line in lines)):
        try:
            requirement = Requirement(line)
        except InvalidRequirement as error:
            raise AssignmentError(
                f"requirements.txt: `{line}` is not a package. Write `name`, `name>=1.2` or `name @ https://...`."
            ) from error
        if requirement.url and not re.match(r"(?!(?:\w+\+)?file:)[\w+]+://", requirement.url):
            raise AssignmentError(
                f"requirements.txt: `{line}` is on this computer, where students and Gradescope cannot reach it. "
                "Give its URL, or put the module beside the handout."
            )
        found.append(requirement)
    return found


def grader_requirements(extra: Iterable[str]) -> dict[str, str]:
    """What to install, and the constraints that hold it and all that it needs to the versions installed here."""
    # Of two copies on the path, the first is the one that is imported.
    installed = {canonicalize_name(d.name): d.version for d in reversed(list(metadata.distributions())) if d.name}
    ours = [need for need in _needs("regression-autograder") if need.name not in _FOR_THE_MARKING_SCREEN]
    return {
        "requirements.txt": _text([f"--constraint {CONSTRAINTS}", *ours, *parse(extra)]),
        CONSTRAINTS: _text(filter(None, (_pin(name, version) for name, version in sorted(installed.items())))),
    }


def student_requirements(extra: Iterable[str]) -> str:
    """Each library at the grader's version on the Pythons which that version supports, and else at any that will do."""
    lines = ["# Each package is held to the version that grades your work, if that supports your Python.", "ipykernel"]
    for requirement in [*_ours(OTTER, *_STUDENTS_LIBRARIES), *parse(extra)]:
        lines += [str(requirement), *_pin_where_supported(requirement)]
    return _text(lines)


def colab_requirements(extra: Iterable[str]) -> str:
    """Colab has loaded its own libraries before the first cell runs, so only what it lacks is added.

    Otter would upgrade ipywidgets to a version that Colab supports only in part. So this lists Otter's other needs,
    and the first cell then installs Otter alone. nbconvert's extra would add a browser, for PDF files.
    """
    needs = [*_needs(OTTER), *_ours(*_STUDENTS_LIBRARIES), *parse(extra)]
    return _text(need for need in needs if canonicalize_name(need.name) not in ("ipywidgets", "nbconvert"))


def _needs(package: str) -> list[Requirement]:
    needs = map(Requirement, metadata.requires(package) or [])
    return [need for need in needs if "extra ==" not in str(need.marker)]


def _ours(*names: str) -> list[Requirement]:
    declared = {need.name: need for need in _needs("regression-autograder")}
    return [declared.get(name) or Requirement(name) for name in names]


def _pin(name: str, version: str) -> str | None:
    """A system's own packages may have names and versions that pip would refuse."""
    try:
        return str(Requirement(f"{name}=={Version(version).public}"))
    except ValueError:
        return None


def _pin_where_supported(requirement: Requirement) -> list[str]:
    package = next(iter(metadata.distributions(name=requirement.name)), None)
    if requirement.url or requirement.marker or not package or not (pin := _pin(requirement.name, package.version)):
        return []
    classifiers = "\n".join(package.metadata.get_all("Classifier", []))
    minors = {sys.version_info.minor, *map(int, re.findall(r":: Python :: 3\.(\d+)", classifiers))}
    return [f'{pin}; python_version >= "3.{min(minors)}" and python_version <= "3.{max(minors)}"']


def _text(lines: Iterable[object]) -> str:
    return "".join(f"{line}\n" for line in lines)
