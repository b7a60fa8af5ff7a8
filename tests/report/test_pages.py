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
from autograder.grading.grade import BONUS, Grade, RubricLine
from autograder.lms.lateness import Lateness
from autograder.marking.records import Outcome
from autograder.marking.submission import mark_submission
from autograder.report.feedback import feedback_page
from support.classes import WRITTEN, Desk
from support.helpers import autograder, notebook, program

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
NAME = "=1+1 <i>#%41 Généré"
REASON = "seat_heating_reason"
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
    rest = f"n_rows = 174\nn_cols = 22\nrse = fit.scale\nf_statistic = 1.5 * fit.fvalue\n{REASON} = 'a'"
    crash = "other = modle\nbeta = other.params\nr_squared = other.rsquared"
    files = {
        "a.ipynb": work(FORMULAS[0], rest, crash),
        "b.ipynb": work(FORMULAS[1], rest, crash),
        "c.ipynb": work(FORMULAS[2], "n_rows = 170\nn_cols = 22\nrse = fit.scale ** 0.5\nf_statistic = 7.7"),
        "d.ipynb": work(FORMULAS[3], "alpha = 0.1\nn_rows = 170\nconf_int = fit.conf_int(alpha)"),
        "e.pdf": "%PDF",
        f"{NAME}.ipynb": notebook(
            f"n_rows = n_cols = {MARKUP!r}\n{WRITTEN} = 'Generated text, ' * 5 + n_rows",
            f"numeric_columns = {{{MARKUP!r}: 1}}\nraise ValueError({MARKUP!r})",
        ),
    }
    desk.grade(files, gradebook=f"Student,ID,HW (1)\n{MARKUP},1,\n")
    marks = [(NAME, "n_rows", 0, f"{MARKUP}\nSecond line"), ("c", "n_cols", 0.5, "Guessed.")]
    desk.save("mine.csv", [dict(zip(["student", "answer", "mark", "comment"], row, strict=True)) for row in marks])
    desk.grade(gradebook=f"Student,ID,HW (1)\n{MARKUP},1,\n")
    return desk


def cells(page, selector):
    return [[text.strip() for text in row.locator("th, td").all_inner_texts()] for row in page.locator(selector).all()]


def findings(page, section):
    """For each: the number of students, and all that is said and shown of it."""
    found = [one.inner_text().split() for one in page.locator(f"#{section} .finding").all()]
    return [(int(words[0]), " ".join(words[2:]).removesuffix(" Who")) for words in found]


def test_the_report_shows_who_needs_a_person_and_what_the_class_got_wrong(desk, page):
    page.goto((desk.out / "report.html").as_uri())
    attention = page.inner_text("#attention")
    assert "e · unreadable: " in attention and f"{WRITTEN} (1)" in attention
    bars = {bar.locator("span").inner_text(): bar.locator("b").inner_text() for bar in page.locator(".bars div").all()}
    assert {total: count for total, count in bars.items() if count} == {"0": "1", "1": "1", "3": "3"}
    mistakes = {text.split(":")[0].split()[-1]: (count, text) for count, text in findings(page, "mistakes")}
    assert {answer: count for answer, (count, _) in mistakes.items()} == {"rse": 2, "conf_int": 1, REASON: 2}
    assert mistakes["rse"][1].startswith("−2 each") and mistakes["rse"][1].endswith("rse = fit.scale")
    assert mistakes[REASON][1].endswith("a Heated seats have no effect on the price.")
    assert sorted(findings(page, "clusters")) == [
        (2, "−1 each n_rows: It is 170. That is 0.977 times the right value. n_rows = 170"),
        (2, "−2 each f_statistic: It is 1.5 times the right value. f_statistic = 1.5 * fit.fvalue"),
    ]
    assert findings(page, "errors") == [
        (2, "−5 each NameError: name 'modle' is not defined other = modle It cost beta, r_squared.")
    ]
    assert "n_cols 1 → 0.5" in page.inner_text("#overrides") and "“Guessed.”" in page.inner_text("#overrides")
    rows = {row[0]: row[1:] for row in cells(page, "#questions tbody tr")}
    rest = np.array([2, 2, 3, 1, 0]) / [33, 33, 33, 33, 30]  # the last student's written answer is pending
    assert rows["n_cols"] == ["1", "5", "50%", f"{np.corrcoef([1, 1, 0.5, 0, 0], rest)[0, 1]:.2f}"]
    assert rows[WRITTEN][1] == "4"


def test_every_link_opens_its_students_feedback_and_text_stays_text(desk, page):
    for index in range(6):
        page.goto((desk.out / "report.html").as_uri())
        assert MARKUP in page.inner_text("#gradebook") and page.locator("script, img, i:not(.track i)").count() == 1
        link = page.locator("#students a").nth(index)
        name = link.inner_text()
        link.click()
        assert f"Feedback for {name}" in page.inner_text("body")
    page.goto((desk.out / "report.html").as_uri())
    page.locator("#students").get_by_text(NAME).click()
    assert not page.locator("script, img, i:not(.meter i)").count()
    assert f"Code cell 2: ValueError: {MARKUP}" in page.inner_text("body")
    assert f"Your marker: {MARKUP}\nSecond line" in page.inner_text("#n_rows")
    assert MARKUP in page.inner_text("#numeric_columns") and MARKUP in page.inner_text(f"#{WRITTEN}")


def test_the_table_of_students_sorts_and_filters(desk, page):
    def listed():
        return page.locator("#students tbody tr:visible a").all_inner_texts()

    page.goto((desk.out / "report.html").as_uri())
    page.get_by_role("button", name="Total").press("Enter")
    assert listed() == ["e", NAME, "d", "a", "b", "c"]
    page.get_by_role("button", name="Total").click()
    assert listed() == ["c", "a", "b", "d", NAME, "e"]
    page.get_by_label("Name or id").fill("GENERE <i>")
    assert listed() == [NAME] and page.inner_text("output") == "1 of 6"
    page.get_by_label("Name or id").fill("")
    page.get_by_label("Status").select_option("With answers to mark")
    assert listed() == [NAME]


def test_the_losses_on_top_add_up_and_a_crash_is_told_once(desk, page):
    for student in "abcd":
        page.goto((desk.out / f"feedback/{student}.html").as_uri())
        lost = sum(float(points.lstrip("−")) for points, _ in cells(page, "#losses tr"))
        assert lost + float(page.inner_text(".total").split()[0]) == 34
    assert page.inner_text("#conf_int .code").splitlines() == [
        "From code cell 2",
        "alpha = 0.1",
        "conf_int = fit.conf_int(alpha)",
    ]
    page.goto((desk.out / "feedback/a.html").as_uri())
    text = page.inner_text("body")
    assert ["−5", "beta, r_squared: An error in code cell 3 cost you these answers."] in cells(page, "#losses tr")
    assert text.count("NameError") == 1 and "This cost 5 points, in beta, r_squared." in text
    assert "Stopped by an error" in page.inner_text("#beta") and "not answered" not in text
    assert "Heated seats have no effect" in page.inner_text(f"#{REASON}")


def test_a_student_sees_the_rubric_items_that_they_earned_and_a_bonus(scheme, page):
    marks = mark_submission(scheme, {WRITTEN: "Generated text: the column never varies at all."}, {})
    grade = Grade(
        "a",
        34,
        tuple(replace(mark, points=2 / 3) if mark.name == WRITTEN else mark for mark in marks),
        manual_points={WRITTEN: 2 / 3, BONUS: 1},
        comments={BONUS: "A neat plot."},
        rubrics={WRITTEN: (RubricLine(2 / 3, "Says that it is constant.", True), RubricLine(7 / 3, MARKUP, False))},
    )
    page.set_content(feedback_page("Title", grade, scheme, Lateness(), show_expected=False).decode())
    lines = [line.replace("\n", " ") for line in page.locator(".rubric li").all_inner_texts()]
    assert lines == ["✓ Says that it is constant. 0.67 / 0.67", f"✗ {MARKUP} 0 / 2.33"]
    assert ["−2.33", f"{WRITTEN}: Not earned: {MARKUP}."] in cells(page, "#losses tr")
    assert all(words in page.inner_text("body") for words in ("1.67 of 34", "a bonus of 1 point.", "A neat plot."))


def test_a_deduction_is_shown_as_a_loss_and_only_to_those_who_have_it(scheme, page):
    marks = mark_submission(scheme, {WRITTEN: "Generated text: the column never varies at all."}, {})
    rubric = (RubricLine(3, "Constant.", True), RubricLine(-1, "Claims a cause.", True), RubricLine(-2, "Rude.", False))
    marks = tuple(replace(mark, points=2) if mark.name == WRITTEN else mark for mark in marks)
    grade = Grade("a", 34, marks, manual_points={WRITTEN: 2}, rubrics={WRITTEN: rubric})
    page.set_content(feedback_page("Title", grade, scheme, Lateness(), show_expected=False).decode())
    lines = [line.replace("\n", " ") for line in page.locator(".rubric li").all_inner_texts()]
    assert lines == ["✓ Constant. 3 / 3", "✗ Claims a cause. −1"]
    assert ["−1", f"{WRITTEN}: Taken off: Claims a cause."] in cells(page, "#losses tr")


def test_full_marks_that_follow_through_look_like_full_marks(scheme, page):
    def followed(mark):
        return replace(mark, outcome=Outcome.FOLLOW_THROUGH) if mark.name == "n_cols" else mark

    page.set_content(page_for(scheme, change=followed, n_rows=174, n_cols=22))
    colour = "item => getComputedStyle(item).borderLeftColor"
    right, follows, missing = (page.locator(f"#{name}").evaluate(colour) for name in ("n_rows", "n_cols", "rse"))
    assert right == follows != missing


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
        assert page.evaluate("[...document.querySelectorAll('#questions .scroll')].every(e => e.scrollWidth <= 375)")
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
    said = (
        "−2 each slope: The function is wrong in every case. They all return the same. def slope(x, y): return x.sum()"
    )
    assert findings(page, "clusters") == [(2, said)]
    assert page.inner_text("#attention").count("absent") == 1 and "the same: 3" in page.inner_text("#attention")
