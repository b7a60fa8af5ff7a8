"""A fit that comes with the standard regression answers, so that a key asks for each in one line."""

import inspect
from collections.abc import Callable
from typing import Any, Literal

from ...answers.forms import PlotForm, TermTableForm, VectorForm
from ...errors import AssignmentError
from ...models.fit import ols
from ...models.model import IntervalKind, Model, Rows, as_frame
from ..graph import DATA, Change, Node, Rule
from ..kinds.number import probability
from ..kinds.plot import Plot
from ..kinds.term_table import Quantity, TermTable
from ..kinds.vector import Interval, Vector
from . import predictions
from .binary_effects import BINARY_EFFECTS
from .diagnostics import COLLINEARITY, SUMMARIES
from .fit_node import FitNode, all_rows, from_formula, selected
from .hypothesis_tests import SIGNIFICANT, LinearTest, Test
from .inference import INTERVALS
from .plots import PLOTS
from .predictions import EFFECTS, MEASURES, PREDICTION_ERRORS, PREDICTIONS, TURNING_POINT
from .recipes import Nodes, advice_of, ask, ask_each, ask_part, checked_level, labelled, number, one_of, options
from .specification_tests import ANOVA, likelihood_ratio_test, other_test, variance_test

_LIMITS = {"confidence": "mean_ci", "prediction": "obs_ci"}
"""How statsmodels heads each pair of limits."""

Summary = Literal["largest", "row", "plot"] | None
Form = Literal["lm", "f"] | None


def regression(
    source: Callable[..., Any] | str | Node,
    *,
    model: Callable[..., Model] = ols,
    rows: str | Node | None = None,
    data: Node = DATA,
    **settings: Any,
) -> "Regression":
    """The fit of a formula, which may be a `model_choice`, or as a decorator that of a function.

    `rows` selects from `data` as `DataFrame.query` does. The `settings`, such as `cov`, go to `model`.
    """
    if callable(source):
        return Regression(Rule.of(source))
    if not callable(model) or not isinstance(source, str | Node) or not isinstance(data, Node):
        raise AssignmentError('Write `regression("y ~ x")`, with `model=logit` or `data=a_given` if you need them.')
    settings = {name: value for name, value in settings.items() if value is not None}
    if unknown := settings.keys() - inspect.signature(model).parameters.keys():
        raise AssignmentError(f"A regression by `{model.__name__}` has no option `{min(unknown)}`.")
    fit = Regression(from_formula(source, model, selected(data, rows), settings), data)
    if rows:
        fit.mistakes.append(Change(fit, Rule(all_rows, [fit, data])))
    fit.has_all_rows = not rows
    return fit


class Regression(FitNode):
    """Its methods declare answers, apart from `robust`, `rival` and those that return a `Test`."""

    def __init__(self, rule: Rule, data: Node = DATA, parent: "Regression | None" = None) -> None:
        super().__init__(rule, data, parent)
        self.has_all_rows: bool = parent.has_all_rows if parent else False
        """True if it is known to be fitted to all rows of its data, so that none of them is held out."""
        self._made: dict[tuple[Any, ...], Any] = {}

    def robust(self, cov: str | None = "robust", *, cluster: str | None = None) -> "Regression":
        """The same fit with other standard errors."""

        def robust(fit: Model) -> Model:
            return fit.robust(cov, cluster)

        return self._once(("robust", cov, cluster), lambda: Regression(Rule(robust, [self._fit]), self._data, self))

    # Coefficients

    def beta(self, term: str | None = None, *, points: float = 1) -> Node:
        """With a `term`, here and below, the answer is that term's row alone."""
        if term:
            return self._row("coef", term, number(printed=4), points)
        return self._ask("coef", TermTable("coef", TermTableForm(), self._fit), points)

    def se(self, term: str | None = None, *, points: float = 1) -> Node:
        return self._row("se", term, number(above=0, printed=3), points) if term else self._table("se", points)

    def t(self, term: str | None = None, *, points: float = 1) -> Node:
        return self._row("t", term, number(printed=3), points) if term else self._table("t", points)

    def p(self, term: str | None = None, *, points: float = 1) -> Node:
        return self._row("p", term, probability(), points) if term else self._table("p", points)

    def conf_int(self, term: str | None = None, *, level: float | Node = 0.95, points: float = 1) -> Node:
        """The `level` may be a given, such as one that reads it from a case."""
        node = self._advised(INTERVALS.make(self._nodes, level=checked_level(level, 0.95))["conf_int"])
        if term:
            return self._part(node, term, Interval(VectorForm(2)), points)
        return ask(node, TermTable("interval", TermTableForm(width=2), self._fit), points)

    def significant(self, *terms: str, level: float | Node = 0.05, points: float = 1) -> Node:
        """Which of the terms are significant or, for one term, yes or no."""
        if not terms:
            raise AssignmentError('Name the terms to choose among, as in `significant("age", "income")`.')
        node = SIGNIFICANT.make(self._nodes, names=list(terms), level=checked_level(level, 0.05))["significant"]
        return ask(node, options(terms, several=True) if terms[1:] else options(), points)

    def odds_ratio(self, *terms: str, points: float = 1) -> Node:
        nodes = BINARY_EFFECTS.make(self._requiring("odds_ratios", "odds_ratio"), names=list(terms))
        return ask_each(nodes["odds_ratio"], terms, points)

    def marginal_effect(self, *terms: str, at: Literal["average", "mean"] = "average", points: float = 1) -> Node:
        one_of("at", at, "average", "mean")
        nodes = BINARY_EFFECTS.make(self._requiring("marginal_effect"), names=list(terms), asked_at=at)
        return ask_each(nodes["marginal_effect"], terms, points, ("dy/dx", "AME", "estimate"))

    # The fit as a whole

    def n(self, *, points: float = 1) -> Node:
        return self._ask("n", number(above=0), points)

    def df_residual(self, *, points: float = 1) -> Node:
        return self._ask("df_residual", number(above=0), points)

    def fitted(self, *, row: int | None = None, points: float = 1) -> Node:
        """Here and in the next, `row` asks for the value in that row of the data alone, counted from 0."""
        return self._by_row("fitted", row, points)

    def residuals(self, *, row: int | None = None, points: float = 1) -> Node:
        return self._by_row("residuals", row, points)

    def rss(self, *, points: float = 1) -> Node:
        return self._ask("rss", number(above=0), points)

    def tss(self, *, points: float = 1) -> Node:
        return self._ask("tss", number(above=0), points)

    def rse(self, *, points: float = 1) -> Node:
        return self._ask("rse", number(above=0), points)

    def r_squared(self, *, percent: bool = False, points: float = 1) -> Node:
        if percent:
            share = self._requiring("r_squared")["r_squared"]
            return ask_part(share, lambda r2: 100 * r2, number(0, 100, printed=1), points).usual_mistakes("proportion")
        return self._ask("r_squared", number(0, 1, printed=3), points)

    def adj_r_squared(self, *, points: float = 1) -> Node:
        return self._ask("adj_r_squared", number(below=1, printed=3), points)

    def pseudo_r_squared(self, *, points: float = 1) -> Node:
        return self._ask("pseudo_r_squared", number(0, 1, printed=3), points)

    def f_statistic(self, *, points: float = 1) -> Node:
        return self._ask("f_statistic", number(above=0), points)

    def f_p_value(self, *, points: float = 1) -> Node:
        return self._ask("f_p_value", probability(None), points)

    def log_likelihood(self, *, points: float = 1) -> Node:
        return self._ask("log_likelihood", number(), points)

    def aic(self, *, points: float = 1) -> Node:
        return self._ask("aic", number(), points)

    def bic(self, *, points: float = 1) -> Node:
        return self._ask("bic", number(), points)

    # Predictions

    def predict(
        self,
        rows: Rows | Node,
        *,
        interval: IntervalKind | None = None,
        level: float | Node = 0.95,
        original_scale: bool = False,
        points: float = 1,
    ) -> Node:
        """`original_scale` asks for the response itself, where the model is of its logarithm."""
        one_of("interval", interval, None, "confidence", "prediction")
        asked = {"interval": interval, "level": checked_level(level, 0.95), "original_scale": original_scale}
        nodes = PREDICTIONS.make(self._nodes, rows=rows, **asked)
        if interval:
            return ask(nodes["limits"], Interval(VectorForm(2, limits=_LIMITS[interval])), points)
        count = None if isinstance(rows, Node) else len(as_frame(rows))
        return ask(nodes["prediction"], number(printed=4) if count == 1 else Vector(VectorForm(count)), points)

    def effect(self, change: predictions.Change, *, percent: bool | str = False, points: float = 1) -> Node:
        """The difference that a change makes to the prediction. `percent` is for a logged response."""
        one_of("percent", percent, False, True, "exact", "approximate")
        nodes = EFFECTS.make(self._nodes, change=change, percent=percent)
        return ask(nodes["effect"], number(printed=2 if percent else 4), points)

    def turning_point(self, linear: str, square: str, *, points: float = 1) -> Node:
        return ask(TURNING_POINT.make(self._nodes, linear=linear, square=square)["turning_point"], number(), points)

    def held_out_error(self, rows: str | Node, *, measure: str = "mse", points: float = 1) -> Node:
        return ask(self._judged("held_out", rows, measure)["prediction_error"], number(above=0), points)

    def loo_error(self, *, measure: str = "mse", points: float = 1) -> Node:
        self._requiring("loo_residuals", "loo_error")
        return ask(self._judged("left_out", None, measure)["prediction_error"], number(above=0), points)

    def accuracy(self, rows: str | Node | None = None, *, points: float = 1) -> Node:
        """The share of right 0/1 predictions, in the fitted rows or in held-out ones."""
        return ask(self._judged("held_out" if rows else "residuals", rows)["accuracy"], number(0, 100), points)

    # Tests

    def test(self, *hypotheses: str, alternative: Literal["two-sided", "greater", "less"] = "two-sided") -> LinearTest:
        one_of("alternative", alternative, "two-sided", "greater", "less")
        return self._once((hypotheses, alternative), lambda: LinearTest(self._nodes, hypotheses, alternative))

    def partial_f(self, *terms: str, points: float = 1) -> Node:
        return self.test(*terms).f(points=points)

    def partial_p(self, *terms: str, points: float = 1) -> Node:
        return self.test(*terms).p(points=points)

    def anova(self, *terms: str, type: Literal[1, 2] = 1, points: float = 1) -> Node:
        if not terms:
            raise AssignmentError('Name the rows of the table to mark, as in `anova("age", "region")`.')
        nodes = ANOVA.make(self._requiring("anova"), names=list(terms), type=one_of("type", type, 1, 2))
        return ask(nodes["anova"], labelled(terms, ("df", "sum_sq", "F")), points)

    def breusch_pagan(self, *, form: Form = None) -> Test:
        return self._variance_test("breusch_pagan", form)

    def white(self, *, special: bool = False, form: Form = None) -> Test:
        return self._variance_test("white_special" if special else "white", form)

    def reset(self) -> Test:
        return self._other_test("reset", "anova")

    def first_stage(self) -> Test:
        return self._other_test("first_stage", "projected")

    def hausman(self) -> Test:
        return self._other_test("hausman", "projected")

    def sargan(self) -> Test:
        return self._other_test("sargan", "projected")

    def likelihood_ratio(self, *terms: str) -> Test:
        """Of these terms, or of all."""
        nodes = self._requiring("likelihood_ratio")
        return self._once(("likelihood_ratio", *terms), lambda: likelihood_ratio_test(nodes, terms))

    # Diagnostics

    def leverage(self, summary: Summary = None, *, above: float | Node | None = None, points: float = 1) -> Node:
        """Here and in the next two: every row's value, a `summary` of them, or how many are `above` a size."""
        return self._of_rows("leverage", summary, above, points)

    def cooks_distance(self, summary: Summary = None, *, above: float | Node | None = None, points: float = 1) -> Node:
        return self._of_rows("cooks_distance", summary, above, points)

    def studentized(self, summary: Summary = None, *, above: float | Node | None = None, points: float = 1) -> Node:
        return self._of_rows("studentized", summary, above, points)

    def vif(self, *terms: str, points: float = 1) -> Node:
        return ask_each(COLLINEARITY.make(self._nodes, names=list(terms))["vif"], terms, points, ("GVIF", "VIF"))

    def fit_plot(self, against: str, *, points: float = 1) -> Node:
        return self._plot("fit_plot", "fitted", points, against)

    def residual_plot(self, against: str = "", *, points: float = 1) -> Node:
        return self._plot("residual_plot", "residuals", points, against)

    def residual_histogram(self, *, points: float = 1) -> Node:
        return self._plot("residual_histogram", "residuals", points)

    def qq_plot(self, *, points: float = 1) -> Node:
        return self._plot("qq_plot", "studentized", points)

    def scale_location_plot(self, *, points: float = 1) -> Node:
        return self._plot("scale_location_plot", "studentized", points)

    def influence_plot(self, *, points: float = 1) -> Node:
        return self._plot("influence_plot", "studentized", points)

    def _table(self, quantity: Quantity, points: float) -> Node:
        return self._ask(quantity, TermTable(quantity, TermTableForm(), self._fit), points)

    def _by_row(self, name: str, row: int | None, points: float) -> Node:
        if row is None:
            return self._ask(name, Vector(VectorForm()), points)
        values, kind = self._advised(self._nodes[name]), number(printed=4)
        return ask_part(values, lambda values, fit: values.loc[fit.design.data.index[row]], kind, points, self._fit)

    def _once(self, key: tuple[Any, ...], make: Callable[[], Any]) -> Any:
        """Asking again gives the same object, so that its answers follow through from one another."""
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]

    def _variance_test(self, name: str, form: Form) -> Test:
        nodes = self._requiring("studentized", name.removesuffix("_special"))
        return self._once((name, one_of("form", form, None, "lm", "f")), lambda: variance_test(nodes, name, form))

    def _other_test(self, name: str, needs: str) -> Test:
        return self._once((name,), lambda: other_test(self._requiring(needs, name), name))

    def _judged(self, misses: str, rows: str | Node | None, measure: str = "mse") -> Nodes:
        one_of("measure", measure, *MEASURES)
        if isinstance(rows, str) and self.has_all_rows:
            raise AssignmentError(f'Those rows are in the fit. Hold them out: `regression(..., rows="not ({rows})")`.')
        nodes = PREDICTION_ERRORS.make(self._nodes, rows=selected(self._data, rows), measure=measure)
        nodes["misses"] = nodes[misses]
        return nodes

    def _of_rows(self, name: str, summary: Summary, above: float | Node | None, points: float) -> Node:
        one_of("summary", summary, None, *(("largest", "row", "plot") if above is None else ()))
        if summary is None and above is None:
            return self._ask(name, Vector(VectorForm()), points)
        values = self._requiring(name)[name]
        node = SUMMARIES.make(values=values, above=above)[summary or "count"]
        node.advise(advice_of(values))
        return ask(node, Plot(PlotForm()) if summary == "plot" else number(printed=4), points)

    def _plot(self, name: str, needs: str, points: float, against: str = "") -> Node:
        return ask(PLOTS.make(self._requiring(needs, name), against=against)[name], Plot(PlotForm()), points)
