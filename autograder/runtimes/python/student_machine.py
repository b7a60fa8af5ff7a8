"""Make what works on a student's own computer work here: their paths, installers, Colab and randomness."""

import builtins
import concurrent.futures
import io
import multiprocessing.context
import multiprocessing.dummy
import os
import random
import re
import subprocess
import sys
import threading
import types
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pyreadr
from matplotlib._pylab_helpers import Gcf

Note = Callable[[str], None]

_INSTALLER = re.compile(r"\b(?:pip3?|conda|mamba|apt|apt-get)\b.*\binstall\b")
_COPY_NUMBER = re.compile(r" ?\(\d+\)(?=\.\w+$)")
_HAS_GOOGLE = bool(find_spec("google"))


def fake_module(name: str, **contents: Any) -> types.ModuleType:
    module = sys.modules[name] = types.ModuleType(name)
    vars(module).update(contents, __path__=[])
    return module


def nothing(*args: Any, **kwargs: Any) -> None:
    return None


def accommodate(scratch: Path, data_name: str, seed: int, note: Note) -> None:
    _Paths(scratch, data_name, note).install()
    _colab(scratch / data_name)
    _skip_installers()
    _threads_for_processes()
    _seed(seed)
    vars(plt)["show"] = close_figures


def close_figures(*args: Any, **kwargs: Any) -> None:
    """Jupyter starts a new figure after each cell and each `plt.show()`."""
    Gcf.destroy_all()


class _Paths:
    """Only a path that cannot work here is redirected, and only to the data or into the scratch folder."""

    def __init__(self, scratch: Path, data_name: str, note: Note) -> None:
        self.scratch, self.data_name, self.note = scratch, data_name, note
        self.saved: dict[str, str] = {}
        self.exists = os.path.exists

    def install(self) -> None:
        real_open, real_read_r, real_chdir = open, pyreadr.read_r, os.chdir

        def open_(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
            place = self.to_write(file) if set(mode) & set("wax") else self.to_read(file)
            return real_open(place, mode, *args, **kwargs)

        def read_r(path: Any, *args: Any, **kwargs: Any) -> Any:
            return real_read_r(self.to_read(path), *args, **kwargs)

        def chdir(path: Any) -> None:
            if isinstance(path, str | os.PathLike) and not (self.inside(path) and os.path.isdir(path)):
                self.note(f"Your code changes to the folder `{path}`, which is not here. It stayed where it was.")
            else:
                real_chdir(path)

        def exists(path: Any) -> bool:
            return self.exists(path) or self.is_data(path)

        replacements = [
            (builtins, "open", open_),
            (io, "open", open_),
            (pyreadr, "read_r", read_r),
            (os, "chdir", chdir),
            (os.path, "exists", exists),
            (pd.io.common, "check_parent_directory", nothing),
        ]
        for module, name, replacement in replacements:
            setattr(module, name, replacement)

    def inside(self, path: Any) -> bool:
        return Path(os.path.abspath(path)).is_relative_to(self.scratch)

    def is_data(self, path: Any) -> bool:
        """A browser names a second download `car_prices (1).rds`."""
        return _COPY_NUMBER.sub("", _last_part(path)).casefold() == self.data_name.casefold()

    def to_read(self, path: Any) -> Any:
        if not (name := _last_part(path)) or (self.inside(path) and self.exists(path)):
            return path
        if os.fspath(path) in self.saved:
            return self.saved[os.fspath(path)]
        if self.is_data(path):
            self.note(f"Your code reads `{path}`, which is not here. It was given the assignment's `{self.data_name}`.")
            return str(self.scratch / self.data_name)
        beside = self.scratch / name
        return str(beside) if not self.exists(path) and beside.is_file() else path

    def to_write(self, path: Any) -> Any:
        if not (name := _last_part(path)):
            return path
        folder = os.path.dirname(os.path.abspath(path))
        if os.path.isdir(folder) and folder not in ("/tmp", "/var/tmp"):
            return path
        return self.saved.setdefault(os.fspath(path), str(self.scratch / f"saved-{len(self.saved)}-{name}"))


def _last_part(path: Any) -> str:
    text = os.fspath(path) if isinstance(path, str | os.PathLike) else ""
    return text.replace("\\", "/").rpartition("/")[2] if isinstance(text, str) else ""


def _colab(data: Path) -> None:
    drive = fake_module("google.colab.drive", mount=nothing, flush_and_unmount=nothing)
    files = fake_module("google.colab.files", download=nothing, upload=lambda *_: {data.name: data.read_bytes()})
    output = fake_module("google.colab.output", clear=nothing, enable_custom_widget_manager=nothing)
    colab = fake_module("google.colab", drive=drive, files=files, output=output)
    vars(import_module("google") if _HAS_GOOGLE else fake_module("google"))["colab"] = colab


def _skip_installers() -> None:
    def skipping(real: Callable[..., Any], result: Any) -> Callable[..., Any]:
        def call(args: Any, *rest: Any, **options: Any) -> Any:
            words = " ".join(map(str, args)) if isinstance(args, list | tuple) else str(args)
            return result if _INSTALLER.search(words[:1000]) else real(args, *rest, **options)

        return call

    subprocess.run = skipping(subprocess.run, subprocess.CompletedProcess([], 0, b"", b""))
    subprocess.call = skipping(subprocess.call, 0)
    os.system = skipping(os.system, 0)


def _threads_for_processes() -> None:
    """A run is one process, so that its limits hold for all of it. Pools give the same results on threads."""
    vars(multiprocessing)["Pool"] = multiprocessing.dummy.Pool
    for name in ("Lock", "RLock"):  # a lock between processes needs a file in /dev/shm
        setattr(multiprocessing.context.BaseContext, name, staticmethod(getattr(threading, name)))
    vars(concurrent.futures)["ProcessPoolExecutor"] = concurrent.futures.ThreadPoolExecutor


def _seed(seed: int) -> None:
    """Generators that are made without a seed draw theirs from a seeded one."""
    source, real_seed = random.Random(seed), random.Random.seed

    def reseed(self: random.Random, a: Any = None, version: int = 2) -> None:
        real_seed(self, source.getrandbits(128) if a is None else a, version)

    random.Random.seed = reseed  # type: ignore[method-assign]
    random.seed = types.MethodType(reseed, vars(random)["_inst"])
    vars(np.random.bit_generator)["randbits"] = source.getrandbits
    random.seed()
    np.random.seed(source.getrandbits(32))
