"""The ready-made answers, marked on what statsmodels, SciPy and scikit-learn give a student."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_score
from statsmodels.sandbox.regression.gmm import IV2SLS
from statsmodels.stats.diagnostic import het_breuschpagan, het_white, linear_reset
from statsmodels.stats.outliers_influence import variance_inflation_factor

from autograder import AutograderError
from autograder.authoring.verification.mistakes import survey_mistakes
from support.helpers import losses, mark, scheme_of

FORMULA = "np.log(price) ~ horsepower + stroke + boreratio + carbody"
FIT = f"fit = regression({FORMULA!r})\n"
ROW = {"horsepower": 98, "stroke": 3.2, "boreratio": 3.3, "carbody": "sedan"}


@pytest.fixture(scope="module")
def data(cars):
    numbers = np.arange(len(cars))
    extra = {"maker": numbers // 6, "train": numbers % 3 > 0, "turbo": (cars.aspiration == "turbo").astype(int)}
    return cars.assign(**extra)


@pytest.fixture(scope="module")
def model(data):
    return smf.ols(FORMULA, data)


def checked(source, data):
    """A scheme whose conventions and mistakes all run, as a build makes sure."""
    scheme = scheme_of(source, data)
    survey_mistakes(scheme, ())
    return scheme


def charged(scheme, **values):
    return losses(mark(scheme, **values))


def all_right(scheme, **values):
    outcomes = {name: str(found.outcome) for name, found in mark(scheme, **values).items() if name in values}
    assert outcomes == dict.fromkeys(values, "correct")


def each_named(scheme, *cases):
    """Each case is an answer, a wrong value for it, and the mistake that it should be charged with."""
    assert [charged(scheme, **{name: value}) for name, value, _ in cases] == [{n: slip} for n, _, slip in cases]


INFERENCE = """
se, t, p, limits = robust.se(), robust.t("stroke"), robust.p(), robust.conf_int(level=0.9)
f, f_p = robust.f_statistic(), robust.f_p_value()
body_f, body_p = robust.partial_f("carbody"), robust.partial_p("carbody")
"""


def inference(fit):
    body = fit.wald_test(np.eye(8)[1:5], scalar=True)
    tables = {"se": fit.bse, "t": fit.tvalues["stroke"], "p": fit.pvalues, "limits": fit.conf_int(0.1)}
    return tables | {"f": fit.fvalue, "f_p": fit.f_pvalue, "body_f": body.statistic, "body_p": body.pvalue}


def test_robust_errors_count_with_any_correction_and_with_z_or_t(data, model):
    scheme = checked(FIT + "robust = fit.robust()" + INFERENCE, data)
    for kind, use_t in {"HC0": True, "HC1": False, "HC2": True, "HC3": False}.items():
        answers = inference(model.fit(cov_type=kind, use_t=use_t))
        all_right(scheme, **answers)
        all_right(scheme, p=answers["p"])
    all_right(scheme, f=model.fit().fvalue)  # as R's summary prints it


@pytest.mark.parametrize("options", [{}, {"df_correction": False}])
@pytest.mark.parametrize("use_t", [False, True])
def test_clustered_errors_count_on_each_librarys_degrees_of_freedom(data, model, use_t, options):
    scheme = scheme_of(f"robust = regression({FORMULA!r}, cluster='maker')" + INFERENCE, data)
    all_right(
        scheme, **inference(model.fit(cov_type="cluster", cov_kwds={"groups": data.maker, **options}, use_t=use_t))
    )


@pytest.mark.parametrize(
    ("option", "kind", "mistake"),
    [
        ("cov='robust'", "nonrobust", "ordinary_errors"),
        ("cov='HC1'", "HC3", "other_robust_errors"),
        ("cluster='maker'", "HC1", "not_clustered"),
        ("cov=None", "HC1", "robust_errors"),
    ],
)
def test_the_wrong_errors_are_named_and_charged_once(data, model, option, kind, mistake):
    scheme = scheme_of(f"robust = regression({FORMULA!r}, {option})" + INFERENCE, data)
    assert charged(scheme, **inference(model.fit(cov_type=kind, use_t=True))) == {"se": mistake}


def test_a_robust_fit_shares_the_mistakes_of_its_parent(data):
    scheme = scheme_of(
        "fit = regression('price ~ stroke')\nslope, se = fit.beta('stroke'), fit.robust().se('stroke')", data
    )
    wrong = smf.ols("price ~ 0 + stroke", data).fit(cov_type="HC1")
    assert charged(scheme, slope=wrong.params["stroke"], se=wrong.bse["stroke"]) == {"slope": "no_intercept"}


def test_weights(data):
    source = "fit = regression('price ~ horsepower', weights='1 / horsepower')\n"
    scheme = checked(source + "beta, se, r2, aic = fit.beta(), fit.se(), fit.r_squared(), fit.aic()", data)
    slips = {-1: None, 0: "weights_ignored", 1: "weights_inverted", -0.5: "root_of_the_weights"}
    for power, mistake in slips.items():
        fit = smf.wls("price ~ horsepower", data, weights=data.horsepower.astype(float) ** power).fit()
        found = charged(scheme, beta=fit.params, se=fit.bse, r2=fit.rsquared, aic=fit.aic)
        assert found == ({"beta": mistake} if mistake else {})


def test_predictions_and_their_intervals(data, model):
    scheme = checked(
        FIT
        + f"""row = {ROW}
beta, one, several = fit.beta(), fit.predict(row), fit.predict(row | dict(stroke=[3, 4]))
dollars, typical = fit.predict(row, original_scale=True), fit.predict(row | dict(stroke="mean"))
mean, single = fit.predict(row, interval="confidence", level=0.9), fit.predict(row, interval="prediction")""",
        data,
    )
    fit, row = model.fit(), pd.DataFrame([ROW])
    one, limits = fit.predict(row), fit.get_prediction(row).conf_int
    all_right(
        scheme,
        one=one,
        several=fit.predict(pd.DataFrame(ROW | {"stroke": [3, 4]})),
        typical=fit.predict(row.assign(stroke=data.stroke.mean())),
        dollars=np.exp(one + fit.scale / 2),
        mean=limits(alpha=0.1),
        single=limits(obs=True),
    )
    each_named(
        scheme,
        ("one", np.exp(one), "other_scale"),
        ("one", one - fit.params["Intercept"], "without_intercept"),
        ("dollars", one, "other_scale"),
        ("single", limits(), "other_interval"),
        ("mean", limits(), "wrong_level"),
    )
    wrong = smf.ols(FORMULA.replace("np.log(price)", "price"), data).fit()
    assert charged(scheme, beta=wrong.params, one=wrong.predict(row)) == {"beta": "other_response"}


def test_effects(data):
    scheme = checked(
        """fit = regression("log(price) ~ horsepower + I(horsepower^2) + log(curbweight) + aspiration")
turn, step = fit.turning_point("horsepower", "I(horsepower ** 2)"), fit.effect(dict(horsepower=(100, 110)))
turbo, exact = fit.effect("aspiration", percent=True), fit.effect("aspirationturbo", percent="exact")
heavier = fit.effect(dict(curbweight=(100, 110)), percent=True)""",
        data,
    )
    formula = "np.log(price) ~ horsepower + I(horsepower**2) + np.log(curbweight) + aspiration"
    _, turbo, linear, square, elasticity = smf.ols(formula, data).fit().params
    step = 10 * linear + 2100 * square
    all_right(scheme, turn=-linear / square / 2, step=step, turbo=100 * turbo, exact=100 * np.expm1(turbo))
    all_right(scheme, turbo=100 * np.expm1(turbo), heavier=10 * elasticity)
    all_right(scheme, heavier=100 * (1.1**elasticity - 1))
    each_named(
        scheme,
        ("turn", -linear / square, "factor_two_forgotten"),
        ("step", -step, "wrong_sign"),
        ("exact", 100 * turbo, "other_percentage"),
        ("turbo", turbo, "not_in_percent"),
    )


def test_linear_joint_and_one_sided_tests(data, model):
    scheme = checked(
        FIT
        + """same, above = fit.test("stroke = boreratio"), fit.test("horsepower = 0.01", alternative="greater")
gap, gap_se, gap_limits, gap_t, gap_p = same.estimate(), same.se(), same.conf_int(), same.t(), same.p()
t, p, critical, verdict = above.t(), above.p(), above.critical_value(), above.rejects(0.1)
joint = fit.test("stroke", "carbody")
f, f_p, f_critical = joint.f(), joint.p(), joint.critical_value()
which = fit.significant("horsepower", "stroke", "carbody", level=0.01)""",
        data,
    )
    fit = model.fit()
    same, above = fit.t_test("stroke = boreratio"), fit.t_test("horsepower = 0.01").tvalue.item()
    f, f_p, _ = fit.compare_f_test(smf.ols("np.log(price) ~ horsepower + boreratio", data).fit())
    p, terms = stats.t.sf(above, 166), sm.stats.anova_lm(fit, typ=2)["PR(>F)"][["horsepower", "stroke", "carbody"]]
    all_right(
        scheme, gap=same.effect, gap_se=same.sd, gap_limits=same.conf_int(), gap_t=-same.tvalue, gap_p=same.pvalue
    )
    all_right(scheme, t=above, p=p, critical=1.645, verdict=p < 0.1, which=list(terms.index[terms < 0.01]))
    all_right(scheme, f=f, f_p=f_p, f_critical=stats.f.ppf(0.95, 5, 166))
    unrelated = np.hypot(fit.bse["stroke"], fit.bse["boreratio"])
    t = same.effect / unrelated
    assert charged(scheme, gap_se=unrelated, gap_t=t, gap_p=2 * stats.t.sf(abs(t), 166)) == {
        "gap_se": "covariance_ignored"
    }
    each_named(
        scheme,
        ("t", fit.tvalues["horsepower"], "tested_against_zero"),
        ("p", 2 * min(p, 1 - p), "both_tails"),
        ("p", 1 - p, "lower_tail"),
        ("critical", stats.t.ppf(0.975, 166), "other_number_of_tails"),
        ("f", f * 5 / 6, "wrong_number_of_restrictions"),
    )


def test_anova_tables_in_either_librarys_order(data, model):
    scheme = checked(FIT + "one, two = fit.anova('stroke', 'carbody'), fit.anova('stroke', 'carbody', type=2)", data)
    one, two = (sm.stats.anova_lm(model.fit(), typ=kind) for kind in (1, 2))
    all_right(scheme, one=one, two=two)
    each_named(scheme, ("one", two, "other_type"), ("two", one, "other_type"))


def test_tests_of_the_variance_and_the_form(data, model):
    scheme = checked(
        FIT
        + """bp, bp_p, uneven = fit.breusch_pagan().statistic(), fit.breusch_pagan().p(), fit.breusch_pagan().rejects()
white, special = fit.white(form="lm").statistic(), fit.white(special=True).p()
reset, reset_p = fit.reset().statistic(), fit.reset().p()""",
        data,
    )
    fit = model.fit()
    lm, lm_p, f, f_p = het_breuschpagan(fit.resid, model.exog)
    white = het_white(fit.resid, model.exog)
    special = het_white(fit.resid, sm.add_constant(fit.fittedvalues))
    all_right(scheme, bp=lm, bp_p=f_p, uneven=lm_p < 0.05, white=white[0], special=special[1])
    all_right(scheme, bp=f, bp_p=lm_p, special=special[3])
    for use_f in (False, True):
        reset = linear_reset(fit, use_f=use_f)
        all_right(scheme, reset=reset.statistic, reset_p=reset.pvalue)
    assert charged(scheme, bp=white[0], bp_p=white[1]) == {"bp": "other_variance_test"}
    each_named(scheme, ("white", white[2], "other_form"))


def test_leverage_outliers_and_collinearity(data, model):
    scheme = checked(
        FIT
        + """h, cook, outlier = fit.leverage(), fit.cooks_distance("row"), fit.studentized("largest")
many, vif, vifs = fit.studentized(above=2), fit.vif("horsepower"), fit.vif("stroke", "boreratio")""",
        data,
    )
    influence, x = model.fit().get_influence(), model.exog
    vifs = {name: variance_inflation_factor(x, model.exog_names.index(name)) for name in model.exog_names[5:]}
    cook, vif = influence.cooks_distance[0].argmax(), vifs["horsepower"]
    all_right(scheme, h=influence.hat_matrix_diag, cook=cook, vif=vif, vifs=vifs)
    all_right(scheme, cook=cook + 1, vifs=pd.DataFrame({"GVIF": vifs, "Df": 1, "GVIF^(1/(2*Df))": 2.0}))
    for scaled in (influence.resid_studentized_internal, influence.resid_studentized_external):
        all_right(scheme, outlier=abs(scaled).max(), many=(abs(scaled) > 2).sum())
    uncentred = 1 / (1 - sm.OLS(x[:, 5], x[:, [1, 2, 3, 4, 6, 7]]).fit().rsquared)
    each_named(scheme, ("vif", uncentred, "without_a_constant"), ("vif", 1 / vif, "tolerance"))


def test_held_out_and_leave_one_out_error(data):
    scheme = checked(
        """fit = regression("price ~ stroke + horsepower", rows="train")
whole = regression("price ~ stroke + horsepower")
beta, rmse, loo = fit.beta("stroke"), fit.held_out_error("not train", measure="rmse"), whole.loo_error()
table = comparison(dict(a=whole, b=regression("price ~ stroke")), ["loo_error", "n"])
best = best_of(table, "loo_error")""",
        data,
    )
    train, test, formula = data[data.train], data[~data.train], "price ~ stroke + horsepower"
    fit, leaky = (smf.ols(formula, rows).fit() for rows in (train, data))
    rmse, leaked = (np.sqrt(np.mean((test.price - each.predict(test)) ** 2)) for each in (fit, leaky))
    loo = [
        -cross_val_score(
            LinearRegression(), data[x], data.price, cv=LeaveOneOut(), scoring="neg_mean_squared_error"
        ).mean()
        for x in (["stroke", "horsepower"], ["stroke"])
    ]
    all_right(scheme, rmse=rmse, loo=loo[0], table=pd.DataFrame({"loo_error": loo, "n": 174}, ["a", "b"]), best="a")
    assert charged(scheme, beta=leaky.params["stroke"], rmse=leaked) == {"beta": "all_rows"}
    each_named(scheme, ("rmse", rmse**2, "other_measure"), ("loo", leaky.ssr / 174, "training_error"))


def test_a_polynomial_may_be_written_with_plain_powers(data):
    scheme = checked(
        "fit = regression('price ~ poly(stroke, 3)')\nbeta, se, r2 = fit.beta(), fit.se(), fit.r_squared()", data
    )
    fit = smf.ols("price ~ stroke + I(stroke**2) + I(stroke**3)", data).fit()
    all_right(scheme, beta=fit.params, se=fit.bse, r2=fit.rsquared)


def test_two_stage_least_squares(data):
    scheme = checked(
        """fit = regression("price ~ horsepower + stroke | enginesize + boreratio + stroke", model=iv)
beta, se, limits = fit.beta(), fit.se(), fit.conf_int("horsepower")
strength, endogenous, valid = fit.first_stage().statistic(), fit.hausman().rejects(), fit.sargan().p()""",
        data,
    )
    x, z = (sm.add_constant(data[names]) for names in (["horsepower", "stroke"], ["enginesize", "boreratio", "stroke"]))
    fit, first = IV2SLS(data.price, x, z).fit(), sm.OLS(data.horsepower, z).fit()
    strength = first.f_test("enginesize = 0, boreratio = 0").fvalue
    all_right(scheme, beta=fit.params, se=fit.bse, limits=fit.conf_int().loc["horsepower"], strength=strength)
    all_right(scheme, se=fit.bse * np.sqrt(171 / 174))
    bare = sm.OLS(data.horsepower, z.drop(columns="stroke")).fit()
    stages = {"second_stage_errors": first.fittedvalues, "first_stage_without_the_controls": bare.fittedvalues}
    for mistake, regressor in (stages | {"not_instrumented": data.horsepower}).items():
        wrong = sm.OLS(data.price, x.assign(horsepower=regressor)).fit()
        found = charged(scheme, beta=wrong.params, se=wrong.bse, limits=wrong.conf_int().loc["horsepower"])
        by_hand = ["second_stage_errors"] * mistake.startswith("first")  # that is a second mistake
        assert list(found.values()) == [mistake, *by_hand]


def test_logit(data):
    scheme = checked(
        """fit = regression("turbo ~ horsepower + stroke + doornumber", model=logit)
beta, se, p, limits, aic, r2 = fit.beta(), fit.se(), fit.p(), fit.conf_int(), fit.aic(), fit.pseudo_r_squared()
odds, slopes = fit.odds_ratio("stroke"), fit.marginal_effect("horsepower", "doornumbertwo")
chance, right = fit.predict(dict(horsepower=120, stroke=3, doornumber="two")), fit.accuracy()
ratio, fitted = fit.likelihood_ratio().statistic(), fit.fitted()""",
        data,
    )
    formula, row = "turbo ~ horsepower + stroke + doornumber", {"horsepower": 120, "stroke": 3, "doornumber": "two"}
    fit = smf.logit(formula, data).fit(disp=False)
    all_right(scheme, beta=fit.params, se=fit.bse, p=fit.pvalues, limits=fit.conf_int(), aic=fit.aic, r2=fit.prsquared)
    all_right(scheme, odds=np.exp(fit.params["stroke"]), chance=fit.predict(row), ratio=fit.llr, fitted=fit.predict())
    all_right(scheme, right=np.trace(fit.pred_table()) / 174)
    for dummy in (False, True):
        all_right(scheme, slopes=fit.get_margeff(dummy=dummy).summary_frame())
    x = pd.DataFrame(fit.model.exog, columns=fit.params.index).iloc[:, [2, 3, 1]]
    shrunk = LogisticRegression().fit(x, data.turbo)
    each_named(
        scheme,
        ("beta", smf.ols(formula, data).fit().params, "linear_probability_model"),
        ("beta", pd.Series([*shrunk.intercept_, *shrunk.coef_[0]], ["Intercept", *x]), "scikit_learn_penalised"),
        ("odds", fit.params["stroke"], "log_odds"),
        ("fitted", fit.fittedvalues, "log_odds"),
        ("slopes", fit.get_margeff(at="mean").summary_frame()["dy/dx"], "other_average"),
    )
    assert charged(scheme, beta=-fit.params, odds=np.exp(-fit.params["stroke"])) == {"beta": "other_outcome"}
    advice = mark(scheme, beta=fit.params * [2, 3, 4, 5])["beta"]
    assert "smf.logit" in advice.message and not advice.formula


def test_probit_with_the_standard_errors_of_statsmodels(data):
    scheme = checked(
        """fit = regression("turbo ~ horsepower + stroke", model=probit)
beta, p, robust, slope = fit.beta(), fit.p(), fit.robust().se(), fit.marginal_effect("stroke")""",
        data,
    )
    model = smf.probit("turbo ~ horsepower + stroke", data)
    fit, robust = model.fit(disp=False), model.fit(disp=False, cov_type="HC0")
    all_right(scheme, beta=fit.params, p=fit.pvalues, robust=robust.bse, slope=fit.get_margeff().margeff[1])
    each_named(scheme, ("beta", smf.logit("turbo ~ horsepower + stroke", data).fit(disp=False).params, "other_link"))


def test_single_rows_percentages_and_each_regressor_alone(data, model):
    scheme = checked(
        FIT
        + """miss, explained = fit.residuals(row=3), fit.r_squared(percent=True)
alone = simple_regressions("price", ["stroke", "horsepower", "peakrpm"])
slopes, which = alone.beta(), alone.significant(level=0.01)
mean = describe("price", "mean")
dear = count("price > @limit", limit=mean)""",
        data,
    )
    fit, names = model.fit(), ["stroke", "horsepower", "peakrpm"]
    lines = {name: stats.linregress(data[name], data.price) for name in names}
    all_right(scheme, miss=fit.resid[3], explained=100 * fit.rsquared, slopes={n: lines[n].slope for n in names})
    all_right(scheme, which=[name for name in names if lines[name].pvalue < 0.01])
    together = smf.ols("price ~ stroke + horsepower + peakrpm", data).fit().params
    each_named(scheme, ("explained", fit.rsquared, "proportion"), ("slopes", together, "fitted_together"))
    median = data.price.median()
    assert charged(scheme, mean=median, dear=(data.price > median).sum()) == {"mean": "other_summary"}


def test_a_marginal_effect_goes_through_the_regressors_square(data):
    key = "slope = regression('turbo ~ horsepower + I(horsepower^2)', model=logit).marginal_effect('horsepower')"
    scheme, fit = checked(key, data), smf.logit("turbo ~ horsepower + I(horsepower**2)", data).fit(disp=False)
    _, linear, square = fit.params
    all_right(scheme, slope=np.mean(fit.predict() * (1 - fit.predict()) * (linear + 2 * square * data.horsepower)))
    each_named(scheme, ("slope", fit.get_margeff().margeff[0], "other_terms_held_fixed"))


def test_summaries_of_the_data(data):
    scheme = checked(
        """n, turbos, part = count(), count("turbo == 1"), share("turbo == 1", percent=True)
mean, spread = describe("log(price)", "mean", rows="turbo == 1"), describe("price", "min", "std")
r = correlation("price", "stroke")""",
        data,
    )
    mean, r = np.log(data.price[data.turbo == 1]).mean(), data.price.corr(data.stroke)
    all_right(scheme, n=174, turbos=data.turbo.sum(), part=100 * data.turbo.mean(), mean=mean, r=r)
    for ddof in (0, 1):
        all_right(scheme, spread={"std": data.price.std(ddof=ddof), "min": data.price.min()})
    each_named(scheme, ("part", data.turbo.mean(), "other_unit"), ("r", data.price.cov(data.stroke), "covariances"))


def test_mistakes_in_one_line(data):
    scheme = checked(
        """
fit = regression("price ~ stroke + horsepower").rival("price ~ stroke", "Keep the power.", name="no_power")
slope = fit.beta("stroke").usual_mistakes("percent", sign="Mind the sign.").wrong("one", 1.5, "Not so.")
r2 = fit.r_squared().wrong("the_slope", lambda slope: slope / 1e4, "That is the slope.")
""",
        data,
    )
    slope, rival = (
        smf.ols("price ~ stroke + horsepower", data).fit().params["stroke"],
        smf.ols("price ~ stroke", data).fit(),
    )
    assert charged(scheme, slope=rival.params["stroke"], r2=rival.rsquared) == {"slope": "no_power"}
    each_named(scheme, ("slope", 100 * slope, "percent"), ("slope", 1.5, "one"), ("r2", slope / 1e4, "the_slope"))
    assert mark(scheme, slope=-slope)["slope"].message == "Mind the sign."


def test_a_fit_of_the_students_formula_in_one_line(data, model):
    scheme = scheme_of("formula = model_choice(response='price')\nbeta = regression(formula).beta()", data)
    all_right(scheme, formula=FORMULA, beta=model.fit().params)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit.odds_ratio('stroke')", "`odds_ratio`, which a fit by `ols` does not have"),
        ("regression('turbo ~ stroke', model=logit).rse()", "`rse`, which a fit by `logit` does not have"),
        ("fit.beta('strok')", "They are (Intercept), horsepower"),
        ("fit.test('carbody').t()", "4 restrictions"),
        ("fit.test('stroke', alternative='>').p()", "'two-sided', 'greater', 'less'"),
        ("fit.predict(dict(stroke=3))", "no value for `horsepower`"),
        ("fit.effect(dict(strok=(1, 2)))", "no column `strok`"),
        ("fit.vif('doors')", "These terms do: horsepower"),
        ("fit.rse().usual_mistakes('signs')", "There are sign, percent"),
        ("fit.test('stroke').rejects(5)", "such as 0.05"),
        ("fit.held_out_error('maker > 20')", 'rows="not (maker > 20)"'),
        ("fit.robust().held_out_error('maker > 20')", 'rows="not (maker > 20)"'),
        ("fit.accuracy()", "line 4: `accuracy` needs a response that is 0 or 1"),
        ("fit.fit_plot('stroke')", "depends on boreratio, carbody"),
        ("count('maker = 3')", "line 4: `maker = 3` is no condition"),
        ("regression('price ~ stroke', rows='maker > 99').n()", "No row meets"),
        ("regression('price ~ stroke', clusters='maker').n()", "no option `clusters`"),
        ("best_of(fit, 'aic')", "takes a `comparison`"),
    ],
)
def test_a_key_that_asks_for_the_impossible_is_told_why(data, line, cause):
    with pytest.raises(AutograderError, match=re.escape(cause)):
        scheme = scheme_of(f"{FIT}x = {line}", data)
        scheme.evaluator().value(scheme.key.answers["x"], ())
