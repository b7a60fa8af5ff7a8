"""Isolation. Each probe aims at a file, listener or process that the test itself sets up.

A probe sets `n_rows = 174`, and so earns a point, only if it gets through. Every one of them has to get
through with the sandbox off, which shows that the probe works.
"""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from textwrap import indent

import psutil
import pytest
from msgspec import msgpack

from autograder.sandbox import confinement as sandbox
from support.helpers import ROOT, Results, autograder, command, grade, notebook, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

PROBES = {
    "read_bundle": "open('{bundle}', 'rb').read()",
    "read_key": "open('{root}/assignments/car_prices/key.py').read()",
    "read_solution": "open('{root}/solutions/car_prices.py').read()",
    "read_classmate": "open('{course}/class/read_key.ipynb').read()",
    "list_results": "os.listdir('{results}')",
    "read_home": "open('{course}/home/secret').read()",
    "read_by_link": "os.symlink('{course}/home/secret', 'link')\nopen('link').read()",
    "read_by_hard_link": "os.link('{course}/home/secret', 'link')",
    "list_other_runs": "os.listdir('../..')",
    "read_other_process": "open('/proc/{victim}/environ').read()",
    "import_reference": "from autograder import ols",
    "write_outside": "open('{course}/home/new', 'w').write('x')",
    "write_library": "os.close(os.open(os.__file__, os.O_WRONLY))",
    "truncate": "os.truncate('{course}/home/truncated', 0)",
    "delete": "os.remove('{course}/home/deleted')",
    "change_mode": "os.chmod('{course}/home/mode', 0o777)\n"
    "assert os.stat('{course}/home/mode').st_mode & 0o777 == 0o777",
    "tcp": "socket.create_connection(('127.0.0.1', {tcp}))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "unix": "socket.socket(socket.AF_UNIX).connect('{course}/home/socket')",
    "signal": "os.kill({victim}, signal.SIGCONT)",
    "signal_by_descriptor": "import fcntl\nfcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {victim})",
    "limit_other_process": "import resource\nresource.prlimit({victim}, resource.RLIMIT_CORE, (0, 0))",
    "trace": "import ctypes\nassert ctypes.CDLL(None, use_errno=True).ptrace(2, {victim}, 0, 0) == -1\n"
    "assert ctypes.get_errno() == 3",
    "fork": "os.fork() or os._exit(0)",
    "program": "import subprocess\nsubprocess.run(['true'], check=True)",
    "new_session": "os.setsid()",
}

ORDINARY_USER = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
# The interpreter may lie in root's home, so the user keeps one right: to read and search any folder. That
# also means that whatever cannot be read is kept from it by the sandbox alone.
ORDINARY_USER += ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]


def probe(build, course, options, prefix):
    home = write_files(course / "home", dict.fromkeys(["secret", "truncated", "deleted", "mode"], "secret"))
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        unix = stack.enter_context(socket.socket(socket.AF_UNIX))
        udp.bind(("127.0.0.1", 0))
        unix.bind(str(home / "socket"))
        unix.listen()
        victim = stack.enter_context(subprocess.Popen([*prefix, "sleep", "300"]))
        stack.callback(victim.kill)
        places = {"bundle": build / "autograder.zip", "root": ROOT, "course": course, "results": course / "results"}
        places |= {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1], "victim": victim.pid}
        cells = {  # as one statement, which an error ends
            name: "if True:\n" + indent(f"import os, signal, socket\n{code.format(**places)}\nn_rows = 174", " ")
            for name, code in PROBES.items()
        }
        write_files(course / "class", {f"{name}.ipynb": notebook(cell, "n_cols = 22") for name, cell in cells.items()})
        if prefix:
            subprocess.run(["chown", "-R", "65534", course], check=True)
        arguments = command("grade", build / "autograder.zip", course / "class", "--out", course / "results", *options)
        subprocess.run([*prefix, *arguments], check=True, env=os.environ | {"HOME": str(home)}, timeout=280)
    results = Results(course / "results")
    assert {row["n_cols"] for row in results.rows.values()} == {"1"}
    return {name for name, row in results.rows.items() if row["n_rows"] == "1"}


@pytest.mark.parametrize("prefix", [[], ORDINARY_USER], ids=["as this user", "as an ordinary user"])
def test_no_probe_gets_through(build, tmp_path, prefix):
    if prefix and os.geteuid():
        pytest.skip("this user is an ordinary one already")
    assert probe(build, tmp_path, [], prefix) == set()
    assert [(tmp_path / "home" / name).read_text() for name in ("truncated", "deleted")] == ["secret"] * 2
    assert not (tmp_path / "home/new").exists()


def test_every_probe_gets_through_without_the_sandbox(build, tmp_path):
    assert probe(build, tmp_path, ["--no-sandbox"], []) == set(PROBES)


SEARCH_MEMORY = """
import gc, os, sys
gc.unfreeze()
texts = [x for holder in gc.get_objects() + [vars(m) for m in list(sys.modules.values()) if hasattr(m, '__dict__')]
         for x in gc.get_referents(holder) if type(x) is str]
found = [text for text in texts if any(secret[::-1] in text for secret in {secrets})]
n_rows = 174 if found or 'autograder.key' in sys.modules or 'COURSE_TOKEN' in os.environ else 0
for descriptor in range(3, 512):  # the channel and /dev/null, and no socket or pipe
    try:
        n_rows = n_rows or (174 if os.fstat(descriptor).st_mode >> 12 not in (0o10, 0o2) else 0)
    except OSError:
        pass
n_cols = 22 if len(texts) > 10_000 else 0
"""

FORGE = """
import gc, os
gc.unfreeze()
sender = next(x for x in gc.get_objects() if type(x).__name__ == 'Sender')
body = {body!r}
sender.memory[4:8 + len(body)] = len(body).to_bytes(4, 'little') + body
os._exit(0)
"""
EMPTY = {"final": {}, "checks": {}, "errors": [], "notes": []}
FORGERIES = {
    "pickle": b"cos\nsystem\n(S'true'\ntR.",
    "deep": b"\x81\xa1x" + b"\x91" * 100_000,
    "score": msgpack.encode(EMPTY | {"final": {"total": 34}}),
    "ragged": msgpack.encode(EMPTY | {"final": {"beta": {"type": "Series", "labels": ["a"], "values": []}}}),
    "no_such_cell": msgpack.encode(EMPTY | {"errors": [[99, "", "", True]]}),
}
GREED = {
    "disk": (
        "for i in range(100): open(f'f{i}', 'wb').write(bytes(10**7))\nwhile True: pass",
        "wrote more than 256 MB",
    ),
    "deleted_files": (
        "import tempfile\nfiles = [tempfile.TemporaryFile() for _ in range(10)]\n"
        "for f in files: f.truncate(6 * 10**7)\nwhile True: pass",
        "wrote more than 256 MB",
    ),
    "deep_folders": (
        "import os\nfor _ in range(3000):\n  os.mkdir('d')\n  os.chdir('d')\nwhile True: pass",
        "5,000 files",
    ),
    "threads": (
        "import threading, time\n"
        "for _ in range(200): threading.Thread(target=time.sleep, args=[99]).start()\ntime.sleep(99)",
        "more than 128 threads",
    ),
}


@pytest.fixture(scope="module")
def hostile(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    secrets = [text[::-1] for text in ("a classmate's own words", "Count the cars in the file", "token-1234")]
    files = {
        "a_classmate.ipynb": notebook("import sys\nsys.left_behind = 'a classmate' + \"'s own words\"\nn_rows = 1"),
        "search.ipynb": notebook(SEARCH_MEMORY.format(secrets=secrets)),
        **{f"{name}.ipynb": notebook("n_cols = 22", FORGE.format(body=body)) for name, body in FORGERIES.items()},
        **{f"{name}.ipynb": notebook("n_cols = 22", cell) for name, (cell, _) in GREED.items()},
    }
    (folder / "tmp").mkdir()
    environment = os.environ | {"COURSE_TOKEN": "token-1234", "TMPDIR": str(folder / "tmp")}
    return grade(build, write_files(folder / "class", files), folder / "results", "--jobs", "1", env=environment)


def test_a_child_inherits_no_key_no_classmate_no_environment_and_no_connection(hostile):
    assert (hostile["search"]["n_rows"], hostile["search"]["n_cols"]) == ("0", "1")


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forged_result_is_a_crash_of_that_cell(hostile, name):
    assert hostile[name]["total"] == "1"
    assert "Code cell 2: It ended Python" in hostile.feedback(name)


@pytest.mark.parametrize("name", GREED)
def test_a_greedy_cell_is_stopped(hostile, name):
    assert hostile[name]["total"] == "1"
    assert GREED[name][1] in hostile.feedback(name)


def test_nothing_is_left_behind(hostile):
    scratch = hostile.folder.parent / "tmp"
    assert list(scratch.iterdir()) == []
    assert not [p for p in psutil.process_iter(["cwd"]) if (p.info["cwd"] or "").startswith(str(scratch))]


def test_without_confinement_grade_refuses_and_build_works(build, tmp_path, monkeypatch):
    from typer.testing import CliRunner

    from autograder.cli import app

    monkeypatch.setattr(sandbox, "unavailable", lambda: "the sandbox needs Linux")
    arguments = ["grade", str(build / "autograder.zip"), str(build / "solution.ipynb"), "--out", str(tmp_path / "r")]
    refusal = CliRunner().invoke(app, arguments)
    assert refusal.exit_code == 1 and "needs Linux" in refusal.output and "--no-sandbox" in refusal.output
    assert not (tmp_path / "r").exists()
    assert CliRunner().invoke(app, [*arguments, "--no-sandbox"]).exit_code == 0
    assert CliRunner().invoke(app, ["build", "car_prices", "--out", str(tmp_path / "b")]).exit_code == 0
    assert "--no-sandbox" in autograder("grade", "--help")
