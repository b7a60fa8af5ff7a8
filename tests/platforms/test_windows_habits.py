"""What Windows does differently and Linux can imitate. `make windows` tries the real thing."""

import os

from support.helpers import autograder, notebook, write_files


def test_a_name_that_the_code_page_lacks_is_printed_as_an_escape(build, tmp_path):
    write_files(tmp_path, {"class/Łukasz.ipynb": notebook("unrelated = 1")})
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    arguments = [build / "autograder.zip", tmp_path / "class", "--out", tmp_path / "results"]
    assert "\\u0141ukasz: " in autograder("grade", *arguments, env=environment, errors="replace")
