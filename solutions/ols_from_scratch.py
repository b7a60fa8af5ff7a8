# %% [markdown]
# # Least squares from scratch: a worked solution

# %%
import numpy as np
import otter
import pandas as pd
from scipy import stats

grader = otter.Notebook()

exams = pd.read_csv("exams.csv")

# %% [markdown]
# ## 1. A line from two conditions
#
# The covariance and the variance both divide by $n - 1$, which cancels. Mixing `np.cov` with `np.var` would not cancel.
# The residuals meet both conditions by construction, so they cannot test them.


# %%
def slope(x, y):
    return np.sum((x - x.mean()) * (y - y.mean())) / np.sum((x - x.mean()) ** 2)


def intercept(x, y):
    return y.mean() - slope(x, y) * x.mean()


residual_check = "c"
grader.check("q1")

# %% [markdown]
# ## 2. Any number of regressors


# %%
def coefficients(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y)


def rss(X, y):
    return np.sum((y - X @ coefficients(X, y)) ** 2)


def rse(X, y):
    n, k = X.shape  # k counts the column of ones too
    return np.sqrt(rss(X, y) / (n - k))


def r_squared(X, y):
    return 1 - rss(X, y) / np.sum((y - y.mean()) ** 2)


grader.check("q2")

# %% [markdown]
# ## 3. Inference


# %%
def standard_errors(X, y):
    return rse(X, y) * np.sqrt(np.diag(np.linalg.inv(X.T @ X)))


def intervals(X, y, level):
    n, k = X.shape
    beta, margin = coefficients(X, y), stats.t.ppf((1 + level) / 2, n - k) * standard_errors(X, y)
    return np.column_stack([beta - margin, beta + margin])


def f_statistic(X, y):
    n, k = X.shape
    explained = r_squared(X, y)  # the formula of the handout, with TSS divided out
    return (explained / (k - 1)) / ((1 - explained) / (n - k))


grader.check("q3")

# %% [markdown]
# ## 4. When there is no answer
#
# The total is the sum of the two columns before it. Nobody can study an hour more in total while both parts stay
# the same.


# %%
def redundant_columns(X):
    ranks = [0] + [np.linalg.matrix_rank(X[:, : j + 1]) for j in range(X.shape[1])]
    return [j for j in range(X.shape[1]) if ranks[j + 1] == ranks[j]]


regressors = exams.drop(columns="score")
regressors.insert(0, "intercept", 1.0)
(redundant_name,) = regressors.columns[redundant_columns(regressors.to_numpy())]
exam_beta = coefficients(regressors.drop(columns=redundant_name).to_numpy(), exams["score"].to_numpy())
grader.check("q4")

# %% [markdown]
# ## 5. Put it on trial
#
# On average $z$ is $\rho x$, so the slope of $x$ takes on $\rho$ times the effect of $z$, and averages $2 + \rho$.

# %%
rng = np.random.default_rng(1)


def study(n, rho):
    """What the analyst gets to see."""
    x, w, e = rng.normal(size=(3, n))
    z = rho * x + np.sqrt(1 - rho**2) * w
    return np.column_stack([np.ones(n), x]), 1 + 2 * x + z + e


def average_slope(n, rho, runs):
    return np.mean([coefficients(*study(n, rho))[1] for _ in range(runs)])


def coverage(n, rho, level, runs):
    limits = [intervals(*study(n, rho), level)[1] for _ in range(runs)]
    return np.mean([lower <= 2 <= upper for lower, upper in limits])


trial_facts = ["a", "b"]
verdict = """
The 95% promises that the method catches the true slope in 95% of samples, if the model's assumptions hold. With rho > 0
the analyst's error u = z + e is correlated with x, so E(xu) = 0 fails and the estimates centre on 2 + rho. A
larger sample leaves that centre where it is and narrows the interval, so the coverage falls towards 0.
"""
grader.check("q5")
