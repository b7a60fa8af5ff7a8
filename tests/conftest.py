import os

import pyreadr
import pytest
import statsmodels.formula.api as smf
from hypothesis import HealthCheck, settings

from autograder.bundle.format import read_bundle
from support.helpers import ROOT, autograder, grade, scheme_of, stored_runs
from support.small_keys import EVERYTHING, FORMULA, SKETCH

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every program that the tests need, so there a skip for want of one is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI") == "true" and "on the PATH" in str(report.longrepr):
        report.outcome, report.longrepr = "failed", report.longrepr[2]
    return report


@pytest.fixture(scope="session")
def cars():
    return pyreadr.read_r(ROOT / "datasets/car_prices.rds")[None]


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "oracles/lm.json").exists():
        pytest.skip("needs ../shared, which holds course files that may not be redistributed")
    return folder


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    out = tmp_path_factory.mktemp("build")
    autograder("build", "car_prices", "--out", out)
    return out


@pytest.fixture(scope="session")
def scheme(build):
    return read_bundle(build / "autograder.zip").scheme()


@pytest.fixture(scope="session")
def course_build(shared, tmp_path_factory):
    out = tmp_path_factory.mktemp("course")
    autograder("build", "car_prices", "--out", out, "--data", shared / "data/car_prices.rds")
    return out


@pytest.fixture(scope="module")
def sketch(cars):
    return scheme_of(SKETCH, cars)


@pytest.fixture(scope="module")
def everything(cars):
    return scheme_of(EVERYTHING, cars)


@pytest.fixture(scope="module")
def fit(cars):
    return smf.ols(FORMULA, cars).fit()


@pytest.fixture(scope="session")
def solved(build, tmp_path_factory):
    results = grade(build, build / "solution.ipynb", tmp_path_factory.mktemp("solved"))
    return results, stored_runs(results.folder)[0].final
