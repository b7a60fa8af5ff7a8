"""The files that make the bundle a package for Gradescope and Otter.

Otter's generator is not used. Its scripts would run student code in the grader's own kernel, and its
environment lies under /root, where another user cannot read it, so all that it writes would be replaced.
"""

import json
import sys
from importlib import metadata

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from ...bundle.format import PAYLOAD
from ...errors import AssignmentError
from ...files import PACKAGE
from ...report.gradescope_json import OUR_FAULT
from ..sources import template

_LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}


def otter_files(extra_requirements: list[str]) -> dict[str, bytes]:
    fields = {
        "payload": PAYLOAD,
        "our_fault": OUR_FAULT,
        "python": "{}.{}".format(*sys.version_info),
        "prefix": "/opt/regression-autograder",
    }
    scripts = {
        name: template(f"{name}.txt", **fields)
        for name in ("setup.sh", "run_autograder", "run_otter.py", "environment.yml")
    }
    scripts["requirements.txt"] = "".join(f"{line}\n" for line in pinned(extra_requirements))
    config = {"plugins": ["autograder.doors.otter_plugin.Marker"], "show_hidden": True, "print_summary": True}
    scripts["otter_config.json"] = json.dumps(config, indent=1)
    code = {
        f"{PAYLOAD}/autograder/{path.relative_to(PACKAGE).as_posix()}": path.read_bytes()
        for path in PACKAGE.rglob("*.py")
        if path.relative_to(PACKAGE).parts[0] not in ("shipped", "authoring", "testing.py")
    }
    return {name: text.encode() for name, text in scripts.items()} | code


def pinned(extra: list[str]) -> list[str]:
    """Everything that grading needs on Linux, at the versions that this build has just been verified with."""
    try:
        roots = [Requirement(line) for line in [*(metadata.requires("regression-autograder") or []), *extra]]
    except InvalidRequirement as error:
        raise AssignmentError(f"requirements.txt: {error}") from error
    waiting, seen, pins = _applicable(roots, set()), set(), {}
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        if (name, frozenset(requirement.extras)) in seen:
            continue
        seen.add((name, frozenset(requirement.extras)))
        try:
            details = metadata.metadata(name)
        except metadata.PackageNotFoundError:  # Linux alone needs it, and this is not Linux
            pins[name] = f"{name}{requirement.specifier}"
            continue
        pins[name] = f"{name}=={details['Version'].partition('+')[0]}"
        waiting += _applicable([Requirement(line) for line in details.get_all("Requires-Dist", [])], requirement.extras)
    return [pins[name] for name in sorted(pins)]


def _applicable(requirements: list[Requirement], extras: set[str]) -> list[Requirement]:
    return [
        requirement
        for requirement in requirements
        if not requirement.marker or any(requirement.marker.evaluate(_LINUX | {"extra": e}) for e in ("", *extras))
    ]
