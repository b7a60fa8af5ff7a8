"""Remember each command's grades, so that the next can say whose changed."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..answers.as_text import points
from ..files import write_atomically
from .graded_class import Graded, Result
from .manual_marks.sheets_folder import Earlier

FORMAT = 1


@dataclass(frozen=True)
class GradeChange:
    result: Result
    text: str


class Memory:
    """Losing it loses no mark, so a file that cannot be read counts as none."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.last: dict[str, Any] = {}
        with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
            stored = json.loads(path.read_bytes())
            self.last = stored["submissions"] if stored["format"] == FORMAT else {}

    @property
    def earlier(self) -> Earlier:
        return {key: (last["student"], last["fingerprints"]) for key, last in self.last.items()}

    def changes(self, graded: Graded) -> list[GradeChange]:
        changes = []
        for result in graded.results:
            if last := self.last.get(result.submission.key):
                before = last["points"] | {"late penalty": last["penalty"]}
                now = {**result.grade.points, "late penalty": result.grade.penalty}
                moved = [
                    f"{name} {_moved(before.get(name), now.get(name))}"
                    for name in dict.fromkeys([*now, *before])
                    if points(before.get(name)) != points(now.get(name))
                ]
                if moved or points(last["total"]) != points(result.grade.total):
                    details = f" ({', '.join(moved[:4] + ['...'] * (len(moved) > 4))})" * bool(moved)
                    changes.append(GradeChange(result, _moved(last["total"], result.grade.total) + details))
        return changes

    def outdated_pages(self, graded: Graded) -> set[str]:
        """Those of students who now go by another name."""
        before = {page for one in graded.results for page in self.last.get(one.submission.key, {}).get("pages", ())}
        now = {page.casefold() for result in graded.results for page in result.pages}
        return {page for page in before if page.casefold() not in now}

    def save(self, graded: Graded) -> None:
        """Students who are not in this command are remembered too."""
        now = {
            result.submission.key: {"student": result.student, "pages": result.pages}
            | {"fingerprints": result.fingerprints}
            | {name: getattr(result.grade, name) for name in ("total", "penalty", "points")}
            for result in graded.results
        }
        write_atomically(self.path, json.dumps({"format": FORMAT, "submissions": self.last | now}).encode())


def _moved(before: float | None, now: float | None) -> str:
    return f"{points(before) or 'unmarked'} → {points(now) or 'unmarked'}"
