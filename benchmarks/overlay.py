"""Replay `run_autograder` as root without its changing this machine."""

import os
import shlex
from pathlib import Path

from autograder.sandbox.confinement import library_folders


def in_own_copy_of_closed_folders(root: Path) -> list[str]:
    """`run_autograder` opens a way to an interpreter under /root. This prefix gives it an overlay to do that on."""
    closed = {p for folder in library_folders() for p in folder.parents if not p.stat().st_mode & 1}
    if os.geteuid() or not closed:
        return []
    top, layers = shlex.quote(str(min(closed))), shlex.quote(str(root / "layers"))
    script = f"mkdir -p {layers} && mount -t tmpfs none {layers} && cd {layers} && mkdir -m 700 u w && "
    script += f'mount -t overlay -o lowerdir={top},upperdir=u,workdir=w none {top} && cd .. && exec "$@"'
    return ["unshare", "--mount", "sh", "-c", script, "sh"]
