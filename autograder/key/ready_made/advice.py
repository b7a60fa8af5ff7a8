"""What to tell a student with an unexplained value, where the model is not plain least squares."""

from ...models.linear import LinearModel
from ...models.model import Model

_WITH_THOSE_ERRORS = {
    "t": "Divide each estimate by the standard error that the question asks for.",
    "p": "Take both tails beyond each estimate over its standard error, with the errors that the question asks for.",
    "conf_int": "Each interval is the estimate ± a quantile of t or z, times the standard error that the question "
    "asks for.",
}
_PROBIT = {
    "coef": 'Fit the model to all rows with {python: `smf.probit` | r: `glm(..., family = binomial("probit"))`}.',
    "fitted": "Take the probabilities from {python: `fit.predict()` | r: `fitted(fit)`}.",
    "se": "Take the standard errors from the fit's summary.",
    "aic": "AIC is −2 log L + 2k, where k counts every coefficient.",
    "bic": "BIC is −2 log L + k log n, where k counts every coefficient.",
}
_LOGIT = _PROBIT | {
    "coef": "Fit the model to all rows with {python: `smf.logit` | r: `glm(..., family = binomial)`}, and give the "
    "coefficients as they are, in log odds."
}
_TWO_STAGES = {
    "coef": "Fit the model with {python: `IV2SLS` | r: `ivreg`}. The instruments include the intercept and every "
    "exogenous regressor.",
    "se": "Take the standard errors from {python: `IV2SLS` | r: `ivreg`}, and not from a second stage run by hand.",
    "f_statistic": "Test all coefficients but the intercept with a Wald test. The formula in R² does not hold here.",
}
_WEIGHTED = {
    "coef": "Fit the model to all rows with {python: `smf.wls` | r: `lm`}, and pass the weights as `weights`.",
    "se": "Take the standard errors from the weighted fit.",
    "rss": "Multiply each squared residual by its weight, and add them up.",
    "tss": "Multiply each squared distance from the weighted mean by its weight, and add them up.",
}
_ROBUST = (
    'Ask for robust standard errors: {python: `.fit(cov_type="KIND")` | r: `sqrt(diag(vcovHC(fit, type = "KIND")))`}.'
)
_CLUSTERED = (
    'Cluster by `NAME`: {python: `.fit(cov_type="cluster", cov_kwds=dict(groups=...))` '
    "| r: `sqrt(diag(vcovCL(fit, cluster = ...)))`}."
)


def advice_for(name: str, model: Model) -> str:
    """Empty where the usual advice holds."""
    if name == "se" and model.errors.kind:
        return (
            _CLUSTERED.replace("NAME", model.cluster) if model.cluster else _ROBUST.replace("KIND", model.errors.kind)
        )
    own = {"logit": _LOGIT, "probit": _PROBIT, "iv": _TWO_STAGES}.get(model.family, {})
    weighted = _WEIGHTED if isinstance(model, LinearModel) and model.weighted_by else {}
    return (weighted | own | (_WITH_THOSE_ERRORS if model.errors.kind or model.binary else {})).get(name, "")
