"""The files that make the bundle a package for Gradescope and Otter.

Otter's generator is not used. Its scripts would run student code in the grader's own kernel, and its
environment lies under /root, where another user cannot read it, so all that it writes would be replaced.
"""

import json
import sys

from ...bundle.format import PAYLOAD
from ...doors.one_submission import PLACEHOLDER_SCRIPT
from ...files import PACKAGE
from ...report.gradescope_json import OUR_FAULT
from ..r.gradescope import conda_packages
from ..sources import template
from .requirements import grader_requirements

_NOT_FOR_GRADING = ("authoring", "shipped", "testing.py", "web")


def otter_files(requirements: list[str], r_packages: list[str] | None = None) -> dict[str, bytes]:
    """R is installed if `r_packages` is a list, even an empty one."""
    fields = {
        "payload": PAYLOAD,
        "our_fault": OUR_FAULT,
        "python": "{}.{}".format(*sys.version_info),
        "prefix": "/opt/regression-autograder",
        "conda_packages": [] if r_packages is None else conda_packages(r_packages),
    }
    scripts = {
        name: template(f"{name}.txt", **fields)
        for name in ("setup.sh", "run_autograder", "run_otter.py", "environment.yml")
    }
    scripts |= grader_requirements(requirements)
    if r_packages is not None:
        scripts[f"files/{PLACEHOLDER_SCRIPT}"] = ""
    config = {"plugins": ["autograder.doors.otter_plugin.Marker"], "show_hidden": True, "print_summary": True}
    scripts["otter_config.json"] = json.dumps(config, indent=1)
    code = {
        f"{PAYLOAD}/autograder/{path.relative_to(PACKAGE).as_posix()}": path.read_bytes()
        for pattern in ("*.py", "*.R")
        for path in PACKAGE.rglob(pattern)
        if path.relative_to(PACKAGE).parts[0] not in _NOT_FOR_GRADING
    }
    return {name: text.encode() for name, text in scripts.items()} | code
