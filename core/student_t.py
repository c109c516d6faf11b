"""How many standard errors a confidence interval reaches to each side of an estimate.

With t = sqrt(df) sinh(u), the density of Student's t is proportional to cosh(u) ** -df. That is
smooth, so Gauss-Legendre quadrature gives its area to rounding, and its logarithm is concave, so
Newton's method finds the u beyond which a given share of the area lies.
"""

import math
from functools import cache, lru_cache

import numpy as np
from numpy.polynomial.legendre import leggauss

from core import Array

LOG_NEGLIGIBLE = 40.0
"""The area ends where the density has fallen to exp(-40) of its first value."""


@cache
def _quadrature() -> tuple[Array, Array]:
    """Points and weights on the interval from 0 to 1."""
    points, weights = leggauss(64)
    return (points + 1) / 2, weights / 2


def _log_cosh(u: Array | float) -> Array:
    """This form keeps its digits near zero."""
    return np.asarray(np.log1p(2 * np.sinh(u / 2) ** 2))


def _area_over_density(u: float, df: int) -> float:
    """The area beyond u, divided by the density at u."""
    points, weights = _quadrature()
    width = math.acosh(math.cosh(u) * math.exp(LOG_NEGLIGIBLE / df)) - u
    return width * float(weights @ np.exp(df * (_log_cosh(u) - _log_cosh(u + width * points))))


@lru_cache(maxsize=256)
def t_quantile(df: int, level: float) -> float:
    """The t for which the interval from -t to t has probability `level`."""
    if df < 1 or not 0 < level < 1:
        raise ValueError("It takes at least one degree of freedom, and a level between 0 and 1.")
    whole, u = _area_over_density(0.0, df), 0.0
    for _ in range(50):
        ratio = _area_over_density(u, df)
        log_tail = math.log(ratio / whole) - df * float(_log_cosh(u))
        step = (log_tail - math.log1p(-level)) * ratio
        u += step
        # Each step squares the error, so the next would be under rounding.
        if abs(step) < 1e-9 * u:
            break
    return math.sqrt(df) * math.sinh(u)
