"""What least squares and two-stage least squares share: weights, sums of squares and R²."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ..errors import FormulaError
from .distributions import FTest
from .formulas.design import Column
from .formulas.rank import Floats
from .formulas.variables import Variable
from .model import Model, column_names
from .standard_errors import side_variable


@dataclass(frozen=True, eq=False, repr=False)
class LinearModel(Model):
    always_centred: bool = False
    """Take R² and F about the mean even without an intercept column."""
    weighted_by: Variable | None = None
    weight_power: float = 1
    """The weights are `weighted_by` to this power, which only a mistake changes."""

    @cached_property
    def weights(self) -> Floats | None:
        if not self.weighted_by:
            return None
        return self.design.evaluate(self.weighted_by).to_numpy(float) ** self.weight_power

    @property
    def centred(self) -> bool:
        return self.design.has_intercept or self.always_centred

    def whitened(self, rows: Floats) -> Floats:
        """Each row times the root of its weight."""
        return rows if self.weights is None else (rows.T * np.sqrt(self.weights)).T

    def sum_of_squares(self, values: Floats) -> float:
        return float(np.sum(self.whitened(values) ** 2))

    @cached_property
    def rss(self) -> float:
        return self.sum_of_squares(self.solution.residuals)

    @cached_property
    def tss(self) -> float:
        """About the mean, or about zero for a model with no intercept."""
        y = self.design.response
        return self.sum_of_squares(y - np.average(y, weights=self.weights) if self.centred else y)

    @property
    def rse(self) -> float:
        return math.sqrt(self.rss / self.df_residual) if self.df_residual else math.nan

    sigma = rse

    @cached_property
    def r_squared(self) -> float:
        return 1 - ratio(self.rss, self.tss) if self.df_model else 0.0

    @cached_property
    def adj_r_squared(self) -> float:
        if not self.df_residual:
            return math.nan
        return 1 - (1 - self.r_squared) * (self.n - self.centred) / self.df_residual

    @property
    def overall_wald(self) -> FTest:
        """The test of all coefficients but the intercept, with this model's standard errors."""
        return self.test_columns([index for index in self.kept if self.design.columns[index]])

    @property
    def overall(self) -> FTest:
        return self.overall_wald

    @property
    def f_statistic(self) -> float:
        return self.overall.f

    @property
    def f_p_value(self) -> float:
        return self.overall.p

    def with_columns(self, columns: Iterable[Column]) -> Self:
        other = super().with_columns(columns)
        vars(other)["weights"] = self.weights
        return other

    def _usable(self, data: pd.DataFrame) -> Any:
        """As in R, a row whose weight is 0 does not count among the observations."""
        if not self.weighted_by:
            return super()._usable(data)
        weights = self.weighted_by.evaluate(data)
        if not pd.api.types.is_numeric_dtype(weights) or not weights.dropna().between(0, 1e100).all():
            raise FormulaError(f"The weights `{self.weighted_by.name}` should be finite numbers, 0 or more.")
        return super()._usable(data) & (weights.to_numpy(float, na_value=0) > 0)

    def _summary_lines(self) -> list[str]:
        return [
            *([f"Weights: {self.weighted_by.name}"] if self.weighted_by else []),
            f"Residual standard error: {self.rse:.5g} on {self.df_residual} degrees of freedom",
            f"R²: {self.r_squared:.4f}, adjusted R²: {self.adj_r_squared:.4f}",
            f"F: {self.f_statistic:.5g} on {self.df_model} and {self.df_residual} degrees of freedom, "
            f"p: {self.f_p_value:.4g}",
        ]


def read_weights(weights: Any, data: pd.DataFrame) -> tuple[Variable | None, pd.DataFrame]:
    """Weights that are given as numbers become a column of the data, as they do in R's model frame."""
    if weights is None:
        return None, data
    if not isinstance(weights, str):
        if not isinstance(weights, pd.Series) and np.shape(weights) != (len(data),):
            raise FormulaError(f"The weights should be a column's name, or a number for each of {len(data):,} rows.")
        weights, data = "(weights)", data.assign(**{"(weights)": weights})
    return side_variable(weights, column_names(data)), data


def ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else (math.inf if numerator else math.nan)
