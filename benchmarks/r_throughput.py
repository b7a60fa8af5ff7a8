"""Generated tidyverse scripts through `autograder grade`, and through `otter run` with ottr, on all cores."""

import json
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from autograder.sandbox.runner import cores

from .timing import CLASS, FULL_MARKS, autograder, graded, report, seconds

SAMPLE = 8

REGRESSORS = ["horsepower", "wheelbase", "curbweight", "carwidth", "peakrpm", "citympg", "carbody", "drivewheel"]
RSE = {True: "statistics$sigma", False: "sd(resid(fit))"}
SCRIPT = """\
library(tidyverse)
cars <- readRDS("car_prices.rds")
n_rows <- nrow(cars)
n_cols <- ncol(cars)
numeric_columns <- cars %>% select(where(is.numeric)) %>% names()
text_columns <- cars %>% select(!where(is.numeric)) %>% names()
text_in_regression <- "c"

ggplot(cars, aes(enginesize, price)) + geom_point()
formula <- price ~ enginesize + {others}
fit <- lm(formula, data = cars)
summary(fit)
terms <- broom::tidy(fit, conf.int = TRUE)
statistics <- broom::glance(fit)
beta <- terms %>% select(term, estimate)
rse <- {rse}
r_squared <- statistics$r.squared
conf_int <- confint(fit)
f_statistic <- statistics$statistic

regressor <- "enginesize"
regressor_type <- "numeric"
regressor_values <- range(cars$enginesize)
engine <- terms %>% filter(term == regressor)
regressor_effect <- engine$estimate
regressor_p_value <- engine$p.value
regressor_significant <- if_else(regressor_p_value < 0.05, "yes", "no")
regressor_reading <- "Generated text {number}."

heated <- cars %>% mutate(seat_heating = TRUE)
seat_heating_coef <- coef(lm(update(formula, . ~ . + seat_heating), data = heated))["seat_heatingTRUE"]
seat_heating_reason <- "d"
seat_heating_explanation <- "Generated text."
"""

CONDITIONS = {
    "q1": "n_rows == nrow(CARS) && n_cols == ncol(CARS)",
    "q2": "setequal(numeric_columns, names(Filter(is.numeric, CARS)))",
    "q3": "abs(rse / stats::sigma(stats::lm(formula, CARS)) - 1) < 1e-6",
    "q4": '(regressor_p_value < 0.05) == (regressor_significant == "yes")',
    "q5": 'seat_heating_reason == "d"',
}
"""The peer's tests, which are lighter than our marking."""
_TEST = """\
test = list(name = "{name}", cases = list(ottr::TestCase$new(name = "{name}", hidden = TRUE, points = 1, code = {{
  CARS <- readRDS("car_prices.rds")
  testthat::expect_true({condition})
}})))
"""


def main(folder: Path) -> None:
    if not shutil.which("Rscript"):
        print("  Not measured: R is not installed.")
        return
    build = folder / "build"
    seconds(autograder("build", "car_prices", "--out", build))
    right = _write_class(folder / "class")
    taken, rows = graded(build, folder / "class")
    assert [rows[path.stem]["total"] == FULL_MARKS for path in right] == list(right.values())
    ours = taken / CLASS
    report(f"autograder grade, {CLASS} R scripts, start-up included", ours, remark=f"each, {taken:.1f} s in all")

    if not has_ottr():
        return
    bundle = otter_bundle(folder / "otter", build / "student/car_prices.rds")
    sample = list(right)[:SAMPLE]
    with ThreadPoolExecutor(cores()) as pool:
        start = time.perf_counter()
        totals = list(pool.map(lambda script: _otter_run(bundle, script), sample))
        each = (time.perf_counter() - start) / SAMPLE
    assert totals == [5 if right[script] else 4 for script in sample], totals
    report(f"otter run with ottr, {SAMPLE} R scripts", each, remark=f"each: {each / ours:.1f} times ours")


def has_ottr() -> bool:
    if find_spec("rpy2") and not subprocess.run(["Rscript", "-e", "library(ottr)"], capture_output=True).returncode:
        return True
    print("  Otter was not measured in R: it needs the R package ottr and the Python package rpy2.")
    return False


def _write_class(folder: Path) -> dict[Path, bool]:
    """Each script, and whether it is right. One in four has a wrong residual standard error."""
    folder.mkdir()
    choose, right = random.Random(0), {}
    for number in range(CLASS):
        path = folder / f"student{number:03}.R"
        right[path] = number % 4 != 1
        others = " + ".join(choose.sample(REGRESSORS, choose.randint(2, 5)))
        path.write_text(SCRIPT.format(others=others, rse=RSE[right[path]], number=number), encoding="utf-8")
    return right


def otter_bundle(folder: Path, data: Path) -> Path:
    (folder / "tests").mkdir(parents=True)
    shutil.copy(data, folder)
    for name, condition in CONDITIONS.items():
        (folder / f"tests/{name}.R").write_text(_TEST.format(name=name, condition=condition), encoding="utf-8")
    seconds([sys.executable, "-m", "otter", "generate", "--lang", "r", data.name], cwd=folder)
    return folder / "autograder.zip"


def _otter_run(bundle: Path, script: Path) -> float:
    out = bundle.parent / script.stem
    out.mkdir()
    seconds([sys.executable, "-m", "otter", "run", "-a", bundle, "-o", out, script])
    results = json.loads((out / "results.json").read_text(encoding="utf-8"))
    return sum(test.get("score", 0) for test in results["tests"])
