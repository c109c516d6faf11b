"""Whether a run has arrived.

A small gradient or a flat loss proves nothing, since a narrow valley fakes both. So a run is
judged by its coefficients, in original units, against the exact ones.
"""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from core import Array
from core.curvature import curvature_of
from core.problem import Problem

TOLERANCE = 1e-4
NEAR_ZERO = 1e-3
"""A coefficient under this share of its natural size is compared with that share instead."""


class Verdict(StrEnum):
    CONVERGED = "converged"
    UNFINISHED = "unfinished"
    DIVERGED = "diverged"


def yardsticks(problem: Problem) -> Array:
    """What each coefficient's error is measured against, in original units."""
    return np.maximum(np.abs(problem.estimates), NEAR_ZERO * problem.natural_sizes)


def relative_errors(problem: Problem, coefficients: Array) -> Array:
    """Each coefficient's distance from the exact one, in original units, over its yardstick."""
    return np.abs(problem.scaling.to_original(coefficients - problem.exact)) / yardsticks(problem)


def within(
    problem: Problem, coefficients: Array, tolerance: float = TOLERANCE
) -> NDArray[np.bool_]:
    """Whether every coefficient is that near the exact one. Shape (..., size) to (...)."""
    return np.asarray((relative_errors(problem, coefficients) <= tolerance).all(axis=-1))


def arrival(problem: Problem, history: Array) -> int:
    """The step from which on a converged run stays within the tolerance."""
    outside = np.flatnonzero(~within(problem, history))
    return int(outside[-1]) + 1 if len(outside) else 0


def judge(problem: Problem, coefficients: Array, learning_rate: float) -> Verdict:
    """The verdict on a run that ended at these coefficients."""
    if within(problem, coefficients):
        return Verdict.CONVERGED
    # A rate on the limit bounces between two points for ever, whichever way the limit is rounded.
    if learning_rate >= curvature_of(problem).stability_limit * (1.0 - 1e-12):
        return Verdict.DIVERGED
    return Verdict.UNFINISHED
