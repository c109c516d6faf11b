"""Rows that would decide a hold-out's choice of degree by themselves.

A high degree can bend towards a stray row: by chance where the row is held out, and by fitting it
where it is not. So rows are judged by the lowest degree that leaves no curve in the training rows,
whichever degree was chosen. A row that the next degree explains is evidence for that degree.
"""

from dataclasses import dataclass, replace

import numpy as np

from core import Array
from core.threads import chunks_of, in_threads
from slopewise.fitting.diagnostics.diagnosis import residual_findings
from slopewise.fitting.diagnostics.findings import Finding, Kind
from slopewise.fitting.diagnostics.holdout import Holdout, at_degree, highest_degree
from slopewise.fitting.diagnostics.residuals import SOME_ROWS, residuals_of, whitening_of
from slopewise.fitting.diagnostics.stray_rows import (
    LEAST_DISTANCE,
    MUCH_FURTHER,
    limit_of,
    rounding_noise,
    rows_tested,
)
from slopewise.fitting.model import Model
from slopewise.fitting.redundancy import in_own_columns, without_redundant
from slopewise.fitting.rows import Rows
from slopewise.fitting.solve import summary_of
from slopewise.fitting.uncertainty import two_sided, why_no_scatter
from slopewise.reading.omission import Lines, Mask

LEAST_SHARE = 0.01
"""Of the squared error that is expected of all the held-out rows."""


@dataclass(frozen=True)
class Strays:
    findings: list[Finding]
    """For those that no finding in the residuals names."""
    left_out: Lines
    """Of the comparison of degrees."""


def _refit(model: Model, degree: int, used: Rows) -> Model:
    features = at_degree(model.features, degree)
    features, summary, _ = without_redundant(features, summary_of(features, used), model.intercept)
    summary = in_own_columns(summary, features, degree)
    return replace(model, features=features, summary=summary, used=used)


@dataclass(frozen=True)
class _Reference:
    """A fit to the training rows, less any that are stray."""

    model: Model
    strays: tuple[int, ...]
    findings: list[Finding]


def _without_strays(model: Model, findings: list[Finding]) -> _Reference:
    strays = next((each.rows for each in findings if each.kind == Kind.ROW), ())
    if strays:
        others = model.used.at(np.delete(np.arange(len(model.used)), strays))
        model = _refit(model, model.degree, others)
        findings = residual_findings(residuals_of(model))
    return _Reference(model, strays, findings)


def _reference(model: Model, findings: list[Finding]) -> _Reference:
    """On a large table no degree bends to one row, so the chosen one will do."""
    if model.degree and len(model.used) <= SOME_ROWS:
        for degree in range(1, highest_degree(model, len(model.used)) + 1):
            other, found = model, findings
            if degree != model.degree:
                other = _refit(model, degree, model.used)
                found = residual_findings(residuals_of(other))
            reference = _without_strays(other, found)
            if not any(each.kind == Kind.CURVE and each.names for each in reference.findings):
                return reference
    return _without_strays(model, findings)


def _misses(model: Model, rows: Rows) -> Array:
    """Of rows that the model never saw: each one's t statistic, and each one's leverage."""
    problem, whitening = model.problem, whitening_of(model)
    scatter = np.sqrt(problem.least_loss / model.spare_rows * len(model.used))
    noise = max(scatter, rounding_noise(model), 1e-9 * problem.target_size)

    def of_batch(batch: slice) -> Array:
        design = model.standardised(rows.at(batch))
        errors, axes = rows.observed[batch] - design @ problem.exact, whitening @ design.T
        leverage = np.einsum("ij,ij->j", axes, axes)
        return np.array([np.abs(errors) / (noise * np.sqrt(1.0 + leverage)), leverage])

    return np.hstack([*in_threads(of_batch, chunks_of(len(rows)))])


def _is_on_next_degree(fit: Model, rows: Rows, limit: float) -> Mask:
    """Never a row that is very far out in its features, since a curve can bend to any such row."""
    count = len(fit.used)
    if not fit.degree or count > SOME_ROWS or fit.degree >= highest_degree(fit, count - 2):
        return np.zeros(len(rows), dtype=bool)
    higher = _refit(fit, fit.degree + 1, fit.used)
    is_near = count * _misses(fit, rows)[1] < LEAST_DISTANCE**2 * max(fit.model_degrees, 1)
    return is_near & (_misses(higher, rows)[0] < limit)


def holdout_strays(holdout: Holdout, findings: list[Finding]) -> Strays:
    """`findings` are those in the residuals of the training rows, at the chosen degree."""
    model, reference = holdout.model, _reference(holdout.model, findings)
    fit, found, left_out = reference.model, [], model.used.lines[:0]
    if not fit.spare_rows:
        return Strays([], left_out)
    spare = fit.spare_rows + bool(why_no_scatter(fit.problem, fit.summary))
    limit = max(limit_of(model, spare), np.sqrt(LEAST_SHARE * len(holdout.rows)))
    if any(each.kind in (Kind.CURVE, Kind.SPREAD) for each in reference.findings):
        limit *= MUCH_FURTHER
    named = [row for each in findings if each.kind == Kind.ROW for row in each.rows]
    for is_held_out, rows, suspects in [
        (False, model.used, np.array(reference.strays, dtype=np.intp)),
        (True, holdout.rows, np.arange(len(holdout.rows))),
    ]:
        t = _misses(fit, rows.at(suspects))[0] if len(suspects) else np.empty(0)
        far, t = suspects[t > limit], t[t > limit]
        if not len(far):
            continue
        is_stray = ~_is_on_next_degree(fit, rows.at(far), limit)
        left_out = np.union1d(left_out, rows.lines[far[is_stray]])
        # A row that the next degree explains is worth a finding only below that degree.
        is_news = is_stray | (model.degree <= fit.degree)
        if not is_held_out:
            is_news &= ~np.isin(far, named)
        if is_news.any():
            least, own = float(t[is_news].min()), tuple(far[is_news].tolist())
            p_value = rows_tested(model) * float(two_sided(least, spare))
            found.append(Finding(Kind.ROW, p_value, least, (), own, is_held_out, fit.degree))
    return Strays(found, left_out)
