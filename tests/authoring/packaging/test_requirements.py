"""What the grader and the students are told to install."""

import zipfile
from importlib.metadata import version

import pytest
import yaml
from packaging.requirements import Requirement

from autograder.authoring.packaging.gradescope_files import otter_files
from autograder.authoring.packaging.requirements import parse
from autograder.errors import AssignmentError

OWN_PACKAGE = "course-tools @ https://example.org/course-tools.zip#sha256=00"


def listed(text, **environment):
    requirements = (Requirement(line) for line in text.splitlines() if line[0] not in "#-")
    return {r.name: r for r in requirements if not r.marker or r.marker.evaluate(environment)}


def test_the_grader_gets_urls_as_written_and_the_versions_of_the_build(line):
    with zipfile.ZipFile(line / "autograder.zip") as archive:
        wanted, held = (archive.read(f"requirements.{suffix}").decode() for suffix in ("txt", "lock"))
    assert wanted.startswith("--constraint requirements.lock\n")
    assert listed(wanted)["course-tools"] == Requirement(OWN_PACKAGE)
    assert {"tqdm", "otter-grader", "msgspec"} <= listed(wanted).keys() and not {"pytest", "flask"} & listed(
        wanted
    ).keys()
    for name in ("numpy", "patsy", "tqdm"):
        assert listed(held)[name].specifier == f"=={version(name)}"


def test_students_get_the_graders_versions_where_their_python_allows(line):
    text = (line / "student/requirements.txt").read_text()
    assert listed(text)["course-tools"] == Requirement(OWN_PACKAGE)
    for name in ("numpy", "pandas", "statsmodels", "scikit-learn", "msgspec", "otter-grader", "tqdm"):
        assert listed(text)[name].specifier == f"=={version(name)}"
        assert "==" not in str(listed(text, python_version="3.99")[name])


def test_colab_keeps_its_own_libraries_and_widgets(line):
    wanted = listed((line / "student/tests/colab_requirements.txt").read_text())
    colabs = {"numpy": "2.1.3", "pandas": "2.2.3", "scikit-learn": "1.6.1", "statsmodels": "0.14.6"}
    assert all(installed in wanted[name].specifier for name, installed in colabs.items())
    assert {"ipylab", "pyreadr", "course-tools"} <= wanted.keys() and not {"ipywidgets", "otter-grader"} & wanted.keys()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("git+https://example.org/tools.git", "Write `name`, `name>=1.2` or `name @ https"),
        ("--index-url https://example.org/simple", "is not a package"),
        ("tools @ file:///home/tools", "is on this computer"),
        ("tools @ git+file:///home/tools", "is on this computer"),
        ("tools @ ../tools", "is on this computer"),
    ],
)
def test_a_line_that_others_could_not_install_is_refused(line, cause):
    with pytest.raises(AssignmentError, match=cause):
        parse([line])


def test_r_is_installed_only_where_it_is_built_for():
    without, with_r = otter_files([]), otter_files([], ["lme4"])
    assert yaml.safe_load(without["environment.yml"])["dependencies"][1:] == ["pip"]
    assert {"r-base", "r-tidyverse", "r-lme4"} < set(yaml.safe_load(with_r["environment.yml"])["dependencies"])
    assert any(name.endswith(".R") for name in with_r)
