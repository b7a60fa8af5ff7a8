# %% [markdown]
# # What explains `rent`? A worked solution

# %%
import matplotlib.pyplot as plt
import numpy as np
import otter
import pandas as pd
import statsmodels.formula.api as smf

grader = otter.Notebook()

# %% [markdown]
# ## 1. The data

# %%
data = pd.read_csv("flats.csv")
n_rows = len(data)
grader.check("q1")

# %% [markdown]
# ## 2. The fit

# %%
formula = "np.log(rent) ~ area * district + age"
fit = smf.ols(formula, data).fit()

beta = fit.params
rse = np.sqrt(fit.ssr / fit.df_resid)  # df_resid is n - k
r_squared = fit.rsquared
conf_int = fit.conf_int(alpha=0.05)
f_statistic = fit.fvalue
print(fit.summary())
grader.check("q2")

# %% [markdown]
# ## 3. Groups and their baseline
#
# The baseline has no row in the table of coefficients. Each other level's row is its distance from the baseline.

# %%
baseline = "north"
grader.check("q3")

# %% [markdown]
# ## 4. An interaction
#
# The interaction's coefficient is not a slope itself. It says how the slope changes with `district`.

# %%
slope_north = beta["area"]
slope_west = slope_north + beta["area:district[T.west]"]
grader.check("q4")

# %% [markdown]
# ## 5. Significance
#
# A p-value supposes that the coefficient is zero, and asks how often data would then look at least this
# extreme. The F test asks that of all coefficients together. It can be significant when no single t test is.

# %%
coefficient_p = fit.pvalues["age"]
significant = "yes" if coefficient_p < 0.05 else "no"
p_meaning = "a"
f_conclusion = "d" if fit.f_pvalue < 0.05 else "c"
grader.check("q5")

# %% [markdown]
# ## 6. What a coefficient says

# %%
effect = 100 * (np.exp(10 * beta["age"]) - 1)

term = "age"
low, high = conf_int.loc[term]
interpretation = f"""
Where `age` is one unit higher, and the other regressors are the same, `log(rent)` differs on average by
{beta[term]:+.3g}, which for small values is about the relative change. True values from {low:.3g} to {high:.3g}
fit these data: intervals made in this way cover the true coefficient in 95% of samples. The comparison alone
does not show that one thing causes the other.
"""
grader.check("q6")

# %% [markdown]
# ## 7. The residuals

# %%
residual_plot, axes = plt.subplots()
axes.scatter(fit.fittedvalues, fit.resid, alpha=0.5)
axes.axhline(0, color="grey")
axes.set(xlabel="fitted value", ylabel="residual")

residual_reading = """
The residuals show no clear curve, so nothing here speaks against the model's form. Their spread shows no clear
trend, as the intervals assume. The plot cannot show whether the errors are independent.
"""
grader.check("q7")
