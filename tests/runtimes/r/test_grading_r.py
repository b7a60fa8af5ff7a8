"""A class in R, through each way of grading."""

import os
import re

import pytest

from support.doors import as_root, gradescope
from support.helpers import ROOT, grade, notebook, program, write_files

SOLUTION = re.sub(r"grader.check.*\n", "", (ROOT / "solutions/car_prices.R").read_text())
READ = 'readRDS("car_prices.rds")'
FIT = "fit <- lm(formula, data = cars)"


def changed(old, new):
    assert old in SOLUTION
    return SOLUTION.replace(old, new)


def midway(code):
    return changed("# 4. One", f"{code}\n# 4. One")


def document(code):
    return "---\ntitle: Cars\n---\n" + "\nSome prose.\n".join(f"```{{r}}\n{part}\n```" for part in code.split("\n\n# "))


HABITS = {
    "setwd": 'setwd("C:/Users/me/Documents")\n' + SOLUTION,
    "setwd_from_rstudio": "setwd(dirname(rstudioapi::getActiveDocumentContext()$path))\n" + SOLUTION,
    "installs": 'install.packages("broom")\nif (!require(dplyr)) install.packages("dplyr")\n' + SOLUTION,
    "pacman": "pacman::p_load(dplyr, broom)\n" + changed("nrow(cars)", "cars %>% count() %>% pull()"),
    "view": midway("View(cars)\n?lm\nx11()\nplot(fit)\ndev.off()"),
    "own_path": changed(READ, r'readRDS("C:\\Users\\me\\data\\car_prices (1).rds")'),
    "other_folder": changed(READ, 'readr::read_rds("../../Causal_Data_Science_Data/car_prices.rds")'),
    "here": "library(here)\n" + changed(READ, 'readRDS(here("data", "car_prices.rds"))'),
    "address": changed(READ, 'readRDS(gzcon(url("https://example.invalid/car_prices.rds?raw=true")))'),
    "chooses": changed(READ, "readRDS(file.choose())"),
    "saves": midway(
        'write.csv(cars, "out/c.csv")\nsaveRDS(fit, "D:/f.rds")\nfit <- readRDS("D:/f.rds")\npng("a/b.png")'
    ),
    "quits": midway('quit(save = "no")') + "q()",
    "clears": "rm(list = ls())\n" + SOLUTION + "rm(list = ls())",
    "masks": midway("c <- 3\nlm <- 'x'\nnames <- 1") + "list <- lapply <- is.null <- c <- function(...) stop()",
    "stubs_below": SOLUTION + 'beta <- NULL\nregressor_reading <- r"(\n...\n)"\n',
    "missing_label": SOLUTION + 'seat_heating_coef <- coef(heated_fit)["seat_heating"]',
    "fit_for_formula": SOLUTION + "formula <- fit",
    "sinks": 'sink("log.txt")\noptions(OutDec = ",", digits = 3, scipen = 99)\n' + SOLUTION,
    "tibbles": "library(tidyverse)\n"
    + SOLUTION
    + "tidied <- broom::tidy(fit, conf.int = TRUE)\nbeta <- tidied\nconf_int <- tidied\n"
    + "rse <- broom::glance(fit)['sigma']\nf_statistic <- summary(fit)$fstatistic\n"
    + "regressor_values <- distinct(cars, carbody)\nregressor <- factor(regressor)",
    "matrices": SOLUTION
    + "X <- model.matrix(fit)\nbeta <- solve(crossprod(X), t(X) %*% cars$price)\nconf_int <- unname(conf_int)\n"
    + "regressor_values <- table(cars$carbody)\nnumeric_columns <- sapply(cars, is.numeric)",
}
ACCIDENTS = {
    "error": ('stop("on purpose")', "Error: on purpose"),
    "syntax": ("x <- c(1, 2", "unexpected end of input"),
    "recursion": ("f <- function() f()\nf()", "Error"),
    "abort": ('invokeRestart("abort")', "Error"),
    "crash": ('.C(getNativeSymbolInfo("abort", dyn.load(file.path(R.home("lib"), "libR.so"))))', "It crashed R"),
    "memory": ("x <- numeric(1e10)", "out of memory"),
    "endless": ("while (TRUE) {}", "ran past the limit"),
    "system": ('system("ls", intern = TRUE)', "Error"),
}
CLASS = {
    **{f"{name}.R": code for name, code in HABITS.items()},
    **{f"{name}.R": midway(code) for name, (code, _) in ACCIDENTS.items()},
    "markdown.Rmd": document(SOLUTION.replace("\n\n# ", "\n\n# #")) + "\n```{r, eval=FALSE}\nrse <- 0\n```\n",
    "quarto.qmd": document(SOLUTION.replace("\n\n# ", "\n\n# #")) + "\n```{r}\n#| eval: false\nrse <- 0\n```\n",
    "parameters.Rmd": "---\nparams:\n  file: car_prices.rds\n---\n```{r}\n"
    + changed(READ, "readRDS(params$file)")
    + "```",
    "jupyter.ipynb": notebook(SOLUTION, kernelspec={"name": "ir", "language": "R"}),
    "helped/main.R": 'source("C:/me/helpers.R")\n' + changed("sigma(fit)", "spread(fit)"),
    "helped/helpers.R": "spread <- function(fit) sigma(fit)",
    "python.py": (ROOT / "solutions/car_prices.py").read_text(),
    "no_package.R": changed("sigma(fit)", "nosuchpackage::sigma(fit)"),
    "no_part.R": changed("sigma(fit)", "fit$sigma"),
    "near_name.R": changed("rse <-", "RSE <-"),
    "own_error.R": changed("sigma(fit)", "sigma(fitt)"),
    "fewer_rows.R": changed(FIT, "fit <- lm(formula, data = cars[-(1:6), ])"),
    "own_column.R": changed(FIT, "cars$power <- cars$horsepower / cars$curbweight\n" + FIT).replace(
        "+ horsepower +", "+ power +"
    ),
    "dollars.R": changed(
        "price ~ enginesize + horsepower + wheelbase + carbody",
        "cars$price ~ cars$enginesize + cars$horsepower + carbody",
    ),
}
FULL = [*HABITS, *ACCIDENTS, "markdown", "quarto", "parameters", "jupyter", "helped", "python", "own_column", "dollars"]


@pytest.fixture(scope="module")
def results(build, tmp_path_factory):
    program("Rscript")
    folder = tmp_path_factory.mktemp("class_in_r")
    return grade(build, write_files(folder / "class", CLASS), folder / "results", "--cell-timeout", "3")


@pytest.mark.parametrize("name", FULL)
def test_right_work_earns_every_automatic_point(results, name):
    assert results[name]["total"] == "28", results.feedback(name)


@pytest.mark.parametrize("name", HABITS)
def test_a_habit_is_no_error(results, name):
    assert results[name]["status"].startswith("pending")
    assert not re.search("Error|/work/", results.feedback(name))


@pytest.mark.parametrize("name", ACCIDENTS)
def test_an_accident_is_named(results, name):
    assert ACCIDENTS[name][1] in results.feedback(name)


@pytest.mark.parametrize("name", ["no_package", "near_name"])
def test_a_loss_that_may_not_be_the_students_goes_to_a_person(results, name):
    assert results[name]["status"].startswith("review")


@pytest.mark.parametrize(("name", "told"), [("own_error", "object 'fitt' not found"), ("no_part", "`NULL`")])
def test_the_students_own_slip_costs_its_answer(results, name, told):
    assert results[name]["rse"] == "0" and results[name]["status"].startswith("pending")
    assert told.strip("`") in results.feedback(name)


def test_the_marker_sees_the_fit(results):
    assert "168 of the 174 rows" in results.feedback("fewer_rows")
    assert float(results["fewer_rows"]["total"]) >= 24


def test_the_shared_scripts_earn_every_automatic_point(shared, course_build, tmp_path):
    program("Rscript")
    assert [row["total"] for row in grade(course_build, shared / "cases/r", tmp_path / "out").rows.values()] == [
        "28"
    ] * 3


def test_without_r_a_submission_is_held_and_the_class_goes_on(build, tmp_path):
    files = {"in_r.R": SOLUTION, "python.py": CLASS["python.py"]}
    found = grade(build, write_files(tmp_path / "class", files), tmp_path / "out", env=os.environ | {"PATH": ""})
    assert found["python"]["total"] == "28"
    assert found["in_r"]["total"] == "" and "apt install r-base-core" in found["in_r"]["status"]


@as_root
@pytest.mark.parametrize("without", [None, "landlock_create_ruleset"])
def test_gradescope_grades_r(build, tmp_path, without):
    program("Rscript")
    work = {"cars.Rmd": f"```{{r}}\n{HABITS['tibbles']}\n```"}
    assert gradescope(build, tmp_path, work, without=without)["score"] == 28
