"""The optimizers. Each is a pure update: from a gradient and its memory, to a move and new memory.

The loop subtracts the move from the coefficients. Those with a learning rate follow `torch.optim`.
To add one, add its function here: the pages, the command line and the tests all read `OPTIMIZERS`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core import Array, Indices
from core.problem import QuadraticLoss


class StepContext(NamedTuple):
    """What an update may know. The arrays have a row for each run."""

    rate: Array
    momentum: Array
    step: int
    """1 at the first step."""
    quadratic: QuadraticLoss


Memory = tuple[Array, ...]
Update = Callable[[Array, Memory, StepContext], tuple[Array, Memory]]


@dataclass(frozen=True)
class Optimizer:
    title: str
    purpose: str
    rule: tuple[str, ...]
    """For a reader: θ is the coefficients, g the gradient, α the rate and β the momentum."""
    memories: int = 0
    """How many arrays it remembers. They start at zero."""
    stability_bound: Callable[[Array], Array] | None = None
    """From the momentum, the rate at which it diverges, times the steepest curvature.

    Only an update that is linear in its gradient and its memory has one.
    """
    has_rate: bool = True
    """One that has none finds its own from the whole bowl, and so cannot use batches."""
    aliases: tuple[str, ...] = ()

    @property
    def has_momentum(self) -> bool:
        return any("β" in line for line in self.rule)

    def __call__(self, update: Update) -> Update:
        name = update.__name__.replace("_", "-")
        OPTIMIZERS[name], UPDATES[name] = self, update
        return update


OPTIMIZERS: dict[str, Optimizer] = {}
UPDATES: dict[str, Update] = {}


@Optimizer(
    "Plain descent",
    "Steps straight downhill: simple and predictable, but slow along a narrow valley.",
    ("θ ← θ − α g",),
    stability_bound=lambda momentum: np.full_like(momentum, 2.0),
    aliases=("gd", "sgd", "gradient-descent"),
)
def plain(gradient: Array, memory: Memory, context: StepContext) -> tuple[Array, Memory]:
    return context.rate * gradient, ()


@Optimizer(
    "Momentum",
    "Gathers speed along a narrow valley, while its swings from side to side cancel out.",
    ("v ← β v + g", "θ ← θ − α v"),
    memories=1,
    stability_bound=lambda momentum: 2 * (1 + momentum),
)
def momentum(gradient: Array, memory: Memory, context: StepContext) -> tuple[Array, Memory]:
    velocity = context.momentum * memory[0] + gradient
    return context.rate * velocity, (velocity,)


@Optimizer(
    "Nesterov",
    "Momentum that looks a step ahead, and so brakes before it overshoots.",
    ("v ← β v + g", "θ ← θ − α (g + β v)"),
    memories=1,
    stability_bound=lambda momentum: 2 * (1 + momentum) / (1 + 2 * momentum),
)
def nesterov(gradient: Array, memory: Memory, context: StepContext) -> tuple[Array, Memory]:
    velocity = context.momentum * memory[0] + gradient
    return context.rate * (gradient + context.momentum * velocity), (velocity,)


@Optimizer(
    "AdaGrad",
    "Gives each coefficient its own shrinking rate, for features of very different sizes.",
    ("s ← s + g²", "θ ← θ − α g / (√s + ε)"),
    memories=1,
)
def adagrad(gradient: Array, memory: Memory, context: StepContext) -> tuple[Array, Memory]:
    squares = memory[0] + gradient**2
    return context.rate * gradient / (np.sqrt(squares) + 1e-10), (squares,)


@Optimizer(
    "RMSProp",
    "AdaGrad that forgets old gradients, so that it never stalls, and may never settle.",
    ("s ← 0.99 s + 0.01 g²", "θ ← θ − α g / (√s + ε)"),
    memories=1,
)
def rmsprop(gradient: Array, memory: Memory, context: StepContext) -> tuple[Array, Memory]:
    squares = 0.99 * memory[0] + 0.01 * gradient**2
    return context.rate * gradient / (np.sqrt(squares) + 1e-8), (squares,)


def unbiased(average: Array, decay: float, count: Indices | int) -> Array:
    """A running average that starts at zero is too small at first, and is scaled up."""
    return average / (1 - decay**count)


@Optimizer(
    "Adam",
    "Momentum and RMSProp together: the usual first choice for a neural network.",
    (
        "m ← 0.9 m + 0.1 g",
        "s ← 0.999 s + 0.001 g²",
        "M = m / (1 − 0.9ᵗ)",
        "S = s / (1 − 0.999ᵗ)",
        "θ ← θ − α M / (√S + ε)",
    ),
    memories=2,
)
def adam(gradient: Array, memory: Memory, context: StepContext) -> tuple[Array, Memory]:
    mean, squares = 0.9 * memory[0] + 0.1 * gradient, 0.999 * memory[1] + 0.001 * gradient**2
    size = np.sqrt(unbiased(squares, 0.999, context.step))
    return context.rate * unbiased(mean, 0.9, context.step) / (size + 1e-8), (mean, squares)


def _ratio(above: Array, below: Array) -> Array:
    """Of two sums over the coefficients. At the minimum both are zero, and so is this."""
    top, bottom = above.sum(axis=-1, keepdims=True), below.sum(axis=-1, keepdims=True)
    return top / np.where(bottom > 0, bottom, np.inf)


def _to_lowest_point(direction: Array, gradient: Array, quadratic: QuadraticLoss) -> Array:
    """The move along a direction to where the loss is least: d (g·d) / (d·H d), with H = 2 R'R."""
    unit = direction / np.maximum(np.abs(direction).max(axis=-1, keepdims=True), 1e-300)
    return unit * _ratio(gradient * unit, 2 * (unit @ quadratic.factor.T) ** 2)


@Optimizer(
    "Exact line search",
    "Goes downhill to the lowest point on that line, so it needs no rate, but still zigzags.",
    ("θ ← θ − g (g·g) / (g·H g)",),
    has_rate=False,
    aliases=("exact-line-search",),
)
def line_search(gradient: Array, memory: Memory, context: StepContext) -> tuple[Array, Memory]:
    return _to_lowest_point(gradient, gradient, context.quadratic), ()


@Optimizer(
    "Conjugate gradient",
    "Never undoes an earlier step, so it needs only as many steps as there are coefficients.",
    ("d ← g − d (g·H d) / (d·H d)", "θ ← θ − d (g·d) / (d·H d)"),
    memories=1,
    has_rate=False,
    aliases=("cg",),
)
def conjugate_gradient(
    gradient: Array, memory: Memory, context: StepContext
) -> tuple[Array, Memory]:
    last, rise = memory[0], memory[0] @ context.quadratic.factor.T
    direction = gradient - last * _ratio((gradient @ context.quadratic.factor.T) * rise, rise**2)
    move = _to_lowest_point(direction, gradient, context.quadratic)
    return move, (move,)


@Optimizer(
    "Newton",
    "Uses the whole curvature H to land on the minimum at once, which is costly for large models.",
    ("θ ← θ − H⁻¹ g",),
    has_rate=False,
)
def newton(gradient: Array, memory: Memory, context: StepContext) -> tuple[Array, Memory]:
    inverse = context.quadratic.inverse_factor
    return gradient @ inverse @ inverse.T / 2, ()
