"""Mistakes that any number can have. Each makes the wrong value from the right one, and has a hint."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd


class StockMistake(NamedTuple):
    name: str
    change: Callable[[Any], Any]
    hint: str

    def apply(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return self.change(np.array(value))
        return self.change(pd.Series(value) if isinstance(value, dict) else value)


STOCK_MISTAKES = {
    "sign": StockMistake("wrong_sign", lambda x: -x, "The size is right, but the sign is reversed."),
    "percent": StockMistake("percent", lambda x: 100 * x, "That is in percent. Give it as a proportion."),
    "proportion": StockMistake("proportion", lambda x: x / 100, "That is a proportion. Give it in percent."),
    "double": StockMistake("doubled", lambda x: 2 * x, "That is twice too large. Look for a lost factor of 2."),
    "half": StockMistake("halved", lambda x: x / 2, "That is half of the right value. Look for a lost factor of 2."),
    "root": StockMistake("root_taken", np.sqrt, "That is the square root of what the question asks for."),
    "square": StockMistake("no_root", np.square, "That is the square of what the question asks for. Take the root."),
    "complement": StockMistake("complement", lambda x: 1 - x, "That is 1 minus what the question asks for."),
    "reciprocal": StockMistake("upside_down", lambda x: np.divide(1, x), "Your ratio is upside down."),
}
