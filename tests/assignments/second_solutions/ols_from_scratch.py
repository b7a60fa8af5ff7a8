"""A generated solution, written by a model from the handout alone."""

import numpy as np
import otter
import pandas as pd
from scipy import stats

grader = otter.Notebook()
exams = pd.read_csv("exams.csv")


def slope(x, y):
    centred = x - x.mean()
    return centred @ (y - y.mean()) / (centred @ centred)


def intercept(x, y):
    return y.mean() - slope(x, y) * x.mean()


residual_check = "c"
grader.check("q1")


def coefficients(X, y):
    q, r = np.linalg.qr(X)
    return np.linalg.solve(r, q.T @ y)


def rse(X, y):
    n, k = X.shape
    return np.linalg.norm(y - X @ coefficients(X, y)) / np.sqrt(n - k)


def r_squared(X, y):
    return 1 - np.sum((y - X @ coefficients(X, y)) ** 2) / np.sum((y - y.mean()) ** 2)


grader.check("q2")


def standard_errors(X, y):
    return rse(X, y) * np.linalg.norm(np.linalg.inv(np.linalg.qr(X, mode="r")), axis=1)


def intervals(X, y, level):
    n, k = X.shape
    margin = stats.t.ppf((1 + level) / 2, n - k) * standard_errors(X, y)
    return coefficients(X, y)[:, None] + np.outer(margin, [-1, 1])


def f_statistic(X, y):
    explained = np.sum((X @ coefficients(X, y) - y.mean()) ** 2)
    return explained / (X.shape[1] - 1) / rse(X, y) ** 2


grader.check("q3")


def redundant_columns(X):
    ranks = [0] + [np.linalg.matrix_rank(X[:, : j + 1]) for j in range(X.shape[1])]
    return [j for j in range(X.shape[1]) if ranks[j + 1] == ranks[j]]


design = exams.drop(columns="score")
design.insert(0, "ones", 1.0)
redundant_name = design.columns[redundant_columns(design.to_numpy())[0]]
exam_beta = coefficients(design.drop(columns=redundant_name).to_numpy(), exams["score"].to_numpy())
grader.check("q4")


def simulate(n, rho, runs):
    """Each study's estimated slope, and its standard error."""
    x, w, u = np.random.default_rng(1).standard_normal((3, runs, n))
    y = 1 + 2 * x + rho * x + np.sqrt(1 - rho**2) * w + u
    x, y = x - x.mean(axis=1, keepdims=True), y - y.mean(axis=1, keepdims=True)
    sxx = np.sum(x**2, axis=1)
    slopes = np.sum(x * y, axis=1) / sxx
    rss = np.sum((y - slopes[:, None] * x) ** 2, axis=1)
    return slopes, np.sqrt(rss / (n - 2) / sxx)


def average_slope(n, rho, runs):
    return simulate(n, rho, runs)[0].mean()


def coverage(n, rho, level, runs):
    slopes, errors = simulate(n, rho, runs)
    return np.mean(np.abs(slopes - 2) <= stats.t.ppf((1 + level) / 2, n - 2) * errors)


trial_facts = ["a", "b"]
verdict = """
If the model's assumptions hold, 95% of the intervals from repeated samples hold the true slope.
With rho > 0 the analyst's error includes z, so E(xu) = 0 fails and the estimates centre on 2 + rho.
A larger sample narrows the intervals around that wrong value, so the coverage falls towards 0.
"""
grader.check("q5")
