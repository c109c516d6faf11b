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


def profile(bowl: Bowl, kept: list[int]) -> Bowl:
    """The bowl of some coefficients, with all the others at their best for each point.

    With those as the last columns of a triangular factor, the other coefficients can cancel every
    row above, and the corner is what remains.
    """
    others = [index for index in range(len(bowl.projection)) if index not in kept]
    factor = triangle(np.column_stack([bowl.factor[:, others + kept], bowl.projection]))
    corner = slice(len(others), -1)
    return Bowl(factor[corner, corner], factor[corner, -1], bowl.least_loss)


def reach(problem: Problem, start: Array, into: Array | None = None) -> Array:
    """How far each coefficient can be from the minimum, on any stable run from this start.

    No stable step lengthens the distance along any axis of the bowl, so this holds for every rate.
    A coefficient that hardly moves is given room enough to show its curve. `into` is a matrix that
    takes the problem's coordinates to others, in which the answer is wanted.
    """
    axes, offset = curvature_of(problem).axes, start - problem.exact
    into = np.eye(len(start)) if into is None else into
    excess = max(float(problem.excess(start)), (1e-2 * problem.target_size) ** 2)
    equal_loss = np.sqrt(2.0 * excess / np.diag(problem.hessian))
    room = 0.3 * np.minimum(equal_loss, max(np.linalg.norm(offset), equal_loss.min()))
    if problem.scaling.intercept:
        # A target far from zero is the intercept's journey, and no reason to widen the slopes.
        room[1:] = np.minimum(
            room[1:], 0.5 * problem.target_size * equal_loss[1:] / np.sqrt(excess)
        )
    return np.maximum(np.abs(axes @ offset) @ np.abs(axes @ into.T), np.abs(np.diag(into)) * room)


def loss_surface(plane: Bowl, centre: Array, half_widths: Array, size: int = 100) -> Surface:
    """A size x size grid over a bowl of two coefficients."""
    across, up = centre[:, None] + half_widths[:, None] * np.linspace(-1.0, 1.0, size)
    # |R t - z|^2 written out for a triangular R, so that only one term needs the whole grid.
    (a, b), (_, c) = plane.factor
    first = a * across + (b * up - plane.projection[0])[:, None]
    second = (c * up - plane.projection[1])[:, None]
    return Surface(across, up, first**2 + second**2)
