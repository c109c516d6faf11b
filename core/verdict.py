"""Whether a run has converged.

A small gradient or a flat loss proves nothing: along an axis of low curvature, both occur far from
the minimum. So a run's coefficients are compared with the exact ones, in original units.
"""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from core import Array
from core.method import Method
from core.problem import Problem

TOLERANCE = 1e-4
NEAR_ZERO = 1e-3
"""A coefficient under this share of its natural size is compared with that share instead."""
DIVERGENCE_FACTOR = 1e6
"""A run stops once its loss is this many times that of its start, while its numbers are finite."""


class Verdict(StrEnum):
    CONVERGED = "converged"
    UNFINISHED = "unfinished"
    HOVERING = "hovering"
    DIVERGED = "diverged"


def error_scales(problem: Problem) -> Array:
    """What each coefficient's error is measured against, in original units."""
    return np.maximum(np.abs(problem.estimates), NEAR_ZERO * problem.natural_sizes)


def relative_errors(problem: Problem, coefficients: Array) -> Array:
    """Each coefficient's distance from the exact one, divided by its error scale."""
    measure = problem.scaling.undo / error_scales(problem)[:, None]
    # With the steps side by side in memory, the operations that follow are much faster.
    errors = measure @ np.atleast_2d(coefficients - problem.exact).mT
    return np.abs(errors, out=errors).mT.reshape(coefficients.shape)


def within(
    problem: Problem, coefficients: Array, tolerance: float = TOLERANCE
) -> NDArray[np.bool_]:
    """Whether every coefficient is that near the exact one. Shape (..., size) to (...)."""
    return np.asarray((relative_errors(problem, coefficients) <= tolerance).all(axis=-1))


def convergence_step(problem: Problem, history: Array) -> int:
    """The first step after which a converged run stays within the tolerance."""
    outside = np.flatnonzero(~within(problem, history))
    return int(outside[-1]) + 1 if len(outside) else 0


def divergence_threshold(problem: Problem, start: Array) -> float:
    return DIVERGENCE_FACTOR * max(float(problem.loss(start)), problem.target_size**2)


def is_unstable(
    problem: Problem, method: Method, rates: Array, momenta: Array | None = None
) -> NDArray[np.bool_]:
    # A rate on the limit alternates between two points for ever, however the limit is rounded.
    return np.asarray(rates >= method.stability_limit(problem, momenta) * (1.0 - 1e-12))


def _is_oscillating(problem: Problem, late: Array) -> bool:
    """Whether every coefficient that is still off has been on both sides of its exact value."""
    offsets = problem.scaling.to_original(late - problem.exact)
    is_there = relative_errors(problem, late).max(axis=0) <= TOLERANCE
    return bool((is_there | ((offsets.min(axis=0) < 0) & (offsets.max(axis=0) > 0))).all())


def judge(
    problem: Problem, history: Array, learning_rate: float, method: Method, is_over_threshold: bool
) -> Verdict:
    if within(problem, history[-1]):
        return Verdict.CONVERGED
    if is_over_threshold or is_unstable(problem, method, np.array(learning_rate)):
        return Verdict.DIVERGED
    # A stable linear run, or one that finds its own rate, always converges in the end.
    if method.is_linear or not method.kind.has_rate or len(history) <= 20:
        return Verdict.UNFINISHED
    late = history[len(history) // 2 :]
    before, after = (float(problem.excess(half).mean()) for half in np.array_split(late, 2))
    if after > 4 * max(before, float(problem.loss(history[0]))):
        return Verdict.DIVERGED
    # A falling rate reduces the oscillation that batches cause, but does not end it.
    is_narrowing = bool(method.batch_size) and method.schedule != "constant"
    is_level = is_narrowing or after > before / 4
    return Verdict.HOVERING if is_level and _is_oscillating(problem, late) else Verdict.UNFINISHED
