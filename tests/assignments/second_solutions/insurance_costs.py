"""A generated solution, written by a model from the handout alone."""

import otter

grader = otter.Notebook()

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

customers = pd.read_csv("insurance.csv")
data = customers.assign(smokes=(customers["smoker"] == "yes").astype(float))
data["bmi_x_smokes"] = data["bmi"] * data["smokes"]


def ols(*features):
    return sm.OLS(data["charges"], sm.add_constant(data[list(features)])).fit()


charges_histogram, axes = plt.subplots()
data["charges"].plot.hist(bins=40, ax=axes, xlabel="charges ($)", ylabel="customers")
log_histogram, axes = plt.subplots()
np.log(data["charges"]).plot.hist(bins=40, ax=axes, xlabel="log of charges", ylabel="customers")
why_log = ["a", "c"]
grader.check("q1")

singles = {name: ols(name) for name in ["bmi", "age", "bodyfat"]}
bmi_slope = singles["bmi"].params["bmi"]
bmi_p_value = singles["bmi"].pvalues["bmi"]
bmi_gap = (35 - 25) * bmi_slope
single_models = pd.DataFrame(
    [(np.sqrt(fit.scale), fit.rsquared) for fit in singles.values()], index=list(singles), columns=["rse", "r_squared"]
)
best_single = single_models["rse"].idxmin()
size_and_significance = ["b", "c"]
grader.check("q2")

two = ols("bmi", "age")
beta_two, rse_two, r_squared_two = two.params, np.sqrt(two.scale), two.rsquared
prediction = beta_two @ [1, 30, 40]
bmi_reading = "b"
grader.check("q3")

correlations = data[["bmi", "age", "bodyfat"]].corr()
three = ols("bmi", "age", "bodyfat")
beta_three = three.params
bmi_se_two, bmi_se_three = two.bse["bmi"], three.bse["bmi"]
rse_moved = "up" if three.scale > two.scale else "down"
others = data[["age", "bodyfat"]]
bmi_vif = 1 / (1 - LinearRegression().fit(others, data["bmi"]).score(others, data["bmi"]))
collinearity_facts = ["b", "d"]
grader.check("q4")

smoker_boxes, axes = plt.subplots()
sns.boxplot(data, x="smoker", y="charges", ax=axes)
beta_smoker = ols("smokes").params
group_charges = {"no": beta_smoker["const"], "yes": beta_smoker.sum()}
baseline_changes = ["a", "b"]
grader.check("q5")

interaction = ols("bmi", "smokes", "bmi_x_smokes")
beta_interaction, r_squared_interaction = interaction.params, interaction.rsquared
b0, b1, b2, b3 = beta_interaction
group_lines = pd.DataFrame({"intercept": [b0, b0 + b2], "slope": [b1, b1 + b3]}, index=["no", "yes"])
lines_plot, axes = plt.subplots()
sns.scatterplot(data, x="bmi", y="charges", hue="smoker", s=10, ax=axes)
sns.lineplot(data.assign(fitted=interaction.fittedvalues), x="bmi", y="fitted", hue="smoker", legend=False, ax=axes)
advice = f"""
A point of BMI goes with {b1:.0f} dollars more for non-smokers and {b1 + b3:.0f} dollars more for smokers. The single
slope of {bmi_slope:.0f} blends the two and describes neither. The dummy's coefficient is the gap at a BMI of 0, so it
is not what smoking costs: at a BMI of 30 the gap is {b2 + 30 * b3:.0f} dollars. The model misses the skewed scatter
around the lines, with some bills far above them.
"""
grader.check("q6")
