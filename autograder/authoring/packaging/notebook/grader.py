"""The notebook's `grader`: Otter's, with a sentence for each slip and an export that can be trusted."""

import sys
import zipfile
from html import escape
from pathlib import Path
from typing import Any

import otter
from IPython.display import HTML, display

from .kernel import watch
from .saved import NotSaved, Saved, current_notebook

SUBMISSION = "submission.zip"


class Grader(otter.Notebook):  # type: ignore[misc]
    def __init__(self, shell: Any) -> None:
        self._shell, self._cells, self._folder = shell, watch(shell), Path.cwd()
        super().__init__(tests_dir=str(self._folder / "tests"))
        names = (path.stem for path in self._folder.glob("tests/[!._]*.py"))
        self._questions = sorted(names, key=lambda name: (len(name), name))
        self._passed_at: dict[str, int] = {}
        """The number of edits at each question's last check, if it passed."""

    def check(self, question: object = None, global_env: dict[str, Any] | None = None) -> Any:
        """Say whether a question's answers are there and have the right form."""
        alike = (name for name in self._questions if name.casefold() == str(question).casefold())
        name = str(question) if question in self._questions else next(alike, None)
        if name is None:
            return _warn(f"Name one of the questions, in quotes: {', '.join(map(repr, self._questions))}.")
        result = super().check(name, self._shell.user_ns if global_env is None else global_env)
        self._passed_at[name] = self._cells.edits if result.passed_all else -1
        return result

    def check_all(self) -> None:
        """Check every question."""
        for question in self._questions:
            display(self.check(question))

    def export(self, *otters_arguments: Any, files: list[str] | None = None, **otters_options: Any) -> None:
        """Pack the notebook as it last ran, the `.py` files beside it and any other `files`."""
        if self._grading_mode:
            return
        if "google.colab" in str(self._shell):
            print("Choose File > Download > Download .ipynb, and hand that file in.")
        elif not self._pack([*self._folder.glob("*.py"), *map(Path, files or [])]):
            return
        # A name may be reused after its question's check, whose result then stands until a cell is edited.
        unsure = [name for name in self._questions if self._passed_at.get(name) != self._cells.edits]
        if waiting := [name for name in unsure if not self.check(name).passed_all]:
            _warn(f"Not ready yet: {', '.join(waiting)}. `grader.check_all()` says what is missing.")
        else:
            print("Every question is ready. This does not show that your answers are right.")
        if (my_data := sys.modules.get("my_data")) and (reminder := my_data.reminder()):
            _warn(reminder)

    def _log_event(self, *event: Any, **details: Any) -> None:
        """Nothing reads Otter's log, and a damaged one would make every check fail."""

    def _pack(self, files: list[Path]) -> bool:
        target = self._folder / SUBMISSION
        try:
            target.unlink(missing_ok=True)
            notebook = current_notebook(self._folder, self._cells, self._shell.user_ns.get("__vsc_ipynb_file__"))
            _write(target, notebook, files)
        except NotSaved as advice:
            _warn(f"Nothing was packed. {advice}")
            return False
        except OSError as error:
            _warn(f"Nothing was packed ({error}). Save this notebook, and hand in the notebook itself.")
            return False
        link = f'<a href="{SUBMISSION}" download="{SUBMISSION}" target="_blank">{SUBMISSION}</a>'
        display(HTML(f"<p>Packed <strong>{escape(notebook.path.name)}</strong> into {link}. Hand that file in.</p>"))
        return True


def _write(target: Path, notebook: Saved, files: list[Path]) -> None:
    try:
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr(notebook.path.name, notebook.content)
            for path in dict.fromkeys(file.absolute() for file in files):
                archive.write(
                    path, path.relative_to(target.parent) if path.is_relative_to(target.parent) else path.name
                )
    except BaseException:
        target.unlink(missing_ok=True)
        raise


def _warn(message: str) -> None:
    print(message, file=sys.stderr)
