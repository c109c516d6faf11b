"""Descent on a fitted model's problem, with whatever the user left unset chosen for them."""

from dataclasses import dataclass
from functools import cached_property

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


@dataclass(frozen=True)
class Training:
    """Nothing is computed until it is asked for."""

    model: Model
    plan: Plan

    @property
    def problem(self) -> Problem:
        return self.model.problem if self.plan.standardise else self.model.raw_problem

    @property
    def start(self) -> Array:
        start, first = np.zeros(len(self.problem.exact)), int(self.model.intercept)
        if self.plan.seed is not None:
            start[first:] = random_start(len(start) - first, self.plan.seed)
        return start

    @cached_property
    def run(self) -> Run:
        problem, plan = self.problem, self.plan
        if (plan.iterations or 0) > step_limit(problem):
            raise Refusal(
                f"A run of this model may take at most {step_limit(problem):,} steps.",
                "--iterations",
            )
        rate = plan.learning_rate or curvature_of(problem).good_rate
        return descend(problem, rate, plan.iterations, self.start)

    @property
    def reached(self) -> Array:
        """The run's last coefficients, in original units."""
        return self.problem.scaling.to_original(self.run.coefficients[-1])
