"""Undo, after each cell, the damage that would otherwise cost the cells after it."""

import builtins
import os
import sys
import threading
from operator import is_
from typing import Any

_WATCHED = """
    json math os time numpy numpy.linalg pandas scipy.stats matplotlib.pyplot pyreadr statsmodels.api
    statsmodels.formula.api
"""
_RECURSION = 3000


class Repair:
    def __init__(self) -> None:
        self.names = dict(vars(builtins))
        modules = [vars(sys.modules[name]) for name in _WATCHED.split() if name in sys.modules]
        self.modules = [(module, dict(module)) for module in modules]
        self.streams: dict[str, Any] = {}
        self()

    def builtins(self) -> None:
        """Comes first: no other code can be trusted to run until it has."""
        builtins.__dict__.update(self.names)

    def __call__(self) -> None:
        for module, before in self.modules:
            if len(module) < len(before) or not all(map(is_, module.values(), before.values())):
                # `plt.title = "Prices"` is a slip. One function in place of another may be meant.
                module.update({k: v for k, v in before.items() if callable(v) and not callable(module.get(k))})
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
