"""Imports point one way."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter

from helpers import ROOT


def test_no_part_of_the_package_imports_one_that_imports_it():
    needs = defaultdict(set)
    for path in (ROOT / "autograder").rglob("*.py"):
        parts = path.relative_to(ROOT / "autograder").with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == len(parts):
                needs[parts[0]] |= {node.module.partition(".")[0]} if node.module else {a.name for a in node.names}
    order = list(TopologicalSorter({part: others - {part} for part, others in needs.items()}).static_order())
    assert order.index("reference") < order.index("key") < order.index("marking") < order.index("report")
    assert needs["run"] <= {"answers", "errors", "files"}  # the runner knows no key
