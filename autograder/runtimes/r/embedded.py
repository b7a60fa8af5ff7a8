"""R inside this process, through its C interface. Only plain data passes between the two languages."""

import ctypes
import math
import os
from array import array
from contextlib import suppress
from ctypes import POINTER, c_char_p, c_double, c_int, c_ssize_t, c_void_p
from pathlib import Path
from typing import Any

from .installation import shared_library

_LOGICAL, _INTEGER, _DOUBLE, _STRING, _LIST, _RAW = 10, 13, 14, 16, 19, 24
_UTF8 = 1
_NA_INTEGER = -(2**31)

_SIGNATURES: dict[str, list[Any]] = {
    "Rf_allocVector": [c_void_p, c_int, c_ssize_t],
    "Rf_getAttrib": [c_void_p, c_void_p, c_void_p],
    "Rf_inherits": [c_int, c_void_p, c_char_p],
    "Rf_install": [c_void_p, c_char_p],
    "Rf_lang3": [c_void_p, c_void_p, c_void_p, c_void_p],
    "Rf_mkCharCE": [c_void_p, c_char_p, c_int],
    "Rf_protect": [c_void_p, c_void_p],
    "Rf_ScalarLogical": [c_void_p, c_int],
    "Rf_ScalarString": [c_void_p, c_void_p],
    "Rf_setAttrib": [c_void_p, c_void_p, c_void_p, c_void_p],
    "Rf_unprotect": [None, c_int],
    "Rf_xlength": [c_ssize_t, c_void_p],
    "R_CHAR": [c_char_p, c_void_p],
    "R_ParseEvalString": [c_void_p, c_char_p, c_void_p],
    "R_tryEvalSilent": [c_void_p, c_void_p, c_void_p, POINTER(c_int)],
    "R_curErrorBuf": [c_char_p],
    "INTEGER": [POINTER(c_int), c_void_p],
    "RAW": [c_void_p, c_void_p],
    "REAL": [POINTER(c_double), c_void_p],
    "SET_VECTOR_ELT": [c_void_p, c_void_p, c_ssize_t, c_void_p],
    "STRING_ELT": [c_void_p, c_void_p, c_ssize_t],
    "TYPEOF": [c_int, c_void_p],
    "VECTOR_ELT": [c_void_p, c_void_p, c_ssize_t],
}


class RError(Exception):
    """R jumped out of a call."""


class EmbeddedR:
    """Our R code lives in an environment just above `base`, where nothing that a student defines can mask a name."""

    def __init__(self, sources: list[Path]) -> None:
        self.c = c = ctypes.CDLL(str(shared_library(Path(os.environ["R_HOME"]))), ctypes.RTLD_GLOBAL)
        for name, (result, *parameters) in _SIGNATURES.items():
            function = getattr(c, name)
            function.restype, function.argtypes = result, parameters
        with suppress(ValueError):  # not on Windows
            c_int.in_dll(c, "R_SignalHandlers").value = 0  # a crash ends the process, and opens no menu
        arguments = [b"R", b"--vanilla", b"--no-echo", b"--no-readline"]
        c.Rf_initEmbeddedR(len(arguments), (c_char_p * len(arguments))(*arguments))
        c_int.in_dll(c, "R_Interactive").value = 0
        self.null, self.na, self.names, base = (
            c_void_p.in_dll(c, name).value for name in ("R_NilValue", "R_NaString", "R_NamesSymbol", "R_BaseEnv")
        )
        # Without an `error` option, an R that is not interactive quits at the first error that nothing catches.
        setup = b"{ options(error = expression(NULL)); new.env(parent = baseenv()) }"
        self.home = c.Rf_protect(c.R_ParseEvalString(setup, base))
        c.R_ParseEvalString(b"load_code <- function(path) sys.source(path, parent.env(environment()))", self.home)
        for path in sources:
            self.call("load_code", str(path))

    def call(self, function: str, *arguments: Any) -> Any:
        c, failed = self.c, c_int()
        values = c.Rf_protect(self._to_r(list(arguments), simplify=False))
        call = c.Rf_protect(c.Rf_lang3(c.Rf_install(b"do.call"), c.Rf_install(function.encode()), values))
        result = c.Rf_protect(c.R_tryEvalSilent(call, self.home, failed) or self.null)
        try:
            if failed:
                raise RError(c.R_curErrorBuf().decode(errors="replace").strip())
            return self._from_r(result)
        finally:
            c.Rf_unprotect(3)

    def _to_r(self, value: Any, simplify: bool = True) -> int:
        """A list of numbers becomes a vector, any other a list, and a dict a list with names."""
        c = self.c
        if value is None:
            return self.null or 0
        if isinstance(value, bool):
            return c.Rf_ScalarLogical(value)
        if isinstance(value, str):
            text = c.Rf_protect(c.Rf_mkCharCE(value.replace("\0", "").encode(errors="replace"), _UTF8))
            result = c.Rf_ScalarString(text)
            c.Rf_unprotect(1)
            return result
        items = (
            list(value.values()) if isinstance(value, dict) else [value] if isinstance(value, int | float) else value
        )
        if simplify and items and not isinstance(value, dict) and all(type(item) in (int, float) for item in items):
            result = c.Rf_allocVector(_DOUBLE, len(items))
            ctypes.memmove(c.REAL(result), array("d", items).tobytes(), 8 * len(items))
            return result
        result = c.Rf_protect(c.Rf_allocVector(_LIST, len(items)))
        for index, item in enumerate(items):
            c.SET_VECTOR_ELT(result, index, self._to_r(item))
        if isinstance(value, dict):
            c.Rf_setAttrib(result, self.names, self._to_r(list(value)))
        c.Rf_unprotect(1)
        return result

    def _from_r(self, value: int) -> Any:
        """A vector of length 1 becomes a scalar unless it is wrapped in `I()`, and every NA becomes NaN."""
        c = self.c
        kind, length = c.TYPEOF(value), c.Rf_xlength(value)
        if kind == _RAW:
            return ctypes.string_at(c.RAW(value), length)
        if kind == _LIST:
            items = [self._from_r(c.VECTOR_ELT(value, index)) for index in range(length)]
            names = c.Rf_getAttrib(value, self.names)
            return items if names == self.null else dict(zip(self._strings(names, length), items, strict=True))
        if kind == _DOUBLE:
            items = c.REAL(value)[:length]
        elif kind in (_INTEGER, _LOGICAL):
            convert = int if kind == _INTEGER else bool
            items = [math.nan if item == _NA_INTEGER else convert(item) for item in c.INTEGER(value)[:length]]
        elif kind == _STRING:
            items = self._strings(value, length)
        else:
            return None
        return items[0] if length == 1 and not c.Rf_inherits(value, b"AsIs") else items

    def _strings(self, vector: int, length: int) -> list[Any]:
        items = (self.c.STRING_ELT(vector, index) for index in range(length))
        return [math.nan if item == self.na else self.c.R_CHAR(item).decode(errors="replace") for item in items]
