"""A run's scratch folder: fill it, measure it, remove it."""

import errno
import os
import shutil
import stat
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from .jobs import Limits


def fill(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir()
    for name, content in files.items():
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        except OSError as error:
            # An archive can use one name for both a file and a folder, or a name that Windows forbids.
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise


def hand_over(folder: Path, user: int) -> None:
    """Let another user work in a scratch folder, and pass through the two folders above it."""
    for path in [folder, *folder.rglob("*")]:
        os.chown(path, user, user)
    for parent in folder.parents[:2]:
        parent.chmod(0o711)


def overfull(folder: Path, pid: int, limits: Limits) -> bool:
    """Counts the files that the process has deleted but still holds open, too."""
    size = count = 0
    waiting = [str(folder)]
    while waiting:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    count += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
                    if count > limits.files:
                        return True
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:  # too deep to name, or made unreadable
            return True
    with suppress(OSError):
        for descriptor in os.listdir(f"/proc/{pid}/fd"):
            with suppress(OSError):
                status = os.stat(f"/proc/{pid}/fd/{descriptor}")
                size += status.st_size if stat.S_ISREG(status.st_mode) and not status.st_nlink else 0
    return size > limits.disk


def remove_folder(folder: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.name == "posix" and folder.exists():  # nested past Python's reach, or made unreadable
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, "--", folder], stderr=subprocess.DEVNULL, check=False)
