"""Tests for single rows that drive a fit, by their residual or by their leverage."""

import numpy as np
from scipy import special

from core import Array, Indices
from fitting.extremes import extremes
from fitting.findings import HIGH_LEVERAGE, SIGNIFICANCE, Finding, Kind
from fitting.residuals import ALONE, Residuals, whitening_of
from fitting.uncertainty import two_sided

MOST_SUSPECTS = 4


def without(residuals: Residuals, rows: Indices) -> tuple[Array, Array, Array, float]:
    """Of the fit to all but these rows: their t statistics, how far it moves along each axis of the
    design, the same move as Cook's distance, and the share of the squared error that goes."""
    model, spare = residuals.model, residuals.model.spare_rows
    axes = model.standardised(model.used.at(rows)) @ whitening_of(model).T
    room = np.eye(len(rows)) - axes @ axes.T
    if np.linalg.eigvalsh(room)[0] < (1.0 - ALONE) / 2:
        # Without them, as without all the rows of one level, there is no fit.
        return np.zeros(len(rows)), 0.0 * axes[0], np.zeros(()), 0.0
    inverse = np.linalg.inv(room)
    errors = residuals.values[rows] / np.sqrt(model.problem.least_loss * model.summary.rows)
    misses = inverse @ errors
    share, move = float(errors @ misses), misses @ axes
    t = misses / np.sqrt(max(1.0 - share, 1e-30) / (spare - len(rows)) * inverse.diagonal())
    return t, move, move @ move * spare / len(move), share


def _largest(values: Array, count: int, residuals: Residuals) -> Indices:
    """Rows that stand alone are passed over."""
    values = np.where(residuals.is_alone, 0.0, values) if residuals.is_alone.any() else values
    return extremes(values, count)[:count]


def stray_rows(residuals: Residuals) -> Finding | None:
    """The most influential row that lies too far from the others' fit, or a few that do."""
    count, spare = len(residuals.values), residuals.model.spare_rows - 1
    if spare < 1:
        return None
    limit = -special.stdtrit(spare, SIGNIFICANCE / (2 * count))
    sizes = np.abs(residuals.standardised)
    # A studentised residual is beyond the limit where the standardised one is beyond this.
    rows = np.flatnonzero(sizes > limit * np.sqrt((spare + 1) / (spare + limit**2)))
    rows = rows[[residuals.cooks_distance[rows].argmax()]] if len(rows) else rows
    if most := min(MOST_SUSPECTS, spare // 6):
        # Rows can hide each other, so the likeliest are left out together. Choosing them so
        # flatters the rest, and they must lie much further out.
        suspects = np.unique(
            [_largest(each, most, residuals) for each in (sizes, residuals.leverage)]
        )
        far = suspects[np.abs(without(residuals, suspects)[0]) > 2.5 * limit]
        rows = far if len(far) > 1 else rows
    if not len(rows):
        return None
    t, _, distance, _ = without(residuals, rows)
    p_value = min(1.0, count * float(two_sided(np.abs(t).min(), spare + 1 - len(rows))))
    return Finding(Kind.ROW, p_value, float(distance), rows=tuple(rows.tolist()))


def lone_rows(residuals: Residuals) -> Finding | None:
    """Rows with a leverage of 1, or one too near it for chance under normal features."""
    if residuals.is_alone.any():
        alone = tuple(np.flatnonzero(residuals.is_alone).tolist())
        return Finding(Kind.LEVERAGE, None, float("nan"), rows=alone)
    model, row = residuals.model, int(residuals.leverage.argmax())
    rows, slopes = model.summary.rows, len(model.problem.exact) - model.intercept
    beyond = residuals.leverage[row] - model.intercept / rows
    f = beyond / residuals.room[row] * model.spare_rows / slopes
    p_value = rows * float(special.fdtrc(slopes, model.spare_rows, f))
    if residuals.leverage[row] < HIGH_LEVERAGE or p_value >= SIGNIFICANCE:
        return None
    return Finding(Kind.LEVERAGE, p_value, float(residuals.cooks_distance[row]), rows=(row,))
