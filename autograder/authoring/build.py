"""A build, step by step. Nothing is written until every check has passed."""

from dataclasses import replace
from pathlib import Path

from ..bundle.format import Bundle
from ..bundle.my_data import ARCHIVE
from ..errors import AssignmentError
from ..files import zip_bytes
from ..marking.records import Scheme
from ..sandbox.runner import Runner
from .data.clean_copy import write_data
from .data.outline import outline
from .output import BUNDLE, last_build, write_build
from .packaging.gradescope_files import otter_files
from .solution_page.page import solution_page
from .solution_runner import warming_runner
from .sources import Sources, find_sources
from .verification.verifier import Built, Options, Show, Verifier

__all__ = ["Built", "Options", "build", "verify"]
OUTLINE_ROWS = 1_000


def build(
    assignment: str,
    out: Path,
    *,
    data: Path | None = None,
    seed: int = 0,
    practice: bool = False,
    variants: int = 0,
    decimal: str | None = None,
    language: str | None = None,
    show: Show = None,
    runner: Runner | None = None,
) -> Built:
    """`show` gets the instructor's data as it was read. A `runner` that is already warming up is used, and closed."""
    sources = find_sources(assignment)
    files: dict[str, bytes] = {}
    with runner or warming_runner(str(sources.folder), out, variants) as runner:
        verifier = Verifier(sources, Options(data, seed, practice, variants, decimal, language), runner, show)
        last = last_build(out)
        built = verifier.verify(last if last and last.name == sources.name else None, f"the last build in {out}")
        scheme, editions = built.scheme, verifier.editions
        text = "\n".join(edition.given_text(scheme, built.bundle.variants) for edition in editions)
        bundle = built.bundle = replace(built.bundle, handout=text)
        checks: dict[str, bytes] = {}
        for edition in editions:
            student = edition.student_files(_for_students(bundle, scheme), scheme)
            if taken := student.keys() & bundle.other_files.keys():
                raise AssignmentError(
                    f"The handout names your {min(taken)}, but the build writes one too. Rename yours."
                )
            student |= bundle.other_files
            page, notices = solution_page(edition, bundle, scheme, runner.run)
            built.notices += notices
            checks |= {name: student[name] for name in student if name.startswith("tests/") and name != ARCHIVE}
            files |= {f"student{edition.suffix}/{name}": content for name, content in student.items()}
            files |= {f"student{edition.suffix}.zip": zip_bytes(student), f"solution{edition.suffix}.html": page}
            files |= edition.solution_file(bundle.variants)
    r_packages = sources.r_packages if any(edition.language == "r" for edition in editions) else None
    files[BUNDLE] = zip_bytes(bundle.files() | checks | otter_files(sources.requirements, r_packages))
    built.notices += write_build(out, files)
    built.files = [name for name in files if "/" not in name]
    return built


def verify(sources: Sources, options: Options, out: Path | None = None) -> Built:
    """All the checks of a build, which writes nothing."""
    with warming_runner(str(sources.folder), out, options.variants) as runner:
        return Verifier(sources, options, runner).verify()


def _for_students(bundle: Bundle, scheme: Scheme) -> Bundle:
    """Where cleaning the data is the exercise, the public checks get its outline in place of the clean copy."""
    if not bundle.raw_name:
        return bundle
    counted = any(getattr(form, "length", None) == "rows" for form in scheme.forms.values())
    name = f"tests/outline{Path(bundle.data_name).suffix}"
    rows = outline(scheme.data, len(scheme.data) if counted else OUTLINE_ROWS)
    return replace(bundle, data_name=name, data=write_data(rows, name))
