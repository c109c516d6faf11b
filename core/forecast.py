"""What plain full-batch descent will do at a constant rate, before it takes a step.

Along an axis with curvature c, k steps multiply the distance to the minimum by (1 - rate * c)^k.
That gives the coefficients at any step, however far ahead.
"""

from enum import StrEnum

import numpy as np

from core import Array
from core.curvature import Curvature, curvature_of
from core.method import TEXTBOOK
from core.problem import Problem
from core.verdict import is_unstable, within

MAX_FORECAST_STEPS = 1e15


class Zone(StrEnum):
    CRAWLS = "crawls"
    SMOOTH = "smooth"
    ZIGZAGS = "zigzags"
    DIVERGES = "diverges"


def zone_edges(curvature: Curvature) -> list[float]:
    """The rates between the zones. The first needs ten times as many steps as the second."""
    return [share / curvature.steepest for share in (0.1, 1.0, 2.0)]


def zone_of(problem: Problem, rate: float) -> Zone:
    if is_unstable(problem, TEXTBOOK, np.array(rate)):
        return Zone.DIVERGES
    crawls, smooth, _ = zone_edges(curvature_of(problem))
    return Zone.CRAWLS if rate < crawls else Zone.SMOOTH if rate <= smooth else Zone.ZIGZAGS


def steps_needed(problem: Problem, rate: float, start: Array) -> int | None:
    """The first step after which the run stays converged. None if never, or too far ahead."""
    curvature = curvature_of(problem)
    shrinkages, distances = rate * curvature.eigenvalues, curvature.axes @ (start - problem.exact)
    if shrinkages.max() >= 2.0 * (1.0 - 1e-12):
        return None
    # log1p keeps the digits where rate * c is far smaller than 1.
    logs = np.log1p(-np.minimum(np.minimum(shrinkages, 2.0 - shrinkages), 1.0 - 1e-16))

    def is_outside(steps: Array) -> Array:
        signs = np.where(shrinkages > 1.0, 1.0 - 2.0 * (steps[:, None] % 2), 1.0)
        left = signs * np.exp(steps[:, None] * logs) * distances
        return np.asarray(~within(problem, problem.exact + left @ curvature.axes), dtype=float)

    # Look for the last step outside the tolerance on finer and finer grids, at even and odd steps.
    grid = np.append(0.0, np.geomspace(1.0, MAX_FORECAST_STEPS, 250))
    while True:
        steps = np.unique([grid // 1, grid // 1 + 1])
        outside = np.flatnonzero(is_outside(steps))
        if not len(outside):
            return 0
        if outside[-1] == len(steps) - 1:
            return None
        low, high = steps[outside[-1]], steps[outside[-1] + 1]
        if high == low + 1 and not is_outside(high + np.arange(2)).any():
            return int(high)
        grid = np.linspace(low, max(high, low + 2), 100)
