"""Complete the message of a fault in a key with its line, and with what to do about it."""

import difflib
import re

from ...key.graph import KEY_FILE
from ...key.load import place_of
from ...marking.records import Scheme
from ...models.fit import Fit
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


def with_mend(message: str, source: str, scheme: Scheme) -> str:
    if not message.startswith(KEY_FILE):
        return message
    if unplaced := re.match(rf"{KEY_FILE}: [^`]*`(\w+)`", message):
        message = place_of(unplaced[1], source) + message.removeprefix(KEY_FILE)
    return f"{message}\n{_mend(message, scheme)}".strip()


def _mend(message: str, scheme: Scheme) -> str:
    if message.endswith("returns nothing."):
        return "End it with `return` and the right value."
    if absent := re.search(r"'Fit' object has no attribute '(\w+)'", message):
        known = [name for name in dir(Fit) if not name.startswith("_")]
        meant = _STATSMODELS.get(absent[1]) or next(iter(difflib.get_close_matches(absent[1], known)), None)
        return f"Did you mean `{meant}`?" if meant else "The page Keys lists what a fit has."
    if re.search("raised KeyError|'DataFrame' object has no attribute", message):
        terms = {name: fit.design.names for name, fit in fits(scheme, (), scheme.evaluator()).items()}
        names = {"The columns of `data`": list(scheme.data)} | {f"The terms of `{fit}`": terms[fit] for fit in terms}
        return "\n".join(f"{what} are {', '.join(found[:30])}." for what, found in names.items())
    return ""
