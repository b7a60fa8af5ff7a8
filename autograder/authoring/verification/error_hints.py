"""What to do about an error that a key's function raised."""

import difflib

import pandas as pd

from ...marking.records import Scheme
from ...models.model import Model
from .data_flaws import fits

_STATSMODELS = {
    "params": "coef",
    "bse": "se",
    "tvalues": "t",
    "pvalues": "p",
    "nobs": "n",
    "ssr": "rss",
    "resid": "residuals",
    "fittedvalues": "fitted",
    "fvalue": "f_statistic",
    "rsquared_adj": "adj_r_squared",
}


def hint_for(error: BaseException | None, scheme: Scheme) -> str:
    if isinstance(error, AttributeError) and isinstance(error.obj, Model) and error.name:
        known = [name for name in dir(error.obj) if not name.startswith("_")]
        meant = _STATSMODELS.get(error.name) or next(iter(difflib.get_close_matches(error.name, known)), None)
        return f"Did you mean `{meant}`?" if meant else "The page Models lists what a fit has."
    if isinstance(error, KeyError) or (isinstance(error, AttributeError) and isinstance(error.obj, pd.DataFrame)):
        terms = {name: fit.design.names for name, fit in fits(scheme, (), scheme.evaluator()).items()}
        names = {"The columns of `data`": list(scheme.data)} | {f"The terms of `{fit}`": terms[fit] for fit in terms}
        return "\n".join(f"{what} are {', '.join(found[:30])}." for what, found in names.items())
    return ""
