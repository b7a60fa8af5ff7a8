"""Whatever the model, the key's own values are right, and a wrong value is the student's fault and not the key's."""

import numpy as np
import pandas as pd
import pytest

from autograder.authoring.verification.mistakes import survey_mistakes
from support.helpers import mark, scheme_of

ANY = """
beta, se, p, limits = fit.beta(), fit.se("x"), fit.p("x"), fit.conf_int("x")
row = dict(x=2, w=1, g="b")
one, mean = fit.predict(row), fit.predict(row, interval="confidence")
step, above, joint = fit.effect(dict(x=(1, 3))), fit.test("x = 1", alternative="less").p(), fit.partial_f("x")
far = fit.leverage("largest")
"""
OF_THE_FAMILY = {
    "ols": "table, bp, white, reset = fit.anova('x'), fit.breusch_pagan().p(), fit.white().p(), fit.reset().p()\n"
    "vif, loo, odd, f, aic = fit.vif('x'), fit.loo_error(), fit.studentized('row'), fit.f_p_value(), fit.aic()",
    "iv": "weak, same, r2, f = fit.first_stage().p(), fit.hausman().p(), fit.r_squared(), fit.f_statistic()",
    "logit": "odds, slope, ratio = fit.odds_ratio('x'), fit.marginal_effect('x'), fit.likelihood_ratio('x').p()",
    "probit": "slope, r2, right = fit.marginal_effect('x', at='mean'), fit.pseudo_r_squared(), fit.accuracy()",
}
MODELS = [
    ("ols", "y ~ x", ""),
    ("ols", "y ~ 0 + x + g", "cov='HC2'"),
    ("ols", "log(y) ~ x * g + poly(w, 2)", "weights='1 / w', cluster='firm'"),
    ("ols", "y ~ x + w + I(2 * w) + ifelse(g == 'a', w, 0)", "cov='robust'"),
    ("iv", "y ~ x | z", "cluster='firm'"),
    ("iv", "log(y) ~ x + g + scale(w) | z + I(z^2) + g + scale(w)", "weights='w'"),
    ("logit", "I(y > 30) ~ x * w + g", "cov='robust'"),
    ("probit", "I(y > 30) ~ 0 + x + w", ""),
]


@pytest.mark.parametrize(("family", "formula", "options"), MODELS)
def test_every_convention_and_mistake_runs(family, formula, options):
    rng, n = np.random.default_rng(len(formula)), 150
    z, g = rng.normal(size=n), rng.choice(list("abc"), n)
    data = pd.DataFrame({"z": z, "x": 2 + z + rng.normal(size=n), "w": rng.uniform(1, 3, n), "g": g})
    data = data.assign(y=25 + 2 * data.x + rng.normal(0, 4, n), firm=rng.integers(15, size=n))
    data.loc[[4, 40], "x"] = np.nan
    scheme = scheme_of(f"fit = regression({formula!r}, model={family}, {options}){ANY}{OF_THE_FAMILY[family]}", data)
    survey_mistakes(scheme, ())
    right = {name: scheme.evaluator().value(node, ()) for name, node in scheme.key.answers.items()}
    assert {str(found.outcome) for found in mark(scheme, **right).values()} == {"correct"}
    for name in map(str, rng.choice(list(right), 5, replace=False)):
        found = mark(scheme, **{name: 0.613 * right[name] + 0.0271})[name]
        assert found.outcome not in ("correct", "key error"), found
