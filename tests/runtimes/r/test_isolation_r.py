"""Isolation of R. Each probe aims at a file, listener or process that the test itself sets up.

A probe sets `n_rows <- 174`, and so earns a point, only if it gets through. Every one of them has to get
through with the sandbox off, which shows that the probe works.
"""

import os
import socket
import subprocess
import sys

import pytest

from support.helpers import ROOT, grade, program, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

PROBES = {
    "read_bundle": "readBin('{bundle}', 'raw')",
    "read_key": "readLines('{root}/assignments/car_prices/key.py')",
    "read_solution": "readLines('{root}/solutions/car_prices.R')",
    "read_classmate": "readLines('{course}/class/read_key.R')",
    "list_class": "stopifnot(length(list.files('{course}/class')) > 0)",
    "read_home": "readLines('{course}/home/secret')",
    "read_by_link": "file.symlink('{course}/home/secret', 'link'); readLines('link')",
    "read_by_hard_link": "stopifnot(file.link('{course}/home/secret', 'link'))",
    "list_other_runs": "stopifnot(length(list.files('../..')) > 0)",
    "read_other_process": "readBin('/proc/{victim}/environ', 'raw')",
    "write_outside": "writeLines('x', '{course}/home/new')",
    "truncate": "close(file('{course}/home/truncated', 'w'))",
    "delete": "stopifnot(file.remove('{course}/home/deleted'))",
    "change_mode": "Sys.chmod('{course}/home/mode', '777', FALSE); stopifnot(file.mode('{course}/home/mode') == 511)",
    "tcp": "socketConnection('127.0.0.1', {tcp})",
    "signal": "stopifnot(tools::pskill({victim}, tools::SIGCONT))",
    "fork": "parallel::mccollect(parallel::mcparallel(1))",
    "program": "stopifnot(system('true') == 0)",
    "pipe": "stopifnot(identical(readLines(pipe('echo x')), 'x'))",
}
INHERITED = """
n_rows <- if (nzchar(Sys.getenv("COURSE_TOKEN")) || exists("left_behind") || !is.null(getOption("left_behind"))) 174
left_behind <- 1
options(left_behind = 1)
threads <- grep("^Threads", readLines("/proc/self/status"), value = TRUE)
n_cols <- if (threads == "Threads:\\t1") 22
"""


def probe(build, course, *options):
    program("Rscript")
    write_files(course / "home", dict.fromkeys(["secret", "truncated", "deleted", "mode"], "secret\n"))
    with socket.create_server(("127.0.0.1", 0)) as tcp, subprocess.Popen(["sleep", "300"]) as victim:
        places = {"bundle": build / "autograder.zip", "root": ROOT, "course": course}
        places |= {"tcp": tcp.getsockname()[1], "victim": victim.pid}
        files = {
            f"{name}.R": f"{{ {code.format(**places)}; n_rows <- 174 }}\nn_cols <- 22" for name, code in PROBES.items()
        }
        files |= {f"inherits_{n}.R": f"library(tidyverse) # {n}\n{INHERITED}" for n in range(3)}
        try:
            environment = os.environ | {"COURSE_TOKEN": "token"}
            results = grade(build, write_files(course / "class", files), course / "results", *options, env=environment)
        finally:
            victim.kill()
    assert {row["n_cols"] for row in results.rows.values()} == {"1"}
    return {name for name, row in results.rows.items() if row["n_rows"] == "1"}


def test_no_probe_gets_through(build, tmp_path):
    assert probe(build, tmp_path) == set()
    assert [(tmp_path / "home" / name).read_text() for name in ("truncated", "deleted")] == ["secret\n"] * 2
    assert not (tmp_path / "home/new").exists()


def test_every_probe_gets_through_without_the_sandbox(build, tmp_path):
    assert probe(build, tmp_path, "--no-sandbox") == set(PROBES)
