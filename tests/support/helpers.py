"""Drive the command and the marker."""

import csv
import html
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from autograder.answers.capture import capture_all
from autograder.key.load import load_key
from autograder.marking.records import Question, Scheme
from autograder.marking.submission import mark_submission
from autograder.sandbox.jobs import Run

ROOT = Path(__file__).parents[2]


def program(name):
    """The path of a program that a test needs. Without it the test skips or, under `CI=true`, fails."""
    return shutil.which(name) or pytest.skip(f"needs {name} on the PATH")


def stored_runs(results):
    return [msgspec.msgpack.decode(path.read_bytes(), type=Run) for path in results.glob("runs/*.run")]


def command(*arguments):
    return [sys.executable, "-m", "autograder", *map(str, arguments)]


def autograder(*arguments, ok=True, **options):
    result = subprocess.run(command(*arguments), capture_output=True, text=True, timeout=280, **options)
    assert (result.returncode == 0) == ok, result.stdout + result.stderr
    assert "Traceback" not in result.stderr
    return result.stdout + result.stderr


class Results:
    def __init__(self, folder):
        self.folder = folder
        with (folder / "grades.csv").open(encoding="utf-8", newline="") as file:
            self.rows = {row["student"]: row for row in csv.DictReader(file)}

    def __getitem__(self, student):
        return self.rows[student]

    def feedback(self, student):
        page = (self.folder / "feedback" / f"{student}.html").read_text(encoding="utf-8")
        return " ".join(html.unescape(re.sub(r"<[^>]+>", "", page.partition("<body>")[2])).split())


def grade(build, submissions, out, *options, **keywords):
    autograder("grade", build / "autograder.zip", submissions, "--out", out, *options, **keywords)
    return Results(out)


def notebook(*cells, **metadata):
    code = [
        {"cell_type": "code", "source": cell, "metadata": {}, "outputs": [], "execution_count": None} for cell in cells
    ]
    return json.dumps({"cells": code, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def scheme_of(source, data):
    key = load_key("from math import *\nfrom autograder import *\n" + source)
    return Scheme(key, data, (Question("q", "The question", tuple(key.answers)),))


def mark(scheme, checks=None, fits=(), **values):
    """The marks of a fake submission, by name."""
    checks = {question: capture_all(then, then) for question, then in (checks or {}).items()}
    return {mark.name: mark for mark in mark_submission(scheme, capture_all(values, values), checks, fits)}


def losses(marks):
    """What each answer that was given and lost points was charged with."""
    given = (mark for mark in marks.values() if mark.outcome not in ("missing", "awaiting a marker", "needs a person"))
    return {mark.name: mark.mistake or str(mark.outcome) for mark in given if mark.points != mark.possible}
