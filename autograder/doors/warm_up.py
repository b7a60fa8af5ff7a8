"""Start the submissions' language early, so that it loads its libraries while the marker loads its own."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ..errors import SubmissionError
from ..runtimes.reading import is_code, language_by_suffix
from ..sandbox.jobs import DEFAULT_LANGUAGE
from ..sandbox.runner import Runner
from ..submissions.file_tree import MAX_ARCHIVES, Entry, from_disk

_FILES_SEEN = 20


def warm_up(runner: Runner, paths: Iterable[Path]) -> None:
    """A guess from the first files' names. A wrong one costs only time, and what cannot be read is reported later."""
    with suppress(SubmissionError, OSError):
        names = filter(is_code, islice(_file_names(map(from_disk, paths)), _FILES_SEEN))
        languages = Counter(language_by_suffix(name) or DEFAULT_LANGUAGE for name in names)
        runner.launcher(max(languages, key=languages.__getitem__, default=DEFAULT_LANGUAGE))


def _file_names(entries: Iterable[Entry], depth: int = 0) -> Iterator[str]:
    for entry in entries:
        yield entry.name
        if entry.children and depth < MAX_ARCHIVES:
            yield from _file_names(entry.children(), depth + 1)
