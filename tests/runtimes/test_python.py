"""An error costs its statement, a crash its cell, and ordinary habits cost nothing."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from autograder.sandbox.confinement import Confinement, required
from autograder.sandbox.jobs import Cell, Job, Limits
from autograder.sandbox.launch import Launcher
from autograder.sandbox.runner import Runner
from support.helpers import ROOT, grade, notebook, stored_runs, write_files

BEFORE = """import os, sys, numpy as np, pandas as pd, pyreadr
cars = pyreadr.read_r('car_prices.rds')[None]
n_rows = len(cars)"""
AFTER = """
import matplotlib.pyplot as plt, json, statsmodels.formula.api as smf
cars = pyreadr.read_r('car_prices.rds')[None]
plt.title('Prices'), print(json.dumps(len(cars)))
n_cols = cars.shape[1]
formula = 'price ~ horsepower + stroke + carbody'
beta = smf.ols(formula, cars).fit().params
rse = np.sqrt(smf.ols(formula, cars).fit().scale)
"""
FULL = "8"

ACCIDENTS = {  # the cell, and what the feedback says of it
    "exception": ("x = 1\nx / 0", "ZeroDivisionError: division by zero x / 0"),
    "syntax": ("x = (1 +", "SyntaxError"),
    "indent": ("if True:\npass", "IndentationError"),
    "input": ("input('name?')", "nobody is there"),
    "sys_exit": ("sys.exit(3)", "SystemExit: 3"),
    "exit": ("exit()", "SystemExit"),
    "interrupt": ("raise KeyboardInterrupt", "KeyboardInterrupt"),
    "os_exit": ("os._exit(0)", "It ended Python with exit code 0."),
    "segfault": ("import ctypes\nctypes.string_at(0)", "It crashed Python (Segmentation fault)"),
    "recursion": ("def f(): f()\nf()", "RecursionError"),
    "memory_at_once": ("np.ones(10**10)", "It ran out of memory"),
    "memory_bit_by_bit": ("x = []\nwhile True: x.append(bytes(10**7))", "It ran out of memory"),
    "loop": ("while True: pass", "limit of 2 seconds for a cell"),
    "sleep": ("import time\ntime.sleep(1000)", "limit of 2 seconds for a cell"),
    "stubborn_loop": ("while True:\n  try:\n    while True: pass\n  except BaseException: pass", "limit of 2 seconds"),
    "loop_in_c": ("sum(range(10**15))", "limit of 2 seconds"),
    "endless_output": ("while True: print('x' * 10**6)", "limit of 2 seconds"),
    "huge_message": ("raise ValueError('x' * 10**7)", "ValueError: xxx"),
    "unprintable": ("class E(Exception):\n  def __str__(self): 1 / 0\nraise E", "cannot be printed"),
    "surrogate": ("raise ValueError('\\ud800')", "ValueError: ?"),
    "process": ("import subprocess\nsubprocess.Popen(['sleep', '100'])", "PermissionError"),
    "big_file": ("open('big', 'wb').write(bytes(10**8))", "File too large"),
    "missing_package": ("import no_such_package, math\nmath.pi", "No module named 'no_such_package'"),
}

HABITS = {
    "shadowed_names": "open = 3\nrange = sum = list = None",
    "patched_builtins": "import builtins\nbuiltins.sum = 3\nbuiltins.open = None",
    "broken_builtins": "import builtins\nbuiltins.len = 3\ndel builtins.isinstance\nlen('')",
    "patched_libraries": "import json, matplotlib.pyplot as plt\nplt.title = 'x'\nnp.sqrt = 2\njson.dumps = None",
    "closed_streams": "sys.stdout.close()\nsys.stderr = None\nos.closerange(0, 1000)",
    "replaced_streams": "import io\nsys.stdout = io.BytesIO()",
    "stub_left_below_the_answer": "n_rows = ...\nf_statistic = ...\nprint(f_statistic)",
    "much_output": "print('x' * 10**8)",
    "spinning_thread": "import threading\ndef spin():\n  while True: pass\nthreading.Thread(target=spin).start()",
    "other_folder": "os.mkdir('sub')\nos.chdir('sub')",
    "own_folder": "os.chdir('C:/Users/student/course')\n%cd /content/drive",
    "root_folder": "os.chdir('/')",
    "magics": "%matplotlib inline\n%load_ext autoreload\n%autoreload 2\n%time x = 3\nassert x == 3\n%unheard_of",
    "cell_magics": "%%capture\nx = 1",
    "help": "cars?",
    "pip": "!pip install statsmodels\n%pip install -q pyreadr\nfiles = !ls",
    "pip_by_hand": "import subprocess\nsubprocess.check_call([sys.executable, '-m', 'pip', 'install', 'x'])",
    "colab": "from google.colab import drive, files\ndrive.mount('/content/drive')\nfiles.upload()",
    "plots": "import seaborn as sns, matplotlib.pyplot as plt\n"
    "sns.histplot(cars.price)\nplt.savefig('a.png')\nplt.show()",
    "display": "display(cars)\nfrom IPython.display import Markdown\nMarkdown('# Hi')",
    "progress_bar": "from tqdm import auto, notebook\nlist(auto.tqdm(range(5))), list(notebook.tqdm(range(5)))",
    "saving": "import shutil\ncars.to_csv('a.csv')\nshutil.copy2('a.csv', 'b.csv')\n"
    "assert len(pd.read_csv('b.csv')) == 174",
    "saving_elsewhere": "for p in ('/home/student/a.csv', '/tmp/a.csv', 'out/a.csv'):\n"
    "  cars.to_csv(p)\n  pd.read_csv(p)",
    "temporary_file": "import tempfile\ntempfile.NamedTemporaryFile().write(b'x')",
    "all_cores": "from sklearn.model_selection import cross_val_score\nfrom sklearn.linear_model import Ridge\n"
    "cross_val_score(Ridge(), cars[['stroke']], cars.price, n_jobs=-1)",
    "pool": "from multiprocessing import Pool\nwith Pool(2) as pool: assert pool.map(abs, [-1]) == [1]",
    "late_import": "import sqlite3, scipy.signal\nfrom sklearn.cluster import KMeans\nKMeans(2).fit(cars[['stroke']])",
    "await": "import asyncio\nawait asyncio.sleep(0)",
    "otter": "import otter\ngrader = otter.Notebook('x.ipynb')\ngrader.check_all()\ngrader.export(run_tests=True)",
}

PATHS = [r"D:\stats\data\car_prices.rds", "/content/drive/MyDrive/car_prices.rds", "../data/Car_Prices (1).rds"]
RANDOM = """
import random, numpy as np
rse = random.random() + random.Random().random() + np.random.rand() + np.random.default_rng().random() + hash('a') % 7
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")


@pytest.fixture(scope="module")
def results(build, tmp_path_factory):
    cells = {name: cell for name, (cell, _) in ACCIDENTS.items()} | HABITS
    files = {f"{name}.ipynb": notebook(BEFORE, cell, AFTER) for name, cell in cells.items()}
    for number, path in enumerate(PATHS):
        files[f"path{number}.ipynb"] = notebook(*(c.replace("'car_prices.rds'", repr(path)) for c in (BEFORE, AFTER)))
    files |= {
        "helper/work.ipynb": notebook(BEFORE, "from tools import count\nn_rows = count(cars)", AFTER),
        "helper/tools.py": "count = len",
        "own_data/work.ipynb": notebook(BEFORE, AFTER),
        "own_data/car_prices.rds": b"not the official file",
        "script.py": f"{BEFORE}\n1 / 0\n%matplotlib inline\nx = = 1\ntext = '''\nx\n'''\n{AFTER}",
        "marked_script.py": f"# %%\n{BEFORE}\n# %% [markdown]\n# %change\n# %%\nos._exit(1)\n# %%\n{AFTER}",
        "two_crashes.ipynb": notebook(BEFORE, "os._exit(1)", "os.abort()", AFTER),
        "many_crashes.ipynb": notebook(BEFORE, *["os._exit(1)"] * 50, AFTER),
        "hanging_value.ipynb": notebook(
            BEFORE, AFTER, "class A:\n  def __array__(self):\n    while 1: pass\nr_squared = A()"
        ),
        "huge_values.ipynb": notebook(
            BEFORE, AFTER, "r_squared = np.zeros(10**7)\nconf_int = []\nconf_int.append(conf_int)"
        ),
        "reused.ipynb": notebook(
            BEFORE, AFTER, "grader.check('q1'), grader.check('q3')", "n_rows = beta = formula = 0"
        ),
        "random1.ipynb": notebook(RANDOM),
        "random2.ipynb": notebook("pass", RANDOM),
    }
    folder = tmp_path_factory.mktemp("runner")
    return grade(build, write_files(folder / "class", files), folder / "results", "--cell-timeout", "2")


@pytest.mark.parametrize("name", ACCIDENTS)
def test_an_accident_costs_no_other_cell_and_is_named(results, name):
    feedback = results.feedback(name)
    assert results[name]["total"] == FULL, feedback
    assert "Code cell 2:" in feedback and ACCIDENTS[name][1] in feedback and "cell 3:" not in feedback


@pytest.mark.parametrize("name", [*HABITS, "helper", "own_data", "reused"])
def test_a_habit_costs_nothing(results, name):
    feedback = results.feedback(name)
    assert (results[name]["total"], results[name]["status"]) == (FULL, "ok"), feedback
    assert "Code cell " not in feedback


@pytest.mark.parametrize("number", range(len(PATHS)))
def test_a_path_on_the_students_computer_gets_the_assignments_file(results, number):
    assert results[f"path{number}"]["total"] == FULL
    assert "It was given the assignment's car_prices.rds" in results.feedback(f"path{number}")


def test_in_a_script_an_accident_is_named_by_its_line(results):
    assert results["script"]["total"] == results["marked_script"]["total"] == FULL
    assert "Line 4: ZeroDivisionError" in results.feedback("script")
    assert "Line 6: SyntaxError" in results.feedback("script")
    assert "Line 8: It ended Python" in results.feedback("marked_script")


def test_replays_are_bounded(results):
    assert results["two_crashes"]["total"] == FULL
    assert results["many_crashes"]["total"] == "1"
    assert "Code cell 10: It ended Python with exit code 1. It and all that follows" in results.feedback("many_crashes")


def test_a_value_that_cannot_be_read_costs_only_itself(results):
    assert results["hanging_value"]["total"] == results["huge_values"]["total"] == FULL
    assert "could not be read" in results.feedback("hanging_value")
    assert "too large or too deeply nested" in results.feedback("huge_values")


def test_staff_hear_of_a_limit_only_if_it_may_have_cost_points(results):
    assert results["many_crashes"]["status"].startswith("review: code cell 2: It ended Python")
    assert "`r_squared` is past the grader's limits" in results["huge_values"]["status"]
    assert results["loop"]["status"] == results["missing_package"]["status"] == "ok"


def test_unseeded_randomness_is_the_same_on_every_run(results):
    values = [run.final["rse"] for run in stored_runs(results.folder) if list(run.final) == ["rse"]]
    assert len(values) > 1 and len(set(values)) == 1


def job(*sources):
    data = {"car_prices.rds": (ROOT / "datasets/car_prices.rds").read_bytes()}
    cells = tuple(Cell(f"cell {number}", source) for number, source in enumerate(sources, 1))
    return Job(cells, ("a", "b"), (), "car_prices.rds", data)


def test_a_submission_has_a_limit_of_its_own():
    with Runner(1, Limits(cell_seconds=5, submission_seconds=1), required()) as runner:
        run = runner.run(job("a = 1", *["import time\ntime.sleep(0.4)"] * 20, "b = 2"))
    assert run.final == {"a": 1}
    assert "The submission ran past its limit of 1 seconds" in run.accidents[0].cause


def test_a_platforms_deadline_keeps_what_ran_before_it():
    with Runner(1, Limits(cell_seconds=1, wall_seconds=60), required()) as runner:
        run = runner.run(job("a = 1", "while True: pass", "b = 2", *["import time\ntime.sleep(0.5)"] * 3))
        assert run.final == {"a": 1, "b": 2}
    with Runner(1, Limits(wall_seconds=12), required(), many=False) as runner:
        run = runner.run(job("a = 1", "while True: pass", "b = 2"))
    assert run.final == {"a": 1} and "The time that the platform allows" in run.accidents[0].cause


def test_a_child_killed_from_outside_is_run_again():
    with Runner(1, Limits(), required()) as runner, ThreadPoolExecutor() as pool:
        running = pool.submit(runner.run, job("open('started', 'w')\nimport time\ntime.sleep(2)\na = 1"))
        while not running.done() and not list(runner.launcher().root.glob("*/work/started")):
            time.sleep(0.01)
        psutil.Process(runner.launcher().process.pid).children(recursive=True)[-1].kill()
        assert (running.result().final, running.result().accidents) == ({"a": 1}, ())


def test_waiting_for_a_busy_core_is_not_charged():
    work = "import time\nend = time.process_time() + 0.5\nwhile time.process_time() < end: pass\na = 1"
    cores = os.sched_getaffinity(0)
    with Runner(1, Limits(cell_seconds=1), required()) as runner:
        assert runner.run(job("b = 1")).final == {"b": 1}
        hogs = [subprocess.Popen([sys.executable, "-c", "sum(range(10**10))"]) for _ in range(5 * len(cores))]
        try:
            run = runner.run(job(work))
        finally:
            for hog in hogs:
                hog.kill()
                hog.wait()
    assert (run.final, run.accidents) == ({"a": 1}, ())


def test_without_fork_each_run_has_its_own_interpreter(monkeypatch):
    monkeypatch.setattr("autograder.sandbox.runner.WarmLauncher", lambda runtime, *rest: Launcher(runtime))
    with Runner(1, Limits(), Confinement()) as runner:
        run = runner.run(job("import os\na = os.path.getsize('car_prices.rds') > 0", "os._exit(4)", "b = 2"))
    assert run.final == {"a": True, "b": 2}
    assert "exit code 4" in run.accidents[0].cause
