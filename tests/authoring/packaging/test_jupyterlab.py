"""Handing in from a real JupyterLab, in Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
import zipfile

import pytest
from playwright.sync_api import expect, sync_playwright

from support.helpers import grade, program

PATIENCE = 120_000


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The folder that it serves, and its address."""
    program("chromium")
    root, home, token = tmp_path_factory.mktemp("served"), tmp_path_factory.mktemp("jupyter"), secrets.token_hex()
    places = ["JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"]
    places += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    options = ["--no-browser", "--allow-root", "--expose-app-in-browser", "--ip=127.0.0.1", "--port=0"]
    options += ["--LabApp.news_url=", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    environment = os.environ | dict.fromkeys(places, str(home)) | {"JUPYTER_TOKEN": token}
    with (
        (home / "log").open("w") as log,
        subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], cwd=root, env=environment, stderr=log) as lab,
    ):
        try:
            while not list(home.glob("jpserver-*-open.html")):  # written after the file with its address
                assert lab.poll() is None, (home / "log").read_text()
                time.sleep(0.2)
            yield root, f"{json.loads(next(home.glob('jpserver-*.json')).read_text())['url']}lab?reset&token={token}"
        finally:
            lab.terminate()


@pytest.fixture(scope="module")
def page(server):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.set_viewport_size({"width": 1100, "height": 2400})  # JupyterLab draws only the cells that are in view
        page.set_default_timeout(PATIENCE)
        page.goto(server[1])
        page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
        page.locator(".jp-Launcher").wait_for()
        yield page


class Student:
    """Works on a fresh copy of the handout."""

    def __init__(self, page, folder):
        self.page, self.folder, self.zip = page, folder, folder / "submission.zip"
        self.notebook = page.locator(".jp-NotebookPanel:visible")
        self.open("line.ipynb")
        page.wait_for_function("jupyterapp.shell.currentWidget.sessionContext?.session?.kernel?.status == 'idle'")
        self.type("student_id =", 'student_id = "ab1234"', line=3)
        self.type("mean =", "mean = data.y.mean()")

    def command(self, name, **arguments):
        self.page.evaluate("([name, args]) => { jupyterapp.commands.execute(name, args) }", [name, arguments])

    def open(self, name):
        self.command("docmanager:open", path=f"{self.folder.name}/{name}")
        self.page.locator(".lm-TabBar-tab.jp-mod-current", has_text=name).wait_for()

    def cell(self, text):
        return self.notebook.locator(".jp-CodeCell", has=self.page.locator(".cm-content", has_text=text))

    def type(self, text, replacement, line=1):
        self.cell(text).locator(".cm-line").nth(line - 1).click()
        self.page.keyboard.press("End")
        self.page.keyboard.press("Shift+Home")
        self.page.keyboard.insert_text(replacement)

    def run(self, text):
        self.cell(text).locator(".cm-line").first.click()
        self.page.keyboard.press("Control+Enter")

    def is_told(self, text):
        expect(self.cell("grader.export").locator(".jp-OutputArea")).to_contain_text(text, timeout=PATIENCE)

    def packed(self):
        with zipfile.ZipFile(self.zip) as archive:
            (name,) = (name for name in archive.namelist() if name.endswith(".ipynb"))
            return name, archive.read(name).decode()


@pytest.fixture
def student(line, server, page, request):
    yield Student(page, shutil.copytree(line / "student", server[0] / request.node.name))
    page.evaluate("[...jupyterapp.shell.widgets('main')].forEach(widget => widget.dispose())")
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")


def test_run_all_packs_the_unsaved_answers_while_another_tab_is_in_front(student, line, tmp_path):
    student.open("README.md")
    student.command("notebook:run-all-cells", activate=False)
    finished = "tab => /Not ready yet|Nothing was packed/.test(tab.model?.toString())"
    student.page.wait_for_function(f"[...jupyterapp.shell.widgets('main')].some({finished})")
    assert student.page.evaluate("jupyterapp.shell.currentWidget.title.label") == "README.md"
    student.open("line.ipynb")
    student.is_told("Packed line.ipynb into submission.zip.")
    student.is_told("Not ready yet: q2.")
    (row,) = grade(line, student.zip, tmp_path).rows.values()
    assert (row["mean"], row["rse"]) == ("1", "0")


def test_a_renamed_notebook_is_packed_and_one_that_was_edited_since_it_ran_is_not(student, line):
    student.command("notebook:run-all-cells")
    student.is_told("Not ready yet: q2.")
    student.command("docmanager:rename")
    student.page.locator(".jp-Dialog input").fill("mine.ipynb")
    student.page.keyboard.press("Enter")
    student.page.locator(".lm-TabBar-tab", has_text="mine.ipynb").wait_for()
    shutil.copy(line / "student/line.ipynb", student.folder)  # a fresh handout, under the name that the kernel knows
    student.type("rse =", "rse = 2.71828")
    student.run("rse =")
    student.run("grader.export")
    student.is_told("Packed mine.ipynb into submission.zip.")
    student.is_told("Every question is ready.")
    name, notebook = student.packed()
    assert name == "mine.ipynb" and "rse = 2.71828" in notebook

    student.type("rse =", "rse = 3.14159")
    student.run("grader.export")
    student.is_told("Nothing was packed. Restart the kernel and run all cells, because the cell `rse = 2.71828` has")
    assert not student.zip.exists()
