"""Replay Gradescope's sequence from the zip alone, and drive stock `otter run`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from benchmarks.overlay import in_own_copy_of_closed_folders
from support.helpers import write_files

TEXT, NUMBER = {"type": "string", "maxLength": 100_000}, {"type": "number"}
VISIBILITY = {"enum": ["visible", "hidden", "after_due_date", "after_published"]}
FORMAT = {"enum": ["text", "html", "simple_format", "md", "ansi"]}
COMMON = {
    "score": NUMBER,
    "output": TEXT,
    "output_format": FORMAT,
    "visibility": VISIBILITY,
    "extra_data": {"type": "object"},
}
TEST = COMMON | {"max_score": NUMBER, "name": TEXT, "name_format": FORMAT, "status": {"enum": ["passed", "failed"]}}
RESULTS = {
    "required": ["score"],
    "additionalProperties": False,
    "properties": COMMON
    | {
        "execution_time": NUMBER,
        "test_output_format": FORMAT,
        "test_name_format": FORMAT,
        "stdout_visibility": VISIBILITY,
        "tests": {"type": "array", "items": {"properties": TEST, "additionalProperties": False}},
    },
}
GROUP = json.dumps({"id": 1, "users": [{"id": n, "email": f"{n}@example.org", "name": f"Student {n}"} for n in (1, 2)]})

WITHOUT = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), sys.argv[1])
rules.load()
os.execvp(sys.argv[2], sys.argv[2:])
"""
as_root = pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs root, as on Gradescope")


def own_folders(root):
    prefix = in_own_copy_of_closed_folders(root)
    if prefix and subprocess.run(["unshare", "--mount", "true"]).returncode:
        pytest.skip("the interpreter lies in a closed folder, and there is no mount namespace")
    return prefix


def gradescope(build, root, files, metadata=GROUP, without=None, damage=None):
    subprocess.run([sys.executable, "-m", "zipfile", "-e", build / "autograder.zip", root / "source"], check=True)
    write_files(root / "submission", files).mkdir(exist_ok=True)
    write_files(
        root, {"submission_metadata.json": metadata, "run_autograder": (root / "source/run_autograder").read_bytes()}
    )
    write_files(root, damage or {})
    (root / "run_autograder").chmod(0o755)
    prefix = own_folders(root)
    prefix += [sys.executable, "-c", WITHOUT, without] if without else []
    environment = {"PATH": os.environ["PATH"], "HOME": str(Path.home()), "AUTOGRADER_PREFIX": sys.prefix}
    subprocess.run([*prefix, root / "run_autograder"], cwd=root, env=environment, check=True, timeout=280)
    results = json.loads((root / "results/results.json").read_text(), parse_constant=pytest.fail)
    jsonschema.validate(results, RESULTS)
    return results


def otter_run(build, submission):
    arguments = ["otter", "run", "-a", build / "autograder.zip", "-o", submission.parent, submission]
    subprocess.run([sys.executable, "-m", *arguments], check=True, capture_output=True, timeout=280)
    results = json.loads((submission.parent / "results.json").read_text())
    jsonschema.validate(results, RESULTS)
    return results


def by_name(results):
    return {test["name"]: test for test in results["tests"]}
