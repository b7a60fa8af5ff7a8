"""Refuse material that still holds the solutions or tests of an Otter or nbgrader master notebook."""

import json
import re
from pathlib import Path
from typing import Any

from ..errors import AssignmentError
from ..runtimes.python import STUB
from .source_locations import SourceLocations
from .sources import read_text

_MARKER = re.compile(
    r"""(?:\#+|//+|%+|===)\ *(?:BEGIN|END)\ +(?:SOLUTION|HIDDEN\ TESTS|TESTS?|MARK\ SCHEME|IGNORE)\b(?-i:(?!\ +[a-z]))
    | (?<=\S)\ *\#\ ?(?-i:SOLUTION)\b
    | ^\ *\#\ *(?-i:SOLUTION|HIDDEN|HIDDEN\ TEST|TEST)(?:\ NO\ PROMPT)?\ *$
    | ^\ *\#\#\ *(?:Hidden\ )?Test\ *\#\#
    | ^\ *\#+\ *(?-i:AUTOTEST|HASHED\ AUTOTEST)\b
    | ^\ *(?:\*\*|<strong>)(?-i:SOLUTION):?(?:\*\*|</strong>)""",
    re.IGNORECASE | re.VERBOSE,
)
_ADVICE = "Students would get all of it. Move solutions to solution.py and tests to key.py, and leave `name = ...`."


def refuse_solution_markers(path: Path) -> None:
    text = read_text(path)
    if path.suffix == ".ipynb":
        for number, cell in enumerate(json.loads(text).get("cells", []), 1):
            if _is_marked_whole(cell):
                raise AssignmentError(f"{path.name}, cell {number}: nbgrader has it as a solution or a test. {_ADVICE}")
    for place, line in SourceLocations(path).lines():
        if found := _MARKER.search(line):
            raise AssignmentError(
                f"{path.name}, {place}: `{found[0].strip()}` marks a solution or a test for Otter or nbgrader. "
                + _ADVICE
            )


def _is_marked_whole(cell: Any) -> bool:
    """nbgrader can take a whole cell for a solution or a test, with no marker in its text."""
    roles = cell.get("metadata", {}).get("nbgrader", {})
    rest = re.sub(r"(?m)^grader\.check\(.*", "", STUB.sub("", "".join(cell["source"])))
    return bool((roles.get("solution") or roles.get("grade")) and not roles.get("task") and rest.strip())
