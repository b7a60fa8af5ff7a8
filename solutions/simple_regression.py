# %% [markdown]
# # A line by hand: a worked solution

# %%
import matplotlib.pyplot as plt
import numpy as np
import otter
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

grader = otter.Notebook()

people = pd.read_csv("people.csv")
x, y, n = people["height"], people["weight"], len(people)

# %% [markdown]
# ## 1. The population and the sample
#
# The parameters and the errors belong to the population's line, which we never see.

# %%
computable = ["b", "d"]
grader.check("q1")

# %% [markdown]
# ## 2. Which line is better?

# %%
candidates = {"A": (-280, 6.5), "B": (-415, 8.5), "C": (-650, 12)}
candidate_rss = {name: ((y - (a + b * x)) ** 2).sum() for name, (a, b) in candidates.items()}
best_candidate = min(candidate_rss, key=candidate_rss.get)
grader.check("q2")

# %% [markdown]
# ## 3. The best line of all

# %%
sxx = ((x - x.mean()) ** 2).sum()
slope = ((x - x.mean()) * (y - y.mean())).sum() / sxx
intercept = y.mean() - slope * x.mean()
fitted = intercept + slope * x
residuals = y - fitted

fit_plot, axes = plt.subplots()
axes.vlines(x, fitted, y, color="lightgrey")
axes.scatter(x, y)
axes.plot(x, fitted, color="C1")
axes.set(xlabel="height (in)", ylabel="weight (lb)")
plt.show()
grader.check("q3")

# %% [markdown]
# ## 4. How well does it fit?

# %%
rss = (residuals**2).sum()
rse = np.sqrt(rss / (n - 2))
tss = ((y - y.mean()) ** 2).sum()
r_squared = 1 - rss / tss

residual_plot, axes = plt.subplots()
axes.scatter(x, residuals)
axes.axhline(0, color="grey")
axes.set(xlabel="height (in)", ylabel="residual (lb)")
plt.show()
grader.check("q4")

# %% [markdown]
# ## 5. How precise is the slope?
#
# The quantile is a little above 2, so the exact interval is a little wider. The 95% is the success rate of the
# method. Any one interval holds the true slope or does not.

# %%
se_slope = rse / np.sqrt(sxx)
se_intercept = rse * np.sqrt(1 / n + x.mean() ** 2 / sxx)

rough_interval = [slope - 2 * se_slope, slope + 2 * se_slope]
quantile = stats.t.ppf(0.975, n - 2)  # 2.5% lies above it
exact_interval = [slope - quantile * se_slope, slope + quantile * se_slope]
interval_meaning = "c"
grader.check("q5")

# %% [markdown]
# ## 6. Could it be chance?

# %%
hypotheses = "b"
t_statistic = slope / se_slope
t_p_value = 2 * stats.t.sf(abs(t_statistic), n - 2)
f_statistic = (tss - rss) / (rss / (n - 2))
f_p_value = stats.f.sf(f_statistic, 1, n - 2)

test_facts = ["b", "c"]
rejects_six = "no" if exact_interval[0] <= 6 <= exact_interval[1] else "yes"
grader.check("q6")

# %% [markdown]
# ## 7. Now in one line

# %%
fit = smf.ols("weight ~ height", data=people).fit()
print(fit.summary())
library_beta = fit.params

conclusion = f"""
Adults who are an inch taller weigh about {slope:.1f} pounds more on average. With only {n} people that figure is
uncertain: anything from {exact_interval[0]:.1f} to {exact_interval[1]:.1f} pounds fits the data. A single patient
typically lies about {rse:.0f} pounds from the line, so height alone is a rough guide. Do not use it for a child:
nobody in the sample is under {x.min()} inches, and at 40 inches the line gives {intercept + 40 * slope:.0f} pounds.
"""
grader.check("q7")

# %% [markdown]
# ## 8. What makes an estimate precise?
#
# The slope's standard error is RSE over the root of $S_{xx}$. Noise raises the first, and more people or a wider spread
# raise the second. RSE follows only the noise. $R^2$ compares the noise with how much the line rises over the sample.

# %%
falls_with_n = ["width", "p_value"]
rises_with_noise = ["rse", "width", "p_value"]
rises_with_spread = ["r_squared"]
grader.check("q8")
