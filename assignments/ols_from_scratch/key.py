"""Least squares from scratch: the student's functions are called on hidden cases."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import special

from autograder import LIBRARY_FITS, Case, cases, choice, choices, function, given, mean_of, names, ols, regression
from autograder import share_of, simulated, written

by_hand = partial(function, forbid=LIBRARY_FITS)

# A line


@cases
def pairs(rng):
    def case(about, x, slope):
        return Case(about, x=x, y=rng.uniform(3, 9) + slope * x + rng.normal(size=len(x)))

    yield case("on a rising line", rng.uniform(0, 10, 25), 2)
    yield case("on a falling line with negative x", rng.normal(-20, 3, 200), -0.7)
    yield case("on only three points", np.array([1.0, 2.5, 7.0]), 3)
    yield case("with an x of 0s and 1s", np.arange(12) % 2, 4)


@regression
def line(pairs):
    return ols("y ~ x", {"x": pairs.x, "y": pairs.y})


slope = by_hand("x", "y")(line.beta("x", points=2)).advise(
    r"""Divide the covariance of x and y by the variance of x. {python: `np.cov` returns a matrix, with the covariance
    off its diagonal. | r: } $$\hat\beta_1 = \frac{\sum_i (x_i - \bar x)(y_i - \bar y)}{\sum_i (x_i - \bar x)^2}$$""")
intercept = by_hand("x", "y")(line.beta("(Intercept)", points=2)).advise(
    r"""The line passes through the two means. $$\hat\beta_0 = \bar y - \hat\beta_1 \bar x$$""")
residual_check = choice("c", options="abcd").advise(
    """Look at how the estimates were chosen: that the residuals are uncorrelated with x was one of the two equations.
    It holds in every sample, whatever the errors do.""")

# Any number of regressors


@cases
def sample(rng):
    def case(about, regressors, level):
        X = np.column_stack([np.ones(len(regressors)), regressors])
        beta = rng.uniform(1, 3, X.shape[1]) / np.r_[0.2, regressors.std(axis=0)]
        return Case(about, X=X, y=X @ beta + rng.normal(0, 2, len(X)), level=level)

    yield case("with two regressors", rng.normal(2, 1, (30, 2)), 0.95)
    yield case("with one regressor", rng.uniform(0, 10, (12, 1)), 0.90)
    yield case("with six regressors", rng.normal(size=(150, 6)), 0.99)
    yield case("with five rows and three columns", rng.normal(size=(5, 2)), 0.80)
    yield case("with a dummy and a regressor in thousands", np.c_[np.arange(40) % 2, rng.gamma(4, 900, 40)], 0.95)


@regression
def fit(sample):
    return ols("y ~ .", pd.DataFrame(sample.X[:, 1:]).add_prefix("column_").assign(y=sample.y))


@given
def level(sample):
    return sample.level


coefficients = by_hand("X", "y")(fit.beta(points=3)).advise(
    r"""Solve the normal equations. X has its column of ones already. $$X^\top X \hat\beta = X^\top y$$""")
rse = by_hand("X", "y")(fit.rse(points=2))
r_squared = by_hand("X", "y")(fit.r_squared(points=2))
standard_errors = by_hand("X", "y")(fit.se(points=3))
intervals = by_hand("X", "y", "level")(fit.conf_int(level=level, points=3))
f_statistic = by_hand("X", "y")(fit.f_statistic(points=2))

# When there is no answer


@cases
def design(rng):
    a, b, c = rng.integers(1, 30, (3, 40)).astype(float)
    ones, groups = np.ones(40), np.eye(3)[np.arange(40) % 3]
    yield Case("with a constant regressor", X=np.c_[ones, a, 7 * ones, b])
    yield Case("with nothing redundant", X=np.c_[ones, a, b, c])
    yield Case("with a dummy for every level", X=np.c_[ones, groups, a])
    yield Case("with a multiple and, further on, a sum", X=np.c_[ones, a, 2.5 * a, b, a + b, c])
    yield Case("with two columns that are only highly correlated", X=np.c_[ones, a, a + rng.normal(0, 0.2, 40)])
    yield Case("with a column of zeros", X=np.c_[ones, 0 * ones, a])


@by_hand("X")
@names(points=3)
def redundant_columns(design):
    """Column j is redundant if {python: `X[:, :j + 1]` has the same rank as `X[:, :j]` | r: the first j + 1 columns of
    X have the same rank as the first j}."""
    frame = pd.DataFrame(design.X).add_prefix("x").assign(y=1)
    return [int(name[1:]) for name in ols("y ~ 0 + .", frame).aliased]


redundant_columns.wrong("counted_from_one", lambda redundant_columns: [j + 1 for j in redundant_columns],
    "Your positions are one too high. Count from 0, as the coefficients do.")


@redundant_columns.mistake
def never_recovers(redundant_columns, design):
    """After one redundant column, the rank stays below the number of columns for good. Ask whether the rank grows
    from one column to the next."""
    return list(range(redundant_columns[0], design.X.shape[1])) if redundant_columns else None


@choice(points=1, options=["reading_hours", "exercise_hours", "total_hours", "sleep"])
def redundant_name(data):
    """Position 0 is the column of ones, so the file's first column has position 1."""
    return ols("score ~ .", data).aliased[0]


exam = regression("score ~ reading_hours + exercise_hours + sleep")
exam_beta = exam.beta(points=1)

# The trial. Given x, the omitted z is rho * x plus noise, so the fit is a sound one of y = 1 + (2 + rho) x + error,
# and that error has the variance 2 - rho².


@cases
def studies(rng):
    yield Case("with rho = 0", n=30, rho=0.0, runs=300)
    yield Case("with rho = 0.6", n=50, rho=0.6, runs=500)
    yield Case("with rho = -0.4", n=100, rho=-0.4, runs=500)


@by_hand("n", "rho", "runs")
@simulated(points=2)
def average_slope(studies):
    """In each run, draw x, z and e afresh, compute y, and regress it on x alone. Then average the slopes."""
    return mean_of(2 + studies.rho, np.sqrt((2 - studies.rho**2) / (studies.n - 3)), studies.runs)


CHECK_Z = "Check that z is part of y, that it is built from x, and that it stays out of the regression."
average_slope.wrong("slope_without_bias", lambda studies: mean_of(2, np.sqrt(2 / (studies.n - 3)), studies.runs),
    f"Your slopes average 2, as if nothing were omitted. {CHECK_Z}")


@cases
def trials(rng):
    yield Case("with rho = 0 at 95%", n=30, rho=0.0, level=0.95, runs=300)
    yield Case("with rho = 0 at 60%", n=40, rho=0.0, level=0.60, runs=600)
    yield Case("with rho = 0.3 at 95%", n=50, rho=0.3, level=0.95, runs=600)
    yield Case("with rho = -0.2 at 90%", n=150, rho=-0.2, level=0.90, runs=600)
    yield Case("with rho = 0.5 at 99%", n=60, rho=0.5, level=0.99, runs=600)


@given
def chance(trials):
    """Given the x's, the t statistic of the true slope is a noncentral t. This averages over their sum of squares."""
    sxx = special.chdtri(trials.n - 1, (np.arange(200) + 0.5) / 200)
    shift = trials.rho * np.sqrt(sxx / (2 - trials.rho**2))
    quantile = special.stdtrit(trials.n - 2, (1 + trials.level) / 2)
    above, below = (np.nan_to_num(special.nctdtr(trials.n - 2, abs(shift), end)) for end in (quantile, -quantile))
    return np.mean(above - below)


@by_hand("n", "rho", "level", "runs")
@simulated(points=4, above=0, below=1)
def coverage(trials, chance):
    """In each run, take the slope's row of the intervals at this `level`, and count the run if 2 lies inside."""
    return share_of(chance, trials.runs)


coverage.wrong("coverage_without_bias", lambda trials: share_of(trials.level, trials.runs),
    f"Your intervals cover as if nothing were omitted. {CHECK_Z}")
coverage.wrong("misses_counted", lambda trials, chance: share_of(1 - chance, trials.runs),
    "That is the share of intervals that miss the true slope.")
coverage.wrong("covers_the_estimate", lambda trials: share_of(1, trials.runs),
    "Every interval holds its own estimate. Ask whether it holds the true slope, 2.")
trial_facts = choices("ab", options="abcd", points=2,
    advice="An omitted variable does harm only through its correlation with x, which then gets the credit for it.",
    more_data_cures_bias="""c: A larger sample narrows the interval around the biased value, so it holds the truth less
        often.""",
    residuals_reveal_it="""d: The residuals are uncorrelated with x by construction. The slope has absorbed the
        correlation.""")


@written(points=3)
def verdict():
    """1 point: over repeated samples, 95% of the intervals hold the true slope, provided that the assumptions hold.
    1 point: z is part of the error and is correlated with x, so E(xu) = 0 fails.
    1 point: the bias stays while the interval narrows, so coverage falls as n grows."""
