"""The tests and intervals of a fit. NaN stands for what is undefined."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from core import Array
from slopewise.fitting.model import Model
from slopewise.fitting.uncertainty import Uncertainty

UNDEFINED = float("nan")


@dataclass(frozen=True)
class Confidence:
    level: float = 0.95
    robust: bool = False
    """HC3 errors, which allow the rows to differ in their noise."""


@dataclass(frozen=True)
class Inference:
    std_errors: Array
    t: Array
    p_values: Array
    low: Array
    high: Array
    f: float
    """It tests the fit against a constant or, if the model has no constant, against zero."""
    f_df: tuple[int, int]
    f_p_value: float
    adjusted_r_squared: float
    residual_std_error: float


def _wald(model: Model, uncertainty: Uncertainty) -> float:
    """t' V^-1 t / k over the k directions in which the fit is more than a constant.

    With classical errors it is the usual F.
    """
    slopes = slice(int(model.intercept), None)
    exact, root = model.problem.exact[slopes], uncertainty.covariance_root[slopes]
    # In the axes of the loss's factor, V is as well conditioned as the residuals allow.
    corner = model.problem.factor
    if model.has_constant:
        # The factor of the centred columns takes any constant to zero.
        corner = model.summary.factor[:-1, :-1] / model.problem.scaling.scales
    whitened, _, rank, _ = np.linalg.lstsq(corner @ root, corner @ exact, rcond=1e-7)
    return float(whitened @ whitened / rank) if 0 < model.model_df == rank else UNDEFINED


def two_sided(t: Array | float, residual_df: int) -> Array:
    """The chance of a t statistic at least this far from zero."""
    return np.asarray(2.0 * special.stdtr(residual_df, -np.abs(t)))


def infer(model: Model, uncertainty: Uncertainty | None, level: float) -> Inference:
    problem, df, rows = model.problem, model.residual_df, model.summary.rows
    estimates, degrees = problem.estimates, (model.model_df, df)
    variance = problem.least_loss / df if df else UNDEFINED
    adjusted = 1.0 - variance * (rows - model.has_constant) / model.total_loss
    errors, f, quantile = np.full(len(estimates), UNDEFINED), UNDEFINED, UNDEFINED
    if uncertainty:
        errors, f = uncertainty.std_errors(problem.scaling.undo), _wald(model, uncertainty)
        quantile = uncertainty.quantile(level)
    t = estimates / np.where(errors > 0, errors, UNDEFINED)
    return Inference(
        std_errors=errors,
        t=t,
        p_values=two_sided(t, df),
        low=estimates - quantile * errors,
        high=estimates + quantile * errors,
        f=f,
        f_df=degrees,
        f_p_value=float(special.fdtrc(*degrees, f)),
        adjusted_r_squared=adjusted,
        residual_std_error=float(np.sqrt(variance * rows)),
    )
