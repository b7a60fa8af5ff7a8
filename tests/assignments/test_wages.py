"""The wages assignment, from build to grades. Each slip is one edit of the worked solution."""

import runpy

import numpy as np
import pytest

from autograder import iv, ols
from autograder.bundle.format import read_bundle
from support.helpers import ROOT, autograder, grade, write_files

SLIPS = {  # the solution's code, what replaces it, the answers that pay, and part of the hint
    "shortcut": ('100 * (np.exp(4 * beta["educ"]) - 1)', '400 * beta["educ"]', "degree_premium", "roughly 100 d"),
    "mean_for_one": (
        '[["obs_ci_lower", "obs_ci_upper"]]',
        '[["mean_ci_lower", "mean_ci_upper"]]',
        "wage_interval",
        "other kind",
    ),
    "left_in_logs": ("np.exp(predicted[", "(predicted[", "wage_interval", "limits are logarithms"),
    "raw_residuals": (
        "scatter(leverage, studentised",
        "scatter(leverage, fit.resid",
        "influence_plot",
        "plain residuals",
    ),
    "normal_response": ("qqplot(fit.resid", "qqplot(np.log(workers.wage)", "qq_plot", "the response itself"),
    "not_clustered": ('"cluster", cov_kwds={"groups": workers["firm"]}', '"HC1"', "clustered_se", "Cluster them"),
    "against_zero": ('(beta["educ"] - 0.1)', 'beta["educ"]', "schooling_t", "tests against 0"),
    "two_sided": ("stats.norm.sf(schooling_t)", "2 * stats.norm.sf(abs(schooling_t))", "schooling_p", "two-sided"),
    "leak": ("data=seen", "data=workers", "held_out_rmse", "fit to all rows"),
    "bare_first_stage": ('distance + {controls}"', 'distance"', "first_stage_f", "only the excluded instruments"),
    "probit": ("smf.logit", "smf.probit", "union_beta", "a probit for a logit"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wages")
    autograder("build", "wages", "--out", folder / "build")
    solution = (ROOT / "solutions/wages.py").read_text(encoding="utf-8")
    files = {"second.py": (ROOT / "tests/assignments/second_solutions/wages.py").read_bytes()}
    for slip, (right, wrong, *_) in SLIPS.items():
        assert solution.count(right) == 1, slip
        files[f"{slip}.py"] = solution.replace(right, wrong)
    results = grade(folder / "build", write_files(folder / "class", files), folder / "results")
    return read_bundle(folder / "build/autograder.zip").scheme(), results


def lost(row, scheme):
    return [name for name in scheme.names if not scheme.is_written(name) and row[name] != f"{scheme.points(name):g}"]


def test_a_solution_in_another_style_earns_every_automatic_point(graded):
    scheme, results = graded
    assert not lost(results["second"], scheme), results.feedback("second")


@pytest.mark.parametrize("slip", SLIPS)
def test_a_usual_mistake_gets_its_hint_and_is_charged_once(graded, slip):
    (scheme, results), (*_, paying, hint) = graded, SLIPS[slip]
    assert lost(results[slip], scheme) == paying.split(), results.feedback(slip)
    assert hint in results.feedback(slip)


@pytest.mark.parametrize("seed", range(20))
def test_every_draw_shows_what_the_handout_teaches(seed):
    data = runpy.run_path(ROOT / "datasets/wages.py")["simulate"](np.random.default_rng(seed))
    controls = "exper + I(exper^2) + female + training"
    fit = ols(f"log(wage) ~ educ + {controls}", data)
    assert 20 < -fit.coef["exper"] / (2 * fit.coef["I(exper^2)"]) < 40
    assert fit.robust(cluster="firm").se["training"] > 1.4 * fit.robust().se["training"]
    assert ols(f"educ ~ distance + {controls}", data).test("distance").f > 100
    assert iv(f"log(wage) ~ educ + {controls} | distance + {controls}", data).coef["educ"] < fit.coef["educ"]
