"""Gradient descent, with every step kept.

The rule is one line, applied to all the coefficients at once:

    next = coefficients - learning_rate * gradient(coefficients)

On a bowl the gradient changes in a known way: a move of d changes it by H d, where H is the
Hessian. So any n steps in a row are again one step of that form, with a matrix S in place of the
rate. For one step S = learning_rate * I. Taking that stride twice moves by S g and then by
S (g - H S g), so the stride of 2n steps is 2S - S H S.

The loop uses this to double the history in each pass: from steps 0 to 3 it makes steps 4 to 7, and
then 8 to 15. The numbers are those of the one-line rule, and 10,000 of them take 14 passes.
"""

from dataclasses import dataclass

import numpy as np

from core import Array
from core.problem import Problem
from core.verdict import Verdict, judge, within

AUTOMATIC_TOLERANCE = 1e-9
MAX_STEPS = 500_000
MAX_HISTORY_VALUES = 20_000_000
BLOW_UP = 1e6
"""A run stops once its loss is this many times that of its start, while its numbers are finite."""


@dataclass(frozen=True)
class Run:
    learning_rate: float
    coefficients: Array
    """Shape (steps + 1, size), in the problem's coordinates. Row 0 is the start."""
    losses: Array
    verdict: Verdict

    @property
    def steps(self) -> int:
        return len(self.losses) - 1


def step_limit(problem: Problem) -> int:
    """The longest run allowed. Past 40 coefficients, the memory for the history sets it."""
    return min(MAX_STEPS, MAX_HISTORY_VALUES // len(problem.exact))


def descend(
    problem: Problem, learning_rate: float, steps: int | None = None, start: Array | None = None
) -> Run:
    """Descend from `start` (zero by default) for that many steps, or else until converged.

    The exact answer only tells a run when to stop. It has no part in any step.
    """
    last_step = step_limit(problem) if steps is None else steps
    if not 0.0 < learning_rate < np.inf or not 0 <= last_step <= step_limit(problem):
        raise ValueError(f"Descent takes a rate above 0 and 0 to {step_limit(problem):,} steps.")
    size, hessian = len(problem.exact), problem.hessian
    history = np.zeros((1, size)) if start is None else np.array([start], dtype=float)
    ceiling = BLOW_UP * max(float(problem.loss(history[0])), problem.target_size**2)
    stride = learning_rate * np.eye(size)

    def should_stop(coefficients: Array, losses: Array) -> Array:
        has_arrived = steps is None and within(problem, coefficients, AUTOMATIC_TOLERANCE)
        return np.logical_or(has_arrived, ~(losses <= ceiling))

    with np.errstate(over="ignore", invalid="ignore"):
        while len(history) <= last_step:
            earlier = history[: last_step + 1 - len(history)]
            later = earlier - problem.gradient(earlier).dot(stride)
            history = np.concatenate([history, later])
            stride = 2.0 * stride - stride.dot(hessian).dot(stride)
            if steps is None and should_stop(history[-1], problem.loss(history[-1])):
                break

        # The last pass may have gone past the step at which the run should stop.
        losses = problem.loss(history)
        stops = should_stop(history, losses)
    end = int(stops.argmax()) if stops.any() else len(history) - 1
    if not losses[end] < 1e300:
        end -= 1
    verdict = judge(problem, history[end], learning_rate)
    return Run(learning_rate, history[: end + 1], losses[: end + 1], verdict)
