"""The loss over a plane of two coefficients, for drawing."""

from dataclasses import dataclass

import numpy as np

from core import Array
from core.curvature import curvature_of
from core.problem import Bowl, Problem
from core.summary import triangle


@dataclass(frozen=True)
class Surface:
    across: Array
    up: Array
    excess: Array
    """The loss above its minimum, of shape (len(up), len(across))."""


def profile(bowl: Bowl, pair: tuple[int, int]) -> Bowl:
    """The bowl of two coefficients, with all the others at their best for each point.

    With the pair as the last columns of a triangular factor, the other coefficients can cancel
    every row above, and the pair's corner is what remains.
    """
    others = [index for index in range(len(bowl.projection)) if index not in pair]
    factor = triangle(np.column_stack([bowl.factor[:, [*others, *pair]], bowl.projection]))
    return Bowl(factor[-3:-1, -3:-1], factor[-3:-1, -1], bowl.least_loss)


def reach(problem: Problem, start: Array) -> Array:
    """How far each coefficient can be from the minimum, on any stable run from this start.

    No stable step lengthens the distance along any axis of the bowl, so this holds for every rate.
    A coefficient that hardly moves is given room enough to show its curve.
    """
    axes, offset = curvature_of(problem).axes, start - problem.exact
    excess = max(float(problem.excess(start)), (1e-3 * problem.natural_sizes[0]) ** 2)
    equal_loss = np.sqrt(2.0 * excess / np.diag(problem.hessian))
    room = 0.3 * np.minimum(equal_loss, max(np.linalg.norm(offset), equal_loss.min()))
    return np.maximum(np.abs(axes @ offset) @ np.abs(axes), room)


def loss_surface(plane: Bowl, centre: Array, half_widths: Array, size: int = 100) -> Surface:
    """A size x size grid over a bowl of two coefficients."""
    across, up = centre[:, None] + half_widths[:, None] * np.linspace(-1.0, 1.0, size)
    return Surface(across, up, plane.excess(np.stack(np.meshgrid(across, up), axis=-1)))
