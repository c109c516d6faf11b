"""Tests for a pattern in the residuals: a curve, or neighbours that are alike.

`errors` are residuals over the root of the least loss.
"""

from collections.abc import Callable

import numpy as np
from scipy import special

from core import Array
from core.threads import chunks_of, in_threads
from slopewise.fitting.diagnostics.findings import SIGNIFICANCE, Finding, Kind
from slopewise.fitting.diagnostics.residuals import SOME_ROWS, Residuals, over_batches
from slopewise.fitting.features import Powers
from slopewise.fitting.model import Model
from slopewise.fitting.uncertainty import two_sided

LEAST_CURVE, LEAST_CORRELATION = 0.01, 0.1
NEARLY_ALONE = 0.99
"""A bend that lies this much in one row is no curve."""
FEWEST_FOR_A_CURVE = 3
"""With fewer spare rows, rounded readings often lie exactly on a bend by chance."""

Candidates = Callable[[slice], Array]
"""Columns that could join the design, as rows, for a batch of the data."""


def _numeric(model: Model) -> list[tuple[Powers, Array]]:
    pairs = zip(model.features, model.used.inputs, strict=True)
    return [(feature, values) for feature, values in pairs if isinstance(feature, Powers)]


def _bends(residuals: Residuals) -> tuple[list[tuple[str, ...]], Candidates]:
    """Each number's next two powers and, for features that may act together, the fit squared."""
    model, fitted = residuals.model, residuals.fitted
    numeric = _numeric(model)
    names: list[tuple[str, ...]] = [(f.name,) for f, _ in numeric for _ in range(2)]
    centre, size = fitted.mean() * model.has_constant, fitted.std()
    has_square = len(model.features) > 1 and bool(size > 0)

    def candidates(batch: slice) -> Array:
        columns = np.empty((len(names) + has_square, len(fitted[batch])))
        for at, (feature, values) in enumerate(numeric):
            x = values[batch] - feature.zero
            u = (x - feature.centre) / feature.scale
            # Through the origin, every column is zero at zero.
            lower = u**feature.degree if model.has_constant else x * u ** (feature.degree - 1)
            np.multiply(np.multiply(lower, u, out=columns[2 * at]), u, out=columns[2 * at + 1])
        if has_square:
            columns[-1] = ((fitted[batch] - centre) / size) ** 2
        return columns

    return names + [()] * has_square, candidates


def _is_plainly_straight(model: Model, candidates: Candidates, errors: Array) -> bool:
    """A quick bound for a large table, where it mostly spares the test a pass over the design.

    A bend removes (bend · errors)² over the squares that the design leaves of it, and the design
    leaves no more of it on some of the rows than on all.
    """
    some = slice(None, None, len(errors) // SOME_ROWS)
    design, bends = model.standardised(model.used.at(some)), candidates(some).T
    left = ((bends - design @ np.linalg.lstsq(design, bends)[0]) ** 2).sum(axis=0)
    pulls = in_threads(lambda batch: candidates(batch) @ errors[batch], chunks_of(len(errors)))
    return bool((np.sum([*pulls], axis=0) ** 2 < LEAST_CURVE * left * (errors @ errors)).all())


def missed_curve(residuals: Residuals, errors: Array) -> tuple[Finding, Array] | None:
    """With the errors that are left once that curve is fitted too."""
    model, (names, candidates) = residuals.model, _bends(residuals)
    if not names or model.spare_rows < FEWEST_FOR_A_CURVE:
        return None
    if len(errors) > 25 * SOME_ROWS and _is_plainly_straight(model, candidates, errors):
        return None

    def products(batch: slice, axes: Array) -> Array:
        columns = candidates(batch)
        squares = np.einsum("ij,ij->i", columns, columns)
        return np.vstack([squares, columns @ errors[batch], axes @ columns.T])

    summed = np.sum(over_batches(model, products), axis=0)
    lengths, pulls, along = summed[0], summed[1], summed[2:]
    new = lengths - (along**2).sum(axis=0)
    shares = pulls**2 / np.where(new > 1e-9 * lengths, new, np.inf) / (errors @ errors)
    best, spare = int(shares.argmax()), model.spare_rows - 1
    share = min(float(shares[best]), 1.0 - 1e-16)
    p_value = len(names) * two_sided(np.sqrt(spare * share / (1.0 - share)), spare)
    if share < LEAST_CURVE or p_value >= SIGNIFICANCE:
        return None

    # One stray row or a growing spread can pass for a curve, but not under HC3 errors.
    bend = np.concatenate(
        over_batches(model, lambda batch, axes: candidates(batch)[best] - along[:, best] @ axes)
    )
    bend /= np.linalg.norm(bend)
    pull = bend @ errors
    left = errors - pull * bend
    room = np.maximum(1.0 - residuals.leverage - bend**2, 1e-9)
    robust = two_sided(pull / max(np.linalg.norm(bend * left / room), 1e-150), spare)
    if robust >= SIGNIFICANCE or (bend**2).max() > NEARLY_ALONE:
        return None
    return Finding(Kind.CURVE, float(max(p_value, robust)), share, names[best]), left


def _is_sorted(values: Array) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def alike_neighbours(model: Model, errors: Array, curved: tuple[str, ...]) -> Finding | None:
    """The correlation of each residual with the next one, unless the target sorts the file."""
    r = float(errors[1:] @ errors[:-1] / (errors @ errors))
    if abs(r) < LEAST_CORRELATION:
        return None
    sorted_by = {f.name: values for f, values in _numeric(model) if _is_sorted(values)}
    if _is_sorted(model.used.observed) and not sorted_by:
        return None
    # Fitting pulls the correlation of independent errors below zero, by this much.
    bias = sum(over_batches(model, lambda _, axes: float(np.vdot(axes[:, 1:], axes[:, :-1]))))
    if curved and curved[0] in sorted_by:
        # What is left of a missed curve would make neighbours alike, so more of it is taken out.
        x, degree = sorted_by[curved[0]], min(model.degree + 6, model.spare_rows // 3)
        errors = errors - np.polynomial.Chebyshev.fit(x, errors, degree, full=True)[0](x)
        r, bias = float(errors[1:] @ errors[:-1] / (errors @ errors)), bias + degree - model.degree
    score = (r + bias / model.spare_rows) * np.sqrt(model.spare_rows + 2)
    p_value = float(2 * special.ndtr(-abs(score)))
    return (
        Finding(Kind.NEIGHBOURS, p_value, r)
        if p_value < SIGNIFICANCE / 2 and abs(r) >= LEAST_CORRELATION
        else None
    )
