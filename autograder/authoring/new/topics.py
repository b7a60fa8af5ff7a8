"""What `new` can ask about. Each topic has a template of its name in `questions/`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...errors import AssignmentError

if TYPE_CHECKING:
    from .examples import ModelWithExamples


@dataclass(frozen=True)
class Topic:
    about: str
    needs: str = ""
    applies: Callable[["ModelWithExamples"], object] = lambda model: True
    usual: bool = False
    """Whether it is asked, where it applies, if no topics are chosen."""


def _regular(model: "ModelWithExamples") -> bool:
    return model.design.has_intercept and not model.fit.aliased


_REGULAR = "an intercept and no aliased column"
_BY_ROWS = "no centring or scaling in the formula"
_NO_LONE_ROW = "no row that alone decides a coefficient"
TOPICS = {
    "describe": Topic("A mean, a correlation and a scatter plot", "a numeric regressor", lambda m: m.measurements),
    "fit": Topic("The residual standard error, R², confidence intervals and F", usual=True),
    "factor": Topic("The baseline, and the gap between two levels", "a factor", lambda m: m.factor, True),
    "interaction": Topic("A slope in two groups", "an interaction", lambda m: m.interaction, True),
    "curve": Topic(
        "A change along a parabola, and its turning point", "a column and its square", lambda m: m.parabola, True
    ),
    "aliased": Topic("The rank, and what the data cannot tell", "an aliased column", lambda m: m.fit.aliased, True),
    "test": Topic("A coefficient's p-value, and what p-values and F mean", usual=True),
    "reading": Topic("The effect of a realistic change, and a written interpretation", usual=True),
    "predict": Topic(
        "A prediction, with its confidence and prediction intervals",
        f"no aliased column, and {_BY_ROWS}",
        lambda m: not (m.fit.aliased or m.is_scaled),
    ),
    "joint": Topic("The F test of several coefficients", "two coefficients to leave out", lambda m: m.weakest_terms),
    "linear": Topic(
        "A difference of coefficients, and a one-sided test", "two like coefficients", lambda m: m.comparable
    ),
    "anova": Topic(
        "The table of the analysis of variance",
        f"{_REGULAR}, and {_BY_ROWS}",
        lambda m: _regular(m) and not m.is_scaled,
    ),
    "poly": Topic("A cubic against the straight line", "an intercept and a slope of its own", lambda m: m.bendable),
    "residuals": Topic("A residual plot, and what it shows", usual=True),
    "plots": Topic("Q-Q, scale-location and influence plots", _NO_LONE_ROW, lambda m: m.fit.leverage.max() < 0.999),
    "influence": Topic(
        "Leverage, Cook's distance and studentised residuals",
        f"{_REGULAR}, and {_NO_LONE_ROW}",
        lambda m: _regular(m) and m.fit.leverage.max() < 0.999,
    ),
    "vif": Topic(
        "A variance inflation factor",
        f"{_REGULAR}, and a slope beside other regressors",
        lambda m: _regular(m) and m.slopes and m.fit.rank > 2,
    ),
    "heteroskedasticity": Topic(
        "The tests of Breusch and Pagan and of White",
        f"{_REGULAR}, and more than two fitted values",
        lambda m: _regular(m) and m.fit.fitted.round(9).nunique() > 2,
    ),
    "robust": Topic("Robust standard errors", "an identified coefficient", lambda m: m.focus),
    "cluster": Topic("Clustered standard errors", "--cluster COLUMN", lambda m: m.cluster and m.focus),
    "weights": Topic("Weighted least squares", "--weights COLUMN", lambda m: m.weights and m.focus),
    "validation": Topic(
        "The held-out and the leave-one-out error",
        f"{_NO_LONE_ROW}, and {_BY_ROWS}",
        lambda m: not m.is_scaled and m.can_predict_each_row,
    ),
    "logit": Topic(
        "A logit model: an odds ratio, a marginal effect and its accuracy",
        "a response of 0s and 1s that the regressors do not separate",
        lambda m: m.suits_logit and m.focus,
    ),
    "iv": Topic(
        "Two-stage least squares and its first stage",
        'instruments for one regressor, as in "y ~ x + w | z + w"',
        lambda m: m.endogenous and _regular(m),
    ),
}


def choose_topics(asked: Sequence[str], model: "ModelWithExamples") -> list[str]:
    """In the table's order. "usual" and "all" stand for those of them that apply."""
    if unknown := [name for name in asked if name not in (*TOPICS, "usual", "all")]:
        table = "".join(f"\n  {name:<20}{topic.about}" for name, topic in TOPICS.items())
        raise AssignmentError(f"There is no topic `{unknown[0]}`. Choose among `usual`, `all` and these:{table}")
    implied = {"cluster": model.cluster, "weights": model.weights, "iv": model.instruments}
    chosen = []
    for name, topic in TOPICS.items():
        wanted = name in asked or implied.get(name)
        if (wanted or "all" in asked or (topic.usual and "usual" in asked)) and topic.applies(model):
            chosen.append(name)
        elif wanted:
            raise AssignmentError(f"The topic `{name}` needs {topic.needs}. Leave it out, or change the model.")
    return chosen
