"""A fingerprint ties a manual mark to the answer that the person saw.

They are stored format: the same answer must give the same one in every release.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from ...answers.as_text import is_made
from ...errors import SubmissionError
from ...files import digest
from ...grading.grade import TOTAL, Grade
from ...marking.records import Mark, Outcome
from ...submissions.file_tree import Entry, walk

_WORK = "the work"
"""A digest of the submission's files and of its values without their pictures."""


def fingerprints(grade: Grade, entry: Entry, work: str, earlier: Mapping[str, str]) -> dict[str, str]:
    """`work` is a digest of the files, and `earlier` is what the last command found for this student.

    A picture differs with the library that rendered it. So while the work is the same, figures keep their fingerprints.
    """
    sizes = []
    with suppress(SubmissionError):  # a person who grades the whole also reads what gave no value, such as a PDF
        sizes = sorted(file.size for file in walk(entry).values())

    def total(answers: Mapping[str, str]) -> str:
        return digest(json.dumps([sorted(answers.values()), sizes]))[:10]

    found = {mark.name: fingerprint(mark) for mark in grade.marks}
    made = [mark for mark in grade.marks if is_made(mark.value)]
    as_before = found | {mark.name: earlier[mark.name] for mark in made if mark.name in earlier}
    drawn = digest(work + "".join(_as_text(mark) for mark in made))[:10]
    # Release 0.2.0 kept no digest of the work. There, the files' sizes and all other answers have to do.
    same = earlier[_WORK] == drawn if _WORK in earlier else earlier.get(TOTAL) == total(as_before)
    found = as_before if same else found
    return found | {TOTAL: total(found), _WORK: drawn}


def fingerprint(mark: Mark) -> str:
    return digest(_as_text(mark) + (mark.picture if mark.outcome is Outcome.NEEDS_PERSON else ""))[:10]


def _as_text(mark: Mark) -> str:
    value = " ".join(mark.value.split()) if isinstance(mark.value, str) else mark.value
    rounded = json.loads(
        json.dumps(msgspec.to_builtins(value)),
        object_hook=_as_hashed,
        parse_float=lambda digits: f"{float(digits):.8g}",
    )
    return json.dumps(rounded)


def _as_hashed(fields: dict[str, Any]) -> dict[str, Any]:
    """A captured value's fields, under the names that a fingerprint uses for them."""
    names = {"description": "other", "panels": "figure", "outcomes": "calls", "value": "returns"}
    names |= {"error": "raises", "function": "uses", "cause": "stopped"}
    return {names.get(name, name): value for name, value in fields.items() if name not in ("type", "picture")}
