"""The ready-made plots, as each library draws them."""

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from support.helpers import mark, scheme_of

matplotlib.use("Agg")

KEY = """
fit = regression("price ~ horsepower + I(horsepower^2)")
qq, spread, influence = fit.qq_plot(), fit.scale_location_plot(), fit.influence_plot()
curve, against, bell = fit.fit_plot("horsepower"), fit.residual_plot("log(stroke)"), fit.residual_histogram()
cook, matrix = fit.cooks_distance("plot"), scatter_matrix(["price", "stroke", "horsepower"])
bins, dots, boxes = histogram("log(price)"), scatter_plot("stroke", "price"), box_plot("price", by="carbody")
"""
GRID = "x = np.linspace(40, 290, 60); ax.plot(x, fit.predict(pd.DataFrame({'horsepower': x})))"
DRAWINGS = [  # the answer, its code, and the mistake if it has one
    ("qq", "sm.qqplot(fit.resid, line='s', ax=ax)", None),
    ("qq", "sm.qqplot(fit.resid, fit=True, line='45', ax=ax)", None),
    ("qq", "sm.ProbPlot(inner).qqplot(ax=ax)", None),
    ("qq", "stats.probplot(fit.resid, plot=ax)", None),
    ("qq", "ax.scatter(np.sort(outer), stats.norm.ppf((np.arange(174) + 0.5) / 174))", None),
    ("qq", "sm.qqplot(d.price, ax=ax)", "of_the_response"),
    ("spread", "ax.scatter(fit.fittedvalues, abs(inner) ** 0.5)", None),
    ("spread", "ax.scatter(fit.fittedvalues, abs(stats.zscore(fit.resid)) ** 0.5)", None),
    ("spread", "ax.scatter(fit.fittedvalues, abs(inner))", "root_not_taken"),
    ("influence", "sm.graphics.influence_plot(fit, ax=ax)", None),
    ("influence", "sm.graphics.plot_leverage_resid2(fit, ax=ax)", None),
    ("influence", "ax.scatter(h, inner)", None),
    ("influence", "ax.scatter(h, fit.resid)", "plain_residuals"),
    ("curve", "ax.scatter(d.horsepower, d.price); " + GRID, None),
    ("curve", "sns.regplot(d, x='horsepower', y='price', order=2, ci=None)", None),
    ("against", "ax.scatter(np.log(d.stroke), fit.resid)", None),
    ("against", "ax.scatter(np.log(d.stroke), d.price)", "observed_for_residuals"),
    ("bell", "ax.hist(fit.resid)", None),
    ("bell", "ax.hist(d.price)", "histogram_of_the_response"),
    ("cook", "ax.stem(fit.get_influence().cooks_distance[0])", None),
    ("cook", "ax.vlines(d.index + 1, 0, fit.get_influence().cooks_distance[0])", None),
    ("matrix", "answer = pd.plotting.scatter_matrix(d[['stroke', 'price', 'horsepower']])", None),
    ("matrix", "answer = sns.pairplot(d[['horsepower', 'price', 'stroke']], corner=True)", None),
    ("bins", "ax.hist(np.log(d.price))", None),
    ("dots", "ax.scatter(d.price, d.stroke)", "axes_swapped"),
    ("boxes", "sns.boxplot(d, x='carbody', y='price')", None),
]


@pytest.fixture(scope="module")
def marked(cars):
    scheme, fit = scheme_of(KEY, cars), smf.ols("price ~ horsepower + I(horsepower**2)", cars).fit()
    influence = fit.get_influence()
    known = {"d": cars, "fit": fit, "h": influence.hat_matrix_diag, "inner": influence.resid_studentized_internal}
    known |= {"outer": influence.resid_studentized_external, "np": np, "pd": pd, "sm": sm, "sns": sns, "stats": stats}

    def marked(name, code):
        figure, ax = plt.subplots()
        scope = known | {"ax": ax, "answer": figure}
        exec(code, scope)
        ax.set(xlabel="across", ylabel="up")
        plt.close("all")
        return mark(scheme, **{name: scope["answer"]})[name]

    return marked


@pytest.mark.parametrize(("name", "code", "mistake"), DRAWINGS)
def test_a_plot_counts_in_each_convention_and_its_mistakes_are_named(marked, name, code, mistake):
    found = marked(name, code)
    assert (found.outcome == "correct", found.mistake) == (not mistake, mistake), found.message


def test_a_scatter_matrix_needs_every_pair(marked):
    assert marked("matrix", "answer = pd.plotting.scatter_matrix(d[['stroke', 'price', 'boreratio']])").points != 1
