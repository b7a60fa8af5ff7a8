"""Say where in an author's file something stands."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from .sources import read_text


@dataclass(frozen=True)
class SourceLocations:
    path: Path

    def of(self, pattern: str, *, last: bool = False, after: int = 1) -> str:
        """The file's name with the first line that matches, from line `after` on. In a notebook, also the cell."""
        found = [place for place, line in self.lines()[after - 1 :] if re.search(pattern, line)]
        return f"{self.path.name}, {found[-1 if last else 0]}" if found else self.path.name

    def of_stub(self, name: str, *, last: bool = False) -> str:
        return self.of(rf"^{name} *=", last=last)

    def of_check(self, question: str, *, last: bool = False) -> str:
        return self.of(rf"""^grader\.check\(\s*["']{re.escape(question)}["']""", last=last)

    def of_code(self, line: str, cell: str) -> str:
        """Where this line of a cell stands. The same line may be in earlier cells too."""
        after = read_text(self.path).partition(cell)[0].count("\n") + 1 if cell in read_text(self.path) else 1
        return self.of(rf"^\s*{re.escape(line.strip())}\s*$", after=after) if line.strip() else self.path.name

    def lines(self) -> list[tuple[str, str]]:
        """Each line's place and text."""
        text = read_text(self.path)
        if self.path.suffix != ".ipynb":
            return [(f"line {number}", line) for number, line in enumerate(text.split("\n"), 1)]
        return [
            (f"cell {index}, line {number}", line)
            for index, cell in enumerate(json.loads(text).get("cells", []), 1)
            for number, line in enumerate("".join(cell["source"]).split("\n"), 1)
        ]
