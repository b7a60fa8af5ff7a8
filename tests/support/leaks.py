"""Search what students receive for the solution and the key."""

import re

import msgspec

from support.helpers import ROOT


def numbers_in(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from numbers_in(item)
    elif isinstance(value, float):
        yield value


def secrets_in(text, solved):
    """The solution's values to four digits, its formula, and lines or hints of the key, that the text gives away."""
    numbers = {float(f"{float(n):.4g}") for n in re.findall(r"\d+\.?\d*(?:e-?\d+)?", text)}
    found = [value for value in numbers_in(msgspec.to_builtins(solved)) if float(f"{abs(value):.4g}") in numbers]
    found += [name for name in ("n_rows", "n_cols") if re.search(rf"{name}\W+{solved[name]}\b", text)]
    key = (ROOT / "assignments/car_prices/key.py").read_text().splitlines()
    lines = [
        solved["formula"],
        *(line.strip().strip('"') for line in key if len(line.strip()) > 30 and line.startswith(" ")),
    ]
    return found + [line for line in lines if line in text]
