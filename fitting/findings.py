"""What can be wrong with a fit. `diagnosis` looks for each."""

from dataclasses import dataclass
from enum import StrEnum

SIGNIFICANCE = 0.01
DRIVING, HIGH_LEVERAGE = 0.5, 0.9
"""From this Cook's distance, or this leverage, a row drives the fit."""
FEWEST_SPARE_ROWS = 6
"""With fewer, the residuals are too tied to each other to show a spread or a correlation."""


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
