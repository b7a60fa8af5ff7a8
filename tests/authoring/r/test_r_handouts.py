"""What R students get: the handout, its public checks and their own data."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from autograder.authoring.r.fences import python_only
from autograder.authoring.sources import find_shipped
from autograder.bundle import my_data
from support.doors import otter_run
from support.helpers import ROOT, autograder, grade, program, write_files

ASSIGNMENTS = [sources.name for sources in find_shipped()]
SECOND_SOLUTIONS = Path(__file__).with_name("second_solutions")


def in_r(folder, code):
    (folder / "script.R").write_text(code, encoding="utf-8")
    done = subprocess.run([program("Rscript"), "script.R"], cwd=folder, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return done.stdout


def student_folder(built_for_r, name, tmp_path):
    return shutil.copytree(built_for_r(name)[0] / "student-r", tmp_path / "student")


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_handout_renders_and_both_solutions_pass_its_checks(built_for_r, name, tmp_path):
    program("pandoc")
    folder = student_folder(built_for_r, name, tmp_path)
    solution = (ROOT / "solutions" / f"{name}.R").read_text(encoding="utf-8")
    questions = built_for_r(name)[1].scheme.questions
    second = (SECOND_SOLUTIONS / f"{name}.R").read_text(encoding="utf-8")
    checks = "\n".join(f'grader.check("{question.name}")' for question in questions)
    code = f'source("tests/checks.R")\n{solution}\nrm(list = ls())\n{second}\n{checks}'
    write_files(folder, {"solved.Rmd": f"```{{r}}\n{code}\n```\n"})
    options = "output_options = list(self_contained = FALSE, theme = NULL, mathjax = NULL)"
    in_r(folder, f'rmarkdown::render("{name}.Rmd", {options})\nknitr::knit("solved.Rmd")')
    blank, solved = ((folder / file).read_text(encoding="utf-8") for file in (f"{name}.html", "solved.md"))
    assert blank.count("is not ready") == solved.count("have the right form") / 2 == len(questions)
    assert "## Error" not in blank + solved
    assert not re.search(r"\{python|\bnp\.|statsmodels|pandas|DataFrame", (folder / f"{name}.Rmd").read_text("utf-8"))


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_a_solution_from_the_handout_alone_loses_nothing(graded, name):
    grade = graded(name, "work.R", (SECOND_SOLUTIONS / f"{name}.R").read_text(encoding="utf-8"))
    assert not grade.run.accidents and not grade.reasons
    unsettled = {mark.name for mark in grade.marks if mark.outcome not in ("correct", "awaiting a marker")}
    assert unsettled <= {"charges_histogram"}  # it is in thousands of dollars, which a person may have to judge
    assert all(mark.points in (None, mark.possible) for mark in grade.marks)


# An answer, a value for it, and whether its form is acceptable.
FORMS = [
    ("n_rows", "dim(cars)", False),
    ("n_rows", "'174'", True),
    ("numeric_columns", "c('price', 'cost')", False),
    ("numeric_columns", "sapply(cars, is.numeric)", True),
    ("text_in_regression", "'e'", False),
    ("text_in_regression", "'(C)'", True),
    ("text_in_regression", "c", False),
    ("formula", "price ~ horsepower", False),
    ("formula", "horsepower ~ price + carbody + wheelbase", False),
    ("formula", "fit", True),
    ("formula", "'price ~ enginesize + horsepower + wheelbase + carbody'", True),
    ("beta", "beta[-1]", False),
    ("beta", "fit", False),
    ("beta", "coef(update(fit, ~ . + stroke))", False),
    ("beta", "dplyr::group_by(broom::tidy(fit), term)", True),
    ("conf_int", "replace(conf_int, 2, 0)", False),
    ("beta", "coef(summary(fit))", True),
    ("conf_int", "beta", False),
    ("conf_int", "as.data.frame(conf_int)", True),
    ("rse", "-1", False),
    ("rse", "NA", False),
    ("rse", "sigma", False),
    ("r_squared", "84", False),
    ("f_statistic", "summary(fit)$fstatistic", True),
    ("regressor", "'stroke'", False),
    ("regressor_type", "'factor'", True),
    ("regressor_type", "'It is categorical.'", True),
    ("seat_heating_coef", "coef(heated_fit)['seat_heating']", True),
    ("regressor_p_value", "0", False),
    ("regressor_p_value", "anova(without_body, fit)$`Pr(>F)`", True),
    ("regressor_significant", "TRUE", True),
    ("regressor_reading", "12", False),
]


def test_public_checks_refuse_what_the_marker_cannot_read(built_for_r, graded, tmp_path):
    solution = re.sub(r"grader.check.*\n", "", (ROOT / "solutions/car_prices.R").read_text(encoding="utf-8"))
    question = {name: q.name for q in built_for_r("car_prices")[1].scheme.questions for name in q.answers}
    tries = (
        f"kept <- {name}; {name} <- {value}; said <- capture.output(grader.check('{question[name]}')); {name} <- kept\n"
        f"cat(tolower(!any(startsWith(said, '  - `{name}`'))), '\\n')\n"
        for name, value, _ in FORMS
    )
    folder = student_folder(built_for_r, "car_prices", tmp_path)
    passed = map(json.loads, in_r(folder, f'source("tests/checks.R")\n{solution}\n{"".join(tries)}').splitlines())
    assert [(name, value, ok) for (name, value, _), ok in zip(FORMS, passed, strict=True)] == FORMS
    for name, value, acceptable in FORMS:
        mark = next(m for m in graded("car_prices", "a.R", f"{solution}\n{name} <- {value}").marks if m.name == name)
        assert mark.outcome != ("malformed" if acceptable else "correct"), (name, value)


def test_each_id_gets_the_data_that_it_is_marked_on(tmp_path):
    program("Rscript")
    autograder("build", "simple_regression", "--language", "both", "--variants", "3", "--out", tmp_path / "out")
    folder, ids = tmp_path / "out/student-r", ["ab1234", " AB 1235", "Straße7", "ＡＢ１２", "007", "x@uni.example"]
    choices = "".join(f"choose_data({json.dumps(typed)})\n" for typed in ids)
    numbers = re.findall(r"data set (\d)", in_r(folder, f'source("tests/checks.R")\n{choices}'))
    assert list(map(int, numbers)) == [my_data.number_of(my_data.plain_id(typed), 3) for typed in ids]

    tss = in_r(folder, 'cat(format(sum(scale(read.csv("people.csv")$weight, scale = FALSE)^2), digits = 12))')
    handout = (folder / "simple_regression.Rmd").read_text(encoding="utf-8")
    work = handout.replace("student_id <- NULL", f'student_id <- "{ids[-1]}"').replace("tss <- NULL", f"tss <- {tss}")
    results = grade(tmp_path / "out", write_files(tmp_path / "class", {"a.Rmd": work}), tmp_path / "results")
    assert (results["a"]["tss"], results["a"]["status"]) == ("1", "ok")


def test_otter_run_grades_a_document(built_for_r, tmp_path):
    code = (ROOT / "solutions/car_prices.R").read_text(encoding="utf-8")
    document = write_files(tmp_path, {"cars.Rmd": f"```{{r}}\n{code}\n```"}) / "cars.Rmd"
    assert sum(test.get("score", 0) for test in otter_run(built_for_r("car_prices")[0], document)["tests"]) == 28


def test_python_handouts_have_no_r():
    text = "One\n\n```python\na = 1\n```\n\n```r\na <- 1\n```\n\n````text\n```r\nshown\n```\n````\n"
    assert python_only(text) == text.replace("```r\na <- 1\n```\n\n", "")


@pytest.mark.parametrize(
    ("file", "old", "new", "told"),
    [
        ("handout.md", "```r\nlibrary(tidyverse)\n```", "", "has code with no R version (`import matplotlib"),
        ("solution.R", "sigma(fit)", "sd(resid(fit))", "solution.R"),
        ("r-packages.txt", "", "nosuchpackage", 'install.packages(c("nosuchpackage"))'),
    ],
)
def test_a_build_for_r_names_what_is_wrong(tmp_path, file, old, new, told):
    program("Rscript")
    folder = shutil.copytree(ROOT / "assignments/car_prices", tmp_path / "cars")
    shutil.copy(ROOT / "datasets/car_prices.rds", folder)
    write_files(folder, {"solution.R": (ROOT / "solutions/car_prices.R").read_bytes(), "r-packages.txt": ""})
    write_files(folder, {file: (folder / file).read_text(encoding="utf-8").replace(old, new)})
    assert told in autograder("build", folder, "--language", "r", "--out", tmp_path / "out", ok=False)
