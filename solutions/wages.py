# %% [markdown]
# # What is a year of school worth? A worked solution

# %%
import matplotlib.pyplot as plt
import numpy as np
import otter
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.diagnostic import het_breuschpagan

grader = otter.Notebook()

workers = pd.read_csv("wages.csv")

# %% [markdown]
# ## 1. The wage equation
#
# Four years make a large difference in the logarithm, so the shortcut would be far too low.

# %%
controls = "exper + I(exper**2) + female + training"
model = smf.ols(f"np.log(wage) ~ educ + {controls}", data=workers)
fit = model.fit()
beta = fit.params
degree_premium = 100 * (np.exp(4 * beta["educ"]) - 1)
peak = -beta["exper"] / (2 * beta["I(exper ** 2)"])
grader.check("q1")

# %% [markdown]
# ## 2. One worker
#
# We know the mean of such workers well, and one worker's wage hardly at all.

# %%
worker = pd.DataFrame({"educ": [16], "exper": [10], "female": [1], "training": [0]})
predicted = fit.get_prediction(worker).summary_frame().iloc[0]
log_prediction = predicted["mean"]
mean_interval = predicted[["mean_ci_lower", "mean_ci_upper"]]
wage_interval = np.exp(predicted[["obs_ci_lower", "obs_ci_upper"]])
prediction_facts = ["b", "c"]
grader.check("q2")

# %% [markdown]
# ## 3. Unusual rows
#
# Mixing small and large variances makes the tails a little heavier than normal ones. No single row moves the fit much.

# %%
influence = fit.get_influence()
leverage, studentised = influence.hat_matrix_diag, influence.resid_studentized_internal

qq_plot = sm.qqplot(fit.resid, line="s")

influence_plot, axes = plt.subplots()
axes.scatter(leverage, studentised, s=8)
axes.set(xlabel="leverage", ylabel="studentised residual")
plt.show()

largest_cook = influence.cooks_distance[0].max()
outliers = (abs(studentised) > 3).sum()
influence_facts = ["a", "d"]
grader.check("q3")

# %% [markdown]
# ## 4. Unequal variances, and shared errors
#
# The spread grows with the fitted value. Yet it is the clustering that matters for `training`: there are 1,200 rows,
# but only 60 firms to compare.

# %%
scale_location_plot, axes = plt.subplots()
axes.scatter(fit.fittedvalues, np.sqrt(abs(studentised)), s=8)
axes.set(xlabel="fitted log wage", ylabel="root of |standardised residual|")
plt.show()

bp_p_value = het_breuschpagan(fit.resid, model.exog)[1]
robust_se = model.fit(cov_type="HC1").bse["training"]
clustered = model.fit(cov_type="cluster", cov_kwds={"groups": workers["firm"]})
clustered_se = clustered.bse["training"]
error_facts = ["b", "d"]
grader.check("q4")

# %% [markdown]
# ## 5. Tests
#
# Only an estimate above 0.1 speaks for the alternative, so the p-value is the upper tail.

# %%
experience_f = clustered.f_test("exper = 0, I(exper ** 2) = 0").fvalue
schooling_t = (beta["educ"] - 0.1) / clustered.bse["educ"]
schooling_p = stats.norm.sf(schooling_t)
schooling_rejected = "yes" if schooling_p < 0.05 else "no"
grader.check("q5")

# %% [markdown]
# ## 6. Predicting new firms

# %%
seen, unseen = workers[workers["firm"] <= 45], workers[workers["firm"] > 45]
trained = smf.ols(model.formula, data=seen).fit()
held_out_rmse = np.sqrt(np.mean((np.log(unseen["wage"]) - trained.predict(unseen)) ** 2))
loo_rmse = np.sqrt(np.mean((fit.resid / (1 - leverage)) ** 2))
split_reason = "c"
grader.check("q6")

# %% [markdown]
# ## 7. An instrument
#
# With one instrument, the first stage's F is the square of its t.

# %%
first = smf.ols(f"educ ~ distance + {controls}", data=workers).fit()
first_stage_f = first.tvalues["distance"] ** 2
second = smf.ols(model.formula, data=workers.assign(educ=first.fittedvalues)).fit()
iv_return = second.params["educ"]

iv_reading = f"""
Least squares gives {beta["educ"]:.3f} for a year of school, and the instrument {iv_return:.3f}. If ability raises both
schooling and wages, least squares is biased upwards, which would explain a lower estimate here. I have checked that
distance moves schooling: its F is {first_stage_f:.0f}, far above 10. With one instrument I cannot check that it is
unrelated to the wage's error. That would fail if places near a college pay more anyway, as cities do.
"""
grader.check("q7")

# %% [markdown]
# ## 8. Who joins a union?

# %%
membership = smf.logit("union ~ educ + exper + female", data=workers).fit(disp=False)
union_beta = membership.params
female_odds_ratio = np.exp(union_beta["female"])
chance = membership.predict()
exper_effect = np.mean(chance * (1 - chance)) * union_beta["exper"]
logit_facts = ["b", "c"]
grader.check("q8")
