"""The plugin through which stock `otter run` gets our marks.

Otter would run the submission unconfined, beside the key. So before it can, the whole submission is moved
away and graded by our pipeline, and Otter is left an empty notebook to run.
"""

import shutil
from pathlib import Path
from typing import Any

import nbformat
from otter.plugins import AbstractOtterPlugin
from otter.test_files import ExceptionTestFile, GradingResults, TestCase
from otter.test_files.abstract_test import TestCaseResult

from ..bundle.format import PAYLOAD, read_bundle
from ..errors import AutograderError
from ..grading.grade import Grade
from ..marking.records import Outcome, Scheme
from ..report.gradescope_json import results_json
from ..sandbox.confinement import required
from ..sandbox.jobs import Limits
from ..sandbox.runner import Runner
from .one_submission import PLACEHOLDER_SCRIPT, grade_folder, public_grade


class Marker(AbstractOtterPlugin):  # type: ignore[misc]
    def before_grading(self, config: Any) -> None:
        chosen = Path(self.submission_path)
        folder, root = chosen.parent, chosen.parent.parent
        for ours in ("tests", Path(PAYLOAD).name):  # Otter has copied these in from the bundle
            shutil.rmtree(folder / ours, ignore_errors=True)
        (folder / PLACEHOLDER_SCRIPT).unlink(missing_ok=True)
        moved = root / "handed_in"
        moved.mkdir()
        for path in list(folder.iterdir()):
            path.rename(moved / path.name)
        chosen.write_text(nbformat.writes(nbformat.v4.new_notebook()) if chosen.suffix == ".ipynb" else "")

        self.bundle = read_bundle(root / "source")
        with Runner(1, Limits(), required(), [root], many=False) as runner:
            self.grade, self.scheme = grade_folder(moved, self.bundle, runner)
            self.public = public_grade(moved, self.bundle, runner, self.grade, self.scheme)
        if self.grade.our_fault:
            raise AutograderError(self.grade.failure)

    def after_grading(self, results: Any) -> None:
        document = results_json(self.grade, self.public, self.scheme, practice=self.bundle.practice)
        vars(results).update(vars(otter_results(self.grade, self.scheme)))
        # Otter's own rendering would show every hint at once or none, and has no place for written answers.
        results.to_gradescope_dict = lambda config: document


def otter_results(grade: Grade, scheme: Scheme) -> Any:
    """One test file for each automatically marked answer, in Otter's own types alone."""
    broken = [mark.review.text for mark in grade.marks if mark.review and mark.outcome is Outcome.KEY_ERROR]
    if grade.failure or broken:
        return GradingResults.without_results(RuntimeError(grade.failure or broken[0]))
    files = []
    for mark in grade.marks:
        if mark.points is not None and not scheme.is_written(mark.name):
            passed = mark.points == mark.possible
            case = TestCase(mark.name, None, True, mark.possible, mark.message if passed else None, None)
            file = ExceptionTestFile(mark.name, mark.name, [case], all_or_nothing=False)
            file.test_case_results = [TestCaseResult(case, mark.message, passed)]
            file.update_score(mark.points)
            files.append(file)
    results = GradingResults(files)
    if unclear := [mark.name for mark in grade.marks if mark.outcome is Outcome.NEEDS_PERSON]:
        results.set_output(f"A person has to mark {', '.join(unclear)}. The score and its maximum leave that out.")
    return results
