"""The loss to be minimised: the mean squared error of a linear model."""

from dataclasses import dataclass

import numpy as np

from core import Array
from core.scaling import Scaling
from core.summary import Summary


@dataclass(frozen=True)
class Bowl:
    """MSE as a function of the coefficients t:  L(t) = least_loss + |R t - z|^2.

    That is mean((y - X t)^2) with the rows already summed, so nothing here costs anything per
    row. Multiplied out it would cancel near the minimum and go negative, so it stays a square.
    Every method takes one vector of coefficients or any stack of them, of shape (..., size).
    """

    factor: Array
    """R, the triangular factor of X / sqrt(rows)."""
    projection: Array
    """z, the part of y / sqrt(rows) that X can reach, in the same rotated axes."""
    least_loss: float
    """The mean square of the part that it cannot reach."""

    def residuals(self, coefficients: Array) -> Array:
        """R t - z: what is left to correct."""
        return coefficients @ self.factor.T - self.projection

    def excess(self, coefficients: Array) -> Array:
        """How far the loss is above its minimum."""
        residuals = self.residuals(coefficients)
        return np.einsum("...i,...i", residuals, residuals)

    def loss(self, coefficients: Array) -> Array:
        """mean((y - X t)^2)"""
        return self.least_loss + self.excess(coefficients)

    def gradient(self, coefficients: Array) -> Array:
        """(2 / n) X'(X t - y)"""
        return 2.0 * self.residuals(coefficients) @ self.factor

    @property
    def hessian(self) -> Array:
        """(2 / n) X'X, the same everywhere."""
        return 2.0 * self.factor.T @ self.factor


@dataclass(frozen=True)
class Problem(Bowl):
    """A data set's bowl, in the coordinates that descent will see."""

    scaling: Scaling
    exact: Array
    """The least-squares coefficients, in those coordinates."""
    natural_sizes: Array
    """For each coefficient in original units, a value that moves y by its own spread."""

    @property
    def estimates(self) -> Array:
        """The least-squares coefficients, in original units."""
        return self.scaling.to_original(self.exact)


def pose(summary: Summary, *, standardise: bool = False) -> Problem:
    """The problem of fitting a summary's target to an intercept and its features."""
    means, spreads = summary.means[:-1], summary.spreads[:-1]
    centred, reachable = summary.factor[:-1, :-1], summary.factor[:-1, -1]
    if not np.diag(centred).all():
        raise ValueError("A feature is constant or repeats the others, so there is no single fit.")
    if standardise:
        scaling = Scaling(means, spreads)
    else:
        scaling = Scaling(np.zeros_like(means), np.ones_like(means))

    # The first row is the mean of each column of X. The rest is their spread around it.
    factor = np.eye(1 + len(means))
    factor[0, 1:] = (means - scaling.centres) / scaling.scales
    factor[1:, 1:] = centred / scaling.scales
    projection = np.append(summary.means[-1], reachable)

    target_size = summary.spreads[-1] or abs(summary.means[-1]) or 1.0
    return Problem(
        factor=factor,
        projection=projection,
        least_loss=float(summary.factor[-1, -1] ** 2),
        scaling=scaling,
        exact=np.linalg.solve(factor, projection),
        natural_sizes=target_size / np.append(1.0, spreads),
    )
