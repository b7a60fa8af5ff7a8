"""What Linux can imitate of Windows and macOS. `make windows` tries Windows Python itself."""

import os
import shlex
import subprocess
import sys

from support.helpers import autograder, notebook, write_files


def test_a_name_that_the_code_page_lacks_is_printed_as_an_escape(build, tmp_path):
    write_files(tmp_path, {"class/Łukasz.ipynb": notebook("unrelated = 1")})
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    arguments = [build / "autograder.zip", tmp_path / "class", "--out", tmp_path / "results"]
    assert "\\u0141ukasz: " in autograder("grade", *arguments, env=environment, errors="replace")


ON_A_MAC = """
import sys
import sysconfig
import autograder.cli, autograder.sandbox.runner
sysconfig.get_config_vars()  # it goes by the platform too
sys.platform = "darwin"
autograder.cli.app()
"""


def test_where_nothing_can_be_confined_grade_prints_the_command_for_docker(build, tmp_path):
    write_files(tmp_path, {"week 1/work.ipynb": notebook("n_rows = 174")})
    arguments = ["grade", build / "autograder.zip", tmp_path / "week 1", "--out=./results", "--jobs", "1"]
    done = subprocess.run([sys.executable, "-c", ON_A_MAC, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "cannot be confined here" in done.stderr and "WSL" not in done.stderr
    assert shlex.split(done.stderr.partition("With Docker:\n")[2].splitlines()[0]) == [
        *("docker", "run", "--rm", "--volume", f"{tmp_path}:/course"),
        *("--volume", f"{build}/autograder.zip:/elsewhere/1/autograder.zip", "regression-autograder"),
        *("grade", "/elsewhere/1/autograder.zip", "week 1", "--out", "results", "--jobs", "1"),
    ]
