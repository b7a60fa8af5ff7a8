# %% [markdown]
# # What makes a car expensive? A worked solution
#
# This is one good model of many. It is marked like any other submission.

# %%
import matplotlib.pyplot as plt
import numpy as np
import otter
import pyreadr
import statsmodels.formula.api as smf

grader = otter.Notebook()

# %% [markdown]
# ## 1. The data

# %%
cars = pyreadr.read_r("car_prices.rds")[None]
n_rows, n_cols = cars.shape
grader.check("q1")

# %% [markdown]
# ## 2. Numbers and text
#
# `doornumber` and `cylindernumber` sound numeric, but are spelled out as words. A text column enters as dummies,
# one fewer than it has levels, because the intercept stands for the remaining level.

# %%
numeric_columns = list(cars.select_dtypes("number").columns)
text_columns = [name for name in cars.columns if name not in numeric_columns]
text_in_regression = "c"
grader.check("q2")

# %% [markdown]
# ## 3. The model
#
# Buyers pay for the engine, for size and for the kind of car. `carbody` has five levels, so these four
# regressors need eight coefficients: the intercept, three slopes and four dummies.

# %%
formula = "price ~ enginesize + horsepower + wheelbase + carbody"
fit = smf.ols(formula, data=cars).fit()

beta = fit.params
rse = np.sqrt(fit.ssr / fit.df_resid)  # df_resid is n minus all eight coefficients
r_squared = fit.rsquared
conf_int = fit.conf_int(alpha=0.05)
f_statistic = fit.fvalue
print(fit.summary())
grader.check("q3")

# %% [markdown]
# The residuals fan out among the dear cars, so the intervals, which assume a constant variance, deserve some
# caution. `np.log(price)` would be the next thing to try.

# %%
plt.scatter(fit.fittedvalues, fit.resid, alpha=0.6)
plt.axhline(0, color="grey")
plt.xlabel("fitted price ($)")
plt.ylabel("residual ($)")
plt.show()

# %% [markdown]
# ## 4. One regressor
#
# Each dummy compares one body with the baseline, whose own effect is 0. Whether the body matters at all is a
# question about the four dummies together.

# %%
regressor = "carbody"
regressor_type = "categorical"
regressor_values = sorted(cars["carbody"].unique())

effects = [0, *beta.filter(like="carbody")]
regressor_effect = max(effects) - min(effects)

without_body = smf.ols("price ~ enginesize + horsepower + wheelbase", data=cars).fit()
_, regressor_p_value, _ = fit.compare_f_test(without_body)
regressor_significant = "yes" if regressor_p_value < 0.05 else "no"

regressor_reading = f"""
Among cars with the same engine size, horsepower and wheelbase, the dearest kind of body costs about
${regressor_effect:,.0f} more on average than the cheapest. If the body made no difference among such cars,
differences at least this large would turn up with probability {regressor_p_value:.2g}. That does not show that
a new body would cause a higher price: bodies also differ in things that the model leaves out, such as the brand.
"""
grader.check("q4")

# %% [markdown]
# ## 5. Heated seats
#
# statsmodels prints a coefficient. It is half of the old intercept, and the new intercept is the other half.

# %%
heated_fit = smf.ols(formula + " + seat_heating", data=cars.assign(seat_heating=True)).fit()
seat_heating_coef = heated_fit.params["seat_heating[T.True]"]
print(beta["Intercept"], heated_fit.params["Intercept"], seat_heating_coef)

seat_heating_reason = "d"
seat_heating_explanation = """
The column is 1 for every car, exactly like the intercept's column, so X'X is singular. Any two coefficients with
the same sum give the same fitted prices, and the data cannot choose among them: the coefficient is not
identified. statsmodels picks the even split, and R prints NA. Neither says that heated seats have no effect. To
estimate it we would need comparable cars without them.
"""
grader.check("q5")
