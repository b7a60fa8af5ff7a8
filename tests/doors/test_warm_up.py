from types import SimpleNamespace

import pytest

from autograder.doors.warm_up import warm_up
from autograder.files import zip_bytes
from support.helpers import write_files


@pytest.mark.parametrize(
    ("files", "started"),
    [
        ({"a.ipynb": "", "b.py": "", "c.R": ""}, ["python"]),
        ({"a/work.Rmd": "", "a/data.csv": "", "b/work.R": "", "c.ipynb": ""}, ["r"]),
        ({"download.zip": zip_bytes({"a.R": b""})}, ["r"]),
        ({"notes.pdf": ""}, ["python"]),
        ({"broken.zip": "not an archive"}, []),
    ],
)
def test_the_language_of_most_files_is_started(tmp_path, files, started):
    calls = []
    warm_up(SimpleNamespace(launcher=calls.append), [write_files(tmp_path, files)])
    assert calls == started
