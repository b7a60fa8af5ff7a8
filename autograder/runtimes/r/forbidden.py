"""What a key's `forbid` means in R."""

from collections.abc import Sequence

_PYTHON_FITS = ("statsmodels.", "sklearn.LinearRegression", "numpy.linalg.lstsq", "numpy.polyfit")
_R_FITS = tuple(f"stats::{name}" for name in ("lm", "lm.fit", "lm.wfit", ".lm.fit", "lsfit", "glm", "glm.fit", "nls"))


def forbidden_in_r(paths: Sequence[str]) -> list[str]:
    """Those written as `package::name` and, if Python's ready-made fits are forbidden, R's as well."""
    fits = _R_FITS if any(path.startswith(_PYTHON_FITS) for path in paths) else ()
    return list(dict.fromkeys([*(path for path in paths if "::" in path), *fits]))
