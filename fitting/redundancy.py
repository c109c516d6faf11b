"""Terms that add nothing to the ones before them."""

import numpy as np

from core import Array
from core.summary import Summary, column_norms, triangle
from fitting.features import Feature

REDUNDANT = 1e-10
"""A column adds nothing if the earlier ones leave less than this share of its spread."""
ROUNDING = 4 * float(np.finfo(float).eps)


def is_constant(values: Array) -> bool:
    """0.1 + 0.2 beside 0.3 is the same value."""
    rounding = 4 * ROUNDING * np.abs(values[0])
    # The first few values nearly always settle it.
    return bool(np.ptp(values[:100]) <= rounding and np.ptp(values) <= rounding)


def constant_column(summary: Summary) -> int | None:
    """Where some mix of the columns is 1 in every row, the one with the largest part in it."""
    columns = np.vstack([summary.means, summary.factor])[:, :-1]
    # A column of ones has a mean of 1 and no spread. It is fitted to the others, as a target is.
    ones = np.eye(len(columns), 1)
    factor = triangle(np.hstack([columns / column_norms(columns), ones]))
    if abs(factor[-1, -1]) > REDUNDANT:
        return None
    return int(np.abs(np.linalg.solve(factor[:-1, :-1], factor[:-1, -1])).argmax())


def _first_redundant(summary: Summary, intercept: bool) -> int | None:
    """A triangular factor's diagonal is the part of each column that the earlier ones leave."""
    factor = summary.factor if intercept else summary.uncentred_factor
    noise = REDUNDANT * column_norms(factor) + ROUNDING * np.abs(summary.means)
    redundant = np.flatnonzero((np.abs(np.diag(factor)) <= noise)[:-1])
    return int(redundant[0]) if len(redundant) else None


def without_redundant(
    features: list[Feature], summary: Summary, intercept: bool
) -> tuple[list[Feature], Summary, list[str]]:
    """The features and their summary without such terms, and the names of those."""
    features, dropped = list(features), []
    while (column := _first_redundant(summary, intercept)) is not None:
        ends = np.cumsum([len(each.terms) for each in features]).tolist()
        owner = int(np.searchsorted(ends, column, side="right"))
        before = features[owner]
        features[owner] = before.without(column - (ends[owner] - len(before.terms)))
        lost = [term for term in before.terms if term not in features[owner].terms]
        dropped += lost
        summary = summary.select([i for i in range(ends[-1]) if not 0 <= i - column < len(lost)])
    return features, summary, dropped
