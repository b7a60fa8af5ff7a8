"""What a build for R needs on this machine."""

import re

from ...errors import AssignmentError, SubmissionError
from ...runtimes.r.installation import installed_packages


def require_r(packages: list[str]) -> None:
    if odd := [name for name in packages if not re.fullmatch(r"[A-Za-z][A-Za-z0-9.]*", name)]:
        raise AssignmentError(f"r-packages.txt: `{odd[0][:60]}` is not a package's name. Write one name a line.")
    try:
        installed = installed_packages()
    except SubmissionError as error:
        raise AssignmentError(f"A build for R runs the R solution. {error}") from error
    if missing := [name for name in packages if name not in installed]:
        names = ", ".join(f'"{name}"' for name in missing)
        raise AssignmentError(f"r-packages.txt names what is not installed. In R, run `install.packages(c({names}))`.")
