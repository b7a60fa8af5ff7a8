"""The wages assignment in another style: stored columns, matrices, the libraries' own plots, and rounded numbers."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from statsmodels.sandbox.regression.gmm import IV2SLS

df = pd.read_csv("wages.csv")
df["lwage"], df["expersq"] = np.log(df.wage), df.exper**2
X = sm.add_constant(df[["female", "training", "educ", "exper", "expersq"]])
res = sm.OLS(df.lwage, X).fit()

beta = res.params.to_dict()
degree_premium = round(100 * np.expm1(4 * beta["educ"]), 1)
peak = round(abs(beta["exper"] / (2 * beta["expersq"])), 2)

her = res.get_prediction([1, 1, 0, 16, 10, 100])
log_prediction = her.predicted_mean
mean_interval = her.conf_int()
wage_interval = tuple(np.exp(her.conf_int(obs=True)[0]))
prediction_facts = "b and c"

qq_plot = plt.figure()
stats.probplot(res.resid, plot=plt)
frame = res.get_influence().summary_frame()
plt.figure()
influence_plot = sns.scatterplot(frame, x="hat_diag", y="student_resid")
largest_cook = frame.cooks_d.max()
outliers = len(frame[frame.student_resid.abs() > 3])
influence_facts = ["D", "A"]

plt.figure()
scale_location_plot = sns.regplot(x=res.fittedvalues, y=frame.standard_resid.abs() ** 0.5, ci=None)
scale_location_plot.set(xlabel="Fitted", ylabel="Scale")
bp_p_value = sm.OLS(res.resid**2, X).fit().f_pvalue
robust_se = res.HC3_se["training"]
by_firm = sm.OLS(df.lwage, X).fit(cov_type="cluster", cov_kwds={"groups": df.firm}, use_t=True)
clustered_se = round(by_firm.bse["training"], 4)
error_facts = {"b", "d"}

experience_f = by_firm.wald_test(["exper", "expersq"], use_f=True, scalar=True).statistic
test = by_firm.t_test("educ = 0.1")
schooling_t = test.tvalue
schooling_p = stats.t.sf(test.tvalue, 59)
schooling_rejected = bool(schooling_p < 0.05)

train = df.firm < 46
line = LinearRegression().fit(X[train], df.lwage[train])
held_out_rmse = mean_squared_error(df.lwage[~train], line.predict(X[~train])) ** 0.5
loo_rmse = np.sqrt(res.get_influence().ess_press / len(df))
split_reason = "(c)"

Z = X.drop(columns="educ").assign(distance=df.distance)
first_stage_f = sm.OLS(df.educ, Z).fit().compare_f_test(sm.OLS(df.educ, Z.drop(columns="distance")).fit())[0]
iv_return = IV2SLS(df.lwage, X, Z).fit().params["educ"]
iv_reading = "The instrument is strong, and gives a lower return. I cannot test that distance is exogenous."

W = sm.add_constant(df[["educ", "exper", "female"]])
union_beta = sm.GLM(df.union, W, family=sm.families.Binomial()).fit().params.round(4)
female_odds_ratio = np.exp(union_beta["female"])
exper_effect = sm.Logit(df.union, W).fit(disp=0).get_margeff().margeff[1]
logit_facts = "bc"
