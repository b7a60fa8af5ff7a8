"""Tests of a model's assumptions. Each asks whether further columns explain anything in an auxiliary regression."""

from typing import NamedTuple

import numpy as np

from ..errors import FormulaError
from . import qr
from .distributions import Statistic
from .fit import Fit
from .formulas.design import MAX_COLUMNS
from .formulas.rank import Floats
from .iv import IV
from .standard_errors import sandwich


class Auxiliary(NamedTuple):
    """What `df` further columns explain of the sum of squares that the others leave."""

    explained: float
    left: float
    df: int
    n: int
    df_residual: int

    @property
    def lm(self) -> Statistic:
        """n times R²."""
        return Statistic(self.n * self.explained / (self.explained + self.left), self.df)

    @property
    def f(self) -> Statistic:
        return Statistic(self.explained / self.df / (self.left / self.df_residual), self.df, self.df_residual)


def auxiliary(response: Floats, further: Floats, others: Floats | None = None) -> Auxiliary:
    """The `others` are by default the intercept alone."""
    basis, known = _nested_basis(np.ones((len(response), 1)) if others is None else others, further)
    parts = basis.T @ response
    left = response - basis @ parts
    n, rank = basis.shape
    if rank in (known, n):
        raise FormulaError("This model leaves the test nothing to test, or no degrees of freedom to test it with.")
    return Auxiliary(float(parts[known:] @ parts[known:]), float(left @ left), rank - known, n, n - rank)


def _nested_basis(first: Floats, further: Floats) -> tuple[Floats, int]:
    """An orthonormal basis of both, and how many of its columns span the `first`."""
    known = qr.basis(first)
    return qr.basis(np.hstack([known, further])), known.shape[1]


def _scaled_squares(fit: Fit) -> Floats:
    """With weights, the tests ask whether those have evened out the variance."""
    squares = fit.working[1] ** 2
    return squares / squares.mean()


def _powers(fit: Fit, *powers: int) -> Floats:
    fitted = fit.fitted.to_numpy()
    return np.power.outer((fitted - fitted.mean() * fit.centred) / fitted.std(), powers)


def breusch_pagan(fit: Fit, on_fitted: bool = False) -> Auxiliary:
    """Its `lm` is Koenker's form, which R's `lmtest::bptest` and statsmodels give by default."""
    return auxiliary(_scaled_squares(fit), _powers(fit, 1) if on_fitted else fit.design.matrix)


def white(fit: Fit, special: bool = False) -> Auxiliary:
    """On the regressors with their squares and products or, in the `special` form, on the fitted values and theirs."""
    if special:
        return auxiliary(_scaled_squares(fit), _powers(fit, 1, 2))
    x = fit.design.matrix - fit.design.matrix.mean(axis=0)
    first, second = np.triu_indices(x.shape[1])
    if len(first) > MAX_COLUMNS:
        raise FormulaError("White's test has too many squares and products for this model. Use its special form.")
    return auxiliary(_scaled_squares(fit), np.hstack([x, x[:, first] * x[:, second]]))


def reset(fit: Fit) -> Statistic:
    """Ramsey's test, with the square and the cube of the fitted values."""
    return _added(fit, fit.whitened(fit.design.response), fit.whitened(_powers(fit, 2, 3)), fit.working[0])


def first_stage(fit: IV) -> Statistic:
    """The F test of the excluded instruments."""
    matrix = fit.whitened(fit.design.matrix)
    if fit.is_endogenous.sum() != 1:
        raise FormulaError("The model has several first stages. Fit the one you mean with `ols`, and test that.")
    return _added(fit, matrix[:, fit.is_endogenous][:, 0], fit.excluded_matrix, fit.controls)


def hausman(fit: IV) -> Statistic:
    """The Wu-Hausman test: whether the first stage's residuals add anything to the least-squares fit."""
    matrix = fit.whitened(fit.design.matrix)
    return _added(fit, fit.whitened(fit.design.response), (matrix - fit.projected)[:, fit.is_endogenous], matrix)


def sargan(fit: IV) -> Statistic:
    """The test of the overidentifying restrictions."""
    instruments = np.hstack([fit.controls, fit.excluded_matrix])
    if qr.basis(instruments).shape[1] == fit.rank:
        raise FormulaError("Sargan's test needs more instruments than endogenous regressors.")
    return auxiliary(fit.working[1], instruments, fit.projected).lm


def _added(fit: Fit | IV, response: Floats, further: Floats, others: Floats) -> Statistic:
    """The F test of the `further` columns, with the kind of standard errors that the fit has."""
    test = auxiliary(response, further, others).f
    if not fit.errors.kind:
        return test
    basis, known = _nested_basis(others, further)
    parts = basis.T @ response
    scores = basis * (response - basis @ parts)[:, None]
    spread = sandwich(scores, np.sum(basis**2, axis=1), fit.errors.kind, fit.clusters)[known:, known:]
    return test._replace(value=float(parts[known:] @ np.linalg.pinv(spread) @ parts[known:]) / test.df)
