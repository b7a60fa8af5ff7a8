"""What Gradescope's environment needs in order to run R."""

from ...runtimes.r.installation import PACKAGES


def conda_packages(further: list[str]) -> list[str]:
    """conda-forge's names. Its R is newer than Ubuntu's, and so nearer to the students' own."""
    return ["r-base", *dict.fromkeys(f"r-{name.lower()}" for name in [*PACKAGES, *further])]
