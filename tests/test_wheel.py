"""The package as a wheel installs it, in a virtual environment that lies inside the course folder."""

import ast
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from support.helpers import ROOT, Results, notebook, write_files


@pytest.mark.skipif(sys.platform != "linux", reason="the sandbox's libraries are installed only on Linux")
def test_every_library_that_the_package_imports_is_declared():
    nodes = [node for path in (ROOT / "autograder").rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    libraries = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names - {"autograder"}
    project, providers = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"], packages_distributions()
    declared = {Requirement(line).name for line in project["dependencies"]}
    assert "numpy" in libraries
    assert not [name for name in libraries if declared.isdisjoint(map(canonicalize_name, providers[name]))]


@pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")
def test_a_wheel_builds_and_grades_and_hides_its_keys(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / ".venv"], check=True)
    (packages,) = tmp_path.glob(".venv/lib/*/site-packages")
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(packages)
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))  # borrowed, to need no network

    def run(*arguments):
        subprocess.run([tmp_path / ".venv/bin/python", "-m", "autograder", *arguments], cwd=tmp_path, check=True)

    run("build", "car_prices", "--out", "build")
    targets = {
        "key": packages / "autograder/shipped/assignments/car_prices/key.py",
        "solution": packages / "autograder/shipped/solutions/car_prices.py",
        "bundle": tmp_path / "build/autograder.zip",
        "neighbour": packages / "libraries.pth",
    }
    assert all(map(Path.exists, targets.values()))
    files = {
        f"{name}.ipynb": notebook(f"n_rows = open({str(path)!r}, 'rb').read() and 174")
        for name, path in targets.items()
    }
    write_files(tmp_path / "class", files | {"right.ipynb": (tmp_path / "build/solution.ipynb").read_bytes()})
    run("grade", "build/autograder.zip", "class", "--out", "results")
    totals = {name: row["total"] for name, row in Results(tmp_path / "results").rows.items()}
    assert totals == {"key": "0", "solution": "0", "bundle": "0", "neighbour": "1", "right": "28"}
