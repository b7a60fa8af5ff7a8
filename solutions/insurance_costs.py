# %% [markdown]
# # What drives medical costs? A worked solution

# %%
import matplotlib.pyplot as plt
import numpy as np
import otter
import pandas as pd
import statsmodels.formula.api as smf

grader = otter.Notebook()

customers = pd.read_csv("insurance.csv")

# %% [markdown]
# ## 1. Look first
#
# Most bills are small and a few are huge. The logarithm makes the histogram far more even.

# %%
charges_histogram, axes = plt.subplots()
axes.hist(customers["charges"], bins=25)
axes.set(xlabel="charges ($)", ylabel="customers")

log_histogram, axes = plt.subplots()
axes.hist(np.log(customers["charges"]), bins=25)
axes.set(xlabel="log of charges", ylabel="customers")
plt.show()

why_log = ["a", "c"]
grader.check("q1")

# %% [markdown]
# ## 2. One feature at a time
#
# BMI's slope is clearly not 0, yet it explains only a few percent of the variation.

# %%
fits = {name: smf.ols(f"charges ~ {name}", data=customers).fit() for name in ["bmi", "age", "bodyfat"]}
bmi_slope = fits["bmi"].params["bmi"]
bmi_p_value = fits["bmi"].pvalues["bmi"]
bmi_gap = (35 - 25) * bmi_slope

rows = {name: {"rse": np.sqrt(fit.scale), "r_squared": fit.rsquared} for name, fit in fits.items()}
single_models = pd.DataFrame(rows).T
best_single = single_models["r_squared"].idxmax()
size_and_significance = ["b", "c"]
grader.check("q2")

# %% [markdown]
# ## 3. Two features together
#
# Older customers have slightly higher BMIs, so the slope of question 2 took in a little of age's effect.

# %%
two = smf.ols("charges ~ bmi + age", data=customers).fit()
beta_two = two.params
rse_two = np.sqrt(two.scale)
r_squared_two = two.rsquared
prediction = two.predict({"bmi": 30, "age": 40}).iloc[0]
bmi_reading = "b"
grader.check("q3")

# %% [markdown]
# ## 4. Features that overlap
#
# Body fat says little that BMI has not said, so the fit hardly changes, and BMI's coefficient becomes less certain.

# %%
correlations = customers[["bmi", "age", "bodyfat"]].corr()

three = smf.ols("charges ~ bmi + age + bodyfat", data=customers).fit()
beta_three = three.params
bmi_se_two, bmi_se_three = two.bse["bmi"], three.bse["bmi"]
rse_moved = "up" if three.scale > two.scale else "down"

bmi_vif = 1 / (1 - smf.ols("bmi ~ age + bodyfat", data=customers).fit().rsquared)
collinearity_facts = ["b", "d"]
grader.check("q4")

# %% [markdown]
# ## 5. A feature that is not a number
#
# The baseline is `"no"`, the first level in the alphabet. The two predictions are exactly the groups' means.

# %%
groups = dict(list(customers.groupby("smoker")))
smoker_boxes, axes = plt.subplots()
axes.boxplot([group["charges"] for group in groups.values()], tick_labels=list(groups))
axes.set(xlabel="smoker", ylabel="charges ($)")
plt.show()

beta_smoker = smf.ols("charges ~ smoker", data=customers).fit().params
group_charges = {"no": beta_smoker["Intercept"], "yes": beta_smoker["Intercept"] + beta_smoker["smoker[T.yes]"]}
baseline_changes = ["a", "b"]
grader.check("q5")

# %% [markdown]
# ## 6. An effect that depends on another
#
# The smokers' line is the baseline's line plus the two coefficients that hold the dummy.

# %%
interaction = smf.ols("charges ~ bmi * smoker", data=customers).fit()
beta_interaction = b = interaction.params
r_squared_interaction = interaction.rsquared

group_lines = pd.DataFrame(
    [[b["Intercept"], b["bmi"]], [b["Intercept"] + b["smoker[T.yes]"], b["bmi"] + b["bmi:smoker[T.yes]"]]],
    index=["no", "yes"],
    columns=["intercept", "slope"],
)

lines_plot, axes = plt.subplots()
for name, group in groups.items():
    ends = np.array([group["bmi"].min(), group["bmi"].max()])
    axes.scatter(group["bmi"], group["charges"], s=8, alpha=0.5)
    axes.plot(ends, group_lines.loc[name, "intercept"] + group_lines.loc[name, "slope"] * ends, label=name)
axes.set(xlabel="BMI", ylabel="charges ($)")
axes.legend(title="smoker")
plt.show()

advice = f"""
Among smokers, one more unit of BMI goes with about ${group_lines.loc["yes", "slope"]:,.0f} more a year. Among
non-smokers the figure is only ${group_lines.loc["no", "slope"]:,.0f}. The single slope of ${bmi_slope:,.0f} blends the
two, and is right for neither. The dummy's coefficient is the gap at a BMI of 0, which nobody has: at a BMI of 30,
smokers cost about ${b["smoker[T.yes]"] + 30 * b["bmi:smoker[T.yes]"]:,.0f} more. The plot also shows that smokers'
charges jump near a BMI of 30, which a straight line can only smooth over.
"""
grader.check("q6")
