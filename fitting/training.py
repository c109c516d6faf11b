"""Descent on a fitted model's problem, with whatever the user left unset chosen for them."""

from dataclasses import dataclass

import numpy as np

from core import Array
from core.curvature import curvature_of
from core.descent import Run, descend, step_limit
from core.generator import random_start
from core.problem import Problem
from fitting.model import Model
from reading.refusal import Refusal


@dataclass(frozen=True)
class Plan:
    standardise: bool = True
    learning_rate: float | None = None
    iterations: int | None = None
    seed: int | None = None
    """With one, the weights start as standard normal numbers. The intercept starts at zero."""


def start_of(model: Model, plan: Plan) -> Array:
    start = np.zeros(len(model.terms))
    if plan.seed is not None:
        start[int(model.intercept) :] = random_start(len(start) - model.intercept, plan.seed)
    return start


def problem_of(model: Model, plan: Plan) -> Problem:
    return model.problem if plan.standardise else model.raw_problem


def train(model: Model, plan: Plan) -> Run:
    problem = problem_of(model, plan)
    if (plan.iterations or 0) > step_limit(problem):
        raise Refusal(
            f"A run of this model may take at most {step_limit(problem):,} steps.", "--iterations"
        )
    rate = plan.learning_rate or curvature_of(problem).good_rate
    return descend(problem, rate, plan.iterations, start_of(model, plan))
