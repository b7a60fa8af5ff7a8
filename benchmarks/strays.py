"""A class of right submissions in four styles, and the same class when half of it strays from the usual path."""

import json
from collections import Counter
from collections.abc import Callable
from itertools import cycle
from pathlib import Path

from .generate import Model, answers, fill_in, generate
from .timing import CLASS, FULL_MARKS, autograder, graded, report, seconds

_DATA = 'cars = pyreadr.read_r("car_prices.rds")[None]'
_FIT = "fit = smf.ols(formula, data=cars).fit()"

EDITS = {  # the code that is replaced, and its replacement
    "indexes by position, as pandas 2 allowed": ("beta = fit.params", "beta = fit.params + 0 * fit.params[0]"),
    "takes text for `object`": ("if name not in numeric_columns", "if cars[name].dtype == object"),
    "names an old plot style": (_DATA, f'plt.style.use("seaborn-darkgrid")\n{_DATA}'),
    "asks for a window": (_DATA, f'plt.switch_backend("QtAgg")\n{_DATA}'),
    "reads a path of their own": ('read_r("', 'read_r("D:/Statistics/week 4/'),
    "fetches the data": (
        _DATA,
        "!wget https://example.invalid/car_prices.rds -O a.rds\ncars = pyreadr.read_r('a.rds')[None]",
    ),
    "saves to a folder that is missing": (_FIT, f'{_FIT}\nfit.params.to_csv("../tables/fit.csv")'),
    "misspells an answer's name": ("r_squared = ", "r_sqaured = "),
    "drops rows": (_FIT, _FIT.replace("cars", "cars[cars.price < cars.price.max()]")),
    "standardises a regressor": (
        _FIT,
        _FIT.replace("cars", "cars.assign(stroke=(cars.stroke - 3) / cars.stroke.std())"),
    ),
    "makes a column of their own": (_FIT, f"cars['big'] = 1 * (cars.enginesize > 130)\nformula += ' + big'\n{_FIT}"),
    "fits another model than they name": (_FIT, _FIT.replace("formula", "formula + ' + highwaympg'")),
    "gives a table for a range": ("[cars[regressor].min(), cars[regressor].max()]", "cars[regressor].describe()"),
    "answers in other words": ('regressor_type = "numeric"', 'regressor_type = "continuous"'),
    "makes a number up": ("fit.fvalue", "12.5"),
}


def _edited(old: str, new: str) -> Callable[[list[dict]], None]:
    def edit(cells: list[dict]) -> None:
        cell = next(cell for cell in cells if old in "".join(cell["source"]))
        cell["source"] = "".join(cell["source"]).replace(old, new)

    return edit


def _out_of_order(cells: list[dict]) -> None:
    """The fit stands above its formula, and the saved counts show that it ran after it."""
    for count, cell in enumerate(cells, 1):
        cell["execution_count"] = count
    formula, fit = (next(n for n, cell in enumerate(cells) if text in cell["source"]) for text in ("formula = ", _FIT))
    cells[formula], cells[fit] = cells[fit], cells[formula]


STRAYS = {name: _edited(*edit) for name, edit in EDITS.items()} | {"ran the cells out of order": _out_of_order}


def write_class(handout: Path, folder: Path, straying: bool, count: int = CLASS) -> dict[str, str]:
    """Returns how each student strays. Every second one writes formulas, and only those may stray."""
    folder.mkdir()
    text, ways, strays = handout.read_text(encoding="utf-8"), cycle(STRAYS), {}
    for number, (model, style, _) in enumerate(generate(count, slips=0)):
        if number % 2:
            model, style = Model(("stroke", *(term for term in model.terms if "stroke" not in term))), "formula"
        student, notebook = f"generated_{number:04}", json.loads(fill_in(text, answers(model, style)))
        if number % 2 and straying:
            strays[student] = next(ways)
            STRAYS[strays[student]]([cell for cell in notebook["cells"] if cell["cell_type"] == "code"])
        (folder / f"{student}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    return strays


def main(folder: Path) -> None:
    build = folder / "build"
    seconds(autograder("build", "car_prices", "--out", build))
    write_class(build / "student/car_prices.ipynb", folder / "right", straying=False)
    strays = write_class(build / "student/car_prices.ipynb", folder / "straying", straying=True)
    right, rows = graded(build, folder / "right")
    assert {row["total"] for row in rows.values()} == {FULL_MARKS}
    report(f"{CLASS} right notebooks", right)
    straying, rows = graded(build, folder / "straying")
    report(f"with {len(strays)} that stray, in {len(STRAYS)} ways", straying, remark=f"{straying / right:.2f} times")
    outcomes = Counter((way, rows[student]["total"], rows[student]["status"]) for student, way in strays.items())
    for (way, total, status), count in outcomes.items():
        print(f"    {count:3} {way}: {total} of {FULL_MARKS}, {status}")
