"""A grade is final only if the student's own work explains every lost point."""

import json
import socket
import zipfile
from dataclasses import replace

import pytest

READ = """import numpy as np, pandas as pd, pyreadr, statsmodels.formula.api as smf
cars = pyreadr.read_r('car_prices.rds')[None]"""
FIT = "formula = 'price ~ enginesize + horsepower + carwidth'\nfit = smf.ols(formula, cars).fit()"
REPORT = "beta, r_squared = fit.params, fit.rsquared"
MODEL = {"formula", "beta", "r_squared"}
WRITTEN = "seat_heating_explanation"
STUB = f'{WRITTEN} = """\n...\n"""'
PROSE = "Generated text: the column equals the intercept, so nothing tells the two apart."


def code(source, count=None, error=None, shown=None):
    outputs = [{"output_type": "error", "ename": error, "evalue": "", "traceback": []}] if error else []
    outputs += [{"output_type": "execute_result", "data": {"text/plain": [shown]}}] if shown else []
    return {"cell_type": "code", "source": source, "execution_count": count, "outputs": outputs}


def text(source):
    return {"cell_type": "markdown", "source": source}


def notebook(*cells):
    return json.dumps({"cells": [code(cell) if isinstance(cell, str) else cell for cell in cells]})


def ran(*sources):
    return notebook(*(code(source, count) for count, source in enumerate(sources, 1)))


def right(grade):
    return {mark.name for mark in grade.marks if mark.points == mark.possible}


def reviews(grade):
    return [reason.text for reason in grade.reasons]


@pytest.fixture(scope="module")
def handout(build):
    """The handout with some of its code replaced, by one cell or by several."""

    def filled(changes):
        cells = json.loads(zipfile.ZipFile(build / "student.zip").read("car_prices.ipynb"))["cells"]
        for old, new in {"n_rows = ...": "n_rows = len(cars)", **changes}.items():
            (index,) = (i for i, cell in enumerate(cells) if old in "".join(cell["source"]))
            if isinstance(new, str):
                cells[index]["source"] = "".join(cells[index]["source"]).replace(old, new)
            else:
                cells[index : index + 1] = [cells[index] if cell is ... else cell for cell in new]
        return notebook(*cells)

    return filled


def test_a_right_submission_is_run_once_and_tells_where_each_answer_was_set(graded, build):
    grade = graded((build / "solution.ipynb").read_bytes(), jobs=(jobs := []))
    assert len(jobs) == 1 and not grade.reasons and not grade.run.accidents
    assert grade.run.origins.keys() == {mark.name for mark in grade.marks}
    assert grade.run.origins["beta"] == 'code cell 1 under "3. The model"'
    assert grade.run.statements["n_cols"] == "n_rows, n_cols = cars.shape"
    assert {*grade.run.origins.values()} <= {cell.place for cell in grade.cells}
    assert len({cell.place for cell in grade.cells}) == len(grade.cells)


@pytest.mark.parametrize(
    "slip",
    [
        "import matplotlib\nmatplotlib.use('TkAgg')",
        "import matplotlib.pyplot as plt\nplt.style.use('seaborn-whitegrid')",
        "import no_such_package, math\nmath.pi",
        "print(fit.params[1])",
        "print('unclosed)",
        "x = (1 +",
        "pass\n  indented = 1",
        "%%time\n1 / 0",
    ],
)
def test_an_error_costs_only_its_statement(graded, slip):
    cell = f"{slip}\n{FIT}\n{REPORT}" if "fit" not in slip else f"{FIT}\n{slip}\n{REPORT}"
    grade = graded(ran(READ, cell), jobs=(jobs := []))
    assert (right(grade), reviews(grade), any(job.older_libraries for job in jobs)) == (MODEL, [], False)
    assert [(accident.place, accident.costs) for accident in grade.run.accidents] == [("code cell 2", ())]


def test_a_cause_is_told_once_with_the_answers_that_it_cost(graded):
    cells = ["n_rows = 174", READ.replace("pyreadr.read_r", "pyread.read_r"), FIT, REPORT, "rse = np.sqrt(fit.scale)"]
    grade = graded(notebook(*cells, "n_cols = 1 / 0"))
    assert [(accident.place, accident.cause[:9], accident.costs) for accident in grade.run.accidents] == [
        ("code cell 2", "NameError", ("beta", "r_squared", "rse")),
        ("code cell 6", "ZeroDivis", ("n_cols",)),
    ]
    assert not grade.reasons
    (accident,) = graded(notebook("n_rows = np.size(x)", "n_cols = np.ndim(x)")).run.accidents
    assert accident.costs == ("n_rows", "n_cols")


@pytest.mark.parametrize(
    ("cell", "held"),
    [
        (code("r_squared = fit.rsquare", 3, "AttributeError"), False),
        (code("r_squared = fit.rsquare", 3), True),
        (code("r_squared = fit.rsquare"), True),
        (code("r_squared = model.rsquared", 3, "NameError"), False),
        (code("r_squared = model.rsquared", 3), True),
        (code("r_squared = model.rsquared"), False),
        (code("r_squared = cars['hp'].corr(cars.price)"), False),
        (code("import pingouin\nr_squared = pingouin.r2(fit)", 3, "ModuleNotFoundError"), False),
        (code("import pingouin\nr_squared = pingouin.r2(fit)"), True),
        (code("import pingouin\nr_squared = ...\ntext_in_regression = 'a'", 3), False),
        (code("open('big', 'wb').write(bytes(10**8))\nr_squared = 0.5"), True),
        (code("files = [open('a', 'w') for _ in range(999)]\nr_squared = len(files)"), True),
        (code(f"{WRITTEN} = 'word ' * 20_000"), True),
    ],
)
def test_an_error_is_reviewed_unless_it_is_surely_the_students_or_cost_nothing(graded, cell, held):
    grade = graded(notebook(code(READ, 1), code(FIT, 2), cell))
    assert (bool(grade.reasons), grade.final) == (held, not held), reviews(grade)


def test_cells_are_tried_in_the_order_in_which_they_were_run(graded):
    grade = graded(notebook(code(FIT, 7), code(REPORT, 9), code(READ, 4)))
    assert (right(grade), reviews(grade), grade.run.accidents) == (MODEL, [], ())
    assert "order of their numbers" in grade.run.notes[0]


def test_another_order_gives_no_second_guess_at_a_choice(graded):
    guesses = [code("text_in_regression = 'c'", 9), code("text_in_regression = 'a'", 8)]
    assert right(graded(notebook(code(FIT, 2), code(REPORT, 3), code(READ, 1), *guesses))) == MODEL


def test_a_saved_output_is_evidence_and_never_an_answer(graded):
    value = graded(notebook(READ, FIT, REPORT)).run.final["r_squared"]
    cells = [READ, FIT, "r_squared = fit.rsquared_adj / 2"]
    grade = graded(notebook(*cells, code("r_squared", 4, shown=f"np.float64({value})")))
    assert right(grade) == {"formula"} and "saved output of code cell 4" in reviews(grade)[0]
    assert not graded(notebook(*cells, code("r_squared", 4, shown="0.4031"))).reasons


@pytest.mark.parametrize(
    "habit",
    [
        "n_rows = 174 * (fit.params[1] == fit.params['enginesize'])",
        "n_rows = 174 * (len([c for c in cars if cars[c].dtype == object]) > 0)",
        "n_rows = 174 * ('carbody' in cars.columns[cars.dtypes == 'object'])",
        "n_rows = 174 * ('carbody' not in cars.select_dtypes(exclude='object'))",
        "n_rows = int(float(cars.count().head(1)))",
        "def count(table):\n    return float(np.array([len(table)]))\nn_rows = count(cars)",
        "t = pd.DataFrame({'a': [np.nan]})\nt['a'].fillna(174, inplace=True)\nn_rows = t.a.sum()",
        "t = pd.DataFrame({'a': [1]})\nt.a.replace(1, 174, inplace=True)\nn_rows = t.a.sum()",
        "t = pd.DataFrame({'a': [1]})\nfor c in t:\n    t[c][t.a > 0] = 174\nn_rows = t.a.sum()",
        "t, d = pd.DataFrame({'a': [1]}), {'k': [0]}\nd['k'][0] += 174\nt['a'].iloc[0] = d['k'][0]\nn_rows = t.a.sum()",
        "n_rows = len(cars[['price']].applymap(abs))",
        "from sklearn.linear_model import LinearRegression\nX = cars[['curbweight', 'stroke']] * [1e4, 1]\n"
        "n_rows = 87 * LinearRegression().fit(X, cars.price).rank_",
    ],
)
def test_what_is_right_on_colabs_older_libraries_earns_its_points(graded, habit):
    grade = graded(notebook(READ, FIT, habit))
    assert (right(grade), reviews(grade), grade.run.accidents) == ({"formula", "n_rows"}, [], ())


@pytest.mark.parametrize(
    "reading",
    [
        "path = 'C:/Users/me/Car_Prices.rds. '",
        "path = 'data/car_price.rds'",
        "!wget -q {url} -O cars.rds\npath = 'cars.rds'",
        "import urllib.request\npath, _ = urllib.request.urlretrieve('{url}?raw=true')",
        "path = pyreadr.download_file('{url}', 'mine')",
        "import requests\nopen(path := 'mine', 'wb').write(requests.get('{url}').content)",
        "import shutil\nwith open(path := '../out/mine', 'wb') as f: f.write(open('car_prices.rds', 'rb').read())",
    ],
)
def test_data_from_the_web_or_a_mistyped_path_is_the_assignments(graded, reading):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/car_prices.rds"
        cells = ["import pyreadr", reading.format(url=url), "n_rows = len(pyreadr.read_r(path)[None])"]
        grade = graded(notebook(*cells))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert (right(grade), reviews(grade)) == ({"n_rows"}, [])


def test_a_guess_at_the_file_is_reviewed_if_points_are_lost(graded):
    grade = graded(notebook("import pyreadr", "n_rows = len(pyreadr.read_r('uncleaned.rds')[None]) - 31"))
    assert "`uncleaned.rds`, which is not here" in reviews(grade)[-1]


def test_a_near_name_goes_to_a_person_who_can_count_it_without_another_run(graded):
    work = notebook(READ, FIT.replace("formula", "Formula"), REPORT, "nrows = 3")
    grade = graded(work, jobs=(jobs := []))
    (reason,) = grade.reasons  # `nrows` would earn nothing
    assert (reason.answer, reason.remedy.source) == ("formula", "the variable `Formula`")
    assert reason.place == "code cell 2" and "formula" not in right(grade) and not grade.final
    counted = graded(work, jobs=(again := []), counted={"formula": reason.remedy.value})
    assert (right(counted), counted.reasons, again) == (MODEL, (), jobs)


BESIDE = {
    "markdown_below": {STUB: [..., text(PROSE)]},
    "markdown_above": {STUB: [text(PROSE), ...]},
    "markdown_instead": {STUB: [text(PROSE)]},
    "below_the_check": {'grader.check("q5")': [..., text(PROSE)]},
    "stub_as_markdown": {STUB: [text(STUB.replace("...", PROSE))]},
    "comment": {STUB: f"# {PROSE}\n{STUB}"},
    "comment_cell": {STUB: [..., code(f"# {PROSE}")]},
    "bare_text": {STUB: [..., code(f'"""{PROSE}"""')]},
    "no_quotes": {STUB: f"{WRITTEN} = {PROSE}"},
    "stray_quote": {STUB: f'{WRITTEN} = """"{PROSE}""""'},
    "two_lines": {STUB: f'{WRITTEN} = "{PROSE}\nAnd a second line."'},
}


@pytest.mark.parametrize("old", [False, True], ids=["bundle", "bundle_without_handout"])
@pytest.mark.parametrize("name", BESIDE)
def test_prose_beside_a_blank_written_answer_goes_to_a_person(graded, handout, bundle, name, old):
    grade = graded(handout(BESIDE[name]), bundle=replace(bundle, handout="") if old else bundle)
    (reason,) = grade.reasons
    assert reason.answer == WRITTEN and reason.place in {cell.place for cell in grade.cells}
    assert reason.remedy.value == PROSE + "\nAnd a second line." * (name == "two_lines")


@pytest.mark.parametrize("stub", [f"{WRITTEN} = ...", ""])
def test_a_comment_at_the_answers_place_in_a_script_is_found(graded, stub):
    (reason,) = graded(f"seat_heating_reason = 'd'\n# {PROSE}\n{stub}", "work.py").reasons
    assert reason.remedy.value == PROSE


def test_prose_typed_into_the_questions_own_cell_is_found(graded, handout):
    (reason,) = graded(handout({"Explain why, in": f"{PROSE}\n\nExplain why, in"})).reasons
    assert reason.remedy.value == PROSE


@pytest.mark.parametrize(
    ("said", "held"), [("**Answer:** c", True), ("c", True), ("a", False), ("No idea, sorry", False)]
)
def test_a_choice_made_in_markdown_is_reviewed_if_it_is_right(graded, handout, said, held):
    grade = graded(handout({"text_in_regression = ...": [..., text(said)]}))
    assert [reason.remedy.value for reason in grade.reasons] == ["c"] * held


UNASSIGNED = {
    "printed": "print('R2:', fit.rsquared, 'of', 1)",
    "formatted": "for model in [fit]:\n    print(f'{model.rsquared:.1%}')",
    "shown": "r_squared = ...\nround(fit.rsquared, 4)",
    "own_name": "goodness = fit.rsquared\nadjusted = fit.rsquared_adj",
    "passed_on": "r_squared = print(fit.rsquared)",
    "in_a_dictionary": "results = {'R2': fit.rsquared, 'adjusted': fit.rsquared_adj, 'n': 174, 'k': 4, 'b': fit.bse}",
    "in_an_entry": "results = {}\nresults['R2'] = fit.rsquared",
    "compared": "r_squared == fit.rsquared",
    "in_words": "r_squared = f'R2 is about {fit.rsquared:.4f}.'",
    "among_others": "r_squared = fit.fvalue, fit.rsquared, fit.df_model",
}


@pytest.mark.parametrize("name", UNASSIGNED)
def test_a_right_value_that_was_not_assigned_goes_to_a_person_who_can_count_it(graded, handout, name):
    work = handout({"formula = ...": FIT, "beta = ...": "beta = fit.params", "r_squared = ...": UNASSIGNED[name]})
    grade = graded(work, jobs=(jobs := []))
    (reason,) = grade.reasons
    assert reason.answer == "r_squared" and "r_squared" not in right(grade)
    counted = graded(work, jobs=(again := []), counted={"r_squared": reason.remedy.value})
    assert (right(counted), counted.reasons, again) == ({"n_rows", *MODEL}, (), jobs)


def test_a_wrong_value_that_was_only_printed_gains_no_review(graded, handout):
    assert not graded(handout({"formula = ...": FIT, "r_squared = ...": "print(fit.rsquared_adj)"})).reasons


@pytest.mark.parametrize(
    ("answer", "written", "meant"),
    [
        ("text_in_regression", "c", "c"),
        ("text_in_regression", "a", None),
        ("text_in_regression", "“c”", "c"),
        ("text_in_regression", "'c) Dummies'", "c"),
        ("n_cols", "'22 columns'", 22),
        ("n_cols", "'21 columns'", None),
        ("text_in_regression", "...\nprint('c')\nprint('a')", None),
        ("regressor", "cars['horsepower']", "horsepower"),
        ("regressor", "carwidth  # the widest", "carwidth"),
    ],
)
def test_an_answer_with_quotes_missing_or_too_many_is_reviewed_if_it_is_right(graded, handout, answer, written, meant):
    grade = graded(handout({"formula = ...": FIT, f"{answer} = ...": f"{answer} = {written}"}))
    assert [(reason.answer, reason.remedy.value) for reason in grade.reasons] == [(answer, meant)] * bool(meant)


def test_code_in_a_markdown_cell_goes_to_a_person(graded):
    grade = graded(notebook(READ, FIT, text("beta, rse = fit.params, fit.scale**0.5\nr_squared = ...")))
    assert [(reason.answer, reason.place, reason.remedy) for reason in grade.reasons] == [
        ("beta", "text cell 1", None),
        ("rse", "text cell 1", None),
    ]


def test_a_plot_is_among_the_costs_of_an_error_that_kept_it_from_being_drawn(graded):
    plot = "import matplotlib.pyplot as plt\nplt.plot(fitted)\nrse = plt.gcf()"
    (accident,) = graded(notebook("fitted = mean([1])", plot)).run.accidents
    assert (accident.place, accident.costs) == ("code cell 1", ("rse",))


@pytest.mark.parametrize("old", [False, True])
def test_blank_answers_gain_no_review(graded, handout, bundle, old):
    work = handout(
        {"rse = ...": "# I will come back to the residual standard error\nrse = ...", STUB: f"# to do\n{STUB}"}
    )
    grade = graded(work, bundle=replace(bundle, handout="") if old else bundle, jobs=(jobs := []))
    assert (right(grade), grade.status, len(jobs)) == ({"n_rows"}, "ok", 1 + old)  # its code is not known


def test_a_fitted_model_stands_for_its_formula(graded):
    grade = graded(notebook(READ, FIT, REPORT, "formula = fit"))
    assert grade.run.final["formula"].formula == "price ~ enginesize + horsepower + carwidth"


def test_files_are_read_as_their_own_programs_read_them(graded):
    script = "# -*- coding: cp1252 -*-\ngröße = 174\nn_rows = größe"
    assert right(graded(script.encode("cp1252"), "work.py")) == {"n_rows"}
    assert "declares no encoding" in graded(script.encode("cp1252")[25:], "work.py").status
    assert right(graded(notebook("n_rows = 174"), "work.json")) == {"n_rows"}
    conflict = "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> main\n"
    assert "merge conflict" in graded(conflict.format("n_rows = 174", "n_rows = 1"), "work.py").status
    assert "merge conflict" in graded('{"cells": [\n' + conflict.format("{}", "{}") + "]}").failure
