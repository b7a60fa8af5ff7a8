"""In Chromium, by keyboard alone: from a class's download to its gradebook."""

import json
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from autograder.files import zip_bytes
from support.classes import LINE, encoded
from support.helpers import Results, autograder, command, notebook, program, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grading the class needs the sandbox")

MEAN = "mean = 42.2 / 6"
SAME = "reading = 'Generated text: y rises with x, by about two for each step.'"
BARS = "import matplotlib.pyplot as plt\nscatter, ax = plt.subplots()\nax.bar([1, 2], [3, 4])"
PROSE = json.loads(notebook(MEAN, 'reading = """..."""'))
PROSE["cells"].append({"cell_type": "markdown", "source": "Generated prose, and <b>not</b> in the variable at all."})
DOWNLOAD = {
    "one_1_11_hw.ipynb": notebook(MEAN, SAME),
    "two_2_12_hw.ipynb": notebook(MEAN, SAME, BARS),
    "three_LATE_3_13_hw.ipynb": notebook(MEAN),
    "four_4_14_hw.ipynb": json.dumps(PROSE),
    "five_5_15_hw.pdf": "%PDF",
}
BOOK = "Student,ID,SIS Login ID,Line (9)\nPoints Possible,,,7\n" + "".join(f"S{n},{n},s{n},\n" for n in range(1, 6))


@contextmanager
def screen(results, browser):
    """The server ends by a kill, so whatever is there afterwards was saved at once."""
    with subprocess.Popen(command("mark", results, "--no-browser"), stdout=subprocess.PIPE, text=True) as server:
        try:
            page, faults = browser.new_page(), []
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda line: faults.append(line.text) if "Content Security" in line.text else None)
            page.goto(next(line.strip() for line in server.stdout if "http://127.0.0.1:" in line))
            yield page
            assert not faults
        finally:
            server.kill()


def type_keys(page, *keys):
    """All at once, as fast fingers do, without waiting for a page."""
    for key in keys:
        page.keyboard.press(key) if key.isalpha() and key[0].isupper() and key[1:] else page.keyboard.type(key)
    page.wait_for_selector("html:not([aria-busy=true])", state="attached")


def test_a_class_goes_from_its_download_to_its_gradebook(tmp_path):
    chromium, out = program("chromium"), tmp_path / "results"
    write_files(tmp_path, {"submissions.zip": zip_bytes(encoded(DOWNLOAD)), "book.csv": BOOK})
    options = ["--gradebook", tmp_path / "book.csv", "--late-penalty", 100 / 14, "--out", out]
    assert f"Next: autograder mark {out}" in autograder("grade", LINE, tmp_path / "submissions.zip", *options)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        with screen(out, browser) as page:
            type_keys(page, "Enter")
            for _ in range(3):
                review = page.inner_text(".review")
                if "PDF" in review:
                    type_keys(page, "o", "4.5", "Enter")
                elif "late" in review:
                    type_keys(page, "o", "3", "Enter")
                else:
                    expect(page.locator(".evidence")).to_contain_text("<b>not</b> in the variable")
                    type_keys(page, "c")
            type_keys(page, "1")
            expect(page.locator(".answer img")).to_be_visible()
            type_keys(page, "p", "9", "Enter")
            expect(page.locator("#warning")).to_contain_text("not a number from 0 to 2")
            type_keys(page, "Backspace", "0.5", "Enter", "2", "1", "c", "Mind the cause.", "Escape", "g")
            expect(page.locator("#done")).to_have_text("2 of 3 marked")
        with screen(out, browser) as page:
            type_keys(page, "Enter", "0", "Enter", "u", "a", "q", "Enter")
            expect(page.locator("#final")).to_have_text("5 of 5 final")
            type_keys(page, "s", "/", "S1", "Enter", "Enter", "+", "1", "Enter")
            expect(page.locator("#total")).to_have_text("5 / 7")
            type_keys(page, "f", "Enter")
            with page.expect_download() as download:
                type_keys(page, "1")
            gradebook = download.value.path().read_text()
    assert gradebook.splitlines()[2:] == ["S1,1,s1,5", "S2,2,s2,4.5", "S3,3,s3,0.5", "S4,4,s4,5", "S5,5,s5,4.5"]
    assert all("Mind the cause." in Results(out).feedback(name) for name in ("S1", "S2", "S4"))


def test_a_folder_without_a_class_is_named(tmp_path):
    assert "holds no graded class" in autograder("mark", tmp_path / "nothing", ok=False)
    assert not (tmp_path / "nothing").exists()
