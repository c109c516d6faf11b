"""The verdict as one plain sentence, with its cause and what to do next."""

import math
from dataclasses import dataclass

from core.curvature import Curvature, curvature_of
from core.descent import Run
from core.problem import Problem
from core.verdict import TOLERANCE, Verdict, arrival, relative_errors
from views.numbers import brief, counted, rounded_down


@dataclass(frozen=True)
class Assessment:
    sentence: str
    better_rate: float | None = None
    """A learning rate to offer, where one would help."""


def _steps_to_settle(curvature: Curvature, learning_rate: float) -> float:
    """Roughly how long the slowest axis of the bowl takes to shrink by the tolerance."""
    fall = min(learning_rate * curvature.flattest, 2.0 - learning_rate * curvature.steepest)
    return -math.log(TOLERANCE) / fall if fall > 0 else math.inf


def _shortfall(problem: Problem, terms: list[str], run: Run) -> str:
    """The coefficient that is furthest from its exact value."""
    worst = int(relative_errors(problem, run.coefficients[-1]).argmax())
    reached = problem.scaling.to_original(run.coefficients[-1])[worst]
    best, name = problem.estimates[worst], terms[worst]
    if abs(best) < 1e-12 * problem.natural_sizes[worst]:
        best = 0.0
    if name not in ("slope", "intercept"):
        name = f"coefficient of {name}"
    return f"the {name} is {brief(reached, 5)} where the best fit has {brief(best, 5)}"


def assess(
    problem: Problem, terms: list[str], run: Run, most_steps: int, narrow_advice: str
) -> Assessment:
    """`narrow_advice` is what this user can do about a valley that no rate can cross in time."""
    curvature, steps, rate = curvature_of(problem), counted(run.steps, "step"), run.learning_rate
    good = curvature.good_rate
    if run.verdict == Verdict.CONVERGED:
        since = f"from step {arrival(problem, run.coefficients):,} on"
        return Assessment(f"Converged: {since}, every coefficient is within 0.01% of the best fit.")
    if run.verdict == Verdict.DIVERGED:
        return Assessment(
            f"The run diverged: at learning rate {brief(rate, 6)} each step overshoots the valley, "
            f"and this data needs a rate below {rounded_down(curvature.stability_limit)}.",
            good,
        )

    start = f"Unfinished: after {steps} {_shortfall(problem, terms, run)}"
    is_rate_poor = _steps_to_settle(curvature, rate) > 1.5 * _steps_to_settle(curvature, good)
    is_hopeless = _steps_to_settle(curvature, curvature.fastest_rate) > most_steps
    has_steps_left = run.steps < most_steps
    if is_hopeless or not (has_steps_left or is_rate_poor):
        return Assessment(f"{start}; the valley is too narrow for plain descent: {narrow_advice}.")
    if not is_rate_poor:
        return Assessment(f"{start}; it needs more steps.")
    if rate > good:
        return Assessment(f"{start}; it zigzags, and needs a lower rate.", good)
    return Assessment(f"{start}; it needs a higher rate{' or more steps' * has_steps_left}.", good)
