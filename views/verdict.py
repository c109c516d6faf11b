"""The verdict as one plain sentence, with its cause and what to do next."""

import math

from core.curvature import Curvature, curvature_of
from core.descent import Run
from core.problem import Problem
from core.verdict import TOLERANCE, Verdict, relative_errors
from views.numbers import brief, counted, rounded_down


def _steps_to_settle(curvature: Curvature, learning_rate: float) -> float:
    """Roughly how long the slowest axis of the bowl takes to shrink by the tolerance."""
    fall = min(learning_rate * curvature.flattest, 2.0 - learning_rate * curvature.steepest)
    return -math.log(TOLERANCE) / fall if fall > 0 else math.inf


def better_rate(problem: Problem, run: Run) -> float | None:
    """A good rate, if the run did not converge and that rate would do clearly better."""
    curvature = curvature_of(problem)
    now, good = (_steps_to_settle(curvature, r) for r in (run.learning_rate, curvature.good_rate))
    return curvature.good_rate if run.verdict != Verdict.CONVERGED and good < now / 1.5 else None


def _advice(problem: Problem, run: Run, most_steps: int, narrow_advice: str) -> str:
    curvature = curvature_of(problem)
    is_hopeless = _steps_to_settle(curvature, curvature.fastest_rate) > most_steps
    if is_hopeless or (run.steps >= most_steps and better_rate(problem, run) is None):
        return f"the valley is too narrow for plain descent: {narrow_advice}"
    if better_rate(problem, run) is None:
        return "it needs more steps"
    if run.learning_rate > curvature.good_rate:
        return "it zigzags, and needs a lower rate"
    return "it needs a higher rate" + (" or more steps" if run.steps < most_steps else "")


def sentence(
    problem: Problem, terms: list[str], run: Run, most_steps: int, narrow_advice: str
) -> str:
    """`narrow_advice` is what this user can do about a valley that no rate can cross in time."""
    steps = counted(run.steps, "step")
    if run.verdict == Verdict.CONVERGED:
        return f"Converged: after {steps}, every coefficient is within 0.01% of the best fit."
    if run.verdict == Verdict.DIVERGED:
        limit = rounded_down(curvature_of(problem).stability_limit)
        return (
            f"The run diverged: at learning rate {brief(run.learning_rate, 6)} each step "
            f"overshoots the valley, and this data needs a rate below {limit}."
        )
    worst = int(relative_errors(problem, run.coefficients[-1]).argmax())
    reached, best = problem.scaling.to_original(run.coefficients[-1]), problem.estimates
    best_text = brief(
        best[worst] if abs(best[worst]) > 1e-12 * problem.natural_sizes[worst] else 0, 5
    )
    name = (
        terms[worst] if terms[worst] in ("slope", "intercept") else f"coefficient of {terms[worst]}"
    )
    return (
        f"Unfinished: after {steps} the {name} is {brief(reached[worst], 5)} where the best fit "
        f"has {best_text}; {_advice(problem, run, most_steps, narrow_advice)}."
    )
