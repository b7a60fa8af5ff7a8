"""Files as they come."""

import io
import json
import zipfile

import pytest

from support.helpers import Results, autograder, grade, notebook, write_files

CODE = "n_rows = 174\nn_cols = 22"
WORK = notebook(CODE)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def nested(levels):
    return zipped({"inner.zip": nested(levels - 1)} if levels else {"work.ipynb": WORK})


VERSION_3 = {"nbformat": 3, "metadata": {}, "worksheets": [{"cells": [{"cell_type": "code", "input": [CODE]}]}]}
TWICE = {"cells": [{"cell_type": "code", "id": "same", "source": CODE.splitlines(keepends=True)}] * 2}

READABLE = {  # the student, their files, and the file that is marked
    "renamed": ({"renamed.IPYNB": WORK}, "renamed.IPYNB"),
    "mailed": ({"mailed/work.ipynb.txt": WORK}, "work.ipynb.txt"),
    "deep": ({"deep/a/b/hw (1).ipynb": WORK}, "a/b/hw (1).ipynb"),
    "zip_in_zip": ({"zip_in_zip.zip": nested(1)}, "inner.zip/work.ipynb"),
    "mac": (
        {
            "mac.zip": zipped(
                {"w/a.ipynb": WORK, "__MACOSX/w/._a.ipynb": "x", "w/.ipynb_checkpoints/a.ipynb": notebook("n_rows = 1")}
            )
        },
        "w/a.ipynb",
    ),
    "windows_zip": ({"windows_zip.zip": zipped({"w\\a.ipynb": WORK, "../../escape.txt": "x"})}, "w/a.ipynb"),
    "bom": ({"bom.ipynb": b"\xef\xbb\xbf" + WORK.encode()}, "bom.ipynb"),
    "utf16": ({"utf16.ipynb": WORK.encode("utf-16")}, "utf16.ipynb"),
    "old": ({"old.ipynb": json.dumps(VERSION_3)}, "old.ipynb"),
    "kernel": ({"kernel.ipynb": notebook(CODE, kernelspec={"name": "conda-env-stats-py"})}, "kernel.ipynb"),
    "twice": ({"twice.ipynb": json.dumps(TWICE)}, "twice.ipynb"),
    "crlf": ({"crlf.py": b"\xef\xbb\xbf# Gr\xf6\xdfe\r\n" + CODE.replace("\n", "\r\n").encode()}, "crlf.py"),
    "misnamed": ({"misnamed.py": WORK}, "misnamed.py"),
    "imported": ({"imported/analysis.py": CODE, "imported/plots.py": "from analysis import cars"}, "analysis.py"),
    "printout": ({"printout.ipynb": WORK, "printout.pdf": "%PDF"}, "printout.ipynb"),
    "Zoë Müller": ({"Zoë Müller.ipynb": WORK}, "Zoë Müller.ipynb"),
}
UNREADABLE = {
    "truncated.ipynb": (WORK[:60], "is cut short or damaged"),
    "empty.ipynb": ("", "is empty"),
    "other.ipynb": ("[1, 2]", "is not a Jupyter notebook"),
    "deep_json.ipynb": ("[" * 100_000, "damaged"),
    "report.pdf": ("%PDF-1.7", "report.pdf is a PDF"),
    "printed.ipynb": ("%PDF-1.7", "is a PDF"),
    "in_julia.ipynb": (notebook("n_rows = 174", kernelspec={"language": "julia"}), "is a notebook in julia"),
    "broken.zip": (zipped({"a.ipynb": WORK})[:50], "not a whole zip archive"),
    "russian_doll.zip": (nested(5), "nested past the limit"),
    "bomb.zip": (zipped({f"{i}.ipynb": bytes(80 * 2**20) for i in range(3)}), "more than the limit"),
    "swarm.zip": (zipped({f"{i}.txt": "" for i in range(2500)}), "more than the limit of 2,000 files"),
    "endless.py": ("x = 1\n" * 6000, "past the limit of 5,000 cells"),
}


@pytest.fixture(scope="module")
def results(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("collect")
    handout = {
        name: zipfile.ZipFile(build / "student.zip").read(name)
        for name in zipfile.ZipFile(build / "student.zip").namelist()
    }
    files = {name: content for group, _ in READABLE.values() for name, content in group.items()}
    files |= {name: content for name, (content, _) in UNREADABLE.items()}
    files |= {
        "beside.zip": zipped(handout | {"my work.ipynb": WORK}),
        "untouched.zip": zipped(handout),
        "two_versions/a.ipynb": notebook("n_rows = 174"),
        "two_versions/b.ipynb": WORK,
        "section/a.ipynb": WORK,
        "section/b.ipynb": WORK,
        "elsewhere.ipynb": notebook("import pandas as pd\nslope = 7.6"),
        "same.ipynb": WORK,
        "same.py": "n_rows = 174",
        "=1+1;=2.py": CODE,
        "<b>bold.py": "n_rows = '<script>alert(1)</script>'\nraise ValueError('<img src=x>')",
        "Case.py": CODE,
        "case.ipynb": notebook("n_rows = 174"),
    }
    write_files(folder / "class", files)
    (folder / "class/link.ipynb").symlink_to(build / "solution.ipynb")
    return grade(build, folder / "class", folder / "results")


@pytest.mark.parametrize("student", READABLE)
def test_work_is_found_and_the_file_is_named(results, student):
    assert (results[student]["total"], results[student]["status"]) == ("2", "ok")
    assert f"from {READABLE[student][1]} " in results.feedback(student)


@pytest.mark.parametrize("name", UNREADABLE)
def test_what_cannot_be_run_gets_a_row_with_its_cause_and_no_zero(results, name):
    row = results[name.partition(".")[0]]
    assert row["status"].startswith("unreadable: ") and UNREADABLE[name][1] in row["status"]
    assert row["total"] == row["n_rows"] == ""


def test_the_work_is_preferred_to_the_handout_and_doubts_are_told(results):
    assert (results["beside"]["total"], results["beside"]["status"]) == ("2", "ok")
    assert (results["untouched"]["total"], results["untouched"]["status"]) == (
        "0",
        "review: It is the untouched handout.",
    )
    assert (
        results["two_versions"]["status"]
        == "review: b.ipynb was marked, and not a.ipynb, with answers too. Is all of it one student's?"
    )
    assert "none of this assignment's variables" in results["elsewhere"]["status"]
    assert "Is all of it one student's?" in results["section"]["status"]
    assert "is a link" in results["link"]["status"]


def test_two_students_are_never_merged(results):
    assert (results["same.ipynb"]["total"], results["same.py"]["total"]) == ("2", "1")
    pages = [path.name.casefold() for path in (results.folder / "feedback").iterdir()]
    assert len(set(pages)) == len(results.rows)


def test_students_text_stays_text(results):
    assert results["'=1+1;'=2"]["total"] == "2"
    page = (results.folder / "feedback/_b_bold.html").read_text()
    assert "&lt;script&gt;" in page and not any(tag in page for tag in ("<script", "<img", "<b>"))


@pytest.mark.parametrize(
    ("files", "arguments", "students"),
    [
        ({"download.zip": zipped({"class/a.ipynb": WORK, "class/b/w.py": CODE})}, ["download.zip"], ["a", "b"]),
        ({"a.zip": zipped({"w.ipynb": WORK}), "b.zip": zipped({"w/w.ipynb": WORK})}, ["a.zip", "b.zip"], ["a", "b"]),
        ({"a/w.ipynb": notebook("import tools", CODE), "a/tools.py": "", "a/car_prices.rds": ""}, ["a"], ["a"]),
        ({"class/a.ipynb": WORK, "class/car_prices.rds": ""}, ["class", "class"], ["a"]),
        ({"c/all.zip": zipped({"a.ipynb": WORK, "b.py": CODE}), "c/car_prices.rds": ""}, ["c"], ["a", "b"]),
        ({"c/a.ipynb": WORK, "c/b.ipynb": WORK, "c/__zip_filename__": "a.zip"}, ["c"], ["a", "b"]),
        ({"a/w.ipynb": WORK, "a/w.pdf": "", "b/final.ipynb": WORK}, ["a", "b"], ["a", "b"]),
        ({"class/car_prices.ipynb": WORK, "class/b.ipynb": WORK}, ["class"], ["b", "car_prices"]),
        ({"a/w.ipynb": WORK, "b/w.ipynb": WORK}, ["a/w.ipynb", "b/w.ipynb"], ["a/w.ipynb", "b/w.ipynb"]),
    ],
)
def test_a_folder_or_zip_is_a_class_or_one_student(build, tmp_path, files, arguments, students):
    autograder("grade", build / "autograder.zip", *arguments, "--out", "results", cwd=write_files(tmp_path, files))
    assert {name: row["total"] for name, row in Results(tmp_path / "results").rows.items()} == dict.fromkeys(
        students, "2"
    )


def test_an_empty_folder_in_a_download_gets_a_row(build, tmp_path):
    download = write_files(tmp_path, {"all.zip": zipped({"a/": "", "a/w.ipynb": WORK, "b/": ""})}) / "all.zip"
    results = grade(build, download, tmp_path / "results")
    assert results["a"]["total"] == "2" and "it is empty" in results["b"]["status"]
