"""Find the saved notebook that holds the code which the kernel last ran.

A kernel does not know its notebook's file: the name that it started with is stale after a rename, and may by then
be a fresh handout's. So the files are compared with what has run.
"""

import json
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .kernel import RunCells, normalised

SAVE_SECONDS = 6


class NotSaved(Exception):
    """The message is one sentence that says what to do."""


@dataclass(frozen=True)
class Saved:
    path: Path
    content: bytes
    modified: float
    was_run: bool
    missing: dict[str, float]
    """The code that the kernel ran and the file lacks, with the time at which it ran."""


def current_notebook(folder: Path, cells: RunCells, editors_file: str | None) -> Saved:
    """VS Code names its file and cannot be asked to save. JupyterLab can be asked, and names none."""
    if editors_file and Path(editors_file).is_file():
        closest = _closest([Path(editors_file)], cells)
    else:
        closest = _after_saving(folder, cells)
    if closest is None:
        raise NotSaved(f"Save this notebook in {folder}, and run this cell again.")
    if not closest.missing:
        return closest
    if max(closest.missing.values()) > closest.modified:
        raise NotSaved("Save this notebook (Ctrl+S, or Cmd+S on a Mac), and run this cell again.")
    line = next(iter(closest.missing)).partition("\n")[0][:60]
    raise NotSaved(f"Restart the kernel and run all cells, because the cell `{line}` has changed or gone since it ran.")


def _after_saving(folder: Path, cells: RunCells) -> Saved | None:
    import ipylab

    def modified() -> dict[Path, float]:
        return {path: path.stat().st_mtime for path in folder.glob("[!.]*.ipynb")}

    before = seen = modified()
    ipylab.JupyterFrontEnd().commands.execute("docmanager:save-all")  # a plain save takes the tab that is in front
    deadline = time.monotonic() + SAVE_SECONDS
    while time.monotonic() < deadline:
        time.sleep(0.1)
        with suppress(FileNotFoundError):  # renamed just now
            if seen != (seen := modified()):
                closest = _closest(list(seen), cells)
                if closest and not closest.missing and closest.modified != before.get(closest.path):
                    return closest
    return _closest(list(seen), cells)


def _closest(paths: list[Path], cells: RunCells) -> Saved | None:
    found = []
    for path in paths:
        with suppress(OSError, ValueError, KeyError, TypeError):  # half written, or no notebook
            modified, content = path.stat().st_mtime, path.read_bytes()
            code = [cell for cell in json.loads(content)["cells"] if cell["cell_type"] == "code"]
            missing = cells.missing_from({normalised("".join(cell["source"])) for cell in code})
            found.append(Saved(path, content, modified, any(cell.get("execution_count") for cell in code), missing))
    return max(found, key=lambda saved: (-len(saved.missing), saved.was_run, saved.modified), default=None)
