"""Find this machine's R."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from ...errors import SubmissionError

PACKAGES = ("tidyverse", "broom", "car", "sandwich", "lmtest", "AER", "knitr")
"""What every assignment may use."""
INSTALL = "sudo apt install r-base-core " + " ".join(f"r-cran-{name.lower()}" for name in PACKAGES)

_SETTINGS = """
variables <- c(R_HOME = R.home(), R_SHARE_DIR = R.home("share"), R_DOC_DIR = R.home("doc"),
               R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep),
               LD_LIBRARY_PATH = Sys.getenv("LD_LIBRARY_PATH"), R_BIN = R.home("bin"))
writeLines(paste0("setting ", names(variables), "=", variables))
"""


def environment() -> dict[str, str]:
    """The variables with which another process can embed R."""
    settings = dict(_settings())
    return settings | {
        "PATH": os.pathsep.join([settings.pop("R_BIN"), os.defpath]),  # Windows finds R's own libraries there
        "TZ": "UTC",  # or R starts a program to ask for it
        "CLI_NO_THREAD": "1",  # the package cli would keep a thread for its progress bars
        "R_NSIZE": "4M",  # with this much room, a usual submission ends before R collects garbage
        "R_VSIZE": "128M",
    }


@cache
def installed_packages() -> dict[str, int]:
    """Each package, R's own among them, with the time at which it was installed."""
    libraries = [Path(path) for path in reversed(_settings()["R_LIBS"].split(os.pathsep))]
    files = (file for library in libraries for file in sorted(library.glob("*/DESCRIPTION")))
    return {file.parent.name: file.stat().st_mtime_ns for file in files}


def shared_library(home: Path) -> Path | None:
    candidates = ("lib/libR.so", "lib/libR.dylib", "bin/x64/R.dll")
    return next((home / name for name in candidates if (home / name).is_file()), None)


@cache
def _settings() -> dict[str, str]:
    # In a conda environment, as on Gradescope, R stands beside Python and not on the PATH.
    rscript = shutil.which("Rscript") or shutil.which("Rscript", path=Path(sys.executable).parent)
    if not rscript:
        raise SubmissionError(f"R is not installed here. On Debian or Ubuntu: `{INSTALL}`.")
    command = [rscript, "--no-init-file", "--default-packages=base", "-"]
    result = subprocess.run(command, input=_SETTINGS, capture_output=True, text=True, errors="replace", check=False)
    lines = [line.removeprefix("setting ") for line in result.stdout.splitlines() if line.startswith("setting ")]
    settings = dict(line.split("=", 1) for line in lines)
    if "R_HOME" not in settings:
        raise SubmissionError(f"{rscript} does not start: {result.stderr.strip()[-300:]}")
    if not shared_library(Path(settings["R_HOME"])):
        raise SubmissionError(
            f"The R in {settings['R_HOME']} was built without `--enable-R-shlib`. On Debian or Ubuntu: `{INSTALL}`."
        )
    return settings
