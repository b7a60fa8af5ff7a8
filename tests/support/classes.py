"""Small generated classes, graded through the Python interface, and their marks sheets."""

import csv
import io
import shutil

import openpyxl

from autograder.doors.batch import grade_class
from autograder.files import zip_bytes
from autograder.sandbox import confinement as sandbox
from autograder.sandbox.jobs import Limits
from autograder.sandbox.runner import Runner
from support.helpers import Results, notebook, write_files

ONE = notebook("n_rows = 174")
TWO = notebook("n_rows = 174\nn_cols = 22")
ESSAY = notebook("n_rows = 174\nseat_heating_explanation = 'Generated text: the column never varies at all.'")
WRITTEN = "seat_heating_explanation"


class Desk:
    """A grader's folder. All share their stored runs, so that each notebook runs once."""

    def __init__(self, build, folder, tmp_path_factory):
        self.bundle, self.folder, self.out = build / "autograder.zip", folder, folder / "results"
        self.runs = tmp_path_factory.getbasetemp() / "runs"
        self.runs.mkdir(exist_ok=True)
        shutil.copytree(self.runs, self.out / "runs")

    def grade(self, files=None, **options):
        """`files` make a new download. A gradebook or roster may be given as its content."""
        if files:
            write_files(self.folder, {"submissions.zip": zip_bytes(encoded(files))})
        for name in ("gradebook", "roster"):
            if isinstance(options.get(name), str | bytes):
                options[name] = write_files(self.folder, {f"{name}.csv": options[name]}) / f"{name}.csv"
        with Runner(1, Limits(), sandbox.required()) as runner:
            self.summary = grade_class(self.bundle, [self.folder / "submissions.zip"], self.out, runner, **options)
        shutil.copytree(self.out / "runs", self.runs, dirs_exist_ok=True)
        return Results(self.out)

    @property
    def filled(self):
        return self.summary.filled.path.read_bytes().decode()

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
