"""What can be wrong with a fit. `diagnosis` looks for each."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

SIGNIFICANCE = 0.01
INFLUENTIAL, HIGH_LEVERAGE = 0.5, 0.9
"""From this Cook's distance, or this leverage, a row has a large effect on the fit."""
LEAST_RESIDUAL_DF = 6
"""With fewer, the residuals depend on each other too much to show a spread or a correlation."""


class Kind(StrEnum):
    CURVE = "curve"
    SPREAD = "spread"
    OUTLIER = "outlier"
    LEVERAGE = "leverage"
    OVERLAP = "overlap"
    NEIGHBOURS = "neighbours"


class Place(Enum):
    """Where in a feature the errors are larger."""

    HIGH = auto()
    LOW = auto()
    ENDS = auto()
    MIDDLE = auto()
    LEVEL = auto()
    OTHER_LEVELS = auto()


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
    """Their indices among the fitted rows, or among the held-out ones."""
    is_held_out: bool = False
    degree: int | None = None
    """Of the fit that a hold-out judged the rows by. Their size is then their least t statistic."""
    place: Place | None = None
    level: str = ""
    """For a spread: where it is larger, and the level that this refers to, if any."""
