"""The handout's cells in a kernel with no JupyterLab to save for it, as in VS Code and on Colab."""

import re
import shutil
import zipfile
from dataclasses import replace

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel

from autograder.authoring.packaging.student_files import public_check
from autograder.bundle.format import read_bundle


class Notebook:
    def __init__(self, folder, client):
        self.folder, self.client, self.path = folder, client, folder / "line.ipynb"
        self.document = nbformat.read(self.path, 4)

    def execute(self, code, cell=None):
        """What it shows. Without a `cell`, it is the editor's own code."""
        content = {"code": code, "silent": False, "store_history": bool(cell), "stop_on_error": False}
        request = self.client.session.msg("execute_request", content, metadata={"cellId": cell})
        self.client.shell_channel.send(request)
        shown = []
        while True:
            message = self.client.get_iopub_msg(timeout=120)
            if message["parent_header"].get("msg_id") == request["msg_id"]:
                if (content := message["content"]).get("execution_state") == "idle":
                    return re.sub(r"<[^>]+>", "", "".join(shown)).strip()
                shown += [content.get("text", ""), *content.get("traceback", [])]
                shown.append(content.get("data", {}).get("text/html", ""))

    def run(self, text, replacement=None):
        """Run the cell that has this text, which the student may first replace."""
        cell = next(cell for cell in self.document.cells if cell.cell_type == "code" and text in cell.source)
        cell.source = cell.source.replace(text, replacement or text)
        return self.execute(cell.source, cell.id)

    def save(self):
        nbformat.write(self.document, self.path)


@pytest.fixture
def start(line, tmp_path):
    folder, kernels = shutil.copytree(line / "student", tmp_path / "student"), []

    def start():
        kernels.append(start_new_kernel(cwd=folder))
        notebook = Notebook(folder, kernels[-1][1])
        notebook.execute(f"import sys; sys.modules['autograder'] = None; __vsc_ipynb_file__ = {str(notebook.path)!r}")
        return notebook

    yield start
    for manager, client in kernels:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_in_vs_code_nothing_is_packed_until_the_notebook_is_saved(start):
    notebook = start()
    packed = notebook.folder / "submission.zip"
    packed.write_text("last week's")
    assert notebook.run("import otter") == ""
    notebook.run("student_id = ...", "student_id = 'ab1234'")
    notebook.run("read_csv")
    notebook.run("mean = ...", "mean = 1.2345")
    assert "q1 is ready" in notebook.run('check("q1")')
    assert notebook.run("grader.export") == (
        "Nothing was packed. Save this notebook (Ctrl+S, or Cmd+S on a Mac), and run this cell again."
    )
    assert not packed.exists()

    notebook.run("rse = ...", "mean = 'reused after its check'; import os; os.chdir('..')")
    notebook.save()
    said = notebook.run("grader.export")
    assert "Packed line.ipynb into submission.zip." in said and "Not ready yet: q2." in said
    assert zipfile.ZipFile(packed).read("line.ipynb") == notebook.path.read_bytes()

    notebook.run("mean = 1.2345", "mean = 'broken'")
    notebook.run("import otter")  # running the first cell again forgets nothing
    assert "Nothing was packed. Save" in notebook.run("grader.export")
    notebook.save()
    assert "Not ready yet: q1, q2." in notebook.run("grader.export")


def test_a_slip_gets_a_sentence_and_a_corrected_id_a_reminder_after_a_restart(start):
    notebook = start()
    notebook.execute("sys.modules['otter'] = None")
    assert notebook.run("import otter").startswith("UsageError: This kernel has no `otter`. Run `%pip install -r")
    notebook.execute("del sys.modules['otter']")
    notebook.run("import otter")
    assert notebook.run("student_id = ...") == (
        'Type your student id in quotes, as in `student_id = "ab1234"`, and run this cell again.'
    )
    for before, unquoted in (("...", "ab1234"), ("ab1234", "0012ab")):
        assert notebook.run(f"student_id = {before}", f"student_id = {unquoted}") == (
            'Put your student id in quotes, as in `student_id = "ab1234"`, and run this cell again.'
        )
    assert "NameError" in notebook.execute("no_such_name", "own")
    assert "You used" not in notebook.run("0012ab", "'ab1243'")
    assert "q2 is not ready yet.rse is not answered yet." in notebook.execute("grader.check('Q2')", "own")
    for slip in ("'q8'", "2", ""):
        assert notebook.execute(f"grader.check({slip})", "own") == "Name one of the questions, in quotes: 'q1', 'q2'."
    assert re.fullmatch("q1 is not ready yet.*q2 is not ready yet.*", notebook.execute("grader.check_all()", "own"))

    restarted = start()
    restarted.run("import otter")
    reminder = "You used the id ab1243 before. Correct any number or choice that you typed in"
    assert reminder in restarted.run("student_id = ...", "student_id = 'ab1234'")
    restarted.save()
    assert reminder in restarted.run("grader.export")


COLAB = """
import types
type(get_ipython()).__str__ = lambda shell: "<google.colab._shell.Shell object>"
get_ipython().register_magic_function(lambda line: print("pip", line), magic_name="pip")
sys.modules["google.colab"] = types.SimpleNamespace(files=types.SimpleNamespace(upload=lambda: {{{0!r}: b""}}))
"""


def test_on_colab_the_first_cell_asks_for_the_zip_once_and_always_installs(start, line):
    notebook = start()
    shutil.rmtree(notebook.folder / "tests")
    assert "The `tests` folder is missing." in notebook.run("import otter")
    notebook.execute(COLAB.format(str(line / "student.zip")))
    first, second = notebook.run("import otter"), notebook.run("import otter")
    assert first == f"Choose the zip file that this notebook came in.\n{second}"
    assert second.splitlines() == [
        "pip install --quiet --requirement tests/colab_requirements.txt",
        'pip install --quiet --no-deps "otter-grader>=7,<8"',
    ]
    said = notebook.run("grader.export")
    assert "Download .ipynb" in said and "Not ready yet: q1, q2." in said


def test_digits_are_asked_for_only_when_they_are_lacking(start, line):
    notebook, bundle = start(), read_bundle(line / "autograder.zip")
    (notebook.folder / "tests/q2.py").write_bytes(
        public_check(bundle.questions[1], bundle, replace(bundle.scheme(), digits={"rse": 5}))
    )
    notebook.run("import otter")
    notebook.run("student_id = ...", "student_id = 'ab1234'")
    assert "fewer than the 5 significant digits" in notebook.execute("rse = 2.72; grader.check('q2')", "own")
    said = notebook.execute("rse = 2.71828; grader.check('q2')", "own")
    assert "q2 is ready" in said and "digits" not in said
