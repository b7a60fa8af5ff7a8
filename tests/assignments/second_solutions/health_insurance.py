"""A generated solution, written by a model from the handout alone."""

import matplotlib.pyplot as plt
import otter
import pandas as pd
import pyreadr
import seaborn as sns
import statsmodels.api as sm

grader = otter.Notebook()
customers = pyreadr.read_r("health_ins.rds")[None]

categorical_columns = ["region", "sex", "smoking", "children"]
cost_summary = customers["expected_cost"].agg(["mean", "median", "std"])
correlations = customers[["age", "income", "bmi", "expected_cost"]].corr()
grader.check("q1")

design = pd.get_dummies(customers, columns=["region"], drop_first=True, dtype=float)
cost = design.pop("expected_cost")


def fit(regressors):
    return sm.OLS(cost, sm.add_constant(regressors)).fit()


full = fit(design)
beta = full.params
cost_gap = (50 - 30) * beta["age"] + beta["smoking"]
income_reading = "b"
grader.check("q2")

others = ["sex", "smoking", "age", "income", "bmi", "children"]
p_values = full.pvalues
significant_at_10 = [name for name in others if p_values[name] < 0.10]
significant_at_1 = [name for name in others if p_values[name] < 0.01]
intervals_95 = full.conf_int(0.05)
intervals_90 = full.conf_int(0.10)
inference_facts = ["a", "b", "d"]
grader.check("q3")

region_f, region_p_value, _ = full.compare_f_test(fit(design[others]))
region_significant = "yes" if region_p_value < 0.05 else "no"
coding_facts = ["a", "c"]
grader.check("q4")

bmi_residual_plot, axes = plt.subplots()
sns.scatterplot(x=customers["bmi"], y=full.resid, ax=axes).set(xlabel="BMI", ylabel="Residual (euros)")
curved_design = design[["age", "bmi", "smoking"]].assign(bmi_squared=design["bmi"] ** 2)
curved = fit(curved_design)
beta_curved = curved.params
cheapest_bmi = -beta_curved["bmi"] / (2 * beta_curved["bmi_squared"])
grader.check("q5")

fits = {"full": full, "small": fit(design[["age", "bmi", "smoking"]]), "curved": curved}
models = pd.DataFrame(
    [(model.rsquared_adj, model.aic, model.bic) for model in fits.values()],
    index=list(fits),
    columns=["adj_r_squared", "aic", "bic"],
)
best_by_bic = models["bic"].idxmin()
criteria_facts = ["a", "c"]
grader.check("q6")

final = fit(curved_design.assign(income=design["income"]))
beta_final = final.params
age_bias = beta_curved["age"] - beta_final["age"]
bias_explanation = """
Income rises with age and goes with lower cost, so age picks up part of its effect and the difference is negative.
The curved model's error holds income, which age predicts, so E(error | x) = 0 fails.
More customers would shrink the standard error but leave the bias.
"""
grader.check("q7")

residual_plot, axes = plt.subplots()
sns.scatterplot(x=final.fittedvalues, y=final.resid, ax=axes).set(xlabel="Fitted cost", ylabel="Residual")
residual_histogram, axes = plt.subplots()
final.resid.plot.hist(bins=30, ax=axes).set(xlabel="Residual", ylabel="Customers")
funnel_violates = "constant variance"
bend_violates = "linearity"
households_violate = "independence"
diagnosis = """
The residuals centre on 0 without a clear bend, which supports linearity.
Their spread is about the same at all fitted values, which supports constant variance.
The histogram is symmetric and bell-shaped, which supports normality.
Neither plot can show independence, which depends on how the customers were sampled.
"""
grader.check("q8")
