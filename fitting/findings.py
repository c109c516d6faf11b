"""What is wrong with a fit, where something is.

Each finding is a test at 1%, corrected for the number of rows or features that it looked at. On a
large table any trifle passes such a test, so each must also be large enough to matter. A missed
curve or a stray row leaves patterns of its own, and is taken out before the other tests.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from scipy import special

from core import Array, Indices
from fitting.features import Powers
from fitting.model import Model
from fitting.overlap import Overlap
from fitting.residuals import ALONE, Residuals, orthonormal
from fitting.uncertainty import two_sided

SIGNIFICANCE = 0.01
LEAST_CURVE, LEAST_SPREAD, LEAST_CORRELATION, LEAST_INFLATION = 0.01, 1.2, 0.1, 10.0
DRIVING, NEARLY_ALONE = 0.5, 0.99
"""From this Cook's distance, or this leverage, a row drives the fit."""
MOST_SUSPECTS = 4
FEWEST_SPARE_ROWS = 6
"""With fewer, the residuals are too tied to each other to show a spread or a correlation."""

Candidates = Callable[[slice], Array]
"""Columns that could join the design, as rows, for a batch of the data."""


class Kind(StrEnum):
    CURVE = "curve"
    SPREAD = "spread"
    ROW = "outlier"
    LEVERAGE = "leverage"
    OVERLAP = "overlap"
    NEIGHBOURS = "neighbours"


@dataclass(frozen=True)
class Finding:
    kind: Kind
    p_value: float | None
    """Already corrected. None for a leverage of 1, which needs no test."""
    size: float
    """The share of squared error, ratio of spreads, Cook's distance, inflation or correlation."""
    names: tuple[str, ...] = ()
    """The features that it is about. No name stands for the fitted values."""
    rows: tuple[int, ...] = ()
    """Places among the fitted rows."""


def _numeric(model: Model) -> list[tuple[Powers, Array]]:
    pairs = zip(model.features, model.used.inputs, strict=True)
    return [(feature, values) for feature, values in pairs if isinstance(feature, Powers)]


def _bends(residuals: Residuals) -> tuple[list[tuple[str, ...]], Candidates]:
    """Each number's next two powers and, for features that may act together, the fit squared."""
    model, fitted = residuals.model, residuals.fitted
    numeric = _numeric(model)
    names: list[tuple[str, ...]] = [(f.name,) for f, _ in numeric for _ in range(2)]
    centre, size = fitted.mean() * model.intercept, fitted.std()
    has_square = len(model.features) > 1 and bool(size > 0)

    def candidates(batch: slice) -> Array:
        columns = np.empty((len(names) + has_square, len(fitted[batch])))
        for at, (feature, values) in enumerate(numeric):
            x = values[batch] - feature.zero
            u = (x - feature.centre) / feature.scale
            # Through the origin, every column is zero at zero.
            lower = u**feature.degree if model.intercept else x * u ** (feature.degree - 1)
            np.multiply(np.multiply(lower, u, out=columns[2 * at]), u, out=columns[2 * at + 1])
        if has_square:
            columns[-1] = ((fitted[batch] - centre) / size) ** 2
        return columns

    return names + [()] * has_square, candidates


def _curve(residuals: Residuals, errors: Array) -> tuple[Finding, Array] | None:
    """With the errors that are left once that curve is fitted too."""
    model, (names, candidates) = residuals.model, _bends(residuals)
    if not names or model.spare_rows < 2:
        return None
    lengths, pulls = np.zeros((2, len(names)))
    along = np.zeros((len(model.problem.exact), len(names)))
    for batch, _, axes in orthonormal(model):
        columns = candidates(batch)
        lengths += np.einsum("ij,ij->i", columns, columns)
        pulls += columns @ errors[batch]
        along += axes @ columns.T
    new = lengths - (along**2).sum(axis=0)
    shares = pulls**2 / np.where(new > 1e-9 * lengths, new, np.inf) / (errors @ errors)
    best, spare = int(shares.argmax()), model.spare_rows - 1
    share = min(float(shares[best]), 1.0 - 1e-16)
    p_value = len(names) * two_sided(np.sqrt(spare * share / (1.0 - share)), spare)
    if share < LEAST_CURVE or p_value >= SIGNIFICANCE:
        return None

    # One stray row or a growing spread can pass for a curve, but not under HC3 errors.
    bend = np.concatenate(
        [candidates(batch)[best] - along[:, best] @ axes for batch, _, axes in orthonormal(model)]
    )
    bend /= np.linalg.norm(bend)
    pull = bend @ errors
    left = errors - pull * bend
    room = np.maximum(1.0 - residuals.leverage - bend**2, 1e-9)
    robust = two_sided(pull / max(np.linalg.norm(bend * left / room), 1e-150), spare)
    if robust >= SIGNIFICANCE or (bend**2).max() > NEARLY_ALONE:
        return None
    return Finding(Kind.CURVE, float(max(p_value, robust)), share, names[best]), left


def _without(residuals: Residuals, rows: Indices) -> tuple[Array, Array, Array, float]:
    """Of the fit to all but these rows: their t statistics, how far it moves along each axis of the
    design, the same move as Cook's distance, and the share of the squared error that goes."""
    model, spare = residuals.model, residuals.model.spare_rows
    design = model.problem.scaling.design(model.design(model.used.at(rows).inputs))
    axes = design @ model.problem.inverse_factor / np.sqrt(model.summary.rows)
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


def _stray_rows(residuals: Residuals) -> Finding | None:
    """The most influential row that lies too far from the others' fit, or a few that do."""
    count, spare = len(residuals.values), residuals.model.spare_rows - 1
    if spare < 1:
        return None
    limit = -special.stdtrit(spare, SIGNIFICANCE / (2 * count))
    rows = np.flatnonzero(np.abs(residuals.studentised()) > limit)
    rows = rows[[residuals.cooks_distance[rows].argmax()]] if len(rows) else rows
    if most := min(MOST_SUSPECTS, spare // 6):
        # Rows can hide each other, so the likeliest are left out together. Choosing them so
        # flatters the rest, and they must lie much further out.
        sizes = (np.abs(residuals.standardised), residuals.leverage)
        tops = [
            np.where(residuals.is_alone, 0.0, each).argpartition(-most)[-most:] for each in sizes
        ]
        suspects = np.unique(tops)
        far = suspects[np.abs(_without(residuals, suspects)[0]) > 2.5 * limit]
        rows = far if len(far) > 1 else rows
    if not len(rows):
        return None
    t, _, distance, _ = _without(residuals, rows)
    p_value = min(1.0, count * float(two_sided(np.abs(t).min(), spare + 1 - len(rows))))
    return Finding(Kind.ROW, p_value, float(distance), rows=tuple(rows.tolist()))


def _lone_rows(residuals: Residuals) -> Finding | None:
    """Rows with a leverage of 1, or one too near it for chance under normal features."""
    if residuals.is_alone.any():
        alone = tuple(np.flatnonzero(residuals.is_alone).tolist())
        return Finding(Kind.LEVERAGE, None, float("nan"), rows=alone)
    model, row = residuals.model, int(residuals.leverage.argmax())
    rows, slopes = model.summary.rows, len(model.problem.exact) - model.intercept
    beyond = residuals.leverage[row] - model.intercept / rows
    f = beyond / residuals.room[row] * model.spare_rows / slopes
    p_value = rows * float(special.fdtrc(slopes, model.spare_rows, f))
    if residuals.leverage[row] < NEARLY_ALONE or p_value >= SIGNIFICANCE:
        return None
    return Finding(Kind.LEVERAGE, p_value, float(residuals.cooks_distance[row]), rows=(row,))


def _spread(residuals: Residuals, errors: Array, kept: Indices | slice) -> Finding | None:
    """Whether the root of a residual's size follows the fitted value, or a number."""
    model, scaled = residuals.model, (errors / np.sqrt(residuals.room))[kept]
    along: dict[tuple[str, ...], Array] = {(f.name,): values for f, values in _numeric(model)}
    if len(model.terms) - model.intercept > 1 or not along:
        along[()] = residuals.fitted
    sizes = np.sqrt(np.abs(scaled))
    sizes -= sizes.mean()
    length, work = np.linalg.norm(sizes), np.empty(len(sizes))

    def correlation(names: tuple[str, ...]) -> float:
        values = along[names][kept]
        centred = np.subtract(values, values.mean(), out=work)
        scale = np.linalg.norm(centred) * length
        return min(abs(float(centred @ sizes / scale)), 1.0 - 1e-16) if scale else 0.0

    r, names = max((correlation(names), names) for names in along)
    spare = min(len(sizes) - 2, model.spare_rows)
    p_value = len(along) * float(two_sided(r * np.sqrt(spare / (1.0 - r**2)), spare))
    if p_value >= SIGNIFICANCE:
        return None
    is_high = along[names][kept] > along[names][kept].mean()
    if is_high.all() or not is_high.any():
        return None
    high, low = (max(np.abs(scaled[half]).mean(), 1e-9) for half in (is_high, ~is_high))
    is_large = max(high / low, low / high) >= LEAST_SPREAD
    return Finding(Kind.SPREAD, p_value, float(high / low), names) if is_large else None


def _is_sorted(values: Array) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _neighbours(model: Model, errors: Array, curved: tuple[str, ...]) -> Finding | None:
    """The correlation of each residual with the next one, unless the target sorts the file."""
    r = float(errors[1:] @ errors[:-1] / (errors @ errors))
    if abs(r) < LEAST_CORRELATION:
        return None
    sorted_by = {f.name: values for f, values in _numeric(model) if _is_sorted(values)}
    if _is_sorted(model.used.observed) and not sorted_by:
        return None
    # Fitting pulls the correlation of independent errors below zero, by this much.
    bias = sum(float(np.vdot(axes[:, 1:], axes[:, :-1])) for _, _, axes in orthonormal(model))
    if curved and curved[0] in sorted_by:
        # What is left of a missed curve would make neighbours alike, so more of it is taken out.
        x, degree = sorted_by[curved[0]], min(model.degree + 6, model.spare_rows // 3)
        errors = errors - np.polynomial.Chebyshev.fit(x, errors, degree, full=True)[0](x)
        r, bias = float(errors[1:] @ errors[:-1] / (errors @ errors)), bias + degree - model.degree
    score = (r + bias / model.spare_rows) * np.sqrt(model.spare_rows + 2)
    p_value = float(2 * special.ndtr(-abs(score)))
    return (
        Finding(Kind.NEIGHBOURS, p_value, r)
        if p_value < SIGNIFICANCE and abs(r) >= LEAST_CORRELATION
        else None
    )


def residual_findings(residuals: Residuals) -> list[Finding]:
    model = residuals.model
    errors = residuals.values / np.sqrt(model.problem.least_loss)
    curve, left = _curve(residuals, errors) or (None, errors)
    row, is_kept = _stray_rows(residuals), ~residuals.is_alone
    if row:
        _, move, _, share = _without(residuals, np.array(row.rows))
        if not curve or (row.size >= DRIVING and share >= curve.size):
            curve, is_kept[list(row.rows)] = None, False
            shift = np.concatenate([move @ axes for _, _, axes in orthonormal(model)])
            left = (errors + np.sqrt(len(errors)) * shift) * is_kept
    spread = neighbours = None
    # Where one fault explains nearly all the error, the rest may be only rounding.
    if model.spare_rows >= FEWEST_SPARE_ROWS and left @ left > 0.01 * (errors @ errors):
        spread = _spread(residuals, left, slice(None) if is_kept.all() else np.flatnonzero(is_kept))
        neighbours = _neighbours(model, left, curve.names if curve else ())
    if row and (curve or spread) and row.size < DRIVING:
        row = None
    lone = _lone_rows(residuals)
    if lone and row and lone.rows[0] in row.rows:
        lone = None
    return [each for each in (row, lone, curve, spread, neighbours) if each]


def overlap_findings(overlaps: list[Overlap]) -> list[Finding]:
    sure = [each for each in overlaps if len(overlaps) * each.p_value < SIGNIFICANCE]
    worst = max(sure, key=lambda each: each.inflation, default=None)
    if not worst or worst.inflation < LEAST_INFLATION:
        return []
    p_value = len(overlaps) * worst.p_value
    return [Finding(Kind.OVERLAP, p_value, worst.inflation, (worst.name, worst.nearest))]
