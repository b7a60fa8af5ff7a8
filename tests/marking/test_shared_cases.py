"""The submissions of ../shared/cases, each with the result that a fair marker would give."""

import re
import sys

import pytest

from autograder.bundle.format import read_bundle
from support.helpers import Results, autograder

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

NOT_FULL = {
    "drop_duplicates": ({"beta": "0"}, "180 of the 181 rows"),
    "health_two_decimals": ({"intervals_90": "1.8"}, "rounded too far"),
    "zero_for_f": ({"f_statistic": "0"}, "f_statistic is not right"),
    "p_value_from_stars": ({"regressor_p_value": "0"}, "regressor_p_value is not right"),
}


def graded_cases(shared, build, folder, pattern):
    files = [
        path for path in (shared / "cases").glob("*/*") if re.fullmatch(pattern, f"{path.parent.name}/{path.name}")
    ]
    autograder("grade", build / "autograder.zip", *files, "--out", folder / "results")
    return files, Results(folder / "results")


@pytest.mark.parametrize("assignment", ["car_prices", "health_insurance", "insurance_costs", "flats"])
def test_each_case_has_its_right_result(shared, request, tmp_path, assignment):
    build, source = tmp_path / "build", assignment
    if assignment == "flats":
        source = tmp_path / "flats"
        autograder("new", source, "--data", shared / "cases/flats/flats.csv", "--formula", "price ~ area + age")
    if assignment == "car_prices":
        build = request.getfixturevalue("course_build")
    else:
        autograder("build", source, "--out", build)
    patterns = {"car_prices": "python/(?!health_|insurance_).*", "flats": r"flats/.*\.py"}
    files, results = graded_cases(
        shared, build, tmp_path, patterns.get(assignment, f"python/{assignment.split('_')[0]}_.*")
    )
    scheme = read_bundle(build / "autograder.zip").scheme()
    assert files
    for path in files:
        row, code = results[path.stem], path.read_text().replace("\\n", "\n")
        given = [name for name in scheme.names if re.search(rf"(?m)(^|\"|, ){name}(, \w+)? = ", code)]
        losses, words = NOT_FULL.get(path.stem, ({}, ""))
        assert given and {name: row[name] for name in given if float(row[name]) != scheme.points(name)} == losses, (
            path.name
        )
        assert words in results.feedback(path.stem)
        assert row["status"].startswith("review" if path.stem == "formula_misspelled" else "ok"), path.name
    assert assignment != "car_prices" or "`Formula`" in results["formula_misspelled"]["status"]
