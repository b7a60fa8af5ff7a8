"""The simulator of `simple_regression`, at the ends of its sliders."""

import itertools
import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

from support.helpers import ROOT


def test_every_point_is_in_view_and_no_p_value_shows_as_zero(monkeypatch):
    handout = (ROOT / "assignments/simple_regression/handout.md").read_text(encoding="utf-8")
    namespace = {"np": np, "pd": pd, "plt": plt, "smf": smf}
    exec(re.search(r"def simulator.*?plt\.show\(\)", handout, re.DOTALL)[0], namespace)
    monkeypatch.setattr(plt, "show", lambda: None)
    ends = [map(int, ends) for ends in re.findall(r"IntSlider\(\d+, min=(\d+), max=(\d+)", handout)]
    assert len(ends) == 4
    for settings in itertools.product(*ends):
        namespace["simulator"](*settings)
        axes = plt.gca()
        plt.close()
        assert all(axes.viewLim.fully_contains(*point) for point in axes.collections[0].get_offsets())
        assert "p-value 0\n" not in axes.get_title() and "p-value " in axes.get_title()
