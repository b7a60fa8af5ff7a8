"""Words that a course on regression uses for the same thing. They count as options and as a table's labels."""

from collections.abc import Sequence

from ..answers.labels import plain

_GROUPS = """
    yes, y, true
    no, n, false
    up, increase, increases, increased, rise, rises, rose, higher, larger
    down, decrease, decreases, decreased, fall, falls, fell, lower, smaller
    numeric, numerical, number, continuous, quantitative, metric
    categorical, category, factor, qualitative, nominal, dummy
    linearity, linear, non-linearity
    constant variance, equal variance, homoscedasticity, homoskedasticity, heteroscedasticity, heteroskedasticity
    independence, independent, independent errors
    normality, normal, normal errors
    mean, average, avg
    median, 50%
    std, sd, std dev, standard deviation
    var, variance
    min, minimum
    max, maximum
    n, count, nobs
    rse, sigma, residual standard error
    r_squared, r2, r², r^2, rsq
    adj_r_squared, adjusted r_squared, rsquared_adj, adj_r2, adj r², adjusted r2, adjusted r², r2_adj
    log_likelihood, loglik, llf
    f_statistic, F, F value, statistic
    sum_sq, sum of squares, ss
    p_value, p, PR(>F)
"""


def synonyms_of(labels: Sequence[str]) -> dict[str, list[str]]:
    """A group that holds several of the labels is left out, since the prompt tells its words apart."""
    found: dict[str, list[str]] = {}
    for line in _GROUPS.strip().splitlines():
        group = line.strip().split(", ")
        among = [label for label in labels if plain(label) in map(plain, group)]
        if len(among) == 1:
            found.setdefault(among[0], group)
    return found
