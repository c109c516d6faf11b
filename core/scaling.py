"""Standardising the features, and converting coefficients back to original units.

Features of very different sizes, or far from zero, give the loss very unequal curvatures, and
descent is then slow. Standardising gives each feature a mean of 0 and a standard deviation of 1.
The best fit is the same, but descent reaches it in fewer steps.
"""

from dataclasses import dataclass

import numpy as np

from core import Array


@dataclass(frozen=True)
class Scaling:
    """Descent sees each feature as (x - centre) / scale, after a column of ones if it has one."""

    centres: Array
    scales: Array
    intercept: bool
    undo: Array
    """The matrix that takes descent's coefficients to original units."""
    mix: Array | None = None
    """If given, descent sees those columns times this matrix."""

    def design(self, features: Array) -> Array:
        """Rows of features as descent sees them: times its coefficients, they are predictions."""
        design = np.ones((len(features), len(self.undo)), order="F")
        scaled = np.subtract(features, self.centres, out=design[:, int(self.intercept) :])
        scaled /= self.scales
        return self.mixed(design)

    def mixed(self, columns: Array) -> Array:
        return columns if self.mix is None else columns @ self.mix

    def to_original(self, coefficients: Array) -> Array:
        """The same model in original units. Shape (..., size) in and out."""
        return coefficients @ self.undo.T


def scaling_by(centres: Array, scales: Array, intercept: bool, basis: Array) -> Scaling:
    """b + w (x - centre) / scale  =  (b - w centre / scale) + (w / scale) x

    `basis` then takes those coefficients to the ones reported, as a polynomial needs.
    """
    undo = np.eye(1 + len(scales))
    undo[1:, 1:] /= scales
    undo[0, 1:] = -centres / scales
    return Scaling(centres, scales, intercept, basis @ (undo if intercept else undo[1:, 1:]))
