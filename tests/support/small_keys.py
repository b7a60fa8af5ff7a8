"""Small keys on the cars, and what statsmodels reports for them."""

import math

from support.helpers import mark, scheme_of

SKETCH = '''
formula = model_choice(response="price", min_terms=3)

@given
def fit(data, formula):
    return ols(formula, data)

@number(points=1)
def rss(fit):
    return fit.rss

@number(points=2, above=0)
def rse(rss, fit):
    return sqrt(rss / fit.df_residual)

@rse.mistake
def divided_by_n(rss, fit):
    """You divided by n. How many coefficients did you estimate first?"""
    return sqrt(rss / fit.n)
'''

EVERYTHING = """
formula = model_choice(response="price")

@regression
def fit(data, formula):
    return ols(formula, data)

beta, se, t, p = fit.beta(), fit.se(), fit.t(), fit.p()
conf_int, conf_90 = fit.conf_int(), fit.conf_int(level=0.9)
rss, tss, rse, r2, adj_r2 = fit.rss(), fit.tss(), fit.rse(), fit.r_squared(), fit.adj_r_squared()
f, f_p, aic, bic = fit.f_statistic(), fit.f_p_value(), fit.aic(), fit.bic()
"""

FORMULA = "price ~ horsepower + curbweight + carbody"


def reported(fit):
    tables = {"beta": fit.params, "se": fit.bse, "t": fit.tvalues, "p": fit.pvalues}
    return tables | {
        "conf_int": fit.conf_int(),
        "conf_90": fit.conf_int(0.1),
        "rss": fit.ssr,
        "tss": fit.centered_tss if fit.k_constant else fit.uncentered_tss,
        "rse": math.sqrt(fit.scale),
        "r2": fit.rsquared,
        "adj_r2": fit.rsquared_adj,
        "f": fit.fvalue,
        "f_p": fit.f_pvalue,
        "aic": fit.aic,
        "bic": fit.bic,
    }


def one(cars, declaration, truth, value):
    return mark(scheme_of(f"@{declaration}\ndef x():\n    return {truth}", cars), x=value)["x"]
