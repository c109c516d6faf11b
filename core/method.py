"""How a run descends, but for its learning rate."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from core import Array
from core.curvature import curvature_of
from core.optimizers import OPTIMIZERS, Optimizer
from core.problem import Problem


@dataclass(frozen=True)
class Schedule:
    title: str
    rule: str
    share: Callable[[int, int], float]
    """Of the first rate, after this many steps of a run of that length."""


SCHEDULES = {
    "constant": Schedule("Constant", "", lambda step, steps: 1.0),
    "inverse-time": Schedule(
        "Inverse time", "α = α₀ / (1 + t / 100)", lambda step, steps: 1 / (1 + step / 100)
    ),
    "cosine": Schedule(
        "Cosine",
        "α = α₀ (1 + cos(π t / T)) / 2",
        lambda step, steps: (1 + math.cos(math.pi * step / max(steps, 1))) / 2,
    ),
}


@dataclass(frozen=True)
class Method:
    optimizer: str = "plain"
    momentum: float = 0.9
    schedule: str = "constant"
    batch_size: int = 0
    """0 for every row at every step."""
    shuffle_seed: int = 0

    @property
    def kind(self) -> Optimizer:
        return OPTIMIZERS[self.optimizer]

    @property
    def is_linear(self) -> bool:
        """Whether every step is the same linear map, so that the curvature settles its fate."""
        return bool(self.kind.limit) and self.schedule == "constant" and not self.batch_size

    @property
    def is_textbook(self) -> bool:
        """Plain full-batch descent at a constant rate."""
        return self.is_linear and not self.kind.memories

    def suited_to(self, problem: Problem) -> "Method":
        """Without what does not apply: a batch of all the rows, or any batch with no rate."""
        if not self.kind.has_rate:
            return Method(self.optimizer)
        return replace(self, batch_size=0) if self.batch_size >= problem.rows else self

    def stability_limit(self, problem: Problem, momenta: Array | None = None) -> Array:
        """The rate from which a run diverges. NaN where no such rate is known."""
        momenta = np.array(self.momentum) if momenta is None else momenta
        if not (self.is_linear and self.kind.limit):
            return np.full_like(momenta, np.nan)
        return self.kind.limit(momenta) / curvature_of(problem).steepest


TEXTBOOK = Method()
