"""Open a results folder of release 0.2.0, which had three small files in place of a store, and kept no submissions.

Its marks stay where they are, in the sheets. Its rows of `grades.csv` are carried along until their students' work is
named again.
"""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from ..answers.as_text import points
from ..errors import AutograderError
from ..files import digest
from ..submissions.people import Submission
from .changes import Published, last_published
from .identity import Identity
from .manual_marks.sheets_folder import SheetIndex
from .store import Store

_LAST, _WRITTEN, _INDEX = ".last.json", ".written", "marks/history/index.json"

OldRows = dict[str, list[dict[str, str]]]
"""By submission's key."""


def take_in_old_files(store: Store) -> None:
    """They are deleted only once a command has finished, so that one that is refused changes nothing for 0.2.0."""
    folder, values = store.folder, dict[str, Any]()
    if (path := folder / _INDEX).exists():
        try:
            index = json.loads(path.read_bytes())
            values["sheets"] = msgspec.convert(index, SheetIndex)
            if "assignment" in index and not store.get("identity", Identity, Identity()).name:
                values["identity"] = Identity(index["assignment"][0], answers=index["assignment"][1][:-1])
        except (ValueError, TypeError, IndexError) as error:
            raise AutograderError(f"{path} is damaged. It holds no marks, so you can delete it.") from error
    if any((folder / name).exists() for name in (_LAST, _WRITTEN)) and not last_published(store):
        published: dict[str, Published] = {}
        with suppress(FileNotFoundError, ValueError, KeyError, TypeError):  # losing it loses no mark
            published = msgspec.convert(json.loads((folder / _LAST).read_bytes())["submissions"], dict[str, Published])
        output = store.output()
        pages = [f"feedback/{page}" for last in published.values() for page in last.pages]
        output.adopt(["report.html", *pages, *(f"upload/{path.name}" for path in folder.glob("upload/*"))])
        digests = (folder / _WRITTEN).read_text().split() if (folder / _WRITTEN).exists() else []
        output.written.setdefault("grades.csv", [one[:16] for one in digests])
        values |= {"published": published, "written": output.written, "old_rows": _rows(store, published, digests)}
    if values:
        store.put(**values)


def _rows(store: Store, published: Mapping[str, Published], digests: Sequence[str]) -> OldRows:
    """From the sheet as it was written. Of one that has been edited or deleted since, only the totals are known."""
    path = store.folder / "grades.csv"
    if not (path.exists() and digest(content := path.read_bytes()) in digests):
        status = "review: Its work has not been named since the upgrade."
        return {
            key: [{"student": last.student, "total": points(last.total), "status": status}]
            for key, last in published.items()
        }
    keys = {name: key for key, last in published.items() for name in (*last.student.split(" & "), last.student)}
    rows: OldRows = {}
    for row in csv.DictReader(io.StringIO(content.decode(), newline="")):
        rows.setdefault(keys.get(row["student"].removeprefix("'"), row["student"]), []).append(row)
    return rows


def old_rows(store: Store, submissions: Sequence[Submission] = ()) -> OldRows:
    """Those of students who are not among these submissions."""
    keys, names = {one.key for one in submissions}, {person.name for one in submissions for person in one.people}
    rows: OldRows = store.get("old_rows", OldRows, {})
    left = {key: [row for row in own if row["student"] not in names] for key, own in rows.items() if key not in keys}
    return {key: own for key, own in left.items() if own}


def check_late_penalty(store: Store, given: float | None) -> None:
    """The first command must not lift penalties only because the old release did not store the option."""
    published = last_published(store)
    if given is None and any(published[key].penalty for key in old_rows(store) if key in published):
        raise AutograderError(
            f"The grades in {store.folder} have late penalties, and the release that wrote them kept no settings. "
            "Give --late-penalty and your other options once more, or --late-penalty 0 to lift the penalties."
        )


def delete_old_files(store: Store) -> None:
    if (store.folder / _LAST).exists():
        for path in store.folder.glob(f"runs/{'[0-9a-f]' * 32}.json"):
            path.unlink()
    for name in (_INDEX, _WRITTEN, _LAST):
        (store.folder / name).unlink(missing_ok=True)
