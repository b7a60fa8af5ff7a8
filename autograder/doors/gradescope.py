"""What `run_autograder` calls, on Gradescope and in `otter grade`'s containers."""

import fcntl
import json
import os
import pickle
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..bundle.my_data import plain_id
from ..files import write_atomically
from ..sandbox.confinement import Confinement, landlock_unavailable, library_folders, required, seccomp_unavailable
from ..sandbox.jobs import MB, Limits
from ..sandbox.runner import Runner
from .process_settings import tune_process
from .warm_up import warm_up

if TYPE_CHECKING:
    from ..grading.grade import Grade

LIMITS = Limits(memory=300 * MB, wall_seconds=480)
"""Gradescope's defaults are 768 MB for everything, and ten minutes."""
STUDENT = 61234
"""A user id that owns nothing."""


def main(root: Path) -> None:
    """If this raises, the `results.json` that `run_autograder` wrote first says that the fault is ours."""
    started = time.monotonic()
    tune_process()
    private = [root / name for name in ("source", "submission", "results", "submission_metadata.json")]
    with _confinement(private) as (confinement, notices), Runner(1, LIMITS, confinement, private, many=False) as runner:
        warm_up(runner, [root / "submission"])
        from ..bundle.format import read_bundle
        from ..report.gradescope_json import results_json
        from .one_submission import grade_folder, public_grade

        bundle = read_bundle(root / "source")
        grade, scheme = grade_folder(root / "submission", bundle, runner)
        public = public_grade(root / "submission", bundle, runner, grade, scheme)
    metadata = root / "submission_metadata.json"
    grade, public = _with_id_checked(grade, metadata), _with_id_checked(public, metadata)
    results = results_json(grade, public, scheme, practice=bundle.practice, notices=notices)
    results["execution_time"] = round(time.monotonic() - started)
    write_atomically(root / "results/results.json", json.dumps(results, indent=1).encode())
    print(results["extra_data"]["for_the_staff"])

    if not metadata.exists() or not metadata.stat().st_size:  # `otter grade`, which reads Otter's own type
        from .otter_plugin import otter_results

        (root / "results/results.pkl").write_bytes(pickle.dumps(otter_results(grade, scheme)))


def _with_id_checked(grade: "Grade", metadata: Path) -> "Grade":
    """Gradescope can tell only where its roster has the submitters' ids. In a group, any member's id will do."""
    from ..bundle.variants import foreign_id

    try:
        users = json.loads(metadata.read_bytes())["users"]
        sids, emails = ([plain_id(user.get(field)) for user in users] for field in ("sid", "email"))
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return grade
    reason = foreign_id(grade.typed_id, [*sids, *emails]) if all(sids) else None
    return replace(grade, reasons=(*grade.reasons, reason)) if reason else grade


@contextmanager
def _confinement(private: list[Path]) -> Iterator[tuple[Confinement, list[str]]]:
    """As root, file permissions keep the secrets, with or without Landlock."""
    if os.geteuid():
        yield required(), []
        return
    no_seccomp = seccomp_unavailable()
    notices = [f"Student code ran with the network open, because {no_seccomp}."] if no_seccomp else []
    for path in filter(Path.exists, private):
        path.chmod(stat.S_IMODE(path.stat().st_mode) & 0o700)
    with ExitStack() as stack:
        # An interpreter under /root would be out of the student's reach, and their imports would fail.
        # Runs that have to open a way take turns, or the first to end would close it on the others.
        turn = os.open(sys.base_prefix, os.O_RDONLY)
        stack.callback(os.close, turn)
        fcntl.flock(turn, fcntl.LOCK_EX)
        above = {parent for library in library_folders() for parent in library.parents}
        closed = {folder: mode for folder in above if not (mode := stat.S_IMODE(folder.stat().st_mode)) & stat.S_IXOTH}
        for folder, mode in closed.items():
            folder.chmod(mode | stat.S_IXOTH)
            stack.callback(folder.chmod, mode)
        if not closed:
            fcntl.flock(turn, fcntl.LOCK_UN)
        yield Confinement(not landlock_unavailable(), not no_seccomp, STUDENT), notices
