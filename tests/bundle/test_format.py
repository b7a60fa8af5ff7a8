"""Frozen bundles, which every later release must read as they are."""

from autograder.bundle.format import read_bundle
from support.helpers import ROOT, mark


def test_a_bundle_of_format_1_still_opens():
    scheme = read_bundle(ROOT / "tests/formats/bundle-1").scheme()
    marks = mark(
        scheme,
        formula="y ~ x",
        beta={"Intercept": -0.5, "x": 2.2},
        rse=0.67082039325,
        count=4,
        reading="Generated text.",
    )
    assert {name: (one.points, one.mistake) for name, one in marks.items()} == {
        "formula": (1, None),
        "beta": (2, None),
        "rse": (0, "divided_by_n"),
        "count": (1, None),
        "reading": (None, None),
    }
    assert scheme.digits == {"rse": 4}
