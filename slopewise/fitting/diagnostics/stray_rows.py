"""Tests for single rows that drive a fit, by their residual or by their leverage."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from core import Array, Indices
from slopewise.fitting.diagnostics.extremes import extremes
from slopewise.fitting.diagnostics.findings import HIGH_LEVERAGE, SIGNIFICANCE, Finding, Kind
from slopewise.fitting.diagnostics.residuals import ALONE, SOME_ROWS, Residuals, whitening_of
from slopewise.fitting.model import Model
from slopewise.fitting.uncertainty import two_sided

MOST_SUSPECTS = 4
MUCH_FURTHER = 2.5
"""How many times the usual limit a row must pass, where that limit cannot be relied on."""
LEAST_DISTANCE = 20.0
"""In standard deviations of the other rows. A skewed feature often has one value nearly so far."""
SKEW_ALLOWANCE = 100


def rounding_noise(model: Model) -> float:
    """The standard deviation that rounding alone gives the target: its step over sqrt(12)."""
    observed = model.used.observed
    # Times 3600, hours that were written in minutes or seconds are whole numbers too.
    values = 3600 * observed[:: 1 + len(observed) // SOME_ROWS]
    last_digit = 10 ** (np.floor(np.log10(np.abs(values).max() or 1.0)) - 13)
    step = np.gcd.reduce(np.rint(values / last_digit).astype(np.int64)) * last_digit / 3600
    return float(step / np.sqrt(12))


def limit_of(model: Model, spare_rows: int) -> float:
    """The t statistic from which a row is stray. Fitted and held-out rows share the one test."""
    return float(-special.stdtrit(spare_rows, SIGNIFICANCE / (2 * rows_tested(model))))


def rows_tested(model: Model) -> int:
    return len(model.used) + len(model.held_out)


@dataclass(frozen=True)
class Without:
    """The fit to all but some rows."""

    t: Array
    """How many standard errors each of those rows lies from it."""
    spare_rows: int
    """The degrees of freedom of t."""
    move: Array
    """How far it is from the fit to all, along each axis of the design."""
    cooks_distance: float
    share: float
    """Of the squared error, which goes with those rows."""


def without(residuals: Residuals, rows: Indices) -> Without:
    model, spare = residuals.model, residuals.model.spare_rows - len(rows)
    axes = model.standardised(model.used.at(rows)) @ whitening_of(model).T
    room = np.eye(len(rows)) - axes @ axes.T
    if np.linalg.eigvalsh(room)[0] < (1.0 - ALONE) / 2:
        # Without them, as without all the rows of one level, there is no fit.
        return Without(np.zeros(len(rows)), spare, 0.0 * axes[0], 0.0, 0.0)
    inverse, size = np.linalg.inv(room), np.sqrt(model.problem.least_loss * model.summary.rows)
    errors = residuals.values[rows] / size
    misses = inverse @ errors
    share, move = float(errors @ misses), misses @ axes
    noise, rounding = np.sqrt(max(1.0 - share, 1e-30) / spare), rounding_noise(model) / size
    t = np.abs(misses) / (max(noise, rounding) * np.sqrt(inverse.diagonal()))
    if noise < 0.01 * rounding:
        # Where the others fit exactly, the noise comes from the step, which is one more fact.
        spare += 1
    return Without(t, spare, move, float(move @ move * model.spare_rows / len(move)), share)


def _largest(values: Array, count: int, residuals: Residuals) -> Indices:
    """Rows that stand alone are passed over."""
    values = np.where(residuals.is_alone, 0.0, values) if residuals.is_alone.any() else values
    return extremes(values, count)[:count]


def _finding(residuals: Residuals, rows: Indices) -> Finding | None:
    others = without(residuals, rows)
    p_value = rows_tested(residuals.model) * float(two_sided(others.t.min(), others.spare_rows))
    if p_value >= SIGNIFICANCE:
        return None
    return Finding(Kind.ROW, p_value, others.cooks_distance, rows=tuple(rows.tolist()))


def stray_rows(residuals: Residuals) -> Finding | None:
    """The most influential row that lies too far from the others' fit, or a few that do."""
    model, spare = residuals.model, residuals.model.spare_rows - 1
    if spare < 1:
        return None
    limit, sizes = limit_of(model, spare), np.abs(residuals.standardised)
    if most := min(MOST_SUSPECTS, spare // 6):
        # Rows can hide each other, so the likeliest are left out together. Choosing them so
        # flatters the rest, and they must lie much further out.
        suspects = np.unique(
            [_largest(each, most, residuals) for each in (sizes, residuals.leverage)]
        )
        far = suspects[without(residuals, suspects).t > MUCH_FURTHER * limit]
        if len(far) > 1 and (several := _finding(residuals, far)):
            return several
    rows = np.flatnonzero(np.abs(residuals.studentised()) > limit)
    likeliest = rows[np.argsort(-residuals.cooks_distance[rows], kind="stable")[:MOST_SUSPECTS]]
    return next(filter(None, (_finding(residuals, row) for row in likeliest[:, None])), None)


def lone_rows(residuals: Residuals) -> Finding | None:
    """Rows with a leverage of 1, or one too near it for chance even under skewed features."""
    if residuals.model.spare_rows < 2:
        # No row can be checked by the others, so none stands out for that.
        return None
    if residuals.is_alone.any():
        alone = tuple(np.flatnonzero(residuals.is_alone).tolist())
        return Finding(Kind.LEVERAGE, None, float("nan"), rows=alone)
    model, row = residuals.model, int(residuals.leverage.argmax())
    rows, slopes = model.summary.rows, max(model.model_degrees, 1)
    beyond = residuals.leverage[row] - model.has_constant / rows
    # F is the row's squared distance from the others, for each term. Powers raise it to theirs.
    f = (beyond / residuals.room[row] * model.spare_rows / slopes) ** (1 / max(model.degree, 1))
    if residuals.leverage[row] < HIGH_LEVERAGE or f < LEAST_DISTANCE**2:
        return None
    # The p-value is for normal features. Skewed ones pass it far more often.
    p_value = SKEW_ALLOWANCE * rows * float(special.fdtrc(slopes, model.spare_rows, f))
    if p_value >= SIGNIFICANCE:
        return None
    return Finding(Kind.LEVERAGE, p_value, float(residuals.cooks_distance[row]), rows=(row,))
