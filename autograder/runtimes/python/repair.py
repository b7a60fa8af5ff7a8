"""Undo, after each cell, the damage that would otherwise cost the cells after it."""

import builtins
import os
import re
import sys
import threading
from typing import Any

_WATCHED = """
    json math os time numpy numpy.linalg pandas scipy.stats matplotlib.pyplot pyreadr statsmodels.api
    statsmodels.formula.api
"""
_RECURSION = 3000
_WORD = re.compile(r"\w+")


class Repair:
    def __init__(self, code: str) -> None:
        """Only functions that the code names are watched. Touching all would copy a thousand pages after the fork."""
        self.names = dict(vars(builtins))
        words = set(_WORD.findall(code))
        modules = [vars(sys.modules[name]) for name in _WATCHED.split() if name in sys.modules]
        self.functions = [(m, word, m[word]) for m in modules for word in words if callable(m.get(word))]
        self.streams: dict[str, Any] = {}
        self()

    def builtins(self) -> None:
        """Comes first: no other code can be trusted to run until it has."""
        builtins.__dict__.update(self.names)

    def __call__(self) -> None:
        for module, name, function in self.functions:
            # `plt.title = "Prices"` is a slip. One function in place of another may be meant.
            if not callable(module.get(name)):
                module[name] = function
        for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
            if not _usable(self.streams.get(name)):
                self.streams[name] = open(os.devnull, mode, encoding="utf-8", errors="replace")  # noqa: SIM115
            setattr(sys, name, self.streams[name])
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION))
        if threading.active_count() > 1:  # a spinning thread would hold up every NumPy call for 5 ms
            sys.setswitchinterval(1e-5)


def _usable(stream: Any) -> bool:
    try:
        return os.path.samestat(os.fstat(stream.fileno()), os.stat(os.devnull))
    except (AttributeError, OSError, ValueError):
        return False
