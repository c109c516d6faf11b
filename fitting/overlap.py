"""Variance inflation: how much of each feature the others already hold."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from fitting.features import owned_columns
from fitting.model import Model


@dataclass(frozen=True)
class Overlap:
    name: str
    inflation: float
    """1 / (1 - R²) of this feature on the others.

    For powers or a category it is Fox and Monette's generalised factor for each coefficient, which
    depends on neither the reference level nor the way the powers are written.
    """
    nearest: str
    """The other feature that it leans on most."""
    p_value: float
    """For the claim that it is unrelated to the others."""


def _wilks_p_value(log_ratio: float, own: int, others: int, rows: int) -> float:
    """Rao's F test of Wilks' lambda, which is exact for a feature of one or two columns."""
    both = own * others
    root = np.sqrt((both**2 - 4) / (own**2 + others**2 - 5)) if own**2 + others**2 > 5 else 1.0
    degrees = (rows - (own + others + 1) / 2) * root - (both - 2) / 2
    return float(special.fdtrc(both, degrees, np.expm1(log_ratio / root) * degrees / both))


def overlaps(model: Model) -> list[Overlap]:
    """None for a single feature."""
    if len(model.features) < 2:
        return []
    slopes = slice(int(model.intercept), None)
    factor = model.problem.factor[slopes, slopes]
    inverse, owned = np.linalg.inv(factor), owned_columns(model.features)
    lengths = np.linalg.norm(inverse, axis=1, keepdims=True)
    partial = np.abs((inverse / lengths) @ (inverse / lengths).T)
    owners = [each.name for each, own in zip(model.features, owned, strict=True) for _ in own]
    found = []
    for feature, own in zip(model.features, owned, strict=True):
        # The determinant of the feature's block of X'X, times that of its block of the inverse.
        blocks = (factor[:, own], inverse[own, :].T)
        log_ratio = 2 * sum(np.log(np.linalg.svd(b, compute_uv=False)).sum() for b in blocks)
        links = partial[own, :].max(axis=0)
        links[own] = -1.0
        rows = model.summary.rows - model.intercept
        found.append(
            Overlap(
                feature.name,
                max(float(np.exp(log_ratio / len(own))), 1.0),
                owners[links.argmax()],
                _wilks_p_value(max(log_ratio, 0.0), len(own), len(owners) - len(own), rows),
            )
        )
    return found
