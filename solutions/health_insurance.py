# %% [markdown]
# # Which model should the insurer trust? A worked solution

# %%
import matplotlib.pyplot as plt
import otter
import pandas as pd
import pyreadr
import statsmodels.formula.api as smf
from scipy import stats

grader = otter.Notebook()

customers = pyreadr.read_r("health_ins.rds")[None]

# %% [markdown]
# ## 1. Know the data
#
# Three of the categories are stored as 0 and 1, which makes each its own dummy already.

# %%
categorical_columns = ["region", "sex", "smoking", "children"]
cost_summary = customers["expected_cost"].agg(["mean", "median", "std"])
correlations = customers[["age", "income", "bmi", "expected_cost"]].corr()
grader.check("q1")

# %% [markdown]
# ## 2. The full model

# %%
others = ["sex", "smoking", "age", "income", "bmi", "children"]
full = smf.ols("expected_cost ~ region + " + " + ".join(others), data=customers).fit()
beta = full.params
cost_gap = (50 - 30) * beta["age"] + beta["smoking"]
income_reading = "b"
grader.check("q2")

# %% [markdown]
# ## 3. Tests and intervals
#
# statsmodels takes $\alpha$, not the level.

# %%
p_values = full.pvalues
significant_at_10 = [name for name in others if p_values[name] < 0.10]
significant_at_1 = [name for name in others if p_values[name] < 0.01]

intervals_95 = full.conf_int(alpha=0.05)
intervals_90 = full.conf_int(alpha=0.10)
inference_facts = ["a", "b", "d"]
grader.check("q3")

# %% [markdown]
# ## 4. Does the region matter?
#
# Four regions have three dummies. `full.compare_f_test(without)` gives the same numbers.

# %%
without = smf.ols("expected_cost ~ " + " + ".join(others), data=customers).fit()
region_f = ((without.ssr - full.ssr) / 3) / (full.ssr / full.df_resid)
region_p_value = stats.f.sf(region_f, 3, full.df_resid)
region_significant = "yes" if region_p_value < 0.05 else "no"
coding_facts = ["a", "c"]
grader.check("q4")

# %% [markdown]
# ## 5. A curve
#
# The residuals form a U: both thin and heavy customers cost more than a straight line allows.

# %%
bmi_residual_plot, axes = plt.subplots()
axes.scatter(customers["bmi"], full.resid, s=8)
axes.axhline(0, color="grey")
axes.set(xlabel="BMI", ylabel="residual of the full model (€)")
plt.show()

curved = smf.ols("expected_cost ~ age + bmi + I(bmi**2) + smoking", data=customers).fit()
beta_curved = curved.params
cheapest_bmi = -beta_curved["bmi"] / (2 * beta_curved["I(bmi ** 2)"])
grader.check("q5")

# %% [markdown]
# ## 6. Choose a model
#
# One well-chosen term does more than the full model's six further coefficients.

# %%
small = smf.ols("expected_cost ~ age + bmi + smoking", data=customers).fit()
fits = {"full": full, "small": small, "curved": curved}
rows = {name: {"adj_r_squared": fit.rsquared_adj, "aic": fit.aic, "bic": fit.bic} for name, fit in fits.items()}
models = pd.DataFrame(rows).T
best_by_bic = models["bic"].idxmin()
criteria_facts = ["a", "c"]
grader.check("q6")

# %% [markdown]
# ## 7. What is left out

# %%
final = smf.ols("expected_cost ~ age + bmi + I(bmi**2) + smoking + income", data=customers).fit()
beta_final = final.params
age_bias = beta_curved["age"] - beta_final["age"]

bias_explanation = f"""
Older customers earn more, and higher incomes go with lower costs. Without income in the model, age is credited with
that saving too, so its coefficient is too small by about {-age_bias:.1f} euros a year. The error then holds income, and
age predicts it, so E(error | x) = 0 fails. More customers would only give a narrower interval around the wrong value.
"""
grader.check("q7")

# %% [markdown]
# ## 8. Check the assumptions

# %%
residual_plot, axes = plt.subplots()
axes.scatter(final.fittedvalues, final.resid, s=8)
axes.axhline(0, color="grey")
axes.set(xlabel="fitted cost (€)", ylabel="residual (€)")

residual_histogram, axes = plt.subplots()
axes.hist(final.resid, bins=25)
axes.set(xlabel="residual (€)", ylabel="customers")
plt.show()

funnel_violates = "constant variance"
bend_violates = "linearity"
households_violate = "independence"
diagnosis = """
The residuals scatter around 0 with no bend, so linearity looks sound. The band is about equally wide wherever there are
enough points to tell, so constant variance does too. The histogram is a symmetric bell, as normal errors would give.
Neither plot can show independence: for that we would have to know how the customers were sampled.
"""
grader.check("q8")
