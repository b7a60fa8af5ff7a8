"""Load the scientific stack before a run's limits apply."""

import warnings
from contextlib import suppress
from importlib import import_module

from .shell import Shell

_LIBRARIES = """
    scipy.stats statsmodels.api statsmodels.formula.api seaborn sklearn.linear_model sklearn.metrics
    sklearn.model_selection sklearn.preprocessing
"""

_REHEARSAL = """
import os, matplotlib.pyplot as plt, numpy as np, pandas as pd, pyreadr, seaborn as sns, statsmodels.api as sm
from sklearn.linear_model import LinearRegression
table = pd.DataFrame({"y": np.sqrt(np.arange(30)), "x": np.arange(30), "g": list("abc") * 10})
pyreadr.write_rds("rehearsal.rds", table), pyreadr.read_r("rehearsal.rds"), os.remove("rehearsal.rds")
dummies = pd.get_dummies(table[["x", "g"]], drop_first=True, dtype=float)
str(table.describe()), str(sm.formula.ols("y ~ x + g", table).fit().summary())
sm.OLS(table.y, sm.add_constant(dummies)).fit().conf_int(), LinearRegression().fit(dummies, table.y)
figure, axes = plt.subplots(1, 2)
axes[0].plot(table.x, table.y), axes[1].scatter(table.g, table.y), sns.scatterplot(table, x="x", y="y", ax=axes[0])
plt.close("all")
"""


def preload(code: str) -> None:
    """Those of the usual libraries that the code names."""
    warnings.simplefilter("ignore")
    for name in _LIBRARIES.split():
        if name in code:
            with suppress(ImportError):
                import_module(name)


def rehearse(shell: Shell) -> None:
    """Libraries load much of themselves on first use, so for many runs a made-up notebook is run once beforehand."""
    preload(_LIBRARIES)
    shell.run(_REHEARSAL)
    shell.reset(new_session=False)
