"""Find the aliased columns of a matrix."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

TOLERANCE = 1e-7


def independent_columns(matrix: Floats, tol: float = TOLERANCE) -> list[int]:
    """The columns that R's `lm` keeps.

    Going left to right, a column is dropped when the part of it that the kept ones do not explain is
    shorter than `tol` times its length. The triangular factor has the same lengths and angles as the
    matrix, so the search runs on that.
    """
    triangle = np.asarray(np.linalg.qr(matrix, mode="r"))
    lengths = np.linalg.norm(triangle, axis=0)
    count = matrix.shape[1]
    if len(triangle) == count and np.all(np.abs(triangle.diagonal()) > tol * lengths):
        return list(range(count))
    kept: list[int] = []
    basis = np.empty((len(triangle), len(triangle)))
    for index, column in enumerate(triangle.T):
        known = basis[: len(kept)]
        rest = column - (known @ column) @ known
        rest -= (known @ rest) @ known  # a second pass restores the orthogonality that rounding loses
        length = np.linalg.norm(rest)
        if length > tol * lengths[index] and len(kept) < len(basis):
            basis[len(kept)] = rest / length
            kept.append(index)
    return kept
