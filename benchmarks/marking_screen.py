"""The marking screen in Chromium, on 3,000 generated submissions: from Enter until the next answer is drawn."""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Page, sync_playwright

from . import demo
from .timing import ROOT, autograder, report, seconds

CLASS = 3000
ANSWERS = 300
LAPTOP = {"width": 1366, "height": 768}

_READING = [
    [
        "One more unit of {regressor} goes with a change of {regressor_effect:.4g} in the response",
        "The coefficient of {regressor} is {regressor_effect:.4g}, which is the change for each extra unit",
        "If {regressor} rises by one, the model predicts a difference of {regressor_effect:.4g}",
        "Raising {regressor} causes the price to change by {regressor_effect:.4g}",
    ],
    [", when the other regressors are held constant.", ", all else being equal.", " on average.", ".", ", I think."],
    [
        " The p-value of {regressor_p_value:.2g} says how surprising these data would be if it had no effect.",
        " With p = {regressor_p_value:.2g}, that is the chance that the result is luck.",
        " The test of no effect has a p-value of {regressor_p_value:.2g}.",
        "",
    ],
    [" This is an association, and not a cause.", " So makers should think about it.", "", ""],
]
_EXPLANATION = [
    ["Every car has seat heating", "The column never varies", "All the values are the same", "It is a boolean"],
    [", so it duplicates the intercept.", ", so X'X is singular.", ", and nothing can be compared.", "."],
    [" The coefficient is not identified.", " So heating has no effect on the price.", " We need other cars.", ""],
]

# Times one answer: from the key until the frame that shows the next one has been drawn.
_NEXT_ANSWER = """() => new Promise((done) => {
  const start = performance.now();
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  }).observe(document.documentElement, { childList: true });
  document.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
})"""


def write_class(folder: Path, count: int) -> None:
    """The demo's class, with written answers that are put together from a few phrases."""
    seconds(autograder("build", "car_prices", "--out", folder / "build"))
    demo.write_download(folder / "build/student/car_prices.ipynb", folder, count)
    shutil.unpack_archive(folder / "submissions.zip", folder / "class")
    rng = random.Random(0)
    for path in sorted((folder / "class").iterdir()):
        work = json.loads(path.read_bytes())
        for cell in work["cells"]:
            for name, parts in {"regressor_reading": _READING, "seat_heating_explanation": _EXPLANATION}.items():
                line = f'{name} = f"{"".join(map(rng.choice, parts))}"'
                cell["source"] = re.sub(rf'(?m)^{name} = f?"Generated.*', line, "".join(cell["source"]))
        path.write_text(json.dumps(work))
    options = ["--gradebook", folder / "gradebook.csv", "--out", folder / "results"]
    taken = seconds(autograder("grade", folder / "build/autograder.zip", folder / "class", *options))
    report(f"grading {count:,} notebooks", taken)


@contextmanager
def screen(results: Path) -> Iterator[Page]:
    command = list(map(str, autograder("mark", results, "--no-browser")))
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            assert server.stdout
            address = next(line.strip() for line in server.stdout if "http://" in line)
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(viewport=LAPTOP)
            page.goto(address)
            yield page
        finally:
            server.terminate()


def press(page: Page, *keys: str) -> None:
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_selector("html:not([aria-busy=true])", state="attached")


def main(folder: Path, count: int = CLASS) -> None:
    write_class(folder, count)
    start, times = time.perf_counter(), []
    with screen(folder / "results") as page:
        report("starting the screen and Chromium", time.perf_counter() - start)
        press(page, "1")
        for number in range(answers := min(ANSWERS, count - 1)):
            press(page, "a23"[number % 3])
            times.append(page.evaluate(_NEXT_ANSWER))
        assert page.inner_text("#done") == f"{answers} of {count} marked"
        start = time.perf_counter()
        page.set_default_timeout(0)
        press(page, "f", "Enter")
        report("finishing", time.perf_counter() - start)
    report(f"the next answer, the median of {answers}", median(times), "ms")
    report("the next answer, the 95th percentile", quantiles(times, n=20)[-1], "ms")


def picture(folder: Path) -> None:
    write_class(folder, 60)
    with screen(folder / "results") as page:
        press(page, "m", *"Marker 1", "Enter", "1")
        for comment in ("Say that the other regressors are held constant.", "A p-value is not the chance of luck.") * 4:
            press(page, "1", "c")
            page.keyboard.type(comment)
            press(page, "Enter")
        while page.locator(".like label").count() < 3 or "held constant" not in page.inner_text("#answer"):
            press(page, "a", "Enter")
        press(page, "1", "2", "w")
        page.screenshot(path=ROOT / "docs/images/marking.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        if sys.argv[1:] == ["picture"]:
            picture(Path(temporary))
        else:
            main(Path(temporary), *map(int, sys.argv[1:]))
