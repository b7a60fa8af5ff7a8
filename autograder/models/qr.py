"""Solve a least-squares problem by QR."""

from dataclasses import dataclass

import numpy as np

from .formulas.rank import Floats, independent_columns


@dataclass(frozen=True)
class Solution:
    """Aliased columns have a coefficient of zero here, and a row of zeros in `root`."""

    coef: Floats
    residuals: Floats
    root: Floats
    """`root @ root.T` is the inverse of X'X."""
    null: Floats
    """One column for each aliased one: a change of the coefficients that leaves the fit as it is."""


def solve(matrix: Floats, response: Floats, kept: list[int]) -> Solution:
    count = matrix.shape[1]
    aliased = sorted(set(range(count)) - set(kept))
    x = matrix[:, kept] if aliased else matrix
    q, r = np.linalg.qr(x)
    inverse = np.linalg.inv(r)
    # One step of refinement in extended precision recovers the digits that a long, nearly collinear
    # polynomial costs a plain QR solve.
    wide_x = x.astype(np.longdouble)
    estimate = np.linalg.solve(r, q.T @ response).astype(np.longdouble)
    gradient = (response - wide_x.dot(estimate)).dot(wide_x).astype(float)
    estimate += np.linalg.solve(r, np.linalg.solve(r.T, gradient))

    coef, root, null = np.zeros(count), np.zeros((count, len(kept))), np.zeros((count, len(aliased)))
    coef[kept], root[kept] = estimate, inverse
    if aliased:
        shares = inverse @ (q.T @ matrix[:, aliased])
        lengths = np.linalg.norm(matrix, axis=0)
        shares[np.abs(shares) * lengths[kept, None] < 1e-8 * lengths[aliased]] = 0  # rounding error
        null[kept], null[aliased] = -shares, np.eye(len(aliased))
    return Solution(coef, (response - wide_x.dot(estimate)).astype(float), root, null)


def shortest(solution: Solution) -> Solution:
    """Of all solutions to a rank-deficient problem, the one that a pseudo-inverse gives."""
    basis = np.linalg.qr(solution.null)[0]
    coef, root = (part - basis @ (basis.T @ part) for part in (solution.coef, solution.root))
    return Solution(coef, solution.residuals, root, solution.null)


def basis(matrix: Floats) -> Floats:
    """Orthonormal columns that span the same space."""
    return np.linalg.qr(matrix[:, independent_columns(matrix)])[0] if matrix.size else matrix
