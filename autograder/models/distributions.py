"""The distributions of test statistics. With infinite degrees of freedom, t is normal and F is χ² over its own."""

import math
from typing import Any, NamedTuple

from scipy import special


class FTest(NamedTuple):
    f: float
    df: int
    p: float


class Statistic(NamedTuple):
    """A statistic that is χ² under the null hypothesis or, given `df_residual`, F."""

    value: float
    df: int
    df_residual: float | None = None

    @property
    def p(self) -> float:
        if self.df_residual is None:
            return float(special.chdtrc(self.df, max(self.value, 0)))
        return f_p_value(self.value, self.df, self.df_residual)

    def critical(self, level: float) -> float:
        if self.df_residual is None or math.isinf(self.df_residual):
            return float(special.chdtri(self.df, level)) / (1 if self.df_residual is None else self.df)
        return float(special.fdtri(self.df, self.df_residual, 1 - level))


def t_quantile(probability: float, df: float) -> float:
    return float(special.ndtri(probability) if math.isinf(df) else special.stdtrit(df, probability))


def t_lower_tail(t: Any, df: float) -> Any:
    return special.ndtr(t) if math.isinf(df) else special.stdtr(df, t)


def t_p_value(t: Any, df: float) -> Any:
    return 2 * t_lower_tail(-abs(t), df)


def f_p_value(f: float, df_model: float, df_residual: float) -> float:
    if math.isinf(df_residual):
        return float(special.chdtrc(df_model, df_model * max(f, 0)))
    return float(special.fdtrc(df_model, df_residual, max(f, 0)))


def multiplier(level: float, df: float) -> float:
    """How many standard errors an interval at this level reaches each way."""
    if not 0 < level < 1:
        raise ValueError(f"The level is a probability, such as 0.95, not {level}.")
    return t_quantile((1 + level) / 2, df)
