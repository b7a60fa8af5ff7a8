"""The marking screen, through its forms: what is saved, for whom, and who may ask."""

import html
import re
import shutil
import sys

import pytest

from autograder.results.store import Store
from autograder.web.app import create_app
from support.classes import LINE, RIGHT, Desk, column
from support.helpers import Results, notebook

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grading the class needs the sandbox")

LONG = "Generated text: y rises with x by about two for each step, and the points lie close to one straight line"
HOSTILE = "<script>alert(1)</script><img src=x onerror=alert(1)> [a](javascript:alert(1)) is generated text"


def work(reading, mean="42.2 / 6"):
    return notebook(f"mean = {mean}", f"reading = {reading!r}")


CLASS = {
    "ana.ipynb": work(LONG),
    "ben.ipynb": work(LONG),
    "cai.ipynb": work(LONG + ", I think", "12.5"),
    "dee.ipynb": work("Generated text: nothing at all can be said about these six numbers.", "12.501"),
    "eli.ipynb": notebook("Mean = 42.2 / 6", f"reading = {HOSTILE!r}", f"raise ValueError({HOSTILE!r})"),
}


class Browser:
    """Sends a page's form as a browser would."""

    def __init__(self, app, token):
        self.client = app.test_client()
        self.open(f"/?token={token}")

    def open(self, address):
        return self._took(self.client.get(address, follow_redirects=True))

    def _took(self, response):
        self.status, self.address, self.html = response.status_code, response.request.path, response.text
        self.text = " ".join(html.unescape(re.sub("<[^>]+>", " ", self.html)).split())
        return self

    def post(self, address, **fields):
        return self._took(self.client.post(address, data=fields, follow_redirects=True))

    def send(self, containing="data-autosave", **changes):
        form = next(form for form in re.findall(r"(?s)<form.*?</form>", self.html) if containing in form)
        fields = {}
        for tag in re.findall("<input[^>]*>", form):
            if ("checkbox" not in tag or "checked" in tag) and (name := re.search(r'name="(\w+)"', tag)):
                fields.setdefault(name[1], []).append(html.unescape(re.search('value="([^"]*)"', tag)[1]))
        for name, text in re.findall(r'(?s)<textarea name="(\w+)"[^>]*>(.*?)</textarea>', form):
            fields.setdefault(name, []).append(html.unescape(text))
        return self.post(re.search('action="([^"]+)"', form)[1], **fields | changes)

    def student(self, name):
        self.open(f"/students?find={name}")
        return self.open(re.search(r'href="(/students/\w+)"', self.html)[1])

    def answer(self, name):
        return self.open(self.student(name).address.replace("students", "answers/reading"))

    def ticks(self, name):
        return [html.unescape(value) for value in re.findall(f'name="{name}"[^>]* value="([^"]*)"', self.html)]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    desk = Desk(LINE, tmp_path_factory.mktemp("screen"), tmp_path_factory)
    desk.add(CLASS)
    return desk


@pytest.fixture
def desk(graded, tmp_path, tmp_path_factory):
    desk = Desk(LINE, tmp_path, tmp_path_factory)
    shutil.copytree(graded.out, desk.out, dirs_exist_ok=True)
    desk.app, desk.guard = create_app(Store(desk.out))
    return desk


@pytest.fixture
def one(desk):
    return Browser(desk.app, desk.guard.token)


def finished(browser, desk):
    assert "Written to" in browser.post("/finish").text
    return Results(desk.out)


def test_a_changed_rubric_item_applies_to_everyone_who_has_it_and_students_see_it(desk, one):
    one.answer("ana").send(do="toggle:1")
    one.answer("dee").send(do="toggle:1").send(do="toggle:2")
    one.answer("cai").send(do="toggle:2")
    one.open("/rubrics/reading").send(
        "version", points=["1.5", "1", "-1", ""], text=["Rises.", "No cause.", "Rude.", ""]
    )
    one.answer("cai").send(do="toggle:5")
    results = finished(one, desk)
    assert column(results, "reading") == {"ana": "1.5", "ben": "", "cai": "0", "dee": "2.5", "eli": ""}
    assert "Rises." in results.feedback("ana")


def test_a_mended_key_keeps_each_mark_on_its_own_item(desk, one):
    one.answer("ana").send(do="toggle:2")
    key = shutil.copytree(LINE, desk.folder / "mended") / "files/_autograder/assignment/key.py"
    key.write_text(
        key.read_text()
        .replace('"""2 points:', '"""0.25 points: a new item.\n    1.25 points:')
        .replace("1 point:", "1.5 points:")
    )
    assert desk.command(bundle=desk.folder / "mended")["ana"]["reading"] == "1.5"
    assert "a new item" in one.answer("ana").text


def test_a_rubric_of_declared_items_is_in_the_sheet_and_in_the_students_language_everywhere(desk, one):
    key = shutil.copytree(LINE, desk.folder / "mended") / "files/_autograder/assignment/key.py"
    key.write_text(
        key.read_text().partition("@written")[0]
        + '@written(rubric=[(3, "Reads {python: params | r: coef}."), (-1, "Claims a cause.")])\n'
        + "def reading(mean): ...\n"
    )
    shutil.rmtree(desk.out / "marks")
    desk.command(bundle=desk.folder / "mended")
    rubrics = {row["rubric"] for row in desk.rows("marks-2.xlsx") if row["answer"] == "reading"}
    assert rubrics == {"3 points: Reads params.\n-1 point: Claims a cause."}
    assert "Reads params." in one.answer("ana").send(do="all").text
    assert "Reads params." in finished(one, desk).feedback("ana")


def test_similar_answers_come_together_and_only_the_ticked_get_the_mark(desk, one):
    one.open("/answers/reading").send(do="all", comment="Good.")
    assert "almost word for word" in one.text and "The same words" in one.text and len(one.ticks("like")) == 2
    assert "<mark>I think</mark>" in one.html and "mean = 12.5" in one.text
    one.send(do="group")
    assert "I think" in one.text and "2 of 5 marked" in one.text
    one.send(do="reuse:Good.").send(do="next")
    results = finished(one, desk)
    assert column(results, "reading") == {"ana": "3", "ben": "3", "cai": "", "dee": "", "eli": ""}
    assert "Good." in results.feedback("ben") and "Good." in results.feedback("cai")
    assert "almost word for word" not in one.answer("dee").text


def test_names_are_hidden_until_they_are_asked_for(one):
    pages = ["/students", "/answers/reading", "/reviews", "/log"]
    one.answer("eli").send(do="all")
    assert not any(re.search(r"\b(ana|ben|eli)\b", one.open(page).html) for page in pages)
    one.post("/marker", names="")
    assert all(re.search(r"\b(ana|ben|eli)\b", one.open(page).text) for page in pages)


def test_a_remedy_counts_from_stored_runs_and_can_be_undone(desk, one, monkeypatch):
    monkeypatch.delattr("autograder.sandbox.runner.Runner.run")
    assert "mean was not given, but Mean was" in one.open("/reviews").text and 'class="cell evidence' in one.html
    one.send('value="count"', do="count")
    assert finished(one, desk)["eli"]["mean"] == desk.command()["eli"]["mean"] == "2"
    one.post("/undo")
    assert finished(one, desk)["eli"]["status"].startswith("review: `mean` was not given")
    one.open("/reviews").send('value="accept"', do="accept")
    assert [finished(one, desk)["eli"][name] for name in ("mean", "status")] == ["0", "pending: reading"]


def test_a_wrong_value_is_accepted_for_all_who_gave_it_and_undone_at_once(desk, one):
    one.post("/marker", name="Marker One")
    assert "Also for the 1 other who gave this value" in one.student("cai").text
    one.send("points-mean", points="1,5", comment="The median will do.", others=one.ticks("others"))
    one.student("ana").send("points-bonus", points="1", comment="A fine plot.")
    results = finished(one, desk)
    assert column(results, "total") == {"ana": "3", "ben": "2", "cai": "1.5", "dee": "1.5", "eli": "0"}
    assert "The median will do." in results.feedback("dee") and "A fine plot." in results.feedback("ana")
    assert re.search(r"\d\d:\d\d Marker One 2 students mean 1.5 of 2", one.open("/log").text)
    one.post("/undo", action=one.ticks("action")[1])
    assert column(finished(one, desk), "mean") == {"ana": "2", "ben": "2", "cai": "0", "dee": "0", "eli": "0"}


@pytest.mark.parametrize("points", ["4", "-1", "many", "1e999"])
def test_points_that_cannot_be_are_refused(one, points):
    assert one.answer("ana").send(points=points).status == 422 and "is not a number from 0 to 3" in one.text
    assert "0 of 5 marked" in one.open("/").text


def test_two_markers_never_overwrite_each_other_unseen(desk, one):
    app, guard = create_app(Store(desk.out))  # as from a second command
    two = Browser(app, guard.token).post("/marker", name="Marker Two").answer("ana")
    one.answer("ana")
    two.send(do="toggle:2")
    one.send(do="all", comment="Mine.")
    assert "Marker Two changed this while you had it open" in one.text and "Your comment was: Mine." in one.text
    assert finished(two, desk)["ana"]["reading"] == "1"
    one.send(do="all")
    assert finished(two, desk)["ana"]["reading"] == "3"


def test_two_markers_are_led_to_different_answers(desk, one):
    assert one.open("/answers/reading").address != Browser(desk.app, desk.guard.token).open("/answers/reading").address


def test_grade_can_run_meanwhile_and_a_mark_is_never_given_to_work_that_was_not_seen(desk, one):
    one.answer("ben").send(do="all")
    one.answer("ana")
    desk.add({"ana.ipynb": work("Generated text, written anew."), "ben.ipynb": work(LONG + "!"), "new.ipynb": RIGHT})
    assert "work changed while you had it open" in one.send(do="all").text and "written anew" in one.text
    assert "has changed since it was given 3" in one.answer("ben").send(do="stay").text
    one.send(do="keep")
    results = finished(one, desk)
    assert (results["ana"]["reading"], results["ben"]["status"], results["new"]["total"]) == ("", "ok", "2")


def test_sheets_and_the_screen_hide_nothing_from_each_other(desk, one):
    rows = [row for row in desk.rows() if row["answer"] == "reading"]
    one.answer("ana").send(do="all")
    desk.save("marks.xlsx", [row | {"mark": 1} for row in rows[:2]])
    assert "conflict: 3" in finished(one, desk)["ana"]["status"]
    one.answer("ana").send(points="2")
    one.answer("ben").send(do="none")
    results = finished(one, desk)
    assert (results["ana"]["reading"], results["ben"]["reading"]) == ("2", "0")
    assert "changed on the marking screen (2): marks.xlsx, row 2; marks.xlsx, row 3" in one.text


def test_a_students_text_never_becomes_html(one):
    one.answer("eli").send(do="all", comment=HOSTILE)
    for page in (one.address, one.student("eli").address, "/log"):
        assert "alert(1)" in one.open(page).text and not re.search("<script>|<img src=x|href=.javascript", one.html)
    response = one.client.get(one.student("eli").address + "/files/0")
    assert response.mimetype == "application/octet-stream" and "attachment" in response.headers["Content-Disposition"]
    assert "script-src 'self'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "headers",
    [{"Host": "school.example"}, {"Origin": "http://localhost:1"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}],
)
def test_other_hosts_and_origins_are_refused(desk, one, headers):
    assert one.client.post(f"/finish?token={desk.guard.token}", headers=headers).status_code == 403
    assert one.client.get("/students", headers=headers).status_code == 403


def test_nothing_is_shown_without_the_token(desk):
    token = desk.guard.single_use_token()
    assert Browser(desk.app, token).status == 200
    for wrong in (token, "", "é"):
        stranger = Browser(desk.app, wrong)
        assert {stranger.status, stranger.open("/files/grades.csv").status, stranger.post("/finish").status} == {403}
    assert Browser(desk.app, desk.guard.token).open("/files/class.sqlite3").status == 404
