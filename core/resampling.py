"""The best fits of other samples: the same x and true line, with new noise each time."""

import numpy as np

from core import Array
from core.summary import triangle


def refits(design: Array, truth: Array, noise: float, count: int, seed: int) -> tuple[Array, Array]:
    """Each sample's least-squares coefficients, of shape (count, size), and its least MSE."""
    random, factor = np.random.RandomState([seed, 3]), triangle(design)
    axes = np.linalg.solve(factor.T, design.T)
    fits, losses = np.empty((count, len(truth))), np.empty(count)
    for sample in range(count):
        errors = random.normal(0.0, noise, len(design))
        shift = np.linalg.solve(factor, axes @ errors)
        fits[sample], losses[sample] = truth + shift, np.mean((errors - design @ shift) ** 2)
    return fits, losses
