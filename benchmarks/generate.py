"""Generated submissions to `car_prices`: any model, worked in four styles, right or with one usual mistake.

None of the generated code uses this package, so its values are an independent answer.
"""

import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

NUMERIC = [
    "wheelbase",
    "carlength",
    "carwidth",
    "carheight",
    "curbweight",
    "enginesize",
    "stroke",
    "horsepower",
    "peakrpm",
    "citympg",
]
FACTORS = ["aspiration", "doornumber", "carbody", "drivewheel", "enginetype", "fuelsystem"]


@dataclass(frozen=True)
class Model:
    terms: tuple[str, ...]
    """The first is the regressor to look at. Others may be `np.log(a)`, `I(a**2)` or `a:b`."""
    response: str = "price"

    @property
    def formula(self) -> str:
        return f"{self.response} ~ {' + '.join(self.terms)}"


def _design_code(model: Model) -> str:
    plain = [term for term in model.terms if term.isidentifier()]
    lines = [f"X = pd.get_dummies(cars[{plain}], drop_first=True, dtype=float)"]
    for number, term in enumerate(term for term in model.terms if term not in plain):
        code = re.sub(r"\b(?!np\b|log\b)([a-z]+)\b", r'cars["\1"]', term.removeprefix("I").replace(":", " * "))
        lines.append(f'X["extra{"_" * number}"] = {code}')
    lines.append(f"own = [name for name in X if name.split('_')[0] == {model.terms[0]!r}]")
    lines.append("y = " + model.response.replace("price", 'cars["price"]'))
    return "\n".join(lines)


_FROM_STATSMODELS = """
beta = fit.params
rse = np.sqrt(fit.ssr / fit.df_resid)
r_squared = fit.rsquared
conf_int = fit.conf_int(alpha=0.05)
f_statistic = fit.fvalue
print(fit.summary())"""

_BY_HAND = """
n, k = A.shape
rss = ((y - A @ b) ** 2).sum()
rse = np.sqrt(rss / (n - k))
r_squared = 1 - rss / ((y - y.mean()) ** 2).sum()
se = rse * np.sqrt(np.diag(np.linalg.inv(A.T @ A)))
quantile = stats.t.ppf(0.975, n - k)
conf_int = np.column_stack([b - quantile * se, b + quantile * se])
f_statistic = (r_squared / (k - 1)) / ((1 - r_squared) / (n - k))"""

_TEST_BY_HAND = """
B = np.column_stack([np.ones(n), X.drop(columns=own)])
rss_without = ((y - B @ np.linalg.lstsq(B, y)[0]) ** 2).sum()
regressor_p_value = stats.f.sf((rss_without - rss) / len(own) / (rss / (n - k)), len(own), n - k)
effects = pd.Series(b[1:], X.columns)[own]"""

STYLES = {  # the fit, the regressor's test and effects, and the refit with heated seats
    "formula": (
        "fit = smf.ols(formula, data=cars).fit()" + _FROM_STATSMODELS,
        "regressor_p_value = fit.compare_f_test(smf.ols(f'{{formula}} - {{regressor}}', cars).fit())[1]\n"
        "effects = fit.params[[name for name in fit.params.index if name.split('[')[0] == regressor]]",
        "heated = smf.ols(formula + ' + seat_heating', cars.assign(seat_heating=True)).fit()\n"
        "seat_heating_coef = heated.params.filter(like='seat_heating')",
    ),
    "dummies": (
        "{design}\nfit = sm.OLS(y, sm.add_constant(X)).fit()" + _FROM_STATSMODELS,
        "regressor_p_value = fit.compare_f_test(sm.OLS(y, sm.add_constant(X.drop(columns=own))).fit())[1]\n"
        "effects = fit.params[own]",
        "seat_heating_coef = sm.OLS(y, sm.add_constant(X.assign(seat_heating=1.0))).fit().params['seat_heating']",
    ),
    "numpy": (
        "from scipy import stats\n{design}\nA = np.column_stack([np.ones(len(X)), X])\n"
        "b = np.linalg.solve(A.T @ A, A.T @ y)\nbeta = dict(zip(['intercept', *X], b))" + _BY_HAND,
        _TEST_BY_HAND,
        "H = np.column_stack([A, np.ones(n)])\nfull_rank = np.linalg.matrix_rank(H) > k\n"
        "seat_heating_coef = np.linalg.solve(H.T @ H, H.T @ y)[-1] if full_rank else np.nan",
    ),
    "sklearn": (
        "from scipy import stats\nfrom sklearn.linear_model import LinearRegression\n{design}\n"
        "model = LinearRegression(tol=1e-12).fit(X, y)\nA = np.column_stack([np.ones(len(X)), X])\n"
        "b = np.r_[model.intercept_, model.coef_]\nbeta = pd.Series(b, ['const', *X])" + _BY_HAND,
        _TEST_BY_HAND,
        "seat_heating_coef = LinearRegression().fit(X.assign(seat_heating=True), y).coef_[-1]",
    ),
}

SLIPS = {  # the style that it is made in, the code that it replaces, the replacement, the answer that pays
    "divided_by_n": ("numpy", "rss / (n - k))\nr_", "rss / n)\nr_", "rse"),
    "no_root": ("formula", "np.sqrt(fit.ssr / fit.df_resid)", "fit.scale", "rse"),
    "adjusted": ("formula", "fit.rsquared", "fit.rsquared_adj", "r_squared"),
    "percent": ("dummies", "fit.rsquared", "100 * fit.rsquared", "r_squared"),
    "z_for_t": ("sklearn", "stats.t.ppf(0.975, n - k)", "1.96", "conf_int"),
    "one_sided_quantile": ("numpy", "ppf(0.975", "ppf(0.95", "conf_int"),
    "no_intercept": ("dummies", "sm.OLS(y, sm.add_constant(X))", "sm.OLS(y, X)", "beta"),
    "no_effect": ("formula", 'reason = "d"', 'reason = "a"', "seat_heating_reason"),
}


def answers(model: Model, style: str, slip: str | None = None) -> dict[str, str]:
    """Code for each of the handout's stub cells, by the first variable that it asks for."""
    fit, test, heated = (code.format(design=_design_code(model)).strip() for code in STYLES[style])
    regressor = model.terms[0]
    if regressor in NUMERIC:
        kind, values, effect = "numeric", "[cars[regressor].min(), cars[regressor].max()]", "effects.iloc[0]"
    else:
        kind, values, effect = ("categorical", "cars[regressor].unique()", "max(0, *effects) - min(0, *effects)")
    cells = {
        "n_rows": "n_rows, n_cols = cars.shape",
        "numeric_columns": "numeric_columns = cars.select_dtypes('number').columns\n"
        "text_columns = [name for name in cars if name not in numeric_columns]",
        "text_in_regression": 'text_in_regression = "c"',
        "formula": f'formula = "{model.formula}"',
        "beta": fit,
        "regressor": f'regressor = "{regressor}"\nregressor_type = "{kind}"\nregressor_values = {values}\n'
        f"{test}\nregressor_effect = {effect}",
        "regressor_significant": 'regressor_significant = "yes" if regressor_p_value < 0.05 else "no"',
        "regressor_reading": 'regressor_reading = f"Generated text: the effect is {regressor_effect:.4g}."',
        "seat_heating_coef": heated,
        "seat_heating_reason": 'seat_heating_reason = "d"',
        "seat_heating_explanation": 'seat_heating_explanation = "Generated text: it duplicates the intercept."',
    }
    if slip:
        _, right, wrong, _ = SLIPS[slip]
        cells = {name: code.replace(right, wrong) for name, code in cells.items()}
        if slip == "no_intercept":
            cells["regressor"] = cells["regressor"].replace("sm.add_constant", "")
    return cells


def fill_in(handout: str, cells: dict[str, str]) -> str:
    """The handout's JSON with its stub cells replaced."""
    notebook = json.loads(handout)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["source"] = cells.get("".join(cell["source"]).partition(" = ")[0], cell["source"])
    return json.dumps(notebook, indent=1)


def random_model(rng: random.Random) -> Model:
    numeric = rng.sample(NUMERIC, rng.randint(2, 4))
    terms = numeric + rng.sample(FACTORS, rng.randint(1, 2))
    rng.shuffle(terms)
    a, b = rng.sample([name for name in NUMERIC if name != terms[0]], 2)
    terms += rng.choice([[], [], [], [f"np.log({a})"], [f"I({a}**2)"], [f"{a}:{b}"]])
    return Model(tuple(terms), rng.choice(["price", "price", "np.log(price)"]))


def generate(count: int, seed: int = 0, slips: float = 0.4) -> Iterator[tuple[Model, str, str | None]]:
    rng = random.Random(seed)
    for _ in range(count):
        slip = rng.choice(list(SLIPS)) if rng.random() < slips else None
        yield random_model(rng), SLIPS[slip][0] if slip else rng.choice(list(STYLES)), slip


def write_class(handout: Path, folder: Path, count: int, seed: int = 0) -> dict[str, str | None]:
    """Returns, for each student, the one answer that should lose its points."""
    folder.mkdir(parents=True, exist_ok=True)
    text = handout.read_text(encoding="utf-8")
    lost = {}
    for number, (model, style, slip) in enumerate(generate(count, seed), 1):
        student = f"generated_{number:04}"
        (folder / f"{student}.ipynb").write_text(fill_in(text, answers(model, style, slip)), encoding="utf-8")
        lost[student] = SLIPS[slip][3] if slip else None
    return lost
