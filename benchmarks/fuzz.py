"""Feed the formula reader and the marker random input, and report any crash, execution or slow case."""

import math
import random
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from autograder import AutograderError, ols
from autograder.answers.capture import capture_all
from autograder.authoring.build import build
from autograder.marking.records import Outcome, Scheme
from autograder.marking.submission import mark_submission

from .generate import FACTORS, NUMERIC

NOISE = [*"~+-*/:^.()[]{}`'\",|%= \n\\#01\0é", "**", "%in%", "lambda:", "1e999", "9**9**9", "-" * 300, "not ", "f'{a}'"]
CALLS = ["I", "C", "Q", "log", "np.log", "factor", "relevel", "scale", "pow", "Treatment", "eval", "open", "__import__"]
LABELS = ["const", "Intercept", "carbody[T.sedan]", "carbody[S.wagon]", "x1", "lower", "upper", "C(", "a:b:c", ""]
NUMBERS = [0, 1, -1, 0.5, 1e308, -1e308, 5e-324, 2**70, math.nan, math.inf, 3141.5]


def expression(rng: random.Random, depth: int = 0) -> str:
    roll = rng.random() + depth / 8
    if roll < 0.4:
        return expression(rng, depth + 1) + rng.choice("+++*:-/^,>") + expression(rng, depth + 1)
    if roll < 0.6:
        return f"{rng.choice([*CALLS, '', ''])}({expression(rng, depth + 1)})"
    return rng.choice([*NUMERIC, *FACTORS, ".", "2", "0", "'sedan'", "Sum"])


def formula(rng: random.Random) -> str:
    text = "price ~ " + expression(rng)
    for _ in range(rng.choice([0, 0, 1, 3])):
        place = rng.randrange(len(text) + 1)
        text = text[:place] + rng.choice(NOISE) + text[place + rng.randrange(2) :]
    return text


def value(rng: random.Random, depth: int = 0) -> Any:
    size, roll = rng.randrange(10), rng.random() + depth / 3
    if roll < 0.3:
        return [value(rng, depth + rng.choice([1, 3])) for _ in range(size)]
    if roll < 0.5:
        return {rng.choice([*LABELS, *NUMERIC, *FACTORS]): value(rng, depth + 2) for _ in range(size)}
    if roll < 0.6:
        return [[rng.choice(NUMBERS), rng.gauss()] for _ in range(size)]
    return rng.choice([*NUMBERS, rng.gauss(), rng.gauss(), *([None, True, "a", *NOISE[:3]] if depth < 2 else [])])


def try_formula(rng: random.Random, scheme: Scheme) -> object:
    text = formula(rng)
    try:
        ols(text, scheme.data).summary()
    except AutograderError:
        pass
    except Exception as error:
        error.add_note(repr(text))
        raise
    return text


def try_values(rng: random.Random, scheme: Scheme) -> object:
    terms = rng.sample([*NUMERIC[:3], *FACTORS[:4]], 3)
    values = {name: value(rng) for name in scheme.names}
    values |= {"formula": rng.choice(["price ~ " + "+".join(terms)] * 2 + [formula(rng)]), "regressor": terms[0]}
    try:
        for mark in mark_submission(scheme, capture_all(values, values), {}):
            assert mark.outcome is not Outcome.KEY_ERROR, mark.review
    except Exception as error:
        error.add_note(repr(values))
        raise
    return values["formula"]


def fuzz(attempt: Callable[[random.Random, Scheme], object], scheme: Scheme, seconds: float, seed: int) -> None:
    rng, count, slowest = random.Random(seed), 0, (0.0, "")
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end:
        case = attempt(rng, scheme)
        count, slowest = count + 1, max(slowest, (time.perf_counter() - start, repr(case)))
    print(f"{attempt.__name__}: {count:,} cases, none failed. The slowest took {slowest[0]:.2f} s: {slowest[1][:200]}")


def main(seconds: float, seed: int) -> None:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        scheme = build("car_prices", Path(folder)).scheme
    executed = []

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec" and arguments[0].co_filename in ("<string>", "<unknown>"):  # not a module being imported
            executed.append(arguments[0])

    sys.addaudithook(audit)
    for attempt in (try_formula, try_values):
        fuzz(attempt, scheme, seconds, seed)
    assert not executed, executed


if __name__ == "__main__":
    main(float(sys.argv[1]), int(sys.argv[2]))
