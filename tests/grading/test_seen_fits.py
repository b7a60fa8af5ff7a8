"""A run reports the regressions that the student fitted, whichever way."""

from dataclasses import replace

import numpy as np
import pytest

from autograder.sandbox.jobs import Cell

READ = """import numpy as np, pandas as pd, pyreadr, scipy.linalg, scipy.stats, statsmodels.api as sm
from sklearn.linear_model import LinearRegression
cars = pyreadr.read_r('car_prices.rds')[None].iloc[3:]
x, y, decoy = cars.horsepower, cars.price, cars.stroke
X = np.column_stack([np.ones(len(x)), x])"""

WAYS = {
    "sm.formula.ols('price ~ horsepower', cars).fit()": ("statsmodels", "price", ["Intercept", "horsepower"]),
    "sm.OLS(y, sm.add_constant(x)).fit(cov_type='HC1')": ("statsmodels", "price", ["const", "horsepower"]),
    "sm.OLS(y.values, X).fit()": ("statsmodels", "", ["", ""]),
    "LinearRegression().fit(cars[['horsepower']], y=y)": ("scikit-learn", "price", ["Intercept", "horsepower"]),
    "LinearRegression(fit_intercept=False).fit(X, cars[['price']])": ("scikit-learn", "price", ["", ""]),
    "scipy.stats.linregress(x, y)": ("SciPy", "price", ["Intercept", "horsepower"]),
    "scipy.linalg.lstsq(X, y)": ("SciPy", "price", ["", ""]),
    "from numpy.linalg import lstsq\nlstsq(X, y, rcond=None)": ("NumPy", "price", ["", ""]),
    "np.polyfit(x, y, 1)": ("NumPy", "price", ["", ""]),
    "np.polynomial.polynomial.polyfit(x, y, 1)": ("NumPy", "price", ["", ""]),
    "b = np.linalg.inv(X.T @ X) @ X.T @ y\nfitted = X @ b": ("NumPy", "price", ["", ""]),
    "XtX = X.T @ X\nV = np.linalg.inv(XtX)\nb = V @ X.T @ y": ("NumPy", "price", ["", ""]),
    "b = np.linalg.pinv(X) @ y": ("NumPy", "price", ["", ""]),
    "def ols(u, v):\n  D = np.c_[u**0, u]\n  return np.linalg.solve(D.T @ D, D.T @ v)\nb = ols(x, cars.price)": (
        "NumPy",
        "price",
        ["", ""],
    ),
}


@pytest.fixture
def fits(runner, bundle):
    def fits(*sources, wanted=True):
        cells = tuple(Cell(f"code cell {number}", source) for number, source in enumerate([READ, *sources], 1))
        run = runner.run(replace(bundle.job(cells), fits=wanted))
        assert not run.accidents
        return run.fits

    return fits


@pytest.mark.parametrize("way", WAYS)
def test_a_fit_is_seen_with_its_rows_and_columns(fits, cars, way):
    (fit,) = fits(way)
    assert (fit.library, fit.response_name, fit.columns, fit.place) == (*WAYS[way], "code cell 2")
    assert np.frombuffer(fit.response).tolist() == cars.price[3:].tolist()
    assert np.sort(np.frombuffer(fit.matrix).reshape(-1, 2)).tolist() == [[1, power] for power in cars.horsepower[3:]]
    assert fit.formula == "price ~ horsepower" * ("formula" in way)


@pytest.mark.parametrize("model", ["Logit", "Probit"])
def test_a_fit_of_a_binary_response_is_seen(fits, cars, model):
    (fit,) = fits(f"sm.{model}(1.0 * (y > 12_000), X).fit()")
    assert np.frombuffer(fit.response).tolist() == (cars.price[3:] > 12_000).tolist()


def test_what_is_not_the_students_fit_is_not_seen(fits):
    assert not fits(
        "from statsmodels.stats.outliers_influence import variance_inflation_factor as vif\nvif(np.c_[X, decoy], 1)",
        "import seaborn as sns\nsns.regplot(x=x, y=y, ci=None)",
        "b = np.linalg.inv(X.T @ X) @ X.T @ y / 2",
    )
    assert not fits("sm.OLS(y, X).fit()", wanted=False)


def test_a_loop_of_fits_crowds_out_no_other(fits):
    seen = fits("sm.OLS(y, X).fit()", "for shift in range(1, 100): np.polyfit(x, y + shift, 1)")
    assert len(seen) == 40 and seen[0].library == "statsmodels"
