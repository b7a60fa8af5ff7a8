"""Make what works on a student's own computer work here: their files, installers, Colab and randomness."""

import concurrent.futures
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

import numpy as np

from ...sandbox.child import Recorder
from .student_files import StudentFiles

_INSTALLER = re.compile(r"\b(?:pip3?|conda|mamba|apt|apt-get)\b.*\binstall\b")
_HAS_GOOGLE = bool(find_spec("google"))


def fake_module(name: str, **contents: Any) -> types.ModuleType:
    module = sys.modules[name] = types.ModuleType(name)
    vars(module).update(contents, __path__=[])
    return module


def nothing(*args: Any, **kwargs: Any) -> None:
    return None


def accommodate(scratch: Path, record: Recorder) -> None:
    StudentFiles(scratch, record).install()
    _colab(scratch / record.job.data_name)
    _skip_installers()
    _threads_for_processes()
    _seed(record.job.seed)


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
