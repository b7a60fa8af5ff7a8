"""The feedback page and the class report, as Chromium shows them."""

import base64
import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

from autograder import ols
from autograder.answers.capture import capture_all
from autograder.grading.grade import Grade
from autograder.lms.lateness import Lateness
from autograder.marking.submission import mark_submission
from autograder.report.feedback import feedback_page
from support.classes import WRITTEN, Desk
from support.helpers import autograder, notebook, program

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
NAME = "=1+1 <i>#%41 Généré"
FORMULAS = [f"price ~ horsepower + stroke + {third}" for third in ("carbody", "citympg", "carwidth", "peakrpm")]


def work(formula, *cells):
    fit = f"import pyreadr, statsmodels.formula.api as smf\nformula = {formula!r}\n"
    fit += "fit = smf.ols(formula, pyreadr.read_r('car_prices.rds')[None]).fit()"
    return notebook(fit, *cells)


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """It fails the test if a page asks for anything from outside, opens a dialog or logs an error."""
    page, events = browser.new_page(offline=True), []
    page.on("request", lambda request: request.is_navigation_request() or events.append(request.url))
    for event in ("dialog", "console", "pageerror"):
        page.on(event, lambda what: events.append(what))
    yield page
    page.close()
    assert not events


@pytest.fixture(scope="module")
def desk(build, tmp_path_factory):
    desk = Desk(build, tmp_path_factory.mktemp("pages"), tmp_path_factory)
    files = {
        "a.ipynb": work(FORMULAS[0], "n_rows = 174; n_cols = 22; rse = fit.scale; f_statistic = 1.5 * fit.fvalue"),
        "b.ipynb": work(FORMULAS[1], "n_rows = 174; n_cols = 22; rse = fit.scale; f_statistic = 1.5 * fit.fvalue"),
        "c.ipynb": work(FORMULAS[2], "n_rows = 170; n_cols = 22; rse = fit.scale ** 0.5; f_statistic = 7.7"),
        "d.ipynb": work(FORMULAS[3], "n_rows = 170; conf_int = fit.conf_int(alpha=0.1)"),
        "e.pdf": "%PDF",
        f"{NAME}.ipynb": notebook(
            f"n_rows = n_cols = {MARKUP!r}\n{WRITTEN} = 'Generated text, ' * 5 + n_rows",
            f"numeric_columns = {{{MARKUP!r}: 1}}\nraise ValueError({MARKUP!r})",
        ),
    }
    desk.grade(files, gradebook=f"Student,ID,HW (1)\n{MARKUP},1,\n")
    desk.save("mine.csv", [{"student": NAME, "answer": "n_rows", "mark": 0, "comment": f"{MARKUP}\nSecond line"}])
    desk.grade(gradebook=f"Student,ID,HW (1)\n{MARKUP},1,\n")
    return desk


def cells(page, selector):
    return [[text.strip() for text in row.locator("th, td").all_inner_texts()] for row in page.locator(selector).all()]


def test_the_report_shows_who_needs_a_person_and_what_the_class_got_wrong(desk, page):
    page.goto((desk.out / "report.html").as_uri())
    attention = page.inner_text("#attention")
    assert "e · unreadable: " in attention and f"{WRITTEN} (1)" in attention
    bars = {bar.locator("span").inner_text(): bar.locator("b").inner_text() for bar in page.locator(".bars div").all()}
    assert {total: count for total, count in bars.items() if count} == {"0": "1", "1": "1", "3": "2", "4": "1"}
    assert [row[1::2] for row in cells(page, "#mistakes tbody tr")] == [["no_root", "2"], ["one_sided_quantile", "1"]]
    assert sorted(cells(page, "#clusters tbody tr")) == [
        ["f_statistic", "1.5 times the right value", "2"],
        ["n_rows", "170, which is 0.977 times the right value", "2"],
    ]
    rows = {row[0]: row[1:] for row in cells(page, "#questions tbody tr")}
    rest = np.array([2, 2, 3, 1, 0]) / [33, 33, 33, 33, 30]  # the last student's written answer is pending
    assert rows["n_cols"] == ["1", "5", "60%", f"{np.corrcoef([1, 1, 1, 0, 0], rest)[0, 1]:.2f}"]
    assert rows[WRITTEN][1] == "4"


def test_every_link_opens_its_students_feedback_and_text_stays_text(desk, page):
    for index in range(6):
        page.goto((desk.out / "report.html").as_uri())
        assert MARKUP in page.inner_text("#gradebook") and not page.locator("script, img, i:not(.track i)").count()
        link = page.locator("#students a").nth(index)
        name = link.inner_text()
        link.click()
        assert f"Feedback for {name}" in page.inner_text("body")
    page.goto((desk.out / "report.html").as_uri())
    page.locator("#students").get_by_text(NAME).click()
    assert not page.locator("script, img, i").count()
    assert f"Cell 2: ValueError: {MARKUP}" in page.inner_text("body")
    assert f"Your marker: {MARKUP}\nSecond line" in page.inner_text("#n_rows")
    assert MARKUP in page.inner_text("#numeric_columns") and MARKUP in page.inner_text(f"#{WRITTEN}")


def test_formulas_are_typeset_and_intervals_are_drawn_on_a_phone(desk, page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto((desk.out / "feedback/a.html").as_uri())
    above, below = (part.bounding_box() for part in page.locator("#rse mfrac > *").all())
    assert above["y"] + above["height"] <= below["y"]
    root = page.locator("#rse .root").bounding_box()
    assert root["y"] <= above["y"] and below["y"] + below["height"] <= root["y"] + root["height"] + 1
    for name in ("report.html", "feedback/d.html"):
        page.goto((desk.out / name).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert page.evaluate("[...document.querySelectorAll('section .scroll')].every(e => e.scrollWidth <= 375)")
    right, own = (bar.bounding_box() for bar in page.locator("#conf_int rect").all())
    assert right["x"] < own["x"] < own["x"] + own["width"] < right["x"] + right["width"]
    assert "too narrow" in page.inner_text("#conf_int figure")


def page_for(scheme, show_expected=False, change=lambda mark: mark, **values):
    marks = tuple(map(change, mark_submission(scheme, capture_all(values, values), {})))
    return feedback_page("Title", Grade("a", 34, marks), scheme, Lateness(), show_expected=show_expected).decode()


def test_expected_values_are_shown_only_on_request_and_the_sketch_gives_none_away(scheme):
    fit = ols(FORMULAS[1], scheme.data)
    values = {"formula": FORMULAS[1], "rse": 1234.5}
    assert f"{fit.rse:.8g}" in page_for(scheme, True, **values)
    assert f"{fit.rse:.8g}"[:4] not in page_for(scheme, **values)
    pages = [page_for(scheme, conf_int=fit.conf_int(level), **values) for level in (0.5, 0.93)]
    assert len({re.search("<figure>.*</figure>", page, re.DOTALL)[0] for page in pages}) == 1


def test_a_figure_for_a_person_is_shown(scheme, page):
    png = io.BytesIO()
    Image.new("RGB", (40, 30)).save(png, "png")
    picture = base64.b64encode(png.getvalue()).decode()
    page.set_content(page_for(scheme, change=lambda mark: replace(mark, picture=picture * (mark.name == "rse"))))
    assert page.evaluate("document.querySelector('#rse img').naturalWidth") == 40


def test_long_values_are_cut_and_tables_keep_their_headings(scheme, page):
    frame = pd.DataFrame({"mine": np.arange(500) + 0.5})
    text = "Generated text that was broken only because it had reached the edge of\nits cell.\n- One\n- Two"
    page.set_content(page_for(scheme, beta=frame, **{WRITTEN: text}))
    table = cells(page, "#beta tr")
    assert (table[:2], table[7:]) == ([["", "mine"], ["0", "0.5"]], [["...", "500 in all"]])
    assert "edge of its cell.\n- One\n- Two" in page.inner_text(f"#{WRITTEN}")


def test_wrong_functions_are_shared_only_if_their_results_are(tmp_path, tmp_path_factory, page):
    autograder("build", "ols_from_scratch", "--out", tmp_path)
    bodies = {"a": "x.sum()", "b": "sum(x)", "c": "y.sum()", "d": "y.max()"}
    desk = Desk(tmp_path, tmp_path, tmp_path_factory)
    desk.grade({f"{n}.ipynb": notebook("import absent", f"def slope(x, y): return {b}") for n, b in bodies.items()})
    page.goto((desk.out / "report.html").as_uri())
    assert cells(page, "#clusters tbody tr") == [["slope", "Functions with the same results", "2"]]
    assert page.inner_text("#attention").count("absent") == 1 and "the same: 3" in page.inner_text("#attention")
