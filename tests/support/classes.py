"""Small generated classes, graded through the Python interface, and their marks sheets."""

import csv
import io
import shutil

import openpyxl

from autograder.doors.batch import Request, grade_class
from autograder.doors.workers import no_progress_bar
from autograder.files import zip_bytes
from autograder.results.settings import Settings
from autograder.results.store import Store
from autograder.sandbox import confinement as sandbox
from autograder.sandbox.jobs import Limits
from autograder.sandbox.runner import Runner
from support.helpers import ROOT, Results, notebook, write_files

ONE = notebook("n_rows = 174")
TWO = notebook("n_rows = 174\nn_cols = 22")
ESSAY = notebook("n_rows = 174\nseat_heating_explanation = 'Generated text: the column never varies at all.'")
WRITTEN = "seat_heating_explanation"

LINE = ROOT / "tests/formats/results-1/bundle"
"""A bundle that is quick to mark: `mean` for 2 points, the plot `scatter` for 2 and the written `reading` for 3."""
RIGHT, WRONG = notebook("mean = 42.2 / 6"), notebook("mean = 12.5")
READING = notebook("mean = 42.2 / 6", "reading = 'Generated text: y rises with x, by about two for each step.'")


class Desk:
    """A grader's folder. All share their stored runs, so that each notebook runs once."""

    def __init__(self, build, folder, tmp_path_factory):
        self.bundle = build / "autograder.zip" if (build / "autograder.zip").exists() else build
        self.folder, self.out, self.downloads = folder, folder / "results", 0
        self.runs = tmp_path_factory.getbasetemp() / "runs"
        self.runs.mkdir(exist_ok=True)
        shutil.copytree(self.runs, self.out / "runs")

    def grade(self, files=None, policy=None, **options):
        """As if the class had only this download and these options. Its marks stay."""
        if (store := Store(self.out)).is_ready():
            store.put(attempts=[], settings=Settings())
        if policy:
            options |= {"due": policy.due and policy.due.isoformat(" "), "late_penalty": policy.percent}
        if files:
            self.download(files)
        return self.command(self.folder / "submissions.zip", **options)

    def add(self, files, **options):
        """Add a new download to the class."""
        self.downloads += 1
        return self.command(self.download(files, f"submissions-{self.downloads}.zip"), **options)

    def download(self, files, name="submissions.zip"):
        return write_files(self.folder, {name: zip_bytes(encoded(files))}) / name

    def command(self, *submissions, progress_bar=no_progress_bar, confinement=None, **options):
        """`options` are settings, or fields of the request. A gradebook or roster may be given as its content."""
        for name in ("gradebook", "roster"):
            if isinstance(options.get(name), str | bytes):
                options[name] = write_files(self.folder, {f"{name}.csv": options[name]}) / f"{name}.csv"
        settings = {name: options.pop(name) for name in Settings.__struct_fields__ if name in options}
        request = Request(**{"bundle": self.bundle, "submissions": submissions, "settings": settings} | options)
        with Runner(1, Limits(), confinement or sandbox.required()) as runner:
            self.summary = grade_class(request, self.out, runner, progress_bar)
        shutil.copytree(self.out / "runs", self.runs, dirs_exist_ok=True)
        return Results(self.out)

    @property
    def filled(self):
        return (self.out / "upload" / self.summary.filled.name).read_bytes().decode()

    def rows(self, name="marks.xlsx"):
        header, *rows = openpyxl.load_workbook(self.out / "marks" / name).active.values
        return [dict(zip(header, row, strict=True)) for row in rows]

    def save(self, name, rows, separator=","):
        header = list(dict.fromkeys(column for row in rows for column in row))
        table = [header, *([row.get(column) for column in header] for row in rows)]
        write_files(self.out / "marks", {name: workbook(table) if name.endswith(".xlsx") else as_csv(table, separator)})


def encoded(files):
    return {name: content.encode() for name, content in files.items()}


def as_csv(table, separator=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(table)
    return buffer.getvalue()


def workbook(table):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in table:
        book.active.append(row)
    book.save(buffer)
    return buffer.getvalue()


def column(results, name):
    return {student: row[name] for student, row in results.rows.items()}
