"""A generated solution, written by a model from the handout alone."""

import otter

grader = otter.Notebook()

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

people = pd.read_csv("people.csv")
x, y = people["height"].to_numpy(), people["weight"].to_numpy()
n = len(people)

computable = ["b", "d"]
grader.check("q1")

guesses = {"A": (-280, 6.5), "B": (-415, 8.5), "C": (-650, 12)}
candidate_rss = {name: np.sum((y - a - b * x) ** 2) for name, (a, b) in guesses.items()}
best_candidate = min(candidate_rss, key=candidate_rss.get)
grader.check("q2")

dx, dy = x - x.mean(), y - y.mean()
sxx = dx @ dx
slope = dx @ dy / sxx
intercept = y.mean() - slope * x.mean()
fitted = intercept + slope * x
residuals = y - fitted
table = people.assign(fitted=fitted, residual=residuals).sort_values("height")
axes = table.plot.scatter(x="height", y="weight")
table.plot.line(x="height", y="fitted", color="C1", ax=axes)
axes.vlines(x, fitted, y, color="grey")
axes.set(xlabel="height (in)", ylabel="weight (lb)")
fit_plot = axes.figure
grader.check("q3")

rss = residuals @ residuals
rse = np.sqrt(rss / (n - 2))
tss = dy @ dy
r_squared = 1 - rss / tss
axes = table.plot.scatter(x="height", y="residual", xlabel="height (in)", ylabel="residual (lb)")
axes.axhline(0, color="grey")
residual_plot = axes.figure
grader.check("q4")

se_slope = rse / np.sqrt(sxx)
se_intercept = rse * np.sqrt(1 / n + x.mean() ** 2 / sxx)
rough_interval = slope + np.array([-2, 2]) * se_slope
exact_interval = slope + stats.t.ppf([0.025, 0.975], n - 2) * se_slope
interval_meaning = "c"
grader.check("q5")

hypotheses = "b"
t_statistic = slope / se_slope
t_p_value = 2 * stats.t.sf(abs(t_statistic), n - 2)
f_statistic = (tss - rss) / (rss / (n - 2))
f_p_value = stats.f.sf(f_statistic, 1, n - 2)
test_facts = ["b", "c"]
rejects_six = "no" if exact_interval[0] <= 6 <= exact_interval[1] else "yes"
grader.check("q6")

library_beta = smf.ols("weight ~ height", data=people).fit().params
conclusion = f"""
Adults who are an inch taller weigh {slope:.1f} pounds more on average (95% interval {exact_interval[0]:.1f} to
{exact_interval[1]:.1f}). Height accounts for {r_squared:.0%} of the variation in weight, yet a single patient
typically lies {rse:.0f} pounds from the line. Do not use it for a child of 40 inches, far outside these adults' range.
"""
grader.check("q7")

falls_with_n = ["width", "p_value"]
rises_with_noise = ["rse", "width", "p_value"]
rises_with_spread = ["r_squared"]
grader.check("q8")
