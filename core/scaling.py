"""Standardising: a change of coordinates that knows how to undo itself."""

from dataclasses import dataclass

import numpy as np

from core import Array


@dataclass(frozen=True)
class Scaling:
    """Descent sees each feature as (x - centre) / scale."""

    centres: Array
    scales: Array

    def to_original(self, coefficients: Array) -> Array:
        """The same model in the features' own units. Shape (..., 1 + k) in and out.

        b + w (x - centre) / scale  =  (b - centre w / scale) + (w / scale) x
        """
        original = coefficients / np.append(1.0, self.scales)
        original[..., 0] -= original[..., 1:] @ self.centres
        return original
