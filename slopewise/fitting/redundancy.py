"""Terms that add nothing to the ones before them."""

import numpy as np

from core import Array
from core.summary import ROUNDING, Summary, column_norms, triangular_factor
from slopewise.fitting.features import Feature, Powers, owned_columns

REDUNDANT = 1e-10
"""A column adds nothing if the earlier ones leave less than this share of its spread."""


def is_constant(values: Array) -> bool:
    """0.1 + 0.2 beside 0.3 is the same value."""
    rounding = 4 * ROUNDING * np.abs(values[0])
    # The first few values are nearly always enough to tell.
    return bool(np.ptp(values[:100]) <= rounding and np.ptp(values) <= rounding)


def constant_column(summary: Summary) -> int | None:
    """Where some mix of the columns is 1 in every row, the one with the largest part in it."""
    columns = np.vstack([summary.means, summary.factor])[:, :-1]
    # A column of ones has a mean of 1 and no spread. It is fitted to the others, as a target is.
    ones = np.eye(len(columns), 1)
    factor = triangular_factor(np.hstack([columns / column_norms(columns), ones]))
    if abs(factor[-1, -1]) > REDUNDANT:
        return None
    return int(np.abs(np.linalg.solve(factor[:-1, :-1], factor[:-1, -1])).argmax())


def _first_redundant(summary: Summary, intercept: bool) -> int | None:
    """A triangular factor's diagonal is the part of each column that the earlier ones leave."""
    factor = summary.factor if intercept else summary.uncentred_factor
    factor, means = factor[:-1, :-1], np.abs(summary.means[:-1])
    norms = column_norms(factor)
    is_lost = np.abs(np.diag(factor)) <= REDUNDANT * norms + ROUNDING * means
    end = int(is_lost.argmax()) if is_lost.any() else len(norms)
    # A column of the inverse holds the weights that make that part, scaled to a length of 1. Where
    # earlier columns nearly cancel, the weights are large, and their rounding may be all of it.
    weights = np.abs(np.linalg.inv(factor[:end, :end] / norms[:end]))
    is_lost[:end] = ROUNDING * (4 + means[:end] / norms[:end]) @ weights >= 1
    return int(is_lost.argmax()) if is_lost.any() else None


def without_redundant(
    features: list[Feature], summary: Summary, intercept: bool
) -> tuple[list[Feature], Summary, list[str]]:
    """The features and their summary without such terms, and the names of those.

    The summary only loses columns, so another of the same design, such as a test set's, can lose
    the same ones. `in_own_columns` makes it the summary of the new features' design.
    """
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


def in_own_columns(summary: Summary, features: list[Feature], degree: int) -> Summary:
    """A summary that was made at this degree, for features that may have lost powers since.

    A polynomial's design begins with u = (x - centre) / scale, but that of degree 1 is x itself.
    """
    for feature, own in zip(features, owned_columns(features), strict=True):
        if isinstance(feature, Powers) and feature.degree == 1:
            summary = summary.rescaled(own[0], *feature.first_column_at(degree))
    return summary
