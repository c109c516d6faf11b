"""Many learning rates at once: how long each takes, and which is a good one."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from core import Array
from core.curvature import curvature_of
from core.descent import step_limit
from core.method import Method
from core.problem import Problem
from core.steps import step_blocks
from core.summary import column_norms
from core.verdict import divergence_threshold, is_unstable, within

TRIAL_RATES, TRIAL_STEPS, BATCH_TRIAL_STEPS = 32, 1000, 250
FEW_STEPS = 100
"""All rates that converge within this many steps count as equally good."""


@dataclass(frozen=True)
class Sweep:
    rates: Array
    steps: Array
    """The first step after which each run stays converged. NaN for one that does not."""
    diverged: NDArray[np.bool_]
    excess: Array
    """The loss above its minimum, averaged over the last few steps."""


def sweep(
    problem: Problem,
    method: Method,
    rates: Array,
    steps: int,
    start: Array,
    momenta: Array | None = None,
) -> Sweep:
    """A run for each rate. With `momenta`, each has its own momentum too."""
    method, threshold = method.suited_to(problem), divergence_threshold(problem, start)
    momenta = np.full(len(rates), method.momentum) if momenta is None else momenta
    converged_at, taken = np.zeros(len(rates)), 0
    is_over_threshold, is_settled = np.zeros((2, len(rates)), dtype=bool)
    with np.errstate(over="ignore", invalid="ignore"):
        for block, *_ in step_blocks(problem, method, rates, momenta, start, steps):
            taken += block.shape[1]
            # The earlier steps matter only for a run that ends the block inside the tolerance.
            is_inside = within(problem, block[:, -1])
            runs = np.flatnonzero(is_inside & ~is_settled)
            outside = ~within(problem, block.mT[runs].mT)
            was_outside = outside.any(axis=1)
            converged_at[~is_inside] = taken
            converged_at[runs[was_outside]] = taken - outside[was_outside, ::-1].argmax(axis=1)
            # A linear run that stayed inside for a long block oscillates too little to leave again.
            is_settled[runs] = ~was_outside & (method.is_linear and block.shape[1] >= 128)
            is_over_threshold |= ~(problem.loss(block[:, -1]) <= threshold)
        excess = problem.excess(block[:, -16:]).mean(axis=1)
    has_converged = (converged_at <= steps) & ~is_over_threshold
    diverged = ~has_converged & (is_over_threshold | is_unstable(problem, method, rates, momenta))
    excess[diverged] = np.inf
    return Sweep(rates, np.where(has_converged, converged_at, np.nan), diverged, excess)


def highest_rate(problem: Problem, method: Method, start: Array) -> float:
    """About where rates stop being of use: the full batch's stability limit, if it has one.

    The other optimizers move about one rate in each step, so for them it is a distance.
    """
    if method.kind.stability_bound:
        return float(Method(method.optimizer, method.momentum).stability_limit(problem))
    rise = max(float(np.sqrt(problem.loss(start))), problem.target_size)
    return rise / float(column_norms(problem.factor).min())


def good_rate(problem: Problem, method: Method, start: Array) -> float:
    """The lowest rate that does about as well as any in a short trial, to two digits."""
    method = method.suited_to(problem)
    if not method.kind.has_rate:
        return 1.0
    if method.is_textbook:
        return curvature_of(problem).good_rate
    top = highest_rate(problem, method, start) * (0.6 if method.kind.stability_bound else 2.0)
    if method.batch_size and not problem.convention.is_mean and method.kind.stability_bound:
        top *= problem.rows / method.batch_size
    # With batches the best rate is the one that only just converges, so their trial is shorter.
    steps = BATCH_TRIAL_STEPS if method.batch_size else TRIAL_STEPS
    steps = min(steps, max(1, step_limit(problem, method) // TRIAL_RATES))
    # A schedule would fall sooner in the trial than in the run, and hide a rate that is too high.
    steady = replace(method, schedule="constant")
    tried = sweep(problem, steady, top * np.geomspace(1e-4, 1.0, TRIAL_RATES), steps, start)
    if np.isfinite(tried.steps).any():
        is_good = tried.steps <= max(1.3 * float(np.nanmin(tried.steps)), FEW_STEPS)
    elif steady.is_linear:
        # The flattest axis slows every run, and the highest rate is the fastest along it.
        is_good = tried.rates >= top
    else:
        is_good = tried.excess <= (2.0 if method.batch_size else 1.0) * tried.excess.min()
    return float(f"{tried.rates[is_good.argmax()]:.2g}")
