"""A plot that was drawn, and not assigned, reaches a person with its picture."""

import pytest

from autograder.bundle.format import read_bundle
from support.helpers import autograder, notebook, write_files

READ = "import pandas as pd, matplotlib.pyplot as plt\nd = pd.read_csv('d.csv')\n"
DRAW = "plt.hist(d.y)\nplt.xlabel('y')\n"
FILES = {
    "key.py": "from autograder import *\n@plot()\ndef histogram(data):\n    return Histogram(data.y)",
    "handout.md": '```python\nhistogram = ...\n```\n\n```python\ngrader.check("q1")\n```',
    "solution.py": READ + DRAW + "histogram = plt.gcf()",
    "d.csv": "x,y\n" + "".join(f"{i % 7},{i * i}\n" for i in range(40)),
}


@pytest.fixture(scope="module")
def plotted(graded, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plots")
    autograder("build", write_files(folder / "a", FILES), "--out", folder / "build")
    bundle = read_bundle(folder / "build/autograder.zip")
    scheme = bundle.scheme()
    return lambda *work, **options: graded(*work, bundle=bundle, scheme=scheme, **options)


@pytest.mark.parametrize(
    "work",
    [
        (notebook(READ, DRAW + "histogram = plt.show()"),),
        (notebook(READ, "histogram = ...", DRAW),),
        (READ + DRAW + "histogram = plt.show()", "work.py"),
    ],
)
def test_a_right_plot_can_be_counted(plotted, work):
    (reason,) = (reason for reason in plotted(*work).reasons if reason.answer)
    assert reason.remedy.value.picture
    assert plotted(*work, counted={"histogram": reason.remedy.value}).total == 1


def test_a_plot_of_something_else_gains_no_review(plotted):
    assert not plotted(notebook(READ, "plt.scatter(d.x, d.y)\nhistogram = plt.show()")).reasons


def test_the_title_of_a_pandas_box_plot_names_its_values(plotted):
    (panel,) = plotted(notebook(READ, "histogram = d.boxplot('y', by='x')")).run.final["histogram"].panels
    assert panel.labelled == (True, True)
