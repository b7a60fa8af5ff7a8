"""A generated solution, written by a model from the handout alone."""

import otter

grader = otter.Notebook()

import numpy as np
import pandas as pd
import pyreadr
import statsmodels.api as sm

cars = pyreadr.read_r("car_prices.rds")[None]
n_rows, n_cols = cars.shape
grader.check("q1")

numeric_columns = list(cars.select_dtypes("number"))
text_columns = list(cars.select_dtypes(exclude="number"))
text_in_regression = "c"
grader.check("q2")

formula = "price ~ horsepower + curbweight + carbody"
X = sm.add_constant(pd.get_dummies(cars[["horsepower", "curbweight", "carbody"]], drop_first=True, dtype=float))
fit = sm.OLS(cars["price"], X).fit()
beta, conf_int = fit.params, fit.conf_int()
rse, r_squared, f_statistic = np.sqrt(fit.scale), fit.rsquared, fit.fvalue
grader.check("q3")
pd.DataFrame({"fitted": fit.fittedvalues, "residual": fit.resid}).plot.scatter(x="fitted", y="residual")

regressor, regressor_type = "carbody", "categorical"
regressor_values = sorted(cars["carbody"].unique())
dummies = X.filter(like="carbody").columns
regressor_effect = np.ptp([0, *beta[dummies]])
regressor_p_value = fit.compare_f_test(sm.OLS(cars["price"], X.drop(columns=dummies)).fit())[1]
regressor_significant = "yes" if regressor_p_value < 0.05 else "no"
regressor_reading = f"""
Among cars of equal horsepower and weight, the dearest body style costs {regressor_effect:.0f} dollars more on average
than the cheapest. If body style made no difference, an F this large would have probability {regressor_p_value:.2g}.
That does not measure the size of the gap, nor show that changing a car's body would change its price.
"""
grader.check("q4")

heated_X = X.assign(seat_heating=True).astype(float)
full_rank = np.linalg.matrix_rank(heated_X) == heated_X.shape[1]
seat_heating_coef = np.linalg.solve(heated_X.T @ heated_X, heated_X.T @ cars["price"])[-1] if full_rank else np.nan
seat_heating_reason = "d"
seat_heating_explanation = """
The new column equals the intercept's column of ones, so X loses full rank and only the sum of the two coefficients
is determined. We would need otherwise similar cars with and without heated seats.
"""
grader.check("q5")
